"""Tables that are mostly zeros, such as counts of genes or words. Nothing here fills the zeros in."""

import numpy as np
from scipy.sparse import csc_array, csr_array, diags_array

from umap_lab.core.types import Floats


def tidy(points: Floats | csr_array) -> csr_array:
    """A copy that stores each value once, in order, and no zeros, so that equal rows are stored alike."""
    table = csr_array(points, dtype=float, copy=True)
    table.sum_duplicates()
    table.eliminate_zeros()
    return table


def divide_rows(points: csr_array, divisors: Floats) -> csr_array:
    values = points.data / np.repeat(divisors, np.diff(points.indptr))
    return csr_array((values, points.indices, points.indptr), shape=points.shape)


def rescale_features(points: csr_array, like: csr_array) -> csr_array:
    """Divide each feature by its standard deviation in `like`. A constant feature becomes 0."""
    rows, features = like.shape
    highest, lowest = like.max(axis=0).toarray().ravel(), like.min(axis=0).toarray().ravel()
    varies = highest > lowest
    # Dividing by the widest value first keeps the squares from overflowing.
    widest = np.where(varies, np.maximum(highest, -lowest), np.inf)
    like = like @ diags_array(1 / widest)
    mean = like.mean(axis=0)
    stored = np.bincount(like.indices, (like.data - mean[like.indices]) ** 2, minlength=features)
    zeros = rows - np.bincount(like.indices, minlength=features)
    deviation = np.sqrt((stored + zeros * mean**2) / rows)
    return tidy(points @ diags_array(1 / widest / np.where(varies, deviation, 1)))


def power_sums(points: csr_array, power: int) -> Floats:
    """Σ |x|^power for each row."""
    return abs(points).power(power).sum(axis=1)


def overlaps(rows: csr_array, columns: csc_array, power: int) -> Floats:
    """Σ |x|^p + |y|^p − |x − y|^p for each row x and each y of `columns`, where p is 1 or 2.

    A feature adds nothing unless both points have it, so the zeros need no visit.
    """
    if power == 2:
        return 2 * (rows @ columns.T).toarray()
    table = np.empty((rows.shape[0], columns.shape[0]))
    for row in range(rows.shape[0]):
        stored = slice(rows.indptr[row], rows.indptr[row + 1])
        shared = columns[:, rows.indices[stored]]
        x, y = np.repeat(rows.data[stored], np.diff(shared.indptr)), shared.data
        table[row] = np.bincount(shared.indices, abs(x) + abs(y) - abs(x - y), minlength=table.shape[1])
    return table
