"""Step 1: each point's nearest neighbors."""

from dataclasses import dataclass

import numpy as np

from umap_lab.core.distances import Metric, distances_between
from umap_lab.core.types import Floats, Indices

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


def nearest_neighbors(points: Floats, count: int, metric: Metric = "euclidean") -> Neighbors:
    """The `count` nearest other points of every point."""
    distances = distances_between(points, points, metric)
    np.fill_diagonal(distances, np.inf)
    indices = rank(distances)[:, :count]
    return Neighbors(indices, np.take_along_axis(distances, indices, axis=1))
