"""Supervised UMAP: let labels reshape the graph before any map is drawn."""

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core.graph import join_directions
from umap_lab.core.types import Indices, InputError

UNLABELLED = -1
ACROSS_LABELS = np.exp(-5)
UNSURE = np.exp(-1)


def supervise(union: csr_array, labels: Indices) -> csr_array:
    """Weaken each edge between two labels, then give every point an edge of weight 1 again."""
    if len(labels) != union.shape[0]:
        raise InputError(f"There are {len(labels)} labels for {union.shape[0]} points.")
    edges = union.tocoo(copy=True)
    first, second = labels[edges.row], labels[edges.col]
    unsure = (first == UNLABELLED) | (second == UNLABELLED)
    edges.data *= np.select([unsure, first != second], [UNSURE, ACROSS_LABELS], 1)
    strongest = edges.max(axis=1).toarray().ravel()
    edges.data /= strongest[edges.row]
    return join_directions(edges.tocsr())
