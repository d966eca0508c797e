"""Step 1: each point's nearest neighbors."""

from dataclasses import dataclass

import numpy as np

from umap_lab.core.distances import Metric, Space
from umap_lab.core.fast.shortlist import shortlists
from umap_lab.core.fast.threads import one_thread
from umap_lab.core.types import Floats, Indices, Points, Progress, no_progress

TIE = 1e-12  # Distances this close, relatively, differ only by rounding.


@dataclass(frozen=True)
class Neighbors:
    """Row i lists the points that i keeps, nearest first."""

    indices: Indices
    distances: Floats


def rank(distances: Floats) -> Indices:
    """Order each row by distance, and tied distances by row order."""
    order = np.argsort(distances, axis=-1)
    ordered = np.take_along_axis(distances, order, axis=-1)
    tie_group = np.zeros_like(order)
    tie_group[..., 1:] = np.cumsum(ordered[..., 1:] > ordered[..., :-1] * (1 + TIE), axis=-1)
    return np.take_along_axis(order, np.lexsort((order, tie_group)), axis=-1)


def nearest_neighbors(
    points: Points, count: int, metric: Metric = "euclidean", progress: Progress = no_progress
) -> Neighbors:
    """The `count` nearest other points of every point."""
    found = neighbors_among(points, points, count + 1, metric, progress)
    # A point is never its own neighbor. Among many duplicates it may not be listed; then the last one goes.
    other = found.indices != np.arange(points.shape[0])[:, None]
    other[other.all(axis=1), -1] = False
    return Neighbors(found.indices[other].reshape(-1, count), found.distances[other].reshape(-1, count))


@one_thread()
def neighbors_among(
    points: Points, known: Points, count: int, metric: Metric = "euclidean", progress: Progress = no_progress
) -> Neighbors:
    """The `count` nearest of `known` for each of `points`: shortlist quickly, then measure exactly."""
    space = Space.of(points, known, metric)
    shape = (points.shape[0], count)
    indices, distances = np.empty(shape, np.intp), np.empty(shape)
    for block, lengths, columns in shortlists(space, count, progress):
        # Shortlists differ in length. Pad them to one width with distances that never win.
        filled = np.arange(lengths.max()) < lengths[:, None]
        candidates, measured = np.zeros(filled.shape, np.intp), np.full(filled.shape, np.inf)
        candidates[filled] = columns
        measured[filled] = space.pairs(np.repeat(np.arange(block.start, block.stop), lengths), columns)
        best = np.arange(len(filled))[:, None], rank(measured)[:, :count]
        indices[block], distances[block] = candidates[best], measured[best]
    return Neighbors(indices, distances)
