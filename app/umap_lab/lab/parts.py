"""Every setting, declared once. Controls, links, lesson files, command options and docs read these.

To add a setting, declare it in the part that it belongs to. If the data narrows what it may be, also write
a function for it in `limits.py`.
"""

from enum import Enum, auto
from functools import cache
from typing import Any, ClassVar, Self, TypeAlias

import param

from umap_lab.data.shapes import MAX_SIZE, MIN_SIZE

Declaration: TypeAlias = Any  # A param.Parameter, with a label, a doc, a default and its bounds or objects


class Role(Enum):
    """The first stage that a setting changes. Results of earlier stages outlive an edit to it."""

    SOURCE = auto()  # the rows
    GRAPH = auto()
    MAP = auto()
    STEP = auto()  # which frame of the fit is the map
    VIEW = auto()  # only what is shown


def setting(kind: type[Declaration], default: object, role: Role, label: str, doc: str, **more: Any) -> Any:
    """A constant parameter. `softbounds` is what a slider covers; `precedence=-1` means no control."""
    return kind(default=default, label=label, doc=doc, constant=True, metadata={"role": role}, **more)


def choice(labels: dict[str, str], role: Role, label: str, doc: str) -> Any:
    """A setting that is one of a few values, the first by default. `labels` words each for the page."""
    objects = {words: value for value, words in labels.items()}
    return setting(param.Selector, next(iter(labels)), role, label, doc, objects=objects)


def start_choice(labels: dict[str, str]) -> Any:
    """Each method has its own starts, and its own default among them."""
    return choice(labels, Role.MAP, "Start", "Where the points stand before the first iteration")


def placed(role: Role, label: str, doc: str, default: object = None) -> Any:
    """A setting that has no control, because it is made by working on a picture."""
    return setting(param.Parameter, default, role, label, doc, precedence=-1)


class Part(param.Parameterized):
    """A few settings as one frozen value, which can be compared and hashed."""

    def __init__(self, **values: Any) -> None:
        super().__init__(name=type(self).__name__, **values)
        self.values = {name: getattr(self, name) for name in declared(type(self))}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and type(other) is type(self) and other.values == self.values

    def __hash__(self) -> int:
        return hash((type(self), *self.values.values()))

    def replaced(self, values: dict[str, Any]) -> Self:
        """This part with those of the values that belong to it."""
        new = {name: values.get(name, value) for name, value in self.values.items()}
        return self if new == self.values else type(self)(**new)


@cache
def declared(part: type[Part]) -> dict[str, Declaration]:
    return {name: entry for name, entry in part.param.objects(instance=False).items() if name != "name"}


class Source(Part):
    """The points, and how the distance between two of them is measured."""

    data = setting(param.Parameter, None, Role.SOURCE, "Data", "The data set")
    size = setting(
        param.Integer,
        600,
        Role.SOURCE,
        "Points",
        "How many points a shape has",
        bounds=(MIN_SIZE, MAX_SIZE),
        softbounds=(100, 5000),
    )
    points = placed(Role.SOURCE, "Edited points", "The learner's points, in place of the data's own")
    retired = placed(
        Role.VIEW, "Retired names", "No new point is numbered this or less, as a removed one was", 0
    )
    new_points = choice(
        {"none": "None", "held-back": "Held back", "placed": "Placed", "outlier": "Plus outlier"},
        Role.SOURCE,
        "New points",
        "Leaves a fifth of the points out of the fit, and places them afterwards",
    )
    supervision = choice(
        {"none": "None", "labels": "True labels", "shuffled": "Shuffled labels"},
        Role.SOURCE,
        "Supervision",
        "Weakens the edges between points whose labels differ",
    )
    standardize = choice(
        {"no": "No", "yes": "Yes"}, Role.GRAPH, "Standardize", "Gives every feature the same spread"
    )
    principal_components = setting(
        param.Integer,
        0,
        Role.GRAPH,
        "Principal components",
        "Measures distances on this many principal components; 0 keeps the features",
        bounds=(0, 100),
    )
    metric = choice(
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "cosine": "Cosine", "precomputed": "As given"},
        Role.GRAPH,
        "Metric",
        "How the distance between two points is measured",
    )


class Method(Part):
    """A way to make a map. UMAP fits its map to the neighbor graph; other maps are only judged by it."""

    key: ClassVar[str]  # What links, lesson files and commands call it
    title: ClassVar[str]  # What the page calls it

    convention = choice(
        {"paper": "Paper", "umap-learn": "umap-learn"},
        Role.SOURCE,
        "Convention for k",
        "Whether Neighbors counts the point itself, as umap-learn does",
    )
    neighbors = setting(
        param.Integer, 3, Role.GRAPH, "Neighbors", "How many points each one keeps", bounds=(2, None)
    )
    connectivity = setting(
        param.Number,
        1,
        Role.GRAPH,
        "Local connectivity",
        "How many neighbors get the full weight of 1",
        bounds=(0, 4),
        step=0.5,
    )
    iterations = setting(
        param.Integer, 0, Role.STEP, "Iterations", "How far the fit has gone", bounds=(0, None)
    )


class Seeded(Method):
    """A method that draws random numbers."""

    seed = setting(
        param.Integer,
        0,
        Role.MAP,
        "Seed",
        "Fixes the random numbers, so that a fit can be repeated",
        bounds=(0, 2**32 - 1),
        softbounds=(0, 20),
    )


class Umap(Seeded):
    key, title = "umap", "UMAP"

    min_dist = setting(
        param.Number,
        0.2,
        Role.MAP,
        "Min distance",
        "How tightly neighbors may pack on the map",
        bounds=(0, 1),
        step=0.01,
    )
    solver = choice(
        {"full-pair": "Full-pair", "sampled": "Sampled", "plain": "One edge at a time"},
        Role.MAP,
        "Solver",
        "Checks every pair, or a sample of them, or shows that sampling edge by edge",
    )
    start = start_choice({"fixed": "Fixed", "spectral": "Spectral", "pca": "PCA", "random": "Random"})
    layout = placed(Role.MAP, "Your layout", "Positions placed by hand, which take the place of the start")


class Tsne(Seeded):
    key, title = "tsne", "t-SNE"

    perplexity = setting(
        param.Number,
        30,
        Role.MAP,
        "Perplexity",
        "About how many neighbors share each point's attention",
        bounds=(1, 200),
        softbounds=(1, 100),
        step=0.5,
    )
    exaggeration = setting(
        param.Number,
        1,
        Role.MAP,
        "Exaggeration",
        "Multiplies the attraction between neighbors",
        bounds=(1, 30),
        step=0.5,
    )
    start = start_choice({"pca": "PCA", "spectral": "Spectral", "random": "Random"})


class Pca(Method):
    key, title = "pca", "PCA"


class Given(Method):
    """The map that came with the data."""

    key, title = "given", "Your map"


METHODS: dict[str, type[Method]] = {method.key: method for method in (Umap, Tsne, Pca, Given)}
METHOD = choice(
    {key: method.title for key, method in METHODS.items()}, Role.MAP, "Method", "How the map is made"
)


class View(Part):
    """What the learner is looking at. None of it changes a number."""

    point = setting(param.String, "P1", Role.VIEW, "Inspect point", "The point whose numbers are shown")
    marks = choice(
        {"yes": "Shown", "no": "Put away"},
        Role.VIEW,
        "Marks",
        "Whether the inspected point and its neighbors are marked in the pictures",
    )
    forces = choice(
        {"no": "Hidden", "yes": "Shown"}, Role.VIEW, "Forces", "Whether each point shows its net force"
    )
    color = setting(
        param.String, "label", Role.VIEW, "Color by", "The label, a score, or any column or feature by name"
    )
    selection = placed(Role.VIEW, "Selection", "The selected rows, in order", ())
    rival = placed(Role.VIEW, "Compared with", "A second set of rows, to compare the selection with", ())


class Scratch(Part):
    """What a learner tries out in the calculators. No graph or map depends on it."""

    sigma = setting(
        param.Number,
        None,
        Role.VIEW,
        "Your σ",
        "A σ to try in place of the solved one",
        bounds=(1e-200, 1e200),
        step=0.01,
    )
    trials = setting(
        param.Integer, 1, Role.VIEW, "Trials", "How many trials of the search for σ are shown", bounds=(1, 40)
    )
    bandwidth = setting(
        param.Number,
        1,
        Role.VIEW,
        "Bandwidth",
        "The width of one Gaussian for all points",
        bounds=(0.1, 10),
        step=0.1,
    )
    perplexity = setting(
        param.Number,
        3,
        Role.VIEW,
        "Perplexity",
        "The perplexity of t-SNE's weights beside UMAP's",
        bounds=(1, 15),
        step=0.5,
    )
    pair_u = setting(param.Number, 0.5, Role.VIEW, "u", "One direction's weight", bounds=(0, 1), step=0.01)
    pair_v = setting(param.Number, 0.5, Role.VIEW, "v", "The other's weight", bounds=(0, 1), step=0.01)
    pair_distance = setting(
        param.Number, 1, Role.VIEW, "Map distance", "How far apart the pair is", bounds=(0, 10), step=0.1
    )
    pair_q = setting(
        param.Number,
        None,
        Role.VIEW,
        "q",
        "A q to try in place of the one that the distance gives",
        bounds=(0.01, 0.99),
        step=0.01,
    )


def _all_declarations() -> dict[str, Declaration]:
    found = declared(Source) | {"method": METHOD}
    for part in (*METHODS.values(), View, Scratch):
        found |= {name: entry for name, entry in declared(part).items() if name not in found}
    # Iterations comes after all that starts a fit afresh, so that controls can be set in this order.
    return dict(sorted(found.items(), key=lambda item: max(role_of(item[1]).value, Role.MAP.value)))


def role_of(declaration: Declaration) -> Role:
    return declaration.metadata["role"]


def has_control(declaration: Declaration) -> bool:
    return declaration.precedence is None


# Every setting by its name. Where two parts share a name, `Settings.declared` tells which is in force.
SETTINGS = _all_declarations()
