"""Everything that a learner can set. `FIELDS` is the one table that controls, links and lesson files read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache
from operator import attrgetter
from typing import Any, Literal, Self

from propcache import cached_property

from umap_lab.core.descent import STEPS
from umap_lab.core.distances import Metric, directions
from umap_lab.core.graph import Convention, largest_k
from umap_lab.core.sampling import epochs_for
from umap_lab.core.start import Start
from umap_lab.core.types import InputError
from umap_lab.data import catalogue
from umap_lab.data.dataset import Dataset
from umap_lab.data.notation import listed, quoted, short
from umap_lab.data.shapes import MAX_SIZE, MIN_SIZE, SHAPES
from umap_lab.lab.allowed import Allowed, Options, Range
from umap_lab.lab.preparation import Prepared, prepare
from umap_lab.lab.what_if import Rows, read_rows, with_rows, write_rows

FULL_PAIR_LIMIT = 400  # points
MOST_NEIGHBORS = 200  # on more points than that; the graph's memory grows with n·k
MOST_FRAMES = 50  # recorded of a sampled fit
LAST = "last"  # as a number of iterations: the finished map
AS_THE_LIBRARY = {
    "neighbors": 15,
    "convention": "umap-learn",
    "min_dist": 0.1,
    "solver": "sampled",
    "start": "spectral",
}


@dataclass(frozen=True)
class Settings:
    data: str = "two-groups"
    size: int = 600
    points: Rows | None = None  # The learner's what-if edits of the data
    new_points: str = "none"
    supervision: str = "none"
    standardize: str = "no"
    metric: Metric = "euclidean"
    convention: Convention = "paper"
    neighbors: int = 3
    connectivity: float = 1
    min_dist: float = 0.2
    solver: str = "full-pair"
    start: Start | Literal["fixed"] = "fixed"
    seed: int = 0
    iterations: int = 0
    point: str = "P1"
    color: str = "label"
    sigma: float | None = None  # None stands for the solved σ.
    trials: int = 1
    bandwidth: float = 1
    perplexity: float = 3
    pair_u: float = 0.5
    pair_v: float = 0.5
    pair_distance: float = 1
    pair_q: float | None = None  # None lets q follow from the distance.
    shelf: tuple[Dataset, ...] = field(default=(), repr=False, compare=False)  # Data beyond the built-in

    @cached_property
    def original(self) -> Dataset:
        own = next((dataset for dataset in self.shelf if dataset.name == self.data), None)
        return own or catalogue.built_in(self.data, self.size)

    @cached_property
    def dataset(self) -> Dataset:
        """Every row, with the learner's edits."""
        if (rows := self.points) is None:
            return self.original
        return self.original.remember(("edited", rows), lambda: with_rows(self.original, rows))

    @cached_property
    def prepared(self) -> Prepared:
        recipe = (self.new_points, self.supervision == "shuffled", self.standardize == "yes")
        return self.dataset.remember(("prepared", recipe), lambda: prepare(self.dataset, *recipe))

    def allowed(self, name: str) -> Allowed:
        allowed = FIELDS[name].allowed
        return allowed(self) if callable(allowed) else allowed

    def values(self, *roles: "Role") -> tuple[object, ...]:
        return _reader(roles)(self)

    def shown(self, name: str) -> str:
        """A setting's value in the page's words."""
        value, allowed = getattr(self, name), self.allowed(name)
        return allowed.labels[value] if isinstance(allowed, Options) else short(value)

    def edited(self, changes: Mapping[str, object], limits: Mapping[str, Allowed] | None = None) -> Self:
        """These settings with every change, or an error and no change. Values may be given as text.

        A setting that the change puts out of range moves to the nearest value allowed.
        """
        if unknown := changes.keys() - {*FIELDS, "points"}:
            raise InputError(
                f"There is no setting {quoted(min(unknown))}. Choose from {listed([*FIELDS], 30)}."
            )
        new = self
        for name, entry in FIELDS.items():
            if name in changes or new.values(Role.SOURCE) != self.values(Role.SOURCE):
                new = new._with(name, changes.get(name), (limits or {}).get(name))
            if name == "size":
                new = new._with_points(changes.get("points", self.points if new.data == self.data else None))
            if entry.role is Role.STEP and name not in changes and new.values(*RUN) != self.values(*RUN):
                # A run starts afresh. With few points the start is instructive; with many it is a blur.
                new = new._with(name, LAST if new.solver == "sampled" else 0)
        if "pair_distance" in changes and "pair_q" not in changes:
            new = replace(new, pair_q=None)
        if new.metric == "cosine":
            new.original.remember(("directions", new.values(*RUN)), new._check_directions)
        return new

    def opened(self, changes: Mapping[str, object]) -> Self:
        """Like `edited`, but other data comes with the settings that suit it."""
        dataset = self.edited({name: changes[name] for name in ("data",) if name in changes}).original
        suitable: dict[str, object] = {}
        if dataset.hand_sized != self.original.hand_sized:
            suitable = (
                {n: getattr(Settings, n) for n in AS_THE_LIBRARY} if dataset.hand_sized else AS_THE_LIBRARY
            )
        if dataset is not self.original:
            suitable = {**suitable, **dataset.opens_with}
        return self.edited({**suitable, **changes})

    def written(self) -> dict[str, str]:
        """The changes, as text, that turn the default settings into these."""
        always = ("data", "neighbors", "min_dist", "iterations", "point")
        usual = {} if self.original.hand_sized else AS_THE_LIBRARY
        suited = {**usual, **self.original.opens_with}
        changed = {
            name: str(value)
            for name in FIELDS
            if (value := getattr(self, name)) != getattr(Settings, name) or name in always or name in suited
        }
        return changed | ({"points": write_rows(self.points)} if self.points else {})

    def _with(self, name: str, given: object, limit: Allowed | None = None) -> Self:
        label, allowed, value = FIELDS[name].label, self.allowed(name), getattr(self, name)
        if given is None:
            value = None if value is None else allowed.nearest(value)
        elif given == "" and getattr(Settings, name) is None:
            value = None
        elif name == "iterations" and given == LAST:
            value = allowed.values()[-1]
        else:
            value = allowed.read(label, given if limit is None else limit.read(label, given))
        return self if value == getattr(self, name) else replace(self, **{name: value})

    def _with_points(self, given: Any) -> Self:
        rows = (read_rows(given) if given else None) if isinstance(given, str) else given
        if not (rows is None or isinstance(rows, tuple)):
            raise InputError("Points are written like P1:0,1,2;P2:3,4,5.")
        return self if rows == self.points else replace(self, points=rows)

    def _check_directions(self) -> None:
        directions(self.prepared.features)
        directions(self.prepared.new_features)


class Role(Enum):
    """What a setting reaches, from the earliest stage to the latest."""

    SOURCE = auto()  # the rows, or what other settings may be
    GRAPH = auto()
    MAP = auto()
    STEP = auto()
    EVIDENCE = auto()  # only what is shown


RUN = (Role.SOURCE, Role.GRAPH, Role.MAP)


@dataclass(frozen=True)
class Field:
    label: str
    role: Role
    allowed: Allowed | Callable[[Settings], Allowed]


def _options(labels: dict[str, str], only_first: bool = False) -> Options:
    return Options(dict(list(labels.items())[: 1 if only_first else None]))


def _data(settings: Settings) -> Options:
    return Options(catalogue.LABELS | {dataset.name: dataset.label for dataset in settings.shelf})


def _new_points(settings: Settings) -> Options:
    labels = {"none": "None", "held-back": "Held back", "placed": "Placed", "outlier": "Plus outlier"}
    return _options(labels, only_first=settings.dataset.hand_sized)


def _supervision(settings: Settings) -> Options:
    labels = {"none": "None", "labels": "True labels", "shuffled": "Shuffled labels"}
    return _options(labels, only_first=settings.dataset.classes is None or settings.dataset.hand_sized)


def _neighbors(settings: Settings) -> Range:
    rows = len(settings.prepared.fitted)
    return Range(2, largest_k(rows, settings.convention) if rows <= FULL_PAIR_LIMIT else MOST_NEIGHBORS)


def _solver(settings: Settings) -> Options:
    labels = {"sampled": "Sampled", "full-pair": "Full-pair"}
    return _options(labels, only_first=len(settings.dataset) > FULL_PAIR_LIMIT)


def _iterations(settings: Settings) -> Range:
    if settings.solver == "full-pair":
        return Range(0, STEPS)
    epochs = epochs_for(len(settings.prepared.fitted))
    return Range(0, epochs, next(n for n in range(-(-epochs // MOST_FRAMES), epochs + 1) if epochs % n == 0))


def _point(settings: Settings) -> Options:
    fitted = settings.prepared.fitted
    return fitted.remember("ids", lambda: Options({name: name for name in fitted.ids}))


METRICS = {"euclidean": "Euclidean", "manhattan": "Manhattan", "cosine": "Cosine"}
CONVENTIONS = {"paper": "Paper", "umap-learn": "umap-learn"}
STARTS = {"fixed": "Fixed", "spectral": "Spectral", "pca": "PCA", "random": "Random"}
COLORS = {"label": "Label", "sigma": "σ", "distance": "Source distance"}
SHARE = Range(0, 1, 0.01, exact=False)

# What a field allows depends only on the fields above it.
FIELDS = {
    "data": Field("Data", Role.SOURCE, _data),
    "size": Field("Points", Role.SOURCE, Range(MIN_SIZE, MAX_SIZE)),
    "new_points": Field("New points", Role.SOURCE, _new_points),
    "supervision": Field("Supervision", Role.SOURCE, _supervision),
    "standardize": Field("Standardize", Role.GRAPH, Options({"no": "No", "yes": "Yes"})),
    "metric": Field("Metric", Role.GRAPH, Options(METRICS)),
    "convention": Field("Convention for k", Role.SOURCE, Options(CONVENTIONS)),
    "neighbors": Field("Neighbors", Role.GRAPH, _neighbors),
    "connectivity": Field("Local connectivity", Role.GRAPH, Range(0, 4, 0.5, exact=False)),
    "min_dist": Field("Min distance", Role.MAP, SHARE),
    "solver": Field("Solver", Role.MAP, _solver),
    "start": Field("Start", Role.MAP, Options(STARTS)),
    "seed": Field("Seed", Role.MAP, Range(0, 2**32 - 1)),
    "iterations": Field("Iterations", Role.STEP, _iterations),
    "point": Field("Inspect point", Role.EVIDENCE, _point),
    "color": Field("Color by", Role.EVIDENCE, Options(COLORS)),
    "sigma": Field("Your σ", Role.EVIDENCE, Range(1e-200, 1e200, 0.01, exact=False)),
    "trials": Field("Trials", Role.EVIDENCE, Range(1, 40)),
    "bandwidth": Field("Bandwidth", Role.EVIDENCE, Range(0.1, 10, 0.1, exact=False)),
    "perplexity": Field("Perplexity", Role.EVIDENCE, Range(1, 15, 0.5, exact=False)),
    "pair_u": Field("u", Role.EVIDENCE, SHARE),
    "pair_v": Field("v", Role.EVIDENCE, SHARE),
    "pair_distance": Field("Map distance", Role.EVIDENCE, Range(0, 10, 0.1, exact=False)),
    "pair_q": Field("q", Role.EVIDENCE, Range(0.01, 0.99, 0.01, exact=False)),
}


@cache
def _reader(roles: tuple[Role, ...]) -> Callable[[Settings], tuple[object, ...]]:
    return attrgetter("points", *(name for name, entry in FIELDS.items() if entry.role in roles))


def applies(settings: Settings, name: str) -> bool:
    """Whether setting this field would make any difference."""
    if name == "size":
        return settings.data in SHAPES
    if name == "seed":
        return settings.solver == "sampled" or settings.start in ("spectral", "random")
    if name == "color":
        return not settings.dataset.hand_sized
    allowed = settings.allowed(name)
    return isinstance(allowed, Range) or len(allowed.labels) > 1


def differences(before: Settings, after: Settings) -> dict[str, object]:
    return {name: getattr(after, name) for name in FIELDS if getattr(after, name) != getattr(before, name)}
