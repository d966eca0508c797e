"""How far apart two source points are."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy.spatial.distance import cdist

from umap_lab.core.types import Floats, Indices, InputError, Progress, blocks, no_progress

Metric = Literal["euclidean", "manhattan", "cosine"]


def standardize(points: Floats, like: Floats | None = None) -> Floats:
    """Give each feature mean 0 and standard deviation 1. A constant feature becomes 0.

    With `like`, use that table's means and deviations, so that new points share its units.
    """
    like = points if like is None else like
    mean, varies = like.mean(axis=0), np.ptp(like, axis=0) > 0
    # Dividing by the widest value first keeps the squares inside std from overflowing.
    widest = np.where(varies, np.abs(like - mean).max(axis=0), np.inf)
    return (points - mean) / widest / np.where(varies, ((like - mean) / widest).std(axis=0), 1)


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


def unit_of(*tables: Floats) -> float:
    """A power of two near the widest value. It divides exactly, and keeps squares in range in any units."""
    return float(np.ldexp(0.5, np.frexp(max(max(table.max(), -table.min()) for table in tables))[1]))


@dataclass(frozen=True)
class Space:
    """Two tables of points, made ready once so that many distances between them are quick to measure."""

    rows: Floats
    columns: Floats
    metric: Metric
    unit: float

    @classmethod
    def of(cls, rows: Floats, columns: Floats, metric: Metric) -> Self:
        unit = unit_of(rows, columns)

        def ready(points: Floats) -> Floats:
            points = np.ascontiguousarray(points, dtype=float)
            return directions(points) if metric == "cosine" else points / unit

        ready_rows = ready(rows)
        return cls(ready_rows, ready_rows if columns is rows else ready(columns), metric, unit)

    def table(self, rows: slice | Indices = slice(None)) -> Floats:
        """The distance from each of these rows to every column."""
        summand = "cityblock" if self.metric == "manhattan" else "sqeuclidean"
        return self.from_sums(cdist(self.rows[rows], self.columns, summand))

    def pairs(self, rows: Indices, columns: Indices, progress: Progress = no_progress) -> Floats:
        """The distance from each of these rows to the column listed beside it."""
        sums = np.empty(len(rows))
        for block in blocks(len(rows), self.rows.shape[1], progress, cells=2**15):
            gaps = self.rows.take(rows[block], axis=0) - self.columns.take(columns[block], axis=0)
            sums[block] = np.einsum("ij,ij->i", gaps, np.sign(gaps) if self.metric == "manhattan" else gaps)
        return self.from_sums(sums)

    def from_sums(self, sums: Floats) -> Floats:
        """Distances, from the sums of absolute gaps (Manhattan) or of squared gaps."""
        if self.metric == "cosine":
            # 1 − cos θ is half the squared chord. Rounding must not part two points with one direction.
            return np.where(sums < 2e-28, 0.0, sums / 2)
        return (sums if self.metric == "manhattan" else np.sqrt(sums)) * self.unit


def distances_between(rows: Floats, columns: Floats, metric: Metric = "euclidean") -> Floats:
    """The distance from each of `rows` to each of `columns`."""
    return Space.of(rows, columns, metric).table()


def random_pairs(n: int, count: int) -> tuple[Indices, Indices]:
    """Pairs of two different points, all equally likely, and the same ones on every call."""
    rng = np.random.default_rng(0)
    first = rng.integers(n, size=count)
    return first, (first + rng.integers(1, n, size=count)) % n
