"""Step 1: each point's nearest neighbors."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from umap_lab.core.distances import Metric, Space
from umap_lab.core.fast.cells import Search, sample_rows, searches_by_cell
from umap_lab.core.fast.shortlist import Precision, eligible_columns, has_products, shortlists
from umap_lab.core.fast.threads import in_parallel, one_thread
from umap_lab.core.types import Floats, Indices, Points, Progress, no_progress, stage

TIE = 1e-12  # Distances this close, relatively, differ only by rounding.
EXACT_UP_TO = 10_000  # points; above, a map may rest on approximate neighbors.


@dataclass(frozen=True)
class Neighbors:
    """Row i lists the points that i keeps, nearest first."""

    indices: Indices
    distances: Floats
    approximate: bool = False  # Whether a few true neighbors may have been missed. Distances are exact.


def rank(distances: Floats) -> Indices:
    """Order each row by distance, and tied distances by row order."""
    order = np.argsort(distances, axis=-1)
    ordered = np.take_along_axis(distances, order, axis=-1)
    tie_group = np.zeros_like(order)
    is_farther = ordered[..., 1:] > ordered[..., :-1] * (1 + TIE)
    tie_group[..., 1:] = np.cumsum(is_farther, axis=-1)
    # One number holds both the group and the row, so a plain sort orders by one and then by the other.
    offsets = tie_group * order.shape[-1]
    return np.sort(offsets + order, axis=-1) - offsets


@one_thread()
def nearest_neighbors(
    points: Points,
    count: int,
    metric: Metric = "euclidean",
    progress: Progress = no_progress,
    exact: bool = True,
) -> Neighbors:
    """The `count` nearest other points of every point. Unless `exact`, large data may miss 2% of them."""
    space, n = Space.of(points, points, metric), points.shape[0]
    if exact or n <= EXACT_UP_TO or not has_products(space):
        found = exact_neighbors(space, count + 1, progress)
    else:
        found = approximate_neighbors(space, count + 1, progress)
    # A point is never its own neighbor. Among many duplicates it may not be listed; then the last one goes.
    other = found.indices != np.arange(n)[:, None]
    other[other.all(axis=1), -1] = False
    indices, distances = found.indices[other], found.distances[other]
    return Neighbors(indices.reshape(n, count), distances.reshape(n, count), found.approximate)


@one_thread()
def neighbors_among(
    points: Points, known: Points, count: int, metric: Metric = "euclidean", progress: Progress = no_progress
) -> Neighbors:
    """The `count` nearest of `known` for each of `points`."""
    return exact_neighbors(Space.of(points, known, metric), count, progress)


def measure_shortlists(space: Space, count: int, progress: Progress, precision: Precision) -> Neighbors:
    """The nearest columns of each row: shortlist quickly, then measure exactly."""
    shape = (space.rows.shape[0], count)
    indices, distances = np.empty(shape, np.intp), np.empty(shape)
    for block, lengths, columns in shortlists(space, count, progress, precision):
        # Shortlists differ in length. Pad them to one width with distances that never win.
        filled = np.arange(lengths.max()) < lengths[:, None]
        candidates, measured = np.zeros(filled.shape, np.intp), np.full(filled.shape, np.inf)
        candidates[filled] = columns
        rows = np.repeat(np.arange(block.start, block.stop), lengths)
        measured[filled] = space.pairs(rows, columns)
        best = rank(measured)[:, :count]
        indices[block] = np.take_along_axis(candidates, best, axis=1)
        distances[block] = np.take_along_axis(measured, best, axis=1)
    return Neighbors(indices, distances)


def exact_neighbors(space: Space, count: int, progress: Progress) -> Neighbors:
    eligible = eligible_columns(space, count)
    if len(eligible) < space.columns.shape[0]:
        space = replace(space, columns=space.columns[eligible])
    found = measure_shortlists(space, count, progress, np.float64)
    return Neighbors(eligible[found.indices], found.distances)


def approximate_neighbors(space: Space, count: int, progress: Progress) -> Neighbors:
    """The exact search, but with only the points in and around its own cell as each point's candidates."""
    n, sample = len(space.rows), sample_rows(len(space.rows), count)
    eligible = eligible_columns(space, count)
    is_eligible = np.isin(np.arange(n), eligible)
    indices, distances = np.empty((n, count), np.intp), np.empty((n, count))

    def search(precision: Precision, job: Search) -> None:
        rows, candidates = job
        candidates = candidates[is_eligible[candidates]]
        if len(candidates) < count:
            candidates = eligible
        cell = replace(space, rows=space.rows[rows], columns=space.columns[candidates])
        found = measure_shortlists(cell, count, no_progress, precision)
        indices[rows], distances[rows] = candidates[found.indices], found.distances

    everywhere = [(rows, eligible) for rows in np.array_split(sample, 2)]
    in_parallel(partial(search, np.float64), everywhere, stage(progress, 0, 0.1))
    true_neighbors = indices[sample, 1:]  # The first is the point itself.
    by_cell = searches_by_cell(space.rows, sample, true_neighbors)
    in_parallel(partial(search, np.float32), by_cell, stage(progress, 0.1, 1))
    return Neighbors(indices, distances, approximate=True)
