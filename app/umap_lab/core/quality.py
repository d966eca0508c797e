"""How faithful a map is to its source. Every score is 1 at best."""

import numpy as np

from umap_lab.core.distances import Metric, Space, random_pairs
from umap_lab.core.neighbors import TIE, nearest_neighbors, neighbors_among
from umap_lab.core.types import Floats, Indices, InputError, Progress, blocks, no_progress, stage

# Beyond these sizes a score is an estimate, from a sample that is the same on every call.
MOST_ROWS = 2000  # that trustworthiness judges
MOST_TERMS = 4 * 10**9  # judged rows × points × features: a large, wide table has fewer rows judged
MOST_PAIRS = 100_000  # behind the distance correlation


def neighbor_recall(source_neighbors: Indices, positions: Floats, progress: Progress = no_progress) -> float:
    """The share of each point's source neighbors that are among as many nearest on the map."""
    on_map = nearest_neighbors(positions, source_neighbors.shape[1], progress=progress).indices
    both = np.sort(np.hstack([source_neighbors, on_map]), axis=1)
    return float((both[:, 1:] == both[:, :-1]).sum() / on_map.size)


def trustworthiness(
    points: Floats,
    positions: Floats,
    k: int = 15,
    metric: Metric = "euclidean",
    progress: Progress = no_progress,
) -> float:
    """1 less a penalty for false neighbors on the map, by how far beyond k they rank in the source.

    The measure is Venna and Kaski's (2001). Its scale holds only for k under n/2.
    """
    n = len(points)
    if not 1 <= k < n / 2:
        raise InputError(f"Trustworthiness needs from 1 to {(n - 1) // 2} neighbors for {n} points, not {k}.")
    on_map = nearest_neighbors(positions, k, progress=stage(progress, 0, 0.3)).indices
    judged = np.random.default_rng(0).permutation(n)[: min(MOST_ROWS, 1 + MOST_TERMS // points.size)]
    space, penalty = Space.of(points, points, metric), 0.0
    for block in blocks(len(judged), points.size, stage(progress, 0.3, 1), cells=2**23):
        for point, distances in zip(judged[block], space.table(judged[block]), strict=True):
            distances[point] = np.inf
            shown, ordered = distances[on_map[point]], np.sort(distances)
            false = shown[shown > ordered[k - 1] * (1 + TIE)]  # One that ties with the k-th is as true.
            penalty += (mean_ranks(false, ordered) - k).sum()
    return float(1 - 2 * penalty / (len(judged) * k * (2 * n - 3 * k - 1)))


def mean_ranks(values: Floats, ordered: Floats) -> Floats:
    """The rank of each value among `ordered`, from 1. Ties share their mean rank."""
    return (
        ordered.searchsorted(values * (1 - TIE)) + 1 + ordered.searchsorted(values * (1 + TIE), "right")
    ) / 2


def distance_correlation(
    points: Floats, positions: Floats, metric: Metric = "euclidean", progress: Progress = no_progress
) -> float:
    """Spearman's rank correlation of source and map distances; 0 where either are all equal."""
    n = len(points)
    if n * (n - 1) // 2 <= MOST_PAIRS:
        first, second = np.triu_indices(n, 1)
    else:
        first, second = random_pairs(n, MOST_PAIRS)
    source = Space.of(points, points, metric).pairs(first, second, progress)
    on_map = Space.of(positions, positions, "euclidean").pairs(first, second)
    ranks = np.array([mean_ranks(distances, np.sort(distances)) for distances in (source, on_map)])
    return float(np.corrcoef(ranks)[0, 1]) if np.ptp(ranks, axis=1).all() else 0.0


def label_agreement(positions: Floats, labels: Indices, k: int, progress: Progress = no_progress) -> float:
    """The share of each point's k nearest on the map that carry its label."""
    return float(
        np.mean(labels[nearest_neighbors(positions, k, progress=progress).indices] == labels[:, None])
    )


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
