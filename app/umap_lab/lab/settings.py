"""Everything that a learner can set, as one frozen value. `parts.py` declares each setting."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from propcache import cached_property

from umap_lab.core.tsne import usual_perplexity
from umap_lab.data import catalogue
from umap_lab.data.dataset import Dataset
from umap_lab.data.notation import short
from umap_lab.lab import needs
from umap_lab.lab.allowed import Allowed, Options, Range, as_declared
from umap_lab.lab.editing import LAST, RUN, Edit, built_in, is_sized
from umap_lab.lab.limits import LIMITS
from umap_lab.lab.parts import (
    SETTINGS,
    Declaration,
    Method,
    Role,
    Scratch,
    Source,
    Umap,
    View,
    declared,
    role_of,
)
from umap_lab.lab.placed import FORMS
from umap_lab.lab.preparation import Prepared, prepare
from umap_lab.lab.what_if import with_rows

__all__ = ["LAST", "RUN", "SETTINGS", "Role", "Settings", "applies", "differences"]

DEFAULTS = {name: declaration.default for name, declaration in SETTINGS.items()}
FIRST_SOURCE = Source(data=built_in("two-groups", DEFAULTS["size"]))
FIRST_METHOD, FIRST_VIEW, FIRST_SCRATCH = Umap(), View(), Scratch()

# Data of more than a handful of points opens as umap-learn would fit it.
AS_THE_LIBRARY = {
    "neighbors": 15,
    "convention": "umap-learn",
    "min_dist": 0.1,
    "solver": "sampled",
    "start": "spectral",
}


@dataclass(frozen=True)
class Settings:
    source: Source = FIRST_SOURCE
    method: Method = FIRST_METHOD
    view: View = FIRST_VIEW
    scratch: Scratch = FIRST_SCRATCH
    wanted: tuple[tuple[str, float], ...] = ()  # What was asked for, where too few points have lowered it
    earlier: tuple[Method, ...] = field(default=(), compare=False, repr=False)  # Other methods, as left

    @staticmethod
    def of(dataset: Dataset, **changes: object) -> "Settings":
        """The settings that suit this data, with any changes."""
        return Settings().edited_to_suit({"data": dataset, **changes})

    def __getitem__(self, name: str) -> Any:
        """A setting by the name that links use. One that this method lacks is at its default."""
        return self.original.name if name == "data" else self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Any]:
        parts = self.scratch.values | self.source.values | self.method.values | self.view.values
        return DEFAULTS | parts | {"method": self.method.key}

    @property
    def original(self) -> Dataset:
        return self.source.data

    @cached_property
    def dataset(self) -> Dataset:
        """Every row, with the learner's edits."""
        if (rows := self.source.points) is None:
            return self.original
        return self.original.remember(("edited", rows), lambda: with_rows(self.original, rows))

    @cached_property
    def prepared(self) -> Prepared:
        source = self.source
        recipe = (source.new_points, source.supervision == "shuffled", source.standardize == "yes")
        return self.dataset.remember(("prepared", recipe), lambda: prepare(self.dataset, *recipe))

    def has(self, name: str) -> bool:
        """Whether this is a setting under the present method."""
        return name in _in_force(type(self.method))

    def declared(self, name: str) -> Declaration:
        """A setting's declaration, with its label and doc."""
        return _in_force(type(self.method)).get(name) or SETTINGS[name]

    def role(self, name: str) -> Role:
        return role_of(self.declared(name))

    def allowed(self, name: str, datasets: Collection[Dataset] = ()) -> Allowed:
        """What a setting may be just now. `datasets` are on offer beside the built-in ones."""
        if name == "data":
            own = (self.original, *datasets)
            return Options(catalogue.LABELS | {dataset.name: dataset.label for dataset in own})
        return LIMITS[name](self) if name in LIMITS else as_declared(self.declared(name))

    def values(self, *roles: Role) -> tuple[object, ...]:
        """The values of all settings with these roles, to compare or to use as a key."""
        return tuple(map(self._by_name.__getitem__, _names_with(type(self.method), roles)))

    def shown(self, name: str) -> str:
        """A setting's value in the page's words."""
        if name in FORMS:
            return f"{len(self[name]):,} points" if isinstance(self[name], tuple) else "none"
        allowed = self.allowed(name)
        return allowed.labels.get(self[name], "") if isinstance(allowed, Options) else short(self[name])

    def replaced(self, **values: Any) -> "Settings":
        """These settings with values that are known to be right. Nothing else follows suit."""
        for_scratch = {name: value for name, value in values.items() if name not in self.method.values}
        return replace(
            self,
            source=self.source.replaced(values),
            method=self.method.replaced(values),
            view=self.view.replaced(values),
            scratch=self.scratch.replaced(for_scratch),
        )

    def edited(
        self,
        changes: Mapping[str, object],
        limits: Mapping[str, Allowed] | None = None,
        datasets: Collection[Dataset] = (),
    ) -> "Settings":
        """These settings with every change, or an error and no change. Values may be given as text.

        A setting that the change puts out of range moves to the nearest value allowed. `data` is a Dataset,
        or the name of a built-in one or of one of `datasets`.
        """
        return Edit(self, changes, limits or {}, datasets).result()

    def edited_to_suit(self, changes: Mapping[str, object], datasets: Collection[Dataset] = ()) -> "Settings":
        """Like `edited`, but other data comes with the settings that suit it."""
        if "data" not in changes:
            return self.edited(changes, datasets=datasets)
        first = {name: changes[name] for name in ("data", "size", "method") if name in changes}
        moved = self.edited(first, datasets=datasets)
        suitable: dict[str, object] = {}
        if moved.original.hand_sized != self.original.hand_sized:
            suitable |= moved.suitable(moved.method.key)
        if moved.original is not self.original:
            suitable |= moved.original.opens_with
        suitable = {name: value for name, value in suitable.items() if moved.has(name)}
        return Edit(self, {**suitable, **changes}, {}, datasets, is_stored=True).result()

    def unedited(self) -> "Settings":
        """The same run on the data's own points, with the k that was asked for, at the same iteration."""
        original = self.edited({"points": None})
        return original.replaced(iterations=original.allowed("iterations").nearest(self.method.iterations))

    def suitable(self, method: str) -> dict[str, Any]:
        """The settings with which a method opens on data of this size."""
        suitable = (
            {name: DEFAULTS[name] for name in AS_THE_LIBRARY} if self.original.hand_sized else AS_THE_LIBRARY
        )
        if method == "tsne":
            return suitable | {"start": "pca", "perplexity": int(usual_perplexity(len(self.original)))}
        return suitable

    def as_text(self) -> dict[str, str]:
        """The changes, as text, that `edited_to_suit` needs to turn the default settings into these."""
        always = {"data", "neighbors", "min_dist", "iterations", "point", *self.original.opens_with}
        if not (self.original.hand_sized and needs.UMAP(self)):
            always.update(self.suitable(self.method.key))
        return {
            name: FORMS[name].write(self[name]) if name in FORMS else str(self[name])
            for name in SETTINGS
            if self.has(name) and (name in always or self[name] != self.declared(name).default)
        }


@cache
def _in_force(method: type[Method]) -> dict[str, Declaration]:
    parts = declared(Scratch) | declared(Source) | declared(method) | declared(View)
    return parts | {"method": SETTINGS["method"]}


@cache
def _names_with(method: type[Method], roles: tuple[Role, ...]) -> tuple[str, ...]:
    in_force = _in_force(method)
    return tuple(name for name in SETTINGS if name in in_force and role_of(in_force[name]) in roles)


def applies(settings: Settings, name: str) -> bool:
    """Whether setting this would make any difference."""
    if not settings.has(name):
        return False
    if name == "size":
        return is_sized(settings.original, settings.source.size)
    if name == "seed":
        return not needs.FULL_PAIR(settings) or settings["start"] in ("spectral", "random")
    if name in ("color", "marks"):
        return needs.MANY_POINTS(settings)
    if name == "forces":
        return needs.UMAP(settings) and needs.FEW_POINTS(settings)
    if name == "connectivity":
        return needs.UMAP(settings)
    if name in FORMS:
        return True
    allowed = settings.allowed(name)
    return allowed.high > allowed.low if isinstance(allowed, Range) else len(allowed.labels) > 1


def differences(before: Settings, after: Settings) -> dict[str, object]:
    """The value in `after` of each setting with a control that differs."""
    return {
        name: after[name]
        for name in SETTINGS
        if name not in FORMS and name != "marks" and after.has(name) and after[name] != before[name]
    }
