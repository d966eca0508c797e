"""From the graph to the map: positions, memberships, loss and forces."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from umap_lab.core.curve import SOFTENING, fit_curve
from umap_lab.core.descent import squared_length
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Call, Expression, Value, ln, root, total
from umap_lab.lab.quantities.graph import w
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity, setting
from umap_lab.lab.settings import FULL_PAIR_LIMIT, Role
from umap_lab.lab.snapshot import Snapshot

MEMBERSHIP = r"q = \frac{1}{1 + a \cdot (D^2)^b}"
PAIR_LOSS = r"w \ln\frac{w}{q} + (1 - w) \ln\frac{1 - w}{1 - q}"
ITSELF = Derivation("It is 0 because a point forms no pair with itself.")
SHOWS_AS_ZERO = 5e-7


def softened(apart: Value) -> Expression:
    """The squared distance. The 10⁻¹² that guards it is written only where it shows."""
    return apart**2 + Value(SOFTENING, "10⁻¹²") if apart.value < 0.02 else apart**2


def odds(s: Snapshot, apart: Value) -> Expression:
    return a(s) * softened(apart) ** b(s)


def divergence(weight: Value, membership: Value, against: Expression) -> Expression:
    """The pair loss, without the halves that are 0. Where q rounds to 1, the odds stand in for 1 − q."""
    rest = 1 - membership if membership.value < 1 - 1e-5 else against * membership
    pull = [weight * ln(weight / membership)] if weight.value > 0 else []
    push = [(1 - weight) * ln((1 - weight) / rest)] if weight.value < 1 else []
    return total(pull + push)


def _fitted(s: Snapshot, name: str, sentence: str) -> Derivation:
    return Derivation(
        f"{sentence} Least squares picks a and b so that the curve follows its dashed target.",
        Call(f"best {name}", lambda min_dist: getattr(fit_curve(min_dist), name), setting(s, "min_dist")),
        r"\min_{a,b} \sum_x \left(\frac{1}{1 + a x^{2b}} - \text{target}(x)\right)^2",
    )


@quantity("a", lambda s: s.curve.a, "curve")
def a(s: Snapshot) -> Derivation:
    return _fitted(s, "a", "a sets how soon q falls.")


@quantity("b", lambda s: s.curve.b, "curve")
def b(s: Snapshot) -> Derivation:
    return _fitted(s, "b", "b sets how sharply q falls.")


def _coordinate(
    s: Snapshot, i: int, axis: int, own: Callable[..., Value], net: Callable[..., Value]
) -> Derivation:
    step = s.settings.iterations
    if step == 0:
        return Derivation(f"Nothing has moved yet: this is the {s.settings.shown('start').lower()} start.")
    if s.settings.solver == "sampled":
        return Derivation(
            f"For {step} epochs, {s.ids[i]} was pulled along its edges and pushed by randomly drawn points.",
            see=[*(w(s, i, j) for j in s.row(i).kept[:3]), own(s, i, step=0), setting(s, "seed")],
        )
    moved = own(s, i, step=step - 1) + rate(s) * net(s, i, step=step - 1)
    centre = s.run.maps[step - 1][:, axis].mean()
    return Derivation(
        f"Step {step} moved {s.ids[i]} along the net force on it, from where it stood a step before.",
        moved - given(centre, "mean") if abs(centre) > 1e-12 and rate(s).value else moved,
        r"\text{before} + \text{rate} \cdot \text{force}",
    )


@quantity("x({})", lambda s, i: s.positions[i, 0], "map")
def x(s: Snapshot, i: int) -> Derivation:
    return _coordinate(s, i, 0, x, net_force_x)


@quantity("y({})", lambda s, i: s.positions[i, 1], "map")
def y(s: Snapshot, i: int) -> Derivation:
    return _coordinate(s, i, 1, y, net_force_y)


@quantity("D({}, {})", lambda s, i, j: s.row(i).map_distance[j], "map")
def map_distance(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        f"D is the distance from {s.ids[i]} to {s.ids[j]} on the map, in the map's own units."
        if s.row(i).map_distance[j] >= SHOWS_AS_ZERO
        else "It is 0 because both stand on the same spot of the map.",
        root((x(s, i) - x(s, j)) ** 2 + (y(s, i) - y(s, j)) ** 2),
        r"D = \sqrt{\Delta x^2 + \Delta y^2}",
    )


@quantity("Map rank of {1} from {0}", lambda s, i, j: s.row(i).map_rank[j], "map", decimals=0)
def map_rank(s: Snapshot, i: int, j: int) -> Derivation:
    sentence = f"The place of {s.ids[j]} when all other points are sorted by map distance from {s.ids[i]}."
    return ITSELF if i == j else Derivation(sentence, see=[map_distance(s, i, j)])


@quantity("q({}, {})", lambda s, i, j: s.row(i).q[j], "curve")
def q(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    return Derivation(
        f"q says how strongly the map links {s.ids[i]} and {s.ids[j]}: the nearer, the closer to 1."
        if s.row(i).q[j] >= SHOWS_AS_ZERO
        else "It shows as 0 because the two lie so far apart on the map.",
        1 / (1 + odds(s, map_distance(s, i, j))),
        MEMBERSHIP,
    )


@quantity("Loss({}, {})", lambda s, i, j: s.row(i).pair_loss[j], "pair_loss")
def pair_loss(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    weight, membership = w(s, i, j), q(s, i, j)
    if s.row(i).pair_loss[j] < SHOWS_AS_ZERO:
        sentence = "It is 0 because q matches w: the map has this pair right."
    else:
        fault = "far apart" if membership.value < weight.value else "close"
        sentence = f"The map puts {s.ids[i]} and {s.ids[j]} too {fault} for their weight; this is the price."
    return Derivation(sentence, divergence(weight, membership, odds(s, map_distance(s, i, j))), PAIR_LOSS)


@quantity("Loss of {}", lambda s, i: s.row(i).pair_loss.sum(), "map")
def point_loss(s: Snapshot, i: int) -> Derivation:
    return Derivation(
        f"Add up the loss of every pair that holds {s.ids[i]}.",
        long_sum(lambda j: pair_loss(s, i, j), s.row(i).pair_loss, s.row(i).others),
        r"\sum_{j} \text{loss}(i, j)",
    )


@quantity("Loss", lambda s: s.loss, "loss")
def loss(s: Snapshot) -> Derivation:
    formula = rf"\sum_{{i<j}} {PAIR_LOSS}"
    if len(s.ids) > FULL_PAIR_LIMIT:
        how = "estimated from a fixed sample of pairs" if s.run.estimated else "added up over all pairs"
        return Derivation(f"The mismatch of q and w, {how}.", None, formula, [point_loss(s, s.inspected)])
    shares = np.array([s.row(i).pair_loss.sum() for i in range(len(s.ids))])
    return Derivation(
        "The mismatch of q and w, over all pairs. Adding up by point counts each pair twice.",
        0.5 * long_sum(lambda i: point_loss(s, i), shares),
        formula,
    )


@quantity("Tension({}, {})", lambda s, i, j: s.row(i).tension[j], "curve")
def tension(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    value = s.row(i).tension[j]
    if abs(value) < SHOWS_AS_ZERO:
        sentence = "It is 0 because q is so near w that this pair is at rest."
    else:
        sentence = "w is above q, so the two pull." if value > 0 else "q is above w, so the two push apart."
    worked = 2 * b(s) * (w(s, i, j) - q(s, i, j)) / softened(map_distance(s, i, j))
    return Derivation(sentence, worked, r"t = \frac{2b\,(w - q)}{D^2}")


def _force(s: Snapshot, i: int, j: int, axis: Callable[..., Value]) -> Derivation:
    if i == j:
        return ITSELF
    pulled = tension(s, i, j)
    worked = pulled * (axis(s, j) - axis(s, i))
    sentence = (
        f"{s.ids[j]} {'pulls' if pulled.value > 0 else 'pushes'} {s.ids[i]} along the line between them."
    )
    if abs(worked.evaluate()) < SHOWS_AS_ZERO:
        sentence = "It is 0 because the pair is at rest, or level along this axis."
    return Derivation(sentence, worked, r"t \cdot (\text{its place} - \text{mine})")


@quantity("Force x of {1} on {0}", lambda s, i, j: s.row(i).force[j, 0], "forces")
def force_x(s: Snapshot, i: int, j: int) -> Derivation:
    return _force(s, i, j, x)


@quantity("Force y of {1} on {0}", lambda s, i, j: s.row(i).force[j, 1], "forces")
def force_y(s: Snapshot, i: int, j: int) -> Derivation:
    return _force(s, i, j, y)


def _net_force(s: Snapshot, i: int, axis: int, force: Callable[..., Value]) -> Derivation:
    forces = s.row(i).force[:, axis]
    return Derivation(
        f"All pulls and pushes on {s.ids[i]} add up to the negative gradient: the way downhill."
        if abs(forces.sum()) >= SHOWS_AS_ZERO
        else f"It is 0 because the pulls and pushes on {s.ids[i]} cancel.",
        long_sum(lambda j: force(s, i, j), forces, s.row(i).others),
        r"-\nabla_i = \sum_j \text{force}_{ij}",
    )


@quantity("Net force x on {}", lambda s, i: s.row(i).force[:, 0].sum(), "forces")
def net_force_x(s: Snapshot, i: int) -> Derivation:
    return _net_force(s, i, 0, force_x)


@quantity("Net force y on {}", lambda s, i: s.row(i).force[:, 1].sum(), "forces")
def net_force_y(s: Snapshot, i: int) -> Derivation:
    return _net_force(s, i, 1, force_y)


@quantity("Rate", lambda s: 0 if s.run.rates is None else s.run.rates[s.frame], "loss", decimals=None)
def rate(s: Snapshot) -> Derivation:
    if s.run.rates is None or not s.frame:
        return Derivation("It is 0 because no line search led to this map.")
    losses = [loss(s, step=s.frame - 1), loss(s)]
    if not (taken := s.run.rates[s.frame]):
        return Derivation("It is 0 because every rate tried raised the loss, so the map stayed.", see=losses)
    return Derivation(
        "The rate starts at 1 and is halved until the step no longer raises the loss.",
        Value(0.5, "0.5") ** round(-np.log2(taken)),
        r"\left(\tfrac{1}{2}\right)^{\text{halvings}}",
        losses,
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
        "How long the edges are on the map, with strong edges counting for more.",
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

    return find() if s.dataset.hand_sized else s.remember("closest", Role.STEP, find)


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
