"""How faithful a map is to its source, and what the sampled solver aims at."""

from collections.abc import Callable

import numpy as np

from umap_lab.core import quality, sampled_loss
from umap_lab.core.descent import squared_length
from umap_lab.core.sampling import NEGATIVE_SAMPLES
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Value
from umap_lab.lab.preparation import OUTLIER
from umap_lab.lab.progress import reporting
from umap_lab.lab.quantities.graph import others_kept, source_rank, w
from umap_lab.lab.quantities.layout import loss, map_distance, map_rank, q
from umap_lab.lab.quantities.registry import Derivation, long_sum, quantity
from umap_lab.lab.quantities.source import distance, point_count
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

JUDGED = 15  # Scores look at this many neighbors whatever k is, so that two settings can be compared.
NO_NEW_POINTS = Derivation("It is 0 because no such point is placed on this map.")


def scored(compute: Callable[[Snapshot], float]) -> Callable[[Snapshot], float]:
    return lambda s: s.remember(compute, Role.STEP, lambda: compute(s))


def _judged(s: Snapshot) -> int:
    return min(JUDGED, (len(s.ids) - 1) // 2)


def _recall(s: Snapshot) -> float:
    return quality.neighbor_recall(s.graph.neighbors.indices, s.positions, reporting("Scoring the map"))


@quantity("Neighbor recall", scored(_recall), "map", decimals=3)
def recall(s: Snapshot) -> Derivation:
    i, kept = s.inspected, s.graph.neighbors.indices.size
    return Derivation(
        "Of all kept neighbors, the share that are also among as many nearest on the map.",
        round(scored(_recall)(s) * kept) / (point_count(s) * others_kept(s)),
        r"\frac{\text{neighbors found again}}{\text{neighbors kept}}",
        see=[map_rank(s, i, s.row(i).kept[0])],
    )


def _trustworthiness(s: Snapshot) -> float:
    progress = reporting("Scoring the map")
    return quality.trustworthiness(s.features, s.positions, _judged(s), s.settings.metric, progress)


@quantity("Trustworthiness", scored(_trustworthiness), "map", decimals=3)
def trustworthiness(s: Snapshot) -> Derivation:
    return Derivation(
        f"1, less a penalty for each of a point's {_judged(s)} nearest on the map that ranks farther off "
        "in the source. A random map scores about 0.5.",
        formula=r"1 - \frac{2 \sum \max(0, \text{rank} - k)}{nk(2n - 3k - 1)}",
        see=[source_rank(s, s.inspected, j) for j in s.row(s.inspected).false[:3]],
    )


def _correlation(s: Snapshot) -> float:
    return quality.distance_correlation(
        s.features, s.positions, s.settings.metric, reporting("Scoring the map")
    )


@quantity("Distance correlation", scored(_correlation), "map", decimals=3)
def distance_correlation(s: Snapshot) -> Derivation:
    i, far = s.inspected, int(s.row(s.inspected).distance.argmax())
    return Derivation(
        "Rank pairs by source distance, and again by map distance. 1 means the same order; 0, no relation.",
        formula=r"\text{corr}(\text{rank of } d, \text{rank of } D)",
        see=[distance(s, i, far), map_distance(s, i, far)],
    )


def _agreement(s: Snapshot) -> float:
    return quality.label_agreement(s.positions, s.class_of, _judged(s), reporting("Scoring the map"))


@quantity("Label agreement", scored(_agreement), "map", decimals=3)
def label_agreement(s: Snapshot) -> Derivation:
    return Derivation(
        f"The share of each fitted point's {_judged(s)} nearest on the map that carry its label."
    )


def _new_agreement(s: Snapshot) -> float:
    if s.placement is None:
        return 0
    classes = np.array(s.settings.prepared.new_classes)
    known = classes != OUTLIER
    labels = np.array(s.dataset.classes or [""] * len(s.ids))
    return quality.new_label_agreement(
        s.placement.positions[known], classes[known], s.positions, labels, _judged(s)
    )


@quantity("Label agreement of new points", scored(_new_agreement), "map", decimals=3)
def new_label_agreement(s: Snapshot) -> Derivation:
    sentence = (
        f"The share of each new point's {_judged(s)} nearest fitted points on the map that carry its label."
    )
    return Derivation(sentence) if s.placement else NO_NEW_POINTS


@quantity("New points placed", lambda s: len(s.settings.prepared.new_ids), "map", decimals=0)
def new_count(s: Snapshot) -> Derivation:
    return (
        Derivation("These rows took no part in the fit, and were placed afterwards.")
        if s.placement
        else NO_NEW_POINTS
    )


def _outlier_gaps(s: Snapshot) -> tuple[float, float]:
    """From the outlier to the nearest fitted point, in the source and on the map."""
    if s.placement is None or s.settings.new_points != "outlier":
        return 0, 0
    on_map = np.sqrt(squared_length(s.positions - s.placement.positions[-1]).min())
    return s.placement.neighbors.distances[-1, 0], on_map


@quantity("Outlier's source gap", lambda s: _outlier_gaps(s)[0], "map", decimals=3)
def outlier_source_gap(s: Snapshot) -> Derivation:
    sentence = "The source distance from the outlier to the nearest fitted point."
    return Derivation(sentence) if _outlier_gaps(s)[0] else NO_NEW_POINTS


@quantity("Outlier's map gap", lambda s: _outlier_gaps(s)[1], "map", decimals=3)
def outlier_map_gap(s: Snapshot) -> Derivation:
    sentence = "The map distance from the outlier to the nearest fitted point."
    return Derivation(sentence) if _outlier_gaps(s)[0] else NO_NEW_POINTS


@quantity("Strength of {}", lambda s, i: s.row(i).w.sum(), "source")
def strength(s: Snapshot, i: int) -> Derivation:
    worked = long_sum(lambda j: w(s, i, j), s.row(i).w, s.row(i).joined)
    return Derivation(f"Add up the weights of all edges of {s.ids[i]}.", worked, r"d_i = \sum_j w_{ij}")


def _repulsion(s: Snapshot, i: int, j: int) -> Floats:
    return sampled_loss.repulsion_weights(s.union, np.array(i), np.array(j))


@quantity("r({}, {})", _repulsion, "union")
def repulsion(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        f"With m = {NEGATIVE_SAMPLES} random pushes for each pull, this weight takes the place of 1 − w.",
        NEGATIVE_SAMPLES * (strength(s, i) + strength(s, j)) / (2 * point_count(s)),
        r"r = \frac{m (d_i + d_j)}{2n}",
    )


@quantity(
    "Sampled target({}, {})",
    lambda s, i, j: sampled_loss.ideal_q(s.row(i).w[j], _repulsion(s, i, j)),
    "curve",
)
def sampled_target(s: Snapshot, i: int, j: int) -> Derivation:
    weight = w(s, i, j)
    return Derivation(
        "Sampling aims this pair's q here, not at w."
        if weight.value
        else "It is 0 because the pair has no edge.",
        weight / (weight + repulsion(s, i, j)),
        r"\frac{w}{w + r}",
    )


def edge_memberships(s: Snapshot) -> dict[str, Floats]:
    """For every edge: its w, its q and the sampled target."""
    first, second, weights = s.edges
    targets = sampled_loss.ideal_q(weights, sampled_loss.repulsion_weights(s.union, first, second))
    return {
        "w": weights,
        "q": s.curve.q(squared_length(s.positions[first] - s.positions[second])),
        "target": targets,
    }


def _edge_mean(s: Snapshot, name: str, term: Callable[..., Value], words: str) -> Derivation:
    values, (first, second, _) = edge_memberships(s)[name], s.edges
    worked = long_sum(lambda n: term(s, first[n], second[n]), values) / len(values)
    return Derivation(f"The mean of {words} over all edges.", worked)


@quantity("Mean w of edges", lambda s: s.edges[2].mean(), "source", decimals=3)
def mean_w(s: Snapshot) -> Derivation:
    return _edge_mean(s, "w", w, "the union weight")


@quantity("Mean q of edges", lambda s: edge_memberships(s)["q"].mean(), "curve", decimals=3)
def mean_q(s: Snapshot) -> Derivation:
    return _edge_mean(s, "q", q, "the map membership")


@quantity("Mean sampled target", lambda s: edge_memberships(s)["target"].mean(), "curve", decimals=3)
def mean_target(s: Snapshot) -> Derivation:
    return _edge_mean(s, "target", sampled_target, "w/(w + r)")


def _sampled_loss(s: Snapshot) -> float:
    if s.run.sampled_losses is None:
        return sampled_loss.sampled_loss(s.union, s.curve, s.positions)
    return s.run.sampled_losses[s.frame]


@quantity("Sampled loss", _sampled_loss, "loss")
def loss_of_sampling(s: Snapshot) -> Derivation:
    return Derivation(
        "The loss that sampling lowers, counted from its least value. r weighs each push, in place of 1 − w.",
        formula=r"\sum_{i<j} -w \ln q - r \ln(1 - q)",
        see=[repulsion(s, s.inspected, s.row(s.inspected).kept[0]), loss(s)],
    )
