"""Quick ways to rule out most points as neighbors. None rules out a true one, so none changes a result."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256

import numpy as np
from scipy.sparse import issparse
from scipy.spatial import KDTree

from umap_lab.core.distances import Space
from umap_lab.core.types import Floats, Indices, Progress, blocks

TREE_UP_TO = 4  # features; with more, a tree prunes too little
ROUNDING = 1e-10  # A shortlist reaches this much further, relatively, which is more than an estimate errs.
NEGLIGIBLE = 1e-27  # The same for squared distances near 0, to hold all that the cosine metric calls 0.

# A block of rows, the length of each row's list, and those lists end to end, each in row order.
Shortlists = Iterator[tuple[slice, Indices, Indices]]
# A block of rows, numbers that rank as its distances do, and the scale of their rounding.
Estimates = Iterator[tuple[slice, Floats, Floats | float]]
Precision = type[np.float32] | type[np.float64]


def has_products(space: Space) -> bool:
    """Whether the search compares dense rows of many features, which is the work that grows as n²."""
    is_dense = space.metric != "precomputed" and not issparse(space.columns)
    return is_dense and space.columns.shape[1] > TREE_UP_TO


def eligible_columns(space: Space, count: int) -> Indices:
    """All but the later copies of a much repeated point, which lose every tie."""
    if space.metric == "precomputed" or issparse(space.columns):
        return np.arange(space.columns.shape[0])
    return np.flatnonzero(copies_before(space.columns) < count)


def copies_before(points: Floats) -> Indices:
    """For each point, how many earlier rows hold the very same point."""
    # Only points that share a fingerprint need a closer look.
    fingerprints = np.vecdot(points, np.random.default_rng(0).random(points.shape[1]))
    _, group, sizes = np.unique(fingerprints, return_inverse=True, return_counts=True)
    seen: defaultdict[bytes, Iterator[int]] = defaultdict(itertools.count)
    copies = np.zeros(len(points), np.intp)
    for row in np.flatnonzero(sizes[group] > 1):
        copies[row] = next(seen[sha256(points[row].data).digest()])
    return copies


def shortlists(space: Space, count: int, progress: Progress, precision: Precision) -> Shortlists:
    """For each row, every column that could be among its nearest `count`.

    Single precision is twice as quick, but rules out little unless the rows lie close together.
    """
    if space.metric == "precomputed" or issparse(space.columns):
        return by_estimates(whole_rows(space, progress), count)
    if space.columns.shape[1] <= TREE_UP_TO:
        return by_tree(space, count, progress)
    if space.metric == "manhattan":
        return by_estimates(whole_rows(space, progress), count)
    # Each term of a product adds its rounding, to the estimate and to the cutoff that it is held against.
    rounding = 8 * (space.columns.shape[1] + 3) * float(np.finfo(precision).eps)
    return by_estimates(by_products(space, progress, precision), count, max(ROUNDING, rounding))


def by_tree(space: Space, count: int, progress: Progress) -> Shortlists:
    tree, p = KDTree(space.columns), space.power
    for block in blocks(len(space.rows), count, progress, cells=2**13):
        cutoff = tree.query(space.rows[block], [count], p=p)[0][:, 0]
        reach = cutoff * (1 + ROUNDING) + np.sqrt(NEGLIGIBLE)
        lists = tree.query_ball_point(space.rows[block], reach, p=p, return_sorted=True)
        yield block, np.fromiter(map(len, lists), np.intp), np.fromiter(itertools.chain(*lists), np.intp)


def by_estimates(source: Estimates, count: int, rounding: float = ROUNDING) -> Shortlists:
    for block, estimates, scale in source:
        cutoff = cheap_cutoff(estimates, count)
        reach = cutoff + rounding * (np.abs(cutoff) + scale) + NEGLIGIBLE
        rows, columns = np.divmod(np.flatnonzero(estimates <= reach[:, None]), estimates.shape[1])
        yield block, np.bincount(rows), columns


def cheap_cutoff(estimates: Floats, count: int) -> Floats:
    """For each row, a value that at least `count` estimates do not exceed, and few more.

    Only the least of each group of columns is ranked. The groups are many, so few of the nearest share one.
    """
    rows, n = estimates.shape
    size = max(1, n // (16 * count))
    least = estimates[:, : n - n % size].reshape(rows, size, -1).min(axis=1)
    return np.partition(least, count - 1, axis=1)[:, count - 1]


def whole_rows(space: Space, progress: Progress) -> Estimates:
    """The distances themselves, where there is no quicker estimate."""
    for block in blocks(space.rows.shape[0], space.columns.shape[0], progress):
        yield block, space.table(block) / space.unit, 0.0


def by_products(space: Space, progress: Progress, precision: Precision) -> Estimates:
    n = len(space.columns)
    # |x − y|² = |x|² − 2x·y + |y|², and |x|² changes no rank in x's row. The rest is one matrix product.
    # The sum loses digits far from the origin, so move the origin to a typical row.
    sample = space.rows[:: 1 + len(space.rows) // 64]
    origin = np.sort(sample, axis=0)[len(sample) // 2]
    columns = np.empty((n, len(origin) + 1), precision)
    moved = np.subtract(space.columns, origin, out=columns[:, :-1])
    columns[:, -1] = np.vecdot(moved, moved)
    for block in blocks(len(space.rows), min(n, 2**12), progress):
        rows = (space.rows[block] - origin).astype(precision)
        factors = np.column_stack([-2 * rows, np.ones(len(rows), precision)])
        yield block, factors @ columns.T, np.vecdot(rows, rows)
