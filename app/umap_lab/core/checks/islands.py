"""The islands of a map: the groups of points that the eye sees apart."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from umap_lab.core.types import Floats, Indices

STRAIT = 0.025  # Open water of this share of the map's width parts two islands,
SPACINGS = 4  # if it is also this many times the usual distance from a point to the next.
FEWEST = 3  # points make an island
STRAY = -1


def map_width(positions: Floats) -> float:
    """The diameter of the circle round the map's centre that holds it. Turning the map does not change it."""
    return float(2 * np.hypot(*(positions - positions.mean(axis=0)).T).max())


def find_islands(positions: Floats) -> Indices:
    """Each point's island, numbered from 0 for the largest, or STRAY."""
    width = map_width(positions)
    if not width:
        return np.zeros(len(positions), np.intp)
    scaled = (positions - positions.mean(axis=0)) / width
    # One point stands for all in its small square, so that a crowded map is no more work than a thin one.
    squares = np.floor(scaled / (STRAIT / 8)) @ [1, 1j]
    _, standing, square_of = np.unique(squares, return_index=True, return_inverse=True)
    tree = KDTree(scaled[standing])
    spacing = np.median(tree.query(tree.data, k=2)[0][square_of, 1])
    if len(standing) < len(positions) / 2:
        spacing = 0  # Most points share their square.
    pairs = tree.query_pairs(max(STRAIT, SPACINGS * spacing), output_type="ndarray")
    near = csr_array((np.ones(len(pairs)), pairs.T), shape=(tree.n, tree.n))
    return by_size(connected_components(near, directed=False)[1][square_of])


def by_size(group: Indices) -> Indices:
    sizes = np.bincount(group)
    number = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(sizes >= FEWEST, number, STRAY)[group]
