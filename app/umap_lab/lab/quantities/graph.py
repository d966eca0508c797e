"""From distances to the weighted graph."""

import math

import numpy as np

from umap_lab.core.calibration import FLOOR_SHARE, decay, sigma_floor
from umap_lab.core.supervision import ACROSS_LABELS, UNLABELLED, UNSURE
from umap_lab.core.types import Floats
from umap_lab.data.dataset import HAND_SIZED
from umap_lab.lab.expressions import (
    Call,
    Equation,
    Expression,
    Operand,
    Ref,
    Unknown,
    exp,
    largest,
    smallest,
    total,
)
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.quantities.registry import (
    SHOWS_AS_ZERO,
    Derivation,
    given,
    long_sum,
    points_listed,
    quantity,
    setting,
    term,
)
from umap_lab.lab.quantities.source import distance, point_count
from umap_lab.lab.snapshot import Snapshot

DECAY = r"u = \exp\left(-\frac{\max(0, d - \rho)}{\sigma}\right)"
UNION = "w = u + v - uv"
NOT_ITS_OWN = Derivation("It is 0 because a point is never its own neighbor.")


def decayed(s: Snapshot, i: int, j: int, width: Operand) -> Expression:
    return exp(-(largest(0, distance(s, i, j) - rho(s, i)) / width))


def joined(first: Expression, second: Expression) -> Expression:
    return first + second - first * second


def not_kept(s: Snapshot, i: int, j: int) -> Derivation | None:
    """Why j gets no weight from i, if it is not among i's neighbors."""
    kept = s.row(i).kept
    if i == j:
        return NOT_ITS_OWN
    if j in kept:
        return None
    sentence = (
        f"It is 0 because {s.ids[i]} keeps only its {len(kept)} nearest, and {s.ids[j]} is not among them."
    )
    apart, last = s.row(i).distance[[j, kept[-1]]]
    if math.isclose(apart, last, rel_tol=1e-12):
        sentence += " It ties for the last place, and the earlier row wins."
    elif apart < last:
        sentence = f"It is 0 because the approximate search for {s.ids[i]}'s neighbors missed {s.ids[j]}."
    return Derivation(sentence, see=[distance(s, i, j), distance(s, i, kept[-1]), others_kept(s)])


@quantity("Others kept", lambda s: s.graph.neighbors.indices.shape[1], "source", decimals=0)
def others_kept(s: Snapshot) -> Derivation:
    k = setting(s, "neighbors")
    if s.settings.method.convention == "paper":
        return Derivation("In the paper's convention, k counts other points only.", k)
    return Derivation("umap-learn counts the point itself among its k, so one fewer is left.", k - 1, "k - 1")


@quantity("Rank of {1} from {0} in the data", lambda s, i, j: s.row(i).source_rank[j], "decay", decimals=0)
def source_rank(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return NOT_ITS_OWN
    return Derivation(
        f"Line up the others by their distance from {s.ids[i]} in the data. {s.ids[j]} gets this place.",
        see=[distance(s, i, j)],
    )


@quantity("ρ({})", lambda s, i: s.row(i).rho, "decay")
def rho(s: Snapshot, i: int) -> Derivation:
    row, c = s.row(i), s.settings.method.connectivity
    apart = [j for j, d in zip(row.kept, row.kept_distances, strict=True) if d > 0]
    if not apart:
        cause = f"every neighbor of {s.ids[i]} is a duplicate of it"
        return Derivation(f"It is 0 because {cause}.", see=[distance(s, i, row.kept[0])])
    if c == 1:
        skipped = ", skipping duplicates" if len(apart) < len(row.kept) else ""
        return Derivation(
            f"ρ is the distance from {s.ids[i]} to its nearest neighbor, {s.ids[apart[0]]}{skipped}.",
            smallest(*(distance(s, i, j) for j in apart[:HAND_SIZED])),
            r"\rho = \min \{d_j : d_j > 0\}",
        )
    ladder = [given(0), *(distance(s, i, j) for j in apart[: math.ceil(c)])]
    place = min(c, len(apart))
    below, above = ladder[math.floor(place)], ladder[math.ceil(place)]
    return Derivation(
        f"At local connectivity {c:g}, ρ reaches {place:g} neighbors out from {s.ids[i]}, past any copies."
        if c
        else "It is 0 because local connectivity 0 promises no neighbor a full weight.",
        below + place % 1 * (above - below) if place % 1 else below,
        r"\rho = d_{(c)}",
        see=[setting(s, "connectivity")],
    )


@quantity("log₂ k", lambda s: math.log2(s.settings.method.neighbors), "target")
def target(s: Snapshot) -> Derivation:
    return Derivation(
        "Every point's weights should add up to this, so that lonely and crowded points count alike.",
        Call("log₂", math.log2, setting(s, "neighbors")),
        r"\log_2 k",
    )


@quantity("σ({})", lambda s, i: s.row(i).sigma, "decay")
def sigma(s: Snapshot, i: int) -> Derivation:
    row = s.row(i)
    floor = float(sigma_floor(s.graph.neighbors.distances, s.settings.method.neighbors)[i])
    if row.floored:
        kept_sum = long_sum(lambda j: distance(s, i, j), row.distance, row.kept)
        sentence = f"However small σ gets, {s.ids[i]}'s weights still reach log₂ k. So σ stops on its floor."
        if not row.kept_distances.any():
            sentence += " Its own distances are all 0, so it borrows the average floor of all points."
        return Derivation(
            sentence,
            FLOOR_SHARE * kept_sum / setting(s, "neighbors") if row.kept_distances.any() else given(floor),
            r"\sigma = 0.001 \cdot \frac{\sum_j d_j}{k}",
            see=[row_sum(s, i), target(s)],
        )

    def sum_of_weights(offset: float, width: float) -> float:
        return float(decay(row.kept_distances, offset, width).sum())

    unknown, gaps = Unknown("σ"), np.maximum(0, row.kept_distances - row.rho)

    def beyond_rho(j: int) -> Expression:
        """A long sum names each gap by its value, so that it fits on the card."""
        return term(s, Ref("gap", (i, j))) if len(row.kept) > 3 else distance(s, i, j) - rho(s, i)

    if len(row.kept) <= HAND_SIZED // 2:
        weights = total(
            exp(-(beyond_rho(j) / unknown)) if gap else 1 for j, gap in zip(row.kept, gaps, strict=True)
        )
    else:
        weights = Call(f"sum of {len(row.kept)} weights", sum_of_weights, rho(s, i), unknown)
    return Derivation(
        f"σ sets how slowly {s.ids[i]}'s weights fade. UMAP tunes it until they add up to log₂ k.",
        Equation(weights, target(s), between=(floor, 1e6 * gaps.max())),
        r"\sum_j \exp\left(-\frac{\max(0, d_j - \rho)}{\sigma}\right) = \log_2 k",
        see=[] if len(row.kept) <= HAND_SIZED // 2 else [row_sum(s, i)],
    )


@quantity("u({}→{})", lambda s, i, j: s.row(i).u[j], "decay")
def u(s: Snapshot, i: int, j: int) -> Derivation:
    row, own, other = s.row(i), s.ids[i], s.ids[j]
    if row.u[j] == 1:
        sentence = f"{other} lies no farther than ρ from {own}, so it gets the full weight, 1."
    elif row.u[j] < SHOWS_AS_ZERO:
        sentence = f"It is 0 because {other} lies so many σ beyond ρ that its weight has faded away."
    else:
        sentence = f"This is how strongly {own} holds on to {other}. It fades with the distance past ρ."
    return not_kept(s, i, j) or Derivation(sentence, decayed(s, i, j, sigma(s, i)), DECAY)


@quantity("Row sum of {}", lambda s, i: s.row(i).u.sum(), "decay")
def row_sum(s: Snapshot, i: int) -> Derivation:
    how = "With σ on its floor, they may overshoot" if s.row(i).floored else "σ was chosen so that they reach"
    return Derivation(
        f"Add up the directed weights of {s.ids[i]}. {how} log₂ k.",
        long_sum(lambda j: u(s, i, j), s.row(i).u, s.row(i).kept),
        r"\sum_j u(i \to j)",
        see=[target(s)],
    )


@quantity("w({}, {})", lambda s, i, j: s.row(i).w[j], "union")
def w(s: Snapshot, i: int, j: int) -> Derivation:
    forward, back = u(s, i, j), u(s, j, i)
    if i == j:
        return Derivation("It is 0 because a point has no edge to itself.")
    if not (forward.value or back.value):
        sentence = f"It is 0 because neither of {s.ids[i]} and {s.ids[j]} gives the other any weight."
    elif s.settings.source.supervision != "none":
        return _supervised(s, i, j, joined(forward, back))
    elif not (forward.value and back.value):
        chooser = s.ids[i if forward.value else j]
        sentence = f"Only {chooser} gives this pair weight, and one direction is enough for an edge."
    else:
        sentence = "A pair needs one weight, so we join its two directions. It is never below the stronger."
    return Derivation(sentence, joined(forward, back), UNION)


def _supervised(s: Snapshot, i: int, j: int, plain: Expression) -> Derivation:
    def factors(point: int) -> Floats:
        unsure = (s.class_of == UNLABELLED) | (s.class_of[point] == UNLABELLED)
        return np.select([unsure, s.class_of != s.class_of[point]], [UNSURE, ACROSS_LABELS], 1)

    def rescaled(point: int) -> Expression:
        strongest = (s.graph.union[[point]].toarray()[0] * factors(point)).max()
        return given(factors(i)[j] * plain.evaluate(), "weakened w") / given(strongest, "strongest")

    why = {
        1: "The labels agree, so the edge keeps its strength.",
        UNSURE: "A label is missing, so the edge is weakened a little, by a factor of exp(−1).",
        ACROSS_LABELS: "The labels differ, so the edge is weakened a lot, by a factor of exp(−5).",
    }
    return Derivation(
        f"{why[factors(i)[j]]} Each end then divides it by its strongest edge, which gives u and v.",
        joined(rescaled(i), rescaled(j)),
        UNION,
        see=[u(s, i, j), u(s, j, i)],
    )


@quantity("Edges of {}", lambda s, i: len(s.row(i).joined), "source", decimals=0)
def degree(s: Snapshot, i: int) -> Derivation:
    row = s.row(i)
    weights = [w(s, i, j) for j in row.joined]
    return Derivation(
        f"{s.ids[i]} keeps {len(row.kept)} others, and also has an edge to any point that keeps it.",
        Call("count", lambda *values: sum(value > 0 for value in values), *weights),
        r"\#\{j : w_{ij} > 0\}",
    )


@quantity("Edges", lambda s: s.graph.edges, "source", decimals=0)
def edges(s: Snapshot) -> Derivation:
    return Derivation(
        "An edge is a pair whose w is above 0. Each point counts its own, which counts every edge twice.",
        0.5 * long_sum(lambda i: degree(s, i), np.diff(s.graph.union.indptr)),
        r"\#\{i < j : w_{ij} > 0\}",
        see=[pairs(s)],
    )


@quantity("Pairs", lambda s: math.comb(len(s.ids), 2), "source", decimals=0)
def pairs(s: Snapshot) -> Derivation:
    n = point_count(s)
    return Derivation(
        "Any two points make a pair, with or without an edge.", n * (n - 1) / 2, r"\frac{n(n-1)}{2}"
    )


@quantity("Component of {}", lambda s, i: s.graph.component[i] + 1, "source", decimals=0)
def component(s: Snapshot, i: int) -> Derivation:
    members = np.flatnonzero(s.graph.component == s.graph.component[i])
    reached = points_listed(s, members[members != i])
    return Derivation(
        f"Edges lead from {s.ids[i]} to {reached}, so they share this piece of the graph.",
        see=[degree(s, i)],
    )


@quantity("Components", lambda s: s.graph.components, "source", decimals=0)
def components(s: Snapshot) -> Derivation:
    count = s.graph.components
    shown = (
        range(len(s.ids)) if FEW_POINTS(s.settings) else np.unique(s.graph.component, return_index=True)[1]
    )
    return Derivation(
        "A path of edges leads from any point to any other, so the graph is in one piece."
        if count == 1
        else f"The graph falls into {count} pieces, with no edge from one to another.",
        Call("count different", lambda *values: len(set(values)), *(component(s, i) for i in shown))
        if count <= HAND_SIZED
        else None,
        see=[edges(s)],
    )
