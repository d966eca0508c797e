"""Where the points stand before the first epoch. The start decides much of the large-scale layout."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from umap_lab.core.distances import Metric
from umap_lab.core.fast.coarse import by_groups
from umap_lab.core.fast.eigenvectors import top_vectors
from umap_lab.core.fast.threads import LARGE, one_thread
from umap_lab.core.pca import pca_map, upright
from umap_lab.core.types import Floats, Indices, Points, Progress, no_progress, stage

Start = Literal["spectral", "pca", "random"]

REACH = 10.0  # A start fills the square from −REACH to REACH.
JITTER = 1e-3  # Parts coincident points, between which no force has a direction.


def starting_map(
    start: Start,
    union: csr_array,
    points: Points,
    rng: np.random.Generator,
    metric: Metric = "euclidean",
    progress: Progress = no_progress,
) -> Floats:
    if start == "spectral":
        return spectral_start(union, points, rng, progress)
    if start == "pca":
        return pca_start(points, metric, progress)
    return random_start(points.shape[0], rng)


def random_start(n: int, rng: np.random.Generator) -> Floats:
    return rng.uniform(-REACH, REACH, (n, 2))


def pca_start(points: Points, metric: Metric = "euclidean", progress: Progress = no_progress) -> Floats:
    """The data seen along its two directions of greatest variance. No seed changes it."""
    return jittered(REACH * fill_square(pca_map(points, metric, progress)), np.random.default_rng(0))


@one_thread()
def spectral_start(
    union: csr_array, points: Points, rng: np.random.Generator, progress: Progress = no_progress
) -> Floats:
    """Lay out each component by the eigenvectors of its Laplacian, in a plot of ground of its own."""
    count, component = connected_components(union, directed=False)
    n, sizes = points.shape[0], np.bincount(component)
    averaging = csr_array((1 / sizes[component], (component, np.arange(n))))
    places = upright(pca_map(averaging @ points))  # of the components' means
    # Sorted by component, each component's graph is one square block of the matrix.
    order, ends = np.argsort(component, kind="stable"), np.cumsum(sizes)
    grouped = union[order][:, order]
    positions, done = np.empty((n, 2)), 0
    square = np.array([[-REACH, -REACH], [REACH, REACH]])
    for which, (low, high) in share_out(square, np.arange(count), places, sizes):
        own = slice(ends[which] - sizes[which], ends[which])
        layout = eigenmap(grouped[own, own], rng, stage(progress, done / n, (done + sizes[which]) / n))
        middle, radius = (low + high) / 2, 0.4 * (high - low).min()
        positions[order[own]] = middle + radius * fill_square(layout)
        done += int(sizes[which])
        progress(done / n)
    return jittered(positions, rng)


def share_out(plot: Floats, which: Indices, places: Floats, sizes: Indices) -> Iterator[tuple[int, Floats]]:
    """Cut a rectangle again and again, until each component has a plot in proportion to its size.

    Components that lie to the left or below in `places` get the plots to the left or below.
    """
    if len(which) == 1:
        yield int(which[0]), plot
        return
    sides = plot[1] - plot[0]
    axis = sides.argmax()
    in_order = which[np.argsort(places[which, axis], kind="stable")]
    first, second = np.array_split(in_order, 2)
    cut = plot[0, axis] + sides[axis] * sizes[first].sum() / sizes[which].sum()
    lower, upper = plot.copy(), plot.copy()
    lower[1, axis] = upper[0, axis] = cut
    yield from share_out(lower, first, places, sizes)
    yield from share_out(upper, second, places, sizes)


def eigenmap(union: csr_array, rng: np.random.Generator, progress: Progress) -> Floats:
    """Eigenvectors 2 and 3 of a connected graph's normalised Laplacian, I − D^(−½)·W·D^(−½).

    The smallest eigenvalues of that matrix are the largest of D^(−½)·W·D^(−½), with the same vectors.
    The first vector tells only each point's degree. The next two vary least along the edges.
    """
    n = union.shape[0]
    if n < 3:
        return np.eye(n, 2)
    if n > LARGE:
        return upright(by_groups(union, lambda coarse: eigenmap(coarse, rng, progress), rng))
    # Each weight is divided by the root of both its ends' degrees.
    scale = 1 / np.sqrt(union.sum(axis=1))
    matrix = union.copy()
    matrix.data *= np.repeat(scale, np.diff(union.indptr)) * scale[union.indices]
    vectors = top_vectors(matrix, rng, progress)
    return upright(vectors[:, [-2, -3]])


def fill_square(layout: Floats) -> Floats:
    """Shift and scale a layout, keeping its shape, until it just fits the square from −1 to 1."""
    centred = layout - (layout.max(axis=0) + layout.min(axis=0)) / 2
    return centred / (np.abs(centred).max() or 1)


def jittered(positions: Floats, rng: np.random.Generator) -> Floats:
    return positions + rng.normal(0, JITTER, positions.shape)
