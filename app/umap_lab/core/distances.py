"""How far apart two source points are."""

from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from umap_lab.core.types import Floats, InputError

Metric = Literal["euclidean", "manhattan", "cosine"]


def standardize(points: Floats) -> Floats:
    """Give each feature mean 0 and standard deviation 1. A constant feature becomes 0."""
    varies = np.ptp(points, axis=0) > 0
    centred = points - points.mean(axis=0)
    # Dividing by the widest value first keeps the squares inside std from overflowing.
    centred = centred / np.where(varies, np.abs(centred).max(axis=0), np.inf)
    return centred / np.where(varies, centred.std(axis=0), 1)


def directions(points: Floats) -> Floats:
    """Shrink each point to length 1: all that the cosine metric sees of it."""
    widest = np.abs(points).max(axis=1, keepdims=True)
    if not widest.all():
        row = int(np.argmin(widest)) + 1
        raise InputError(
            f"Row {row} is all zeros, so it has no direction and no cosine distance. Choose another metric."
        )
    shrunk = points / widest
    return shrunk / np.linalg.norm(shrunk, axis=1, keepdims=True)


def distances_between(rows: Floats, columns: Floats, metric: Metric = "euclidean") -> Floats:
    """The distance from each of `rows` to each of `columns`."""
    if metric == "manhattan":
        return cdist(rows, columns, "cityblock")
    if metric == "cosine":
        # 1 − cos θ is half the squared chord. Rounding must not part two points with one direction.
        half_chord = cdist(directions(rows), directions(columns), "sqeuclidean") / 2
        return np.where(half_chord < 1e-28, 0.0, half_chord)
    # A power of two divides exactly, and keeps the squares in range whatever the units.
    unit = np.ldexp(0.5, np.frexp(max(np.abs(rows).max(), np.abs(columns).max()))[1])
    return cdist(rows / unit, columns / unit) * unit
