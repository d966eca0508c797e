"""How far apart two source points are."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from propcache import cached_property
from scipy.sparse import csc_array, csr_array, issparse
from scipy.spatial.distance import cdist

from umap_lab.core import sparse
from umap_lab.core.types import Floats, Indices, InputError, Points, Progress, blocks, dense, no_progress

# With "precomputed", the points are their own distances: row i holds those from i to every point.
Metric = Literal["euclidean", "manhattan", "cosine", "precomputed"]


def standardize(points: Points, like: "Points | None" = None) -> Points:
    """Give each feature mean 0 and standard deviation 1. A constant feature becomes 0.

    With `like`, use that table's means and deviations, so that new points share its units.
    A sparse table keeps its zeros, and so its means. Only the cosine metric can tell the difference.
    """
    like = points if like is None else like
    if issparse(like):
        return sparse.rescale_features(sparse.tidy(points), sparse.tidy(like))
    mean, varies = like.mean(axis=0, dtype=float), np.ptp(like, axis=0) > 0
    # Dividing by the widest value first keeps the squares inside std from overflowing.
    widest = np.where(varies, np.abs(like - mean).max(axis=0), np.inf)
    deviation = np.where(varies, ((like - mean) / widest).std(axis=0), 1)
    return (dense(points) - mean) / widest / deviation


def directions(points: Points) -> Points:
    """Shrink each point to length 1: all that the cosine metric sees of it."""
    widest = dense(abs(points).max(axis=1)).ravel()
    if not widest.all():
        row = int(np.argmin(widest)) + 1
        raise InputError(
            f"Row {row} is all zeros, so it has no direction and no cosine distance. Choose another metric."
        )
    if issparse(points):
        shrunk = sparse.divide_rows(points, widest)
        return sparse.divide_rows(shrunk, np.sqrt(sparse.power_sums(shrunk, 2)))
    shrunk = points / widest[:, None]
    return shrunk / np.linalg.norm(shrunk, axis=1, keepdims=True)


def unit_of(*tables: Points) -> float:
    """A power of two near the widest value. It divides exactly, and keeps squares in range in any units."""
    widest = max(max(float(table.max()), -float(table.min())) for table in tables)
    _, exponent = np.frexp(widest)
    return float(np.ldexp(0.5, exponent))


@dataclass(frozen=True)
class Space:
    """Two tables of points, made ready once so that many distances between them are quick to measure."""

    rows: Points
    columns: Points
    metric: Metric
    unit: float

    @staticmethod
    def of(rows: Points, columns: Points, metric: Metric) -> "Space":
        if metric == "precomputed":
            return GivenSpace(rows, columns, metric, 1.0)
        unit, is_sparse = unit_of(rows, columns), issparse(columns)

        def ready(points: Points) -> Points:
            points = sparse.tidy(points) if is_sparse else np.ascontiguousarray(dense(points), dtype=float)
            return directions(points) if metric == "cosine" else points / unit

        ready_rows = ready(rows)
        ready_columns = ready_rows if columns is rows else ready(columns)
        return (SparseSpace if is_sparse else Space)(ready_rows, ready_columns, metric, unit)

    @property
    def power(self) -> int:
        """Each feature adds its gap to this power."""
        return 1 if self.metric == "manhattan" else 2

    def table(self, rows: slice | Indices = slice(None)) -> Floats:
        """The distance from each of these rows to every column."""
        summand = "cityblock" if self.power == 1 else "sqeuclidean"
        return self.from_sums(cdist(self.rows[rows], self.columns, summand))

    def pairs(self, rows: Indices, columns: Indices, progress: Progress = no_progress) -> Floats:
        """The distance from each of these rows to the column listed beside it."""
        sums = np.empty(len(rows))
        for block in blocks(len(rows), self.rows.shape[1], progress, cells=2**15):
            gaps = self.rows.take(rows[block], axis=0) - self.columns.take(columns[block], axis=0)
            sums[block] = np.einsum("ij,ij->i", gaps, np.sign(gaps) if self.power == 1 else gaps)
        return self.from_sums(sums)

    def from_sums(self, sums: Floats) -> Floats:
        """Distances, from the sums of absolute gaps (Manhattan) or of squared gaps."""
        if self.metric == "cosine":
            # 1 − cos θ is half the squared chord. Rounding must not part two points with one direction.
            return np.where(sums < 2e-28, 0.0, sums / 2)
        return (sums if self.metric == "manhattan" else np.sqrt(sums)) * self.unit


class SparseSpace(Space):
    """The same distances, between points that store no zeros."""

    rows: csr_array
    columns: csr_array

    @cached_property
    def by_feature(self) -> csc_array:
        return self.columns.tocsc()

    @cached_property
    def column_sums(self) -> Floats:
        return sparse.power_sums(self.columns, self.power)

    def table(self, rows: slice | Indices = slice(None)) -> Floats:
        chosen = np.arange(self.rows.shape[0])[rows]
        points = self.rows[chosen]
        if_disjoint = sparse.power_sums(points, self.power)[:, None] + self.column_sums
        sums = if_disjoint - sparse.overlaps(points, self.by_feature, self.power)
        table = self.from_sums(np.maximum(sums, 0))
        # That difference loses its digits where two points nearly agree, so those are measured directly.
        row, column = np.nonzero(sums < 0.01 * if_disjoint)
        table[row, column] = self.pairs(chosen[row], column)
        return table

    def pairs(self, rows: Indices, columns: Indices, progress: Progress = no_progress) -> Floats:
        sums, stored = np.empty(len(rows)), 1 + self.columns.nnz // self.columns.shape[0]
        for block in blocks(len(rows), stored, progress):
            sums[block] = sparse.power_sums(self.rows[rows[block]] - self.columns[columns[block]], self.power)
        return self.from_sums(sums)


class GivenSpace(Space):
    """Distances that were measured elsewhere, and are only looked up."""

    def table(self, rows: slice | Indices = slice(None)) -> Floats:
        return np.array(self.rows[rows], dtype=float)

    def pairs(self, rows: Indices, columns: Indices, progress: Progress = no_progress) -> Floats:
        return self.rows[rows, columns].astype(float)


def distances_between(rows: Points, columns: Points, metric: Metric = "euclidean") -> Floats:
    """The distance from each of `rows` to each of `columns`."""
    return Space.of(rows, columns, metric).table()


def random_pairs(n: int, count: int) -> tuple[Indices, Indices]:
    """Pairs of two different points, all equally likely, and the same ones on every call."""
    rng = np.random.default_rng(0)
    first = rng.integers(n, size=count)
    return first, (first + rng.integers(1, n, size=count)) % n
