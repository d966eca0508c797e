"""Approximate neighbors: cut the data into cells, and let each point search only in and around its own.

How far around is measured, not guessed: the exact neighbors of a sample show how far is enough.
"""

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core.types import Floats, Indices, blocks

AIM = 0.995  # The share of the sample's neighbors to find, so that 98% of all are found with room to spare
SAMPLE = 500  # points
ROUNDS = 4  # of k-means; rough cells serve nearly as well as settled ones.
POINTS_PER_CENTER = 30  # k-means looks at no more than these.

Search = tuple[Indices, Indices]  # Some points, and the candidates for their neighbors


def sample_rows(n: int, count: int) -> Indices:
    """The points to test on. Where each has few neighbors to find, it takes more of them."""
    return np.random.default_rng(0).permutation(n)[: SAMPLE * max(1, 10 // count)]


def searches_by_cell(points: Floats, sample: Indices, true_neighbors: Indices) -> list[Search]:
    """One search for each cell. A point is a candidate in the few cells whose centers are nearest to it."""
    points = points - np.median(points[sample], axis=0)  # Products lose digits far from the origin.
    centers = k_means(points, int(np.sqrt(len(points)) * 0.7))
    remoteness = np.empty((len(points), len(centers)))
    for block in blocks(len(points), len(centers)):
        remoteness[block] = ranking_distances(points[block], centers)
    cell = remoteness.argmin(axis=1)

    # For each true neighbor: how many centers are nearer to it than that of the point that must find it?
    from_neighbors = remoteness[true_neighbors.ravel()]
    seekers_cell = np.repeat(cell[sample], true_neighbors.shape[1])
    to_seeker = np.take_along_axis(from_neighbors, seekers_cell[:, None], axis=1)
    spill = int(np.quantile((from_neighbors < to_seeker).sum(axis=1), AIM, method="higher"))

    is_candidate = np.empty((len(centers), len(points)), bool)
    for block in blocks(len(points), len(centers)):
        limit = np.partition(remoteness[block], spill, axis=1)[:, [spill]]
        is_candidate[:, block] = (remoteness[block] <= limit).T
    return [(np.flatnonzero(cell == own), np.flatnonzero(is_candidate[own])) for own in np.unique(cell)]


def k_means(points: Floats, count: int) -> Floats:
    """Move each center to the mean of the points nearest to it. A center without points is dropped."""
    seen = points[np.random.default_rng(0).permutation(len(points))[: count * POINTS_PER_CENTER]]
    centers = seen[:count]
    for _ in range(ROUNDS):
        nearest = ranking_distances(seen, centers).argmin(axis=1)
        _, cell, sizes = np.unique(nearest, return_inverse=True, return_counts=True)
        centers = csr_array((1 / sizes[cell], (cell, np.arange(len(seen))))) @ seen
    return centers


def ranking_distances(points: Floats, centers: Floats) -> Floats:
    """|x − c|² less |x|², which changes no rank in x's row."""
    table = points @ (-2 * centers.T)
    table += np.vecdot(centers, centers)
    return table
