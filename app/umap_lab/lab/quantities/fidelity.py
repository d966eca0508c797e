"""How faithful a map is to its source, and what the sampled solver aims at."""

from collections.abc import Callable

import numpy as np

from umap_lab.core import quality, sampled_loss
from umap_lab.core.descent import squared_length
from umap_lab.core.neighbors import TIE
from umap_lab.core.sampling import NEGATIVE_SAMPLES
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Expression, Value, expression, total
from umap_lab.lab.preparation import OUTLIER
from umap_lab.lab.quantities.graph import others_kept, source_rank, w
from umap_lab.lab.quantities.layout import loss, map_distance, map_rank, q
from umap_lab.lab.quantities.placement import new_count, newest_map_gap, once_placed, placed
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity
from umap_lab.lab.quantities.source import distance, point_count
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

JUDGED = 15  # Scores look at this many neighbors whatever k is, so that two settings can be compared.
MOST_SEEN = 3  # examples on a card


def _scored(s: Snapshot, score: Callable[..., float], *recipe: object) -> float:
    """A map has one value of each score, so the function may stand for it in the cache."""
    return s.worked_out("Scoring the map", Role.STEP, score, *recipe)


def _judged(s: Snapshot) -> int:
    return min(JUDGED, (len(s.ids) - 1) // 2)


def _nearest_on_map(s: Snapshot, i: int) -> list[int]:
    return np.argsort(s.row(i).map_rank)[1 : _judged(s) + 1].tolist()


def _over_points(s: Snapshot, part: Callable[..., Value], whole: float) -> Expression:
    """A sum over all points, with the inspected point's part written out."""
    own = part(s, s.inspected)
    rest = round(whole - own.value, 9)
    return own + Value(rest, f"{round(rest, 1):z,.12g} from {len(s.ids) - 1:,} more")


@quantity("Neighbors of {} found again", lambda s, i: len(s.row(i).kept) - len(s.row(i).lost), "map", 0)
def found_again(s: Snapshot, i: int) -> Derivation:
    row = s.row(i)
    return Derivation(
        f"The neighbors that {s.ids[i]} keeps, less those not among its {len(row.kept)} nearest on the map.",
        others_kept(s) - given(len(row.lost), "lost"),
        see=[map_rank(s, i, j) for j in (row.lost or row.kept)[:MOST_SEEN]],
    )


def _recall(s: Snapshot) -> float:
    return _scored(s, quality.neighbor_recall, s.graph.neighbors.indices, s.positions)


@quantity("Neighbor recall", _recall, "map", decimals=3)
def recall(s: Snapshot) -> Derivation:
    kept = point_count(s) * others_kept(s)
    return Derivation(
        "Of all kept neighbors, the share that are also among as many nearest on the map.",
        _over_points(s, found_again, _recall(s) * kept.evaluate()) / kept,
        r"\frac{\text{neighbors found again}}{\text{neighbors kept}}",
    )


def _intruders(s: Snapshot, i: int) -> dict[int, float]:
    """The source rank of each point that is among the nearest to i on the map only."""
    row = s.row(i)
    ordered = np.sort(row.distance[row.others])
    false = [j for j in _nearest_on_map(s, i) if row.distance[j] > ordered[_judged(s) - 1] * (1 + TIE)]
    return dict(zip(false, quality.mean_ranks(row.distance[false], ordered).tolist(), strict=True))


@quantity(
    "Penalty of {}", lambda s, i: sum(rank - _judged(s) for rank in _intruders(s, i).values()), "map", 1
)
def trust_penalty(s: Snapshot, i: int) -> Derivation:
    k, intruders = _judged(s), _intruders(s, i)
    if not intruders:
        return Derivation(
            f"It is 0 because the {k} nearest to {s.ids[i]} on the map are its nearest in the source too.",
            see=[source_rank(s, i, j) for j in _nearest_on_map(s, i)[:MOST_SEEN]],
        )
    tied = {j for j, rank in intruders.items() if rank != s.row(i).source_rank[j]}
    ranks = (
        given(rank, "shared rank") if j in tied else source_rank(s, i, j) for j, rank in intruders.items()
    )
    return Derivation(
        f"Of the {k} nearest to {s.ids[i]} on the map, these rank past {k} in the source. "
        "Each costs the excess." + " Tied points share their mean rank." * bool(tied),
        total(ranks) - expression(len(intruders)) * k,
        r"\sum (\text{rank} - k)",
        see=[distance(s, i, j) for j in sorted(tied)[:MOST_SEEN]],
    )


def _trustworthiness(s: Snapshot) -> float:
    return _scored(s, quality.trustworthiness, s.features, s.positions, _judged(s), s.settings.metric)


@quantity("Trustworthiness", _trustworthiness, "map", decimals=3)
def trustworthiness(s: Snapshot) -> Derivation:
    n, k = len(s.ids), _judged(s)
    worst = n * k * (2 * n - 3 * k - 1) // 2
    return Derivation(
        f"Each point pays a penalty for false neighbors among its k = {k} nearest on the map. "
        "A random map scores about 0.5." + " The sum is estimated from a sample." * (n > quality.MOST_ROWS),
        1 - _over_points(s, trust_penalty, (1 - _trustworthiness(s)) * worst) / Value(worst, f"{worst:,}"),
        r"1 - \frac{\text{all penalties}}{nk(2n - 3k - 1)/2}",
    )


def _correlation(s: Snapshot) -> float:
    return _scored(s, quality.distance_correlation, s.features, s.positions, s.settings.metric)


@quantity("Distance correlation", _correlation, "map", decimals=3)
def distance_correlation(s: Snapshot) -> Derivation:
    i, far = s.inspected, int(s.row(s.inspected).distance.argmax())
    return Derivation(
        "Rank pairs by source distance, and again by map distance. 1 means the same order; 0, no relation.",
        formula=r"\text{corr}(\text{rank of } d, \text{rank of } D)",
        see=[distance(s, i, far), map_distance(s, i, far)],
    )


def _strangers(s: Snapshot, i: int) -> list[int]:
    """Those nearest to i on the map that carry another label."""
    return [j for j in _nearest_on_map(s, i) if s.class_of[j] != s.class_of[i]]


@quantity("Label matches of {}", lambda s, i: _judged(s) - len(_strangers(s, i)), "map", decimals=0)
def label_matches(s: Snapshot, i: int) -> Derivation:
    strangers = _strangers(s, i)
    return Derivation(
        f"The {_judged(s)} points nearest to {s.ids[i]} on the map, less those that carry another label.",
        _judged(s) - given(len(strangers), "with another label"),
        see=[map_rank(s, i, j) for j in (strangers or _nearest_on_map(s, i))[:MOST_SEEN]],
    )


def _agreement(s: Snapshot) -> float:
    return _scored(s, quality.label_agreement, s.positions, s.class_of, _judged(s))


@quantity("Label agreement", _agreement, "map", decimals=3)
def label_agreement(s: Snapshot) -> Derivation:
    looked_at = point_count(s) * _judged(s)
    return Derivation(
        f"The share of each fitted point's {_judged(s)} nearest on the map that carry its label.",
        _over_points(s, label_matches, _agreement(s) * looked_at.evaluate()) / looked_at,
        r"\frac{\text{label matches}}{\text{map neighbors}}",
    )


def _new_agreement(s: Snapshot) -> float:
    classes = np.array(s.settings.prepared.new_classes)
    known = classes != OUTLIER
    labels = np.array(s.dataset.classes or [""] * len(s.ids))
    recipe = (placed(s).positions[known], classes[known], s.positions, labels, _judged(s))
    return _scored(s, quality.new_label_agreement, *recipe)


@once_placed("Label agreement of new points", _new_agreement)
def new_label_agreement(s: Snapshot) -> Derivation:
    outlier = s.settings.new_points == "outlier"
    looked_at = (new_count(s) - 1 if outlier else new_count(s)) * _judged(s)
    return Derivation(
        f"The share of each new point's {_judged(s)} nearest fitted points on the map that carry its label."
        + " The outlier has no label, and is left out." * outlier,
        expression(round(_new_agreement(s) * looked_at.evaluate())) / looked_at,
        r"\frac{\text{label matches}}{\text{map neighbors}}",
        see=[newest_map_gap(s)],
    )


@quantity("Strength of {}", lambda s, i: s.row(i).w.sum(), "source")
def strength(s: Snapshot, i: int) -> Derivation:
    worked = long_sum(lambda j: w(s, i, j), s.row(i).w, s.row(i).joined)
    return Derivation(f"Add up the weights of all edges of {s.ids[i]}.", worked, r"\sum_j w_{ij}")


def _repulsion(s: Snapshot, i: int, j: int) -> Floats:
    return sampled_loss.repulsion_weights(s.union, np.array(i), np.array(j))


@quantity("r({}, {})", _repulsion, "source")
def repulsion(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        f"r is how hard this pair is pushed on average. Each pull brings m = {NEGATIVE_SAMPLES} pushes, "
        "spread at random over all n points. A point's strength is the sum of its weights.",
        NEGATIVE_SAMPLES * (strength(s, i) + strength(s, j)) / (2 * point_count(s)),
        r"r = \frac{m (\text{strength}_i + \text{strength}_j)}{2n}",
    )


@quantity(
    "Sampled aim({}, {})",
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
    """For every edge: its w, its q and the sampled aim."""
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


@quantity("Mean sampled aim", lambda s: edge_memberships(s)["target"].mean(), "curve", decimals=3)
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
