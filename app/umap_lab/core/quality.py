"""How faithful a map is to its source. Every score is 1 at best."""

from typing import NamedTuple

import numpy as np

from umap_lab.core.distances import Metric, Space, random_pairs
from umap_lab.core.fast.threads import in_parallel
from umap_lab.core.neighbors import TIE, nearest_neighbors, neighbors_among
from umap_lab.core.types import Floats, Indices, InputError, Points, Progress, blocks, no_progress, stage

# Beyond these sizes a score is an estimate, from a sample that is the same on every call.
MOST_ROWS = 2000  # that trustworthiness judges
MOST_TERMS = 4 * 10**9  # judged rows × points × features: a large, wide table has fewer rows judged
MOST_PAIRS = 100_000  # behind the distance correlation
JUDGED = 15  # Scores look at this many neighbors whatever k is, so that any two maps can be compared.


def judged_count(n: int) -> int:
    return min(JUDGED, (n - 1) // 2)


def point_recall(source_neighbors: Indices, positions: Floats, progress: Progress = no_progress) -> Floats:
    """For each point, the share of its source neighbors that are among as many nearest on the map."""
    k = source_neighbors.shape[1]
    on_map = nearest_neighbors(positions, k, progress=progress).indices
    return shared_counts(source_neighbors, on_map) / k


def shared_counts(first: Indices, second: Indices) -> Indices:
    """How many points each row of one list of neighbors has in common with that row of another."""
    both = np.sort(np.hstack([first, second]), axis=1)
    return (both[:, 1:] == both[:, :-1]).sum(axis=1)


def neighbor_recall(source_neighbors: Indices, positions: Floats, progress: Progress = no_progress) -> float:
    return float(point_recall(source_neighbors, positions, progress).mean())


def terms_a_row(points: Points, metric: Metric) -> int:
    """The work of measuring from one point to all. Given distances are only looked up."""
    n = points.shape[0]
    return n if metric == "precomputed" else max(n, points.size)


def judged_rows(points: Points, metric: Metric) -> Indices:
    """Every row of a small table, and a sample of a large one."""
    count = min(MOST_ROWS, 1 + MOST_TERMS // terms_a_row(points, metric))
    return np.random.default_rng(0).permutation(points.shape[0])[:count]


def trustworthiness(
    points: Points,
    positions: Floats,
    k: int = 15,
    metric: Metric = "euclidean",
    progress: Progress = no_progress,
) -> float:
    """1 less a penalty for false neighbors on the map, by how far beyond k they rank in the source.

    The measure is Venna and Kaski's (2001). Its scale holds only for k under n/2.
    """
    check_judged(len(positions), k)
    on_map = nearest_neighbors(positions, k, progress=stage(progress, 0, 0.3)).indices
    rows = judged_rows(points, metric)
    return float(rank_scores(points, on_map, rows, metric, stage(progress, 0.3, 1)).mean())


def check_judged(n: int, k: int) -> None:
    if not 1 <= k < n / 2:
        raise InputError(f"Trustworthiness needs from 1 to {(n - 1) // 2} neighbors for {n} points, not {k}.")


def rank_scores(
    points: Points, claimed: Indices, rows: Indices, metric: Metric, progress: Progress = no_progress
) -> Floats:
    """For each of `rows`: 1 if its `claimed` neighbors are its nearest in `points`, 0 if its furthest.

    With the map's neighbors ranked in the source, that is the point's trustworthiness. With the source's
    neighbors ranked on the map, it is its continuity.
    """
    n, k = claimed.shape
    space = Space.of(points, points, metric)

    def penalties(block: slice) -> list[float]:
        table = space.table(rows[block])
        table[np.arange(len(table)), rows[block]] = np.inf  # A point has no rank in its own row.
        return [rank_penalty(*each) for each in zip(table, claimed[rows[block]], strict=True)]

    parts = list(blocks(len(rows), terms_a_row(points, metric), cells=2**23))
    worst = k * (2 * n - 3 * k - 1) / 2
    return 1 - np.concatenate(in_parallel(penalties, parts, progress)) / worst


def rank_penalty(distances: Floats, claimed: Indices) -> float:
    """How far beyond place k the k claimed neighbors rank, in all."""
    shown, k = distances[claimed], len(claimed)
    # Points beyond the furthest of them change no rank, and need no sorting.
    ordered = np.sort(distances[distances <= shown.max() * (1 + TIE)])
    false = shown[shown > ordered[k - 1] * (1 + TIE)]  # One that ties with the k-th is as true.
    return float((mean_ranks(false, ordered) - k).sum())


def mean_ranks(values: Floats, ordered: Floats) -> Floats:
    """The rank of each value among `ordered`, from 1. Ties share their mean rank."""
    return (
        ordered.searchsorted(values * (1 - TIE)) + 1 + ordered.searchsorted(values * (1 + TIE), "right")
    ) / 2


class RankSpreads(NamedTuple):
    """How the ranks of the pairs' distances vary: in the source, on the map, and together."""

    source: float
    on_map: float
    covariance: float

    @property
    def correlation(self) -> float:
        return self.covariance / (self.source * self.on_map) if self.source and self.on_map else 0.0


def rank_spreads(
    points: Points, positions: Floats, metric: Metric = "euclidean", progress: Progress = no_progress
) -> RankSpreads:
    n = len(positions)
    if n * (n - 1) // 2 <= MOST_PAIRS:
        first, second = np.triu_indices(n, 1)
    else:
        first, second = random_pairs(n, MOST_PAIRS)
    source = Space.of(points, points, metric).pairs(first, second, progress)
    on_map = Space.of(positions, positions, "euclidean").pairs(first, second)
    ranks = [mean_ranks(distances, np.sort(distances)) for distances in (source, on_map)]
    return RankSpreads(float(ranks[0].std()), float(ranks[1].std()), float(np.cov(ranks, bias=True)[0, 1]))


def distance_correlation(
    points: Points, positions: Floats, metric: Metric = "euclidean", progress: Progress = no_progress
) -> float:
    """Spearman's rank correlation of source and map distances; 0 where either are all equal."""
    return rank_spreads(points, positions, metric, progress).correlation


def label_matches(
    positions: Floats, labels: Indices, k: int, progress: Progress = no_progress
) -> tuple[int, int]:
    """How often one of a point's k nearest on the map carries its label, and how often both have a label.

    A negative label means none.
    """
    theirs, own = labels[nearest_neighbors(positions, k, progress=progress).indices], labels[:, None]
    labelled = (theirs >= 0) & (own >= 0)
    return int((labelled & (theirs == own)).sum()), int(labelled.sum())


def label_agreement(positions: Floats, labels: Indices, k: int, progress: Progress = no_progress) -> float:
    """The share of each point's k nearest on the map that carry its label. Unlabelled points do not count."""
    matches, compared = label_matches(positions, labels, k, progress)
    return matches / max(1, compared)


def new_label_agreement(
    new_positions: Floats,
    new_labels: Indices,
    training_map: Floats,
    training_labels: Indices,
    k: int,
    progress: Progress = no_progress,
) -> float:
    """The share of each new point's k nearest training points on the map that carry its label."""
    nearest = neighbors_among(new_positions, training_map, k, progress=progress).indices
    return float(np.mean(training_labels[nearest] == new_labels[:, None]))
