"""Principal component analysis: the flat shadow of the data that keeps the most variance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator, eigsh

from umap_lab.core.distances import Metric, unit_of
from umap_lab.core.fast.threads import one_thread
from umap_lab.core.sparse import tidy
from umap_lab.core.types import Floats, Points, Progress, dense, no_progress

DIRECT_UP_TO = 1000  # features or points; a larger matrix gives up only the eigenvectors that are wanted.


@dataclass(frozen=True)
class Pca:
    """A point's score on a component is Σ (feature − mean) × loading, over the features."""

    mean: Floats  # of each feature
    loadings: Floats  # components × features; each row has length 1
    scores: Floats  # points × components; the first two columns are the map
    shares: Floats  # of the total variance, for each component

    @property
    def variances(self) -> Floats:
        """The mean squared score on each component. It divides by n, as standardizing does."""
        return (self.scores**2).mean(axis=0)

    def place(self, new: Points) -> Floats:
        """The scores of further points."""
        return new @ self.loadings.T - self.mean @ self.loadings.T


@one_thread()
def principal_components(points: Points, count: int = 2, progress: Progress = no_progress) -> Pca:
    """The `count` directions of greatest variance. Where the data has fewer, the rest are 0."""
    rows, features = points.shape
    if issparse(points) and count < min(rows, features) - 1:
        table = tidy(points)
        mean = table.mean(axis=0)
        # Centering would fill in a feature's zeros. Where it has any, each product subtracts the mean.
        has_zeros = np.bincount(table.indices, minlength=features) < rows
        table.data -= np.where(has_zeros, 0, mean)[table.indices]
        unit = unit_of(table)
        table, offset = table / unit, np.where(has_zeros, mean, 0) / unit
        total = (table.data**2).sum() - rows * (offset**2).sum()
    else:
        points = dense(points).astype(float, copy=False)
        mean = points.mean(axis=0)
        unit = unit_of(points - mean)
        table, offset = (points - mean) / unit, np.zeros(features)
        total = np.vecdot(table, table).sum()

    axes = widest_axes(table, offset, count, progress) if total > 0 else np.zeros((features, 0))
    axes = np.pad(axes, ((0, 0), (0, count - axes.shape[1])))
    scores = table @ axes - offset @ axes
    signs = upright_signs(axes)
    shares = (scores**2).sum(axis=0) / (total or 1)
    return Pca(mean, (axes * signs).T, scores * signs * unit, shares)


def widest_axes(table: Points, offset: Floats, count: int, progress: Progress) -> Floats:
    """The leading eigenvectors of XᵀX as columns, where X = table − offset is the centered data."""
    rows, features = table.shape
    smaller_side = min(rows, features)
    if issparse(table) or smaller_side > max(DIRECT_UP_TO, count + 1):
        # The columns of X sum to 0, so XᵀX·v needs the offset only once.
        return leading_eigenvectors(lambda v: table.T @ (table @ v - offset @ v), features, count, progress)
    if rows > features:
        return np.linalg.eigh(table.T @ table).eigenvectors[:, ::-1][:, :count]
    return np.linalg.svd(table, full_matrices=False).Vh[:count].T


def leading_eigenvectors(
    times: Callable[[Floats], Floats], size: int, count: int, progress: Progress
) -> Floats:
    """The same for any symmetric matrix, which is known only by its product with a vector."""
    products = 0

    def watched(vector: Floats) -> Floats:
        nonlocal products
        products += 1
        progress(products / (products + 20 * count))  # How many it takes is not known beforehand.
        return times(vector)

    matrix = LinearOperator((size, size), watched, dtype=float)
    _, vectors = eigsh(matrix, count, which="LA", tol=1e-10, rng=0)
    return vectors[:, ::-1]


@one_thread()
def classical_scaling(distances: Floats, progress: Progress = no_progress) -> Floats:
    """The PCA map, from distances alone. Up to mirroring, it is that of any points this far apart."""
    unit = unit_of(distances)
    squared = (distances / unit) ** 2
    squared = (squared + squared.T) / 2
    means = squared.mean(axis=0)
    dot_products = (means[:, None] + means - means.mean() - squared) / 2
    if len(distances) <= DIRECT_UP_TO:
        vectors = np.linalg.eigh(dot_products).eigenvectors[:, ::-1][:, :2]
    else:
        vectors = leading_eigenvectors(lambda v: dot_products @ v, len(distances), 2, progress)
    eigenvalues = (vectors * (dot_products @ vectors)).sum(axis=0)
    return upright(vectors * np.sqrt(np.maximum(eigenvalues, 0))) * unit


def pca_map(points: Points, metric: Metric = "euclidean", progress: Progress = no_progress) -> Floats:
    """The first two principal components. PCA is Euclidean: `metric` only marks a table of distances."""
    if metric == "precomputed":
        return classical_scaling(points, progress)
    return principal_components(points, 2, progress).scores


def upright_signs(axes: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. Choose the one that makes its widest entry positive."""
    return np.where(axes.max(axis=0) >= -axes.min(axis=0), 1.0, -1.0)


def upright(axes: Floats) -> Floats:
    return axes * upright_signs(axes)
