"""Step 3: the weighted graph, which is all that UMAP keeps of the data."""

from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.sparse.csgraph import connected_components

from umap_lab.core.calibration import Calibration, calibrate
from umap_lab.core.distances import Metric
from umap_lab.core.neighbors import Neighbors, nearest_neighbors
from umap_lab.core.types import Floats, Indices, InputError, Points, Progress, no_progress, stage

Convention = Literal["paper", "umap-learn"]
Weights = TypeVar("Weights", float, Floats, csr_array)


@dataclass(frozen=True)
class Graph:
    neighbors: Neighbors
    calibration: Calibration
    directed: csr_array  # u(i→j)
    union: csr_array  # w(i, j); it stores the edges and nothing else
    component: Indices  # numbered from 0, in order of first appearance

    @property
    def approximate(self) -> bool:
        """Whether up to 2% of the true neighbors may be missing, which only large data allows."""
        return self.neighbors.approximate

    @property
    def edges(self) -> int:
        return int(self.union.nnz) // 2

    @property
    def components(self) -> int:
        return int(self.component.max()) + 1


def others_kept(k: int, convention: Convention) -> int:
    """The paper keeps k other points. umap-learn counts the point itself among its k."""
    return k if convention == "paper" else k - 1


def largest_k(rows: int, convention: Convention) -> int:
    return rows - 1 if convention == "paper" else rows


def fuzzy_union(u: Weights, v: Weights) -> Weights:
    """Join the two directions of an edge: w = u + v − uv."""
    return u + v - u * v


def join_directions(directed: csr_array) -> csr_array:
    """The fuzzy union of every edge with its reverse."""
    union = fuzzy_union(directed, directed.T.tocsr())
    # u + v − uv can round to a hair above 1, where ln(1 − w) has no value.
    np.minimum(union.data, 1, out=union.data)
    return union


def check_table(points: Points) -> None:
    """Refuse anything but rows of finite numbers."""
    if points.ndim != 2 or points.shape[1] == 0:
        raise InputError("The points must form a table: one row for each point, one column for each feature.")
    values = points.data if issparse(points) else points
    usable = np.abs(values) < np.float64(1e300)
    if not usable.all():
        first = int(usable.argmin())
        if isinstance(points, np.ndarray):
            row, column = divmod(first, points.shape[1])
        else:
            row, column = points.indptr.searchsorted(first, "right") - 1, points.indices[first]
        value = points[row, column]
        raise InputError(f"Row {row + 1}, feature {column + 1} is {value}, not a finite number under 1e300.")


def check_distances(table: Points) -> None:
    """Refuse a table that cannot hold each point's distance to every point."""
    if issparse(table):
        raise InputError("A table of distances cannot be sparse: each missing distance would count as 0.")
    rows, columns = table.shape
    if rows != columns:
        raise InputError(f"A table of distances must be square; this has {rows} rows and {columns} columns.")
    if table.min() < 0:
        row, column = divmod(int(table.argmin()), columns)
        raise InputError(f"Row {row + 1}, column {column + 1} is {table.min():g}; no distance is negative.")
    if table.diagonal().max() > 1e-6 * table.max():
        row = int(table.diagonal().argmax())
        raise InputError(f"Point {row + 1} is {table[row, row]:g} from itself, so these are not distances.")


def check_points(points: Points, metric: Metric = "euclidean") -> None:
    """Refuse data from which no map follows."""
    check_table(points)
    if points.shape[0] < 3:
        raise InputError(f"A map needs at least 3 points; there are {points.shape[0]}.")
    if metric == "precomputed":
        check_distances(points)
    if (points.max(axis=0) != points.min(axis=0)).sum() == 0:
        raise InputError("All points are identical, so none is nearer than another.")


def build_graph(
    points: Points,
    k: int,
    convention: Convention = "paper",
    metric: Metric = "euclidean",
    connectivity: float = 1.0,
    progress: Progress = no_progress,
) -> Graph:
    """Neighbors, then ρ and σ, then directed weights, then their union."""
    check_points(points, metric)
    n = points.shape[0]
    most = largest_k(n, convention)
    if not 2 <= k <= most:
        raise InputError(f"Neighbors must be from 2 to {most} for {n} points, not {k}.")
    neighbors = nearest_neighbors(
        points, others_kept(k, convention), metric, stage(progress, 0, 0.9), exact=False
    )
    return graph_of(neighbors, k, connectivity, stage(progress, 0.9, 1))


def graph_of(
    neighbors: Neighbors, k: int, connectivity: float = 1.0, progress: Progress = no_progress
) -> Graph:
    """The graph of neighbors that are already found."""
    calibration = calibrate(neighbors.distances, k, connectivity, progress)
    directed = as_matrix(neighbors.indices, calibration.weights)
    union = join_directions(directed)
    _, component = connected_components(union, directed=False)
    return Graph(neighbors, calibration, directed, union, component)


def as_matrix(indices: Indices, weights: Floats) -> csr_array:
    """Spread each row's kept weights into an n × n matrix that stores no zeros."""
    n, kept = indices.shape
    matrix = csr_array((weights.flatten(), indices.flatten(), np.arange(n + 1) * kept), shape=(n, n))
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix
