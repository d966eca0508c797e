"""Fit the same data again with other seeds and other k, and see which points and gaps stay."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from umap_lab.core.checks.islands import STRAY, find_islands, map_width
from umap_lab.core.curve import fit_curve
from umap_lab.core.distances import Metric
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.graph import build_graph
from umap_lab.core.neighbors import Neighbors, nearest_neighbors
from umap_lab.core.types import Flags, Floats, Indices, Progress, no_progress, stage

REFIT_NEIGHBORS = (10, 15, 15, 30, 50)  # With seeds 1 to 5. As in umap-learn, they count the point itself.
MIN_DIST = 0.1
COMPANIONS = 15  # A point's nearest on the first map
NEAR = 0.1  # of the map's width
MOSTLY = 0.9


@dataclass(frozen=True)
class Refit:
    seed: int
    k: int
    positions: Floats  # Aligned with the first map
    island: Indices
    stayed: Indices  # For each point, how many of its companions are still near it


def align(positions: Floats, target: Floats) -> Floats:
    """Move, turn, mirror and resize a map to lie on another. None of these changes what a map says."""
    centred, target_centred = positions - positions.mean(axis=0), target - target.mean(axis=0)
    turn, _ = orthogonal_procrustes(centred, target_centred)
    # Least squares would shrink a map that fits badly, and make its points look near. Match the sizes.
    resize = np.linalg.norm(target_centred) / np.linalg.norm(centred)
    return centred @ turn * resize + target.mean(axis=0)


def companion_count(n: int) -> int:
    return min(COMPANIONS, (n - 1) // 2)


def still_near(companions: Neighbors, positions: Floats, width: float) -> Indices:
    """A companion is still near within a tenth of the map's width, or within twice its old distance."""
    distances = np.linalg.norm(positions[companions.indices] - positions[:, None], axis=2)
    return (distances <= np.maximum(NEAR * width, 2 * companions.distances)).sum(axis=1)


def refit(
    points: Floats, positions: Floats, metric: Metric = "euclidean", progress: Progress = no_progress
) -> list[Refit]:
    n, count = len(positions), len(REFIT_NEIGHBORS)
    companions, width = nearest_neighbors(positions, companion_count(n)), map_width(positions)
    refits = []
    for done, usual_k in enumerate(REFIT_NEIGHBORS):
        seed, k = done + 1, min(usual_k, max(3, n // 2))
        part = stage(progress, done / count, (done + 1) / count)
        graph = build_graph(points, k, "umap-learn", metric, progress=stage(part, 0, 0.2))
        epochs = seeded_fit(graph.union, points, fit_curve(MIN_DIST), seed=seed, progress=stage(part, 0.2, 1))
        fitted = align(deque(epochs, maxlen=1).pop(), positions)
        refits.append(Refit(seed, k, fitted, find_islands(fitted), still_near(companions, fitted, width)))
    return refits


def point_stability(refits: list[Refit]) -> Floats:
    """For each point, the share of its companions that stay near it, over all refits."""
    stayed = np.mean([each.stayed for each in refits], axis=0)
    return stayed / companion_count(len(stayed))


def stays_apart(island: Indices, group: Flags, others: Flags) -> bool:
    """Whether open water lies between two groups: each is mostly on islands that hardly hold the other."""
    place, count = island - STRAY, island.max() - STRAY + 1
    ours, theirs = (np.bincount(place[rows], minlength=count)[1:] for rows in (group, others))
    mixed = np.minimum(ours, theirs).sum()
    return bool(mixed <= (1 - MOSTLY) * min(group.sum(), others.sum()))


def centre_gap(positions: Floats, group: Flags, others: Flags) -> float:
    return float(np.linalg.norm(positions[group].mean(axis=0) - positions[others].mean(axis=0)))
