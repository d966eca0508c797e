"""Fit the same data again with other seeds and other k, and see which points and gaps stay."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from umap_lab.core.checks.islands import STRAY, find_islands, map_width
from umap_lab.core.curve import fit_curve
from umap_lab.core.distances import Metric
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.graph import graph_of
from umap_lab.core.neighbors import Neighbors, nearest_neighbors
from umap_lab.core.quality import judged_count
from umap_lab.core.types import Flags, Floats, Indices, Points, Progress, last, no_progress, stage

REFIT_NEIGHBORS = (10, 15, 15, 30, 50)  # With seeds 1 to 5. As in umap-learn, they count the point itself.
MIN_DIST = 0.1
NEAR = 0.1  # of the map's width
MOST_MIXED = 0.1  # of the smaller of two groups may share an island with the other


@dataclass(frozen=True)
class Fit:
    seed: int
    k: int
    positions: Floats


@dataclass(frozen=True)
class Refit(Fit):
    """A fit that has been laid over the first map."""

    island: Indices
    stayed: Indices  # For each point, how many of its nearest on the first map are still near it


def fit_again(points: Points, metric: Metric = "euclidean", progress: Progress = no_progress) -> list[Fit]:
    ks = [min(k, max(3, points.shape[0] // 2)) for k in REFIT_NEIGHBORS]
    parts = len(ks) + 1
    widest = nearest_neighbors(points, max(ks) - 1, metric, stage(progress, 0, 1 / parts), exact=False)
    fits = []
    for seed, k in enumerate(ks, start=1):
        graph = graph_of(Neighbors(widest.indices[:, : k - 1], widest.distances[:, : k - 1]), k)
        part = stage(_without_frames(progress), seed / parts, (seed + 1) / parts)
        positions = last(seeded_fit(graph.union, points, fit_curve(MIN_DIST), seed=seed, progress=part))
        fits.append(Fit(seed, k, positions))
    return fits


def _without_frames(progress: Progress) -> Progress:
    """A refit's frames must not be shown in place of the map that is being questioned."""
    return lambda done, positions=None: progress(done)


def align(positions: Floats, target: Floats) -> Floats:
    """Move, turn, mirror and resize a map to lie on another. None of these changes what a map says."""
    centred, target_centred = positions - positions.mean(axis=0), target - target.mean(axis=0)
    turn, _ = orthogonal_procrustes(centred, target_centred)
    # Least squares would shrink a map that fits badly, and make its points look near. Match the sizes.
    resize = np.linalg.norm(target_centred) / np.linalg.norm(centred)
    return centred @ turn * resize + target.mean(axis=0)


def compare(fits: list[Fit], positions: Floats, progress: Progress = no_progress) -> list[Refit]:
    """A neighbor is still near within a tenth of the map's width, or within twice its old distance."""
    before = nearest_neighbors(positions, judged_count(len(positions)), progress=progress)
    near = np.maximum(NEAR * map_width(positions), 2 * before.distances)
    refits = []
    for fit in fits:
        aligned = align(fit.positions, positions)
        distances = np.linalg.norm(aligned[before.indices] - aligned[:, None], axis=2)
        refits.append(Refit(fit.seed, fit.k, aligned, find_islands(aligned), (distances <= near).sum(axis=1)))
    return refits


def point_stability(refits: list[Refit]) -> Floats:
    """For each point, the share of its nearest on the first map that stay near it, over all refits."""
    stayed = np.mean([refit.stayed for refit in refits], axis=0)
    return stayed / judged_count(len(stayed))


def stays_apart(island: Indices, group: Flags, others: Flags) -> bool:
    """Whether open water lies between two groups, so that hardly any of them share an island."""
    on_land, count = island != STRAY, island.max() + 1
    ours = np.bincount(island[group & on_land], minlength=count)
    theirs = np.bincount(island[others & on_land], minlength=count)
    smaller = min(ours.sum(), theirs.sum())
    return bool(smaller and np.minimum(ours, theirs).sum() <= MOST_MIXED * smaller)


def centre_gap(positions: Floats, group: Flags, others: Flags) -> float:
    return float(np.linalg.norm(positions[group].mean(axis=0) - positions[others].mean(axis=0)))
