"""How faithful a map is to its source."""

from collections.abc import Callable

import numpy as np

from umap_lab.core import quality
from umap_lab.core.neighbors import TIE
from umap_lab.data.dataset import Result
from umap_lab.lab.expressions import Expression, Value, expression, total
from umap_lab.lab.preparation import OUTLIER
from umap_lab.lab.quantities.graph import others_kept, source_rank
from umap_lab.lab.quantities.layout import map_distance, map_rank
from umap_lab.lab.quantities.placement import new_count, newest_map_gap, once_placed, placed
from umap_lab.lab.quantities.registry import MOST_SEEN, Derivation, given, quantity
from umap_lab.lab.quantities.source import distance, point_count
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.survey import judged


def _scored(s: Snapshot, score: Callable[..., Result], *recipe: object) -> Result:
    """A map has one value of each score, so the function may stand for it in the cache."""
    return s.computed("Scoring the map", Role.STEP, score, *recipe)


def _nearest_on_map(s: Snapshot, i: int) -> list[int]:
    return s.row(i).map_order[: judged(s)].tolist()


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
    false = [j for j in _nearest_on_map(s, i) if row.distance[j] > ordered[judged(s) - 1] * (1 + TIE)]
    return dict(zip(false, quality.mean_ranks(row.distance[false], ordered).tolist(), strict=True))


@quantity("Penalty of {}", lambda s, i: sum(rank - judged(s) for rank in _intruders(s, i).values()), "map", 1)
def trust_penalty(s: Snapshot, i: int) -> Derivation:
    k, intruders = judged(s), _intruders(s, i)
    if not intruders:
        return Derivation(
            f"It is 0 because the {k} nearest to {s.ids[i]} on the map are its nearest in the source too.",
            see=[source_rank(s, i, j) for j in _nearest_on_map(s, i)[:MOST_SEEN]],
        )
    tied = {j for j, rank in intruders.items() if rank != s.row(i).source_rank[j]}
    on_ties = " Tied points share their mean rank." if tied else ""
    ranks = (
        given(rank, "shared rank") if j in tied else source_rank(s, i, j) for j, rank in intruders.items()
    )
    return Derivation(
        f"Of the {k} nearest to {s.ids[i]} on the map, these rank past {k} in the source. "
        f"Each costs the excess.{on_ties}",
        total(ranks) - expression(len(intruders)) * k,
        r"\sum (\text{rank} - k)",
        see=[distance(s, i, j) for j in sorted(tied)[:MOST_SEEN]],
    )


def _trustworthiness(s: Snapshot) -> float:
    return _scored(s, quality.trustworthiness, s.features, s.positions, judged(s), s.settings["metric"])


@quantity("Trustworthiness", _trustworthiness, "map", decimals=3)
def trustworthiness(s: Snapshot) -> Derivation:
    n, k = len(s.ids), judged(s)
    worst = n * k * (2 * n - 3 * k - 1) // 2
    is_exact = len(quality.judged_rows(s.features, s.settings["metric"])) == n
    sampled = "" if is_exact else " The sum is estimated from a sample."
    return Derivation(
        f"Each point pays a penalty for false neighbors among its k = {k} nearest on the map. "
        f"A random map scores about 0.5.{sampled}",
        1 - _over_points(s, trust_penalty, (1 - _trustworthiness(s)) * worst) / Value(worst, f"{worst:,}"),
        r"1 - \frac{\text{all penalties}}{nk(2n - 3k - 1)/2}",
    )


def _spreads(s: Snapshot) -> quality.RankSpreads:
    return _scored(s, quality.rank_spreads, s.features, s.positions, s.settings["metric"])


@quantity("Distance correlation", lambda s: _spreads(s).correlation, "map", decimals=3)
def distance_correlation(s: Snapshot) -> Derivation:
    spreads, n = _spreads(s), len(s.ids)
    i, far = s.inspected, int(s.row(s.inspected).distance.argmax())
    example = [distance(s, i, far), map_distance(s, i, far)]
    if not (spreads.source and spreads.on_map):
        return Derivation(
            "It is 0 because all pairs are equally far apart, so they have no order.", see=example
        )
    pairs = "all pairs" if n * (n - 1) // 2 <= quality.MOST_PAIRS else f"{quality.MOST_PAIRS:,} random pairs"
    return Derivation(
        f"Rank {pairs} by their distance in the data, and again by their distance on the map. "
        "1 means the same order, and 0 means no relation.",
        given(spreads.covariance, "covariance of the ranks")
        / (given(spreads.source, "their spread in the data") * given(spreads.on_map, "on the map")),
        r"\text{corr}(\text{rank of } d, \text{rank of } D)",
        see=example,
    )


def _strangers(s: Snapshot, i: int) -> list[int]:
    """Those nearest to i on the map that do not carry its label."""
    return [j for j in _nearest_on_map(s, i) if s.class_of[j] != s.class_of[i] or s.class_of[i] < 0]


@quantity("Label matches of {}", lambda s, i: judged(s) - len(_strangers(s, i)), "map", decimals=0)
def label_matches(s: Snapshot, i: int) -> Derivation:
    strangers = _strangers(s, i)
    return Derivation(
        f"The {judged(s)} points nearest to {s.ids[i]} on the map, less those without its label.",
        judged(s) - given(len(strangers), "without its label"),
        see=[map_rank(s, i, j) for j in (strangers or _nearest_on_map(s, i))[:MOST_SEEN]],
    )


def _matches(s: Snapshot) -> tuple[int, int]:
    return _scored(s, quality.label_matches, s.positions, s.class_of, judged(s))


def _agreement(s: Snapshot) -> float:
    matches, compared = _matches(s)
    return matches / max(1, compared)


@quantity("Label agreement", _agreement, "map", decimals=3)
def label_agreement(s: Snapshot) -> Derivation:
    matches, compared = _matches(s)
    if not compared:
        return Derivation("It is 0 because no two neighbors on the map both have a label.")
    sentence = f"The share of each fitted point's {judged(s)} nearest on the map that carry its label."
    looked_at = point_count(s) * judged(s)
    if unlabelled := round(looked_at.evaluate()) - compared:
        sentence += " Points without a label are left out."
        looked_at -= given(unlabelled, "without a label")
    return Derivation(
        sentence,
        _over_points(s, label_matches, matches) / looked_at,
        r"\frac{\text{label matches}}{\text{map neighbors}}",
    )


def _new_agreement(s: Snapshot) -> float:
    classes = np.array(s.settings.prepared.new_classes)
    known = classes != OUTLIER
    labels = np.array(s.dataset.classes or [""] * len(s.ids))
    recipe = (placed(s).positions[known], classes[known], s.positions, labels, judged(s))
    return _scored(s, quality.new_label_agreement, *recipe)


@once_placed("Label agreement of new points", _new_agreement)
def new_label_agreement(s: Snapshot) -> Derivation:
    outlier = s.settings["new_points"] == "outlier"
    looked_at = (new_count(s) - 1 if outlier else new_count(s)) * judged(s)
    sentence = (
        f"The share of each new point's {judged(s)} nearest fitted points on the map that carry its label."
    )
    if outlier:
        sentence += " The outlier has no label, and is left out."
    return Derivation(
        sentence,
        expression(round(_new_agreement(s) * looked_at.evaluate())) / looked_at,
        r"\frac{\text{label matches}}{\text{map neighbors}}",
        see=[newest_map_gap(s)],
    )
