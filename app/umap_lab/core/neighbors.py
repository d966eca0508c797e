"""Step 1: each point's nearest neighbors."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from umap_lab.core.distances import Metric, Space
from umap_lab.core.types import Flags, Floats, Indices, Progress, blocks, no_progress

TIE = 1e-12  # Distances this close, relatively, differ only by rounding.
ROUNDING = 1e-10  # A shortlist reaches this much further, relatively, which is more than an estimate errs.
NEGLIGIBLE = 1e-27  # It reaches this much further in any case, to hold all that the cosine metric calls 0.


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
    points: Floats, count: int, metric: Metric = "euclidean", progress: Progress = no_progress
) -> Neighbors:
    """The `count` nearest other points of every point."""
    found = neighbors_among(points, points, count + 1, metric, progress)
    # A point is never its own neighbor. Among many duplicates it may not be listed; then the last one goes.
    other = found.indices != np.arange(len(points))[:, None]
    other[other.all(axis=1), -1] = False
    return Neighbors(found.indices[other].reshape(-1, count), found.distances[other].reshape(-1, count))


def neighbors_among(
    points: Floats, known: Floats, count: int, metric: Metric = "euclidean", progress: Progress = no_progress
) -> Neighbors:
    """The `count` nearest of `known` for each of `points`: shortlist quickly, then measure exactly."""
    space = Space.of(points, known, metric)
    indices, distances = np.empty((len(points), count), np.intp), np.empty((len(points), count))
    for block, listed in shortlists(space, count, progress):
        rows, columns = np.divmod(np.flatnonzero(listed), len(known))
        # Shortlists differ in length. Pad them to one width with distances that never win.
        lengths = np.bincount(rows)
        filled = np.arange(lengths.max()) < lengths[:, None]
        candidates, measured = np.zeros(filled.shape, np.intp), np.full(filled.shape, np.inf)
        candidates[filled] = columns
        measured[filled] = space.pairs(block.start + rows, columns)
        best = np.arange(len(filled))[:, None], rank(measured)[:, :count]
        indices[block], distances[block] = candidates[best], measured[best]
    return Neighbors(indices, distances)


def shortlists(space: Space, count: int, progress: Progress) -> Iterator[tuple[slice, Flags]]:
    """For each block of rows, flag every column that could be among a row's nearest `count`."""
    eligible = copies_before(space.columns) < count  # Later copies of a point lose every tie.
    for block, estimates, scale in estimate_distances(space, progress):
        cutoff = np.partition(estimates, count - 1, axis=1)[:, count - 1]
        cutoff += ROUNDING * (np.abs(cutoff) + scale) + NEGLIGIBLE
        yield block, (estimates <= cutoff[:, None]) & eligible


def estimate_distances(space: Space, progress: Progress) -> Iterator[tuple[slice, Floats, Floats | float]]:
    """For each block of rows: numbers that rank as the distances do, and the scale of their rounding."""
    n, features = space.columns.shape
    if space.metric == "manhattan":
        for block in blocks(len(space.rows), n * features, progress, cells=2**23):
            yield block, space.table(block) / space.unit, 0.0
        return
    # |x − y|² = |x|² − 2x·y + |y|² takes one matrix product, and |x|² changes no rank in x's row.
    # The sum loses digits far from the origin, so move the origin to a typical point.
    sample = space.columns[:: 1 + n // 64]
    origin = np.sort(sample, axis=0)[len(sample) // 2]
    columns = space.columns - origin
    squares = np.vecdot(columns, columns)
    for block in blocks(len(space.rows), min(n, 2**13), progress):
        rows = space.rows[block] - origin
        estimates = (-2 * rows) @ columns.T
        estimates += squares
        yield block, estimates, np.vecdot(rows, rows)


def copies_before(points: Floats) -> Indices:
    """For each point, how many earlier rows hold the very same point."""
    seen: defaultdict[bytes, Iterator[int]] = defaultdict(itertools.count)
    return np.array([next(seen[point.tobytes()]) for point in points])
