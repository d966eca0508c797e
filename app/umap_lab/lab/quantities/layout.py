"""From the graph to the map: positions, memberships and loss."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from umap_lab.core.curve import SOFTENING, fit_curve
from umap_lab.core.descent import squared_length
from umap_lab.core.types import Floats, dense
from umap_lab.lab.expressions import Call, Expression, Ref, Value, ln, root, total
from umap_lab.lab.needs import ALL_PAIRS, FEATURES, FRAMES, FULL_PAIR, PCA, TSNE, UMAP
from umap_lab.lab.quantities.graph import w
from umap_lab.lab.quantities.registry import (
    SHOWS_AS_ZERO,
    Derivation,
    given,
    long_sum,
    quantity,
    setting,
    term,
)
from umap_lab.lab.quantities.source import feature_mean, used_feature
from umap_lab.lab.runs import Visit
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

MEMBERSHIP = r"q = \frac{1}{1 + a \cdot (D^2)^b}"
PAIR_LOSS = r"w \ln\frac{w}{q} + (1 - w) \ln\frac{1 - w}{1 - q}"
ITSELF = Derivation("It is 0 because a point forms no pair with itself.")
MISMATCH = "The loss says how badly the map's q misses the graph's w, so lower is better."


def softened(apart: Value) -> Expression:
    """The squared distance. The 10⁻¹² that guards it is written only where it shows."""
    return apart**2 + Value(SOFTENING, "10⁻¹²") if apart.value < 0.02 else apart**2


def odds(s: Snapshot, apart: Value) -> Expression:
    return a(s) * softened(apart) ** b(s)


def attractive_half(weight: Value, membership: Value) -> Expression:
    return weight * ln(weight / membership)


def repulsive_half(weight: Value, membership: Value, against: Expression) -> Expression:
    """Where q rounds to 1, the odds `against` it stand in for 1 − q."""
    rest = 1 - membership if membership.value < 1 - 1e-5 else against * membership
    return (1 - weight) * ln((1 - weight) / rest)


def divergence(weight: Value, membership: Value, against: Expression) -> Expression:
    """The pair loss, without the halves that are 0."""
    pull = [attractive_half(weight, membership)] if weight.value > 0 else []
    push = [repulsive_half(weight, membership, against)] if weight.value < 1 else []
    return total(pull + push)


def _fitted(s: Snapshot, name: str, sentence: str) -> Derivation:
    return Derivation(
        f"{sentence} Both a and b are chosen so that the curve follows the dashed one as closely as it can.",
        Call(f"best {name}", lambda min_dist: getattr(fit_curve(min_dist), name), setting(s, "min_dist")),
        r"\min_{a,b} \sum_x \left(\frac{1}{1 + a x^{2b}} - \text{target}(x)\right)^2",
    )


@quantity("a", lambda s: s.curve.a, "curve", needs=(UMAP,))
def a(s: Snapshot) -> Derivation:
    return _fitted(s, "a", "The number a sets how soon q falls as two points move apart.")


@quantity("b", lambda s: s.curve.b, "curve", needs=(UMAP,))
def b(s: Snapshot) -> Derivation:
    return _fitted(s, "b", "The number b sets how sharply q falls as two points move apart.")


def _unfitted(s: Snapshot, i: int, axis: int) -> Derivation:
    if not PCA(s.settings):
        return Derivation("This position came with your data, so we cannot say how it was found.")
    if not FEATURES(s.settings):
        return Derivation("PCA finds the flat shadow that keeps the most spread, from your distances alone.")
    pca, values = s.pca(), dense(s.settings.prepared.features[[i]])[0]

    def part(f: int) -> Expression:
        return (used_feature(s, i, f) - feature_mean(s, f)) * term(s, Ref(f"loading_{axis + 1}", (f,)))

    return Derivation(
        f"PCA takes no steps. It weighs each feature of {s.ids[i]} by its loading, and adds them up.",
        long_sum(part, (values - pca.mean) * pca.loadings[axis]),
        r"\sum_f (x_f - \text{mean}_f) \cdot \text{loading}_f",
    )


def _visit_words(s: Snapshot, i: int, visit: Visit) -> str:
    pushed, other = (s.ids[end] for end in visit.edge)
    if i == visit.edge[0]:
        return f"In this iteration {pushed} was pulled toward {other}, and then pushed by five random points."
    if i == visit.edge[1]:
        return f"In this iteration {other} was pulled toward {pushed}."
    return f"{s.ids[i]} stayed where it was, because this iteration moved only {pushed} and {other}."


def _coordinate(s: Snapshot, i: int, axis: int, own: Callable[..., Value]) -> Derivation:
    settings, step = s.settings, s.settings.method.iterations
    if not FRAMES(settings):
        return _unfitted(s, i, axis)
    if step == 0 and settings["layout"]:
        return Derivation(f"This is where {s.ids[i]} was placed by hand.")
    if step == 0:
        return Derivation(
            f"Nothing has moved yet, so this is where the {settings.shown('start')} start put it."
        )
    if TSNE(settings):
        return Derivation(
            f"For {step} iterations, {s.ids[i]} was pulled by its neighbors and pushed by all other points.",
            see=[own(s, i, step=0), setting(s, "perplexity")],
        )
    if s.visit:
        return Derivation(_visit_words(s, i, s.visit), see=[own(s, i, step=step - 1), w(s, *s.visit.edge)])
    if not FULL_PAIR(settings):
        return Derivation(
            f"For {step} iterations, {s.ids[i]} was pulled along its edges and pushed by random points.",
            see=[*(w(s, i, j) for j in s.row(i).kept[:3]), setting(s, "seed")],
        )
    net_force = term(s, Ref(f"net_force_{'xy'[axis]}", (i,), step - 1))
    rate = term(s, Ref("rate"))
    moved = own(s, i, step=step - 1) + rate * net_force
    centre = s.run.maps[step - 1][:, axis].mean()
    return Derivation(
        f"Iteration {step} moved {s.ids[i]} a little way along the net force on it.",
        moved - given(centre, "mean") if abs(centre) > 1e-12 and rate.value else moved,
        r"\text{before} + \text{rate} \cdot \text{force}",
    )


@quantity("x({})", lambda s, i: s.positions[i, 0], "map")
def x(s: Snapshot, i: int) -> Derivation:
    return _coordinate(s, i, 0, x)


@quantity("y({})", lambda s, i: s.positions[i, 1], "map")
def y(s: Snapshot, i: int) -> Derivation:
    return _coordinate(s, i, 1, y)


@quantity("D({}, {})", lambda s, i, j: s.row(i).map_distance[j], "map")
def map_distance(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        f"D is the distance from {s.ids[i]} to {s.ids[j]} on the map, in the map's own units."
        if s.row(i).map_distance[j] >= SHOWS_AS_ZERO
        else "It is 0 because both stand on the same spot of the map.",
        root((x(s, i) - x(s, j)) ** 2 + (y(s, i) - y(s, j)) ** 2),
        r"D = \sqrt{\Delta x^2 + \Delta y^2}",
    )


@quantity("Rank of {1} from {0} on the map", lambda s, i, j: s.row(i).map_rank[j], "map", decimals=0)
def map_rank(s: Snapshot, i: int, j: int) -> Derivation:
    sentence = f"Line up the others by their map distance from {s.ids[i]}. {s.ids[j]} gets this place."
    return ITSELF if i == j else Derivation(sentence, see=[map_distance(s, i, j)])


@quantity("q({}, {})", lambda s, i, j: s.row(i).q[j], "curve", needs=(UMAP,))
def q(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    return Derivation(
        f"q says how strongly the map links {s.ids[i]} and {s.ids[j]}. It nears 1 as they come closer."
        if s.row(i).q[j] >= SHOWS_AS_ZERO
        else "It shows as 0 because the two lie so far apart on the map.",
        1 / (1 + odds(s, map_distance(s, i, j))),
        MEMBERSHIP,
    )


@quantity("Loss({}, {})", lambda s, i, j: s.row(i).pair_loss[j], "pair_loss", needs=(UMAP,))
def pair_loss(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    weight, membership = w(s, i, j), q(s, i, j)
    if s.row(i).pair_loss[j] < SHOWS_AS_ZERO:
        sentence = "It is 0 because q matches w: the map has this pair right."
    else:
        fault = "far apart" if membership.value < weight.value else "close"
        sentence = (
            f"The map puts {s.ids[i]} and {s.ids[j]} too {fault} for their weight, and this is what it costs."
        )
    return Derivation(sentence, divergence(weight, membership, odds(s, map_distance(s, i, j))), PAIR_LOSS)


@quantity("Loss of {}", lambda s, i: s.row(i).pair_loss.sum(), "map", needs=(UMAP,))
def point_loss(s: Snapshot, i: int) -> Derivation:
    return Derivation(
        f"To see how badly {s.ids[i]} is placed, add up the loss of all its pairs.",
        long_sum(lambda j: pair_loss(s, i, j), s.row(i).pair_loss, s.row(i).others),
        r"\sum_{j} \text{loss}(i, j)",
    )


@quantity("Loss", lambda s: s.loss, "loss", needs=(UMAP,))
def loss(s: Snapshot) -> Derivation:
    formula = rf"\sum_{{i<j}} {PAIR_LOSS}"
    if not ALL_PAIRS(s.settings):
        how = "We estimate it from a fixed sample of pairs" if s.loss_is_estimated else "All pairs count"
        return Derivation(f"{MISMATCH} {how}.", None, formula, [point_loss(s, s.inspected)])
    shares = np.array([s.row(i).pair_loss.sum() for i in range(len(s.ids))])
    return Derivation(
        f"{MISMATCH} Adding it up point by point counts each pair twice, so we halve the sum.",
        0.5 * long_sum(lambda i: point_loss(s, i), shares),
        formula,
    )


def _edge_lengths(s: Snapshot) -> Floats:
    first, second, _ = s.edges
    return np.sqrt(squared_length(s.positions.take(first, axis=0) - s.positions.take(second, axis=0)))


def _mean_edge_distance(s: Snapshot) -> float:
    weights = s.edges[2]
    return float((_edge_lengths(s) * weights).sum() / weights.sum())


@quantity("Mean edge distance", _mean_edge_distance, "map")
def mean_edge_distance(s: Snapshot) -> Derivation:
    (first, second, weights), lengths = s.edges, _edge_lengths(s)
    return Derivation(
        "This is how long an edge is on the map, on average. Strong edges count for more.",
        long_sum(
            lambda n: w(s, first[n], second[n]) * map_distance(s, first[n], second[n]), weights * lengths
        )
        / given(weights.sum(), "Σ w"),
        r"\frac{\sum w \cdot D}{\sum w}",
    )


def closest(s: Snapshot) -> tuple[int, int]:
    """The two points that lie nearest on the map."""

    def find() -> tuple[int, int]:
        distances, indices = KDTree(s.positions).query(s.positions, k=2)
        i = int(distances[:, 1].argmin())
        return i, next(int(j) for j in indices[i] if j != i)

    return s.remember("closest", Role.STEP, find)


@quantity("Closest pair", lambda s: np.hypot(*np.subtract(*s.positions[list(closest(s))])), "map")
def closest_pair(s: Snapshot) -> Derivation:
    i, j = closest(s)
    apart = map_distance(s, i, j)
    return Derivation(
        f"No two points lie nearer on the map than {s.ids[i]} and {s.ids[j]}."
        if apart.value >= SHOWS_AS_ZERO
        else f"It is 0 because {s.ids[i]} and {s.ids[j]} stand on the same spot.",
        apart,
        r"\min_{i<j} D_{ij}",
    )
