"""A quick start for a large graph: merge neighbors into groups, and lay out the groups."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core.types import Floats

SMOOTHINGS = 4


def by_groups(union: csr_array, lay_out: Callable[[csr_array], Floats], rng: np.random.Generator) -> Floats:
    """Nearly the eigenvectors that `lay_out` would find for the whole graph, which must be connected."""
    n = union.shape[0]
    # Each point draws a ticket, and joins the lowest ticket among itself and its neighbors.
    tickets = rng.permutation(n)
    lowest = np.minimum(tickets, np.minimum.reduceat(tickets[union.indices], union.indptr[:-1]))
    _, group = np.unique(lowest, return_inverse=True)
    members = csr_array((np.ones(n), (np.arange(n), group)))
    coarse = members.T.tocsr() @ union @ members

    # An eigenvector's entry is a place times √degree, and a group's degree is not its members'.
    places = (lay_out(coarse) / np.sqrt(coarse.sum(axis=1))[:, None])[group]
    degrees = union.sum(axis=1)[:, None]
    for _ in range(SMOOTHINGS):  # Moving to the mean of its neighbors parts a point from its group.
        places = union @ places / degrees
    return places
