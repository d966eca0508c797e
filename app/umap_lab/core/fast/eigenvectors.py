"""A few eigenvectors of a large sparse matrix, for the spectral start."""

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core.types import Floats, Progress

DENSE_UP_TO = 64  # So few points are solved directly.
VECTORS = 8  # Three eigenvectors are wanted; carrying a few more makes them settle sooner.
DEGREE = 12  # Products with the matrix in one round
MAX_ROUNDS = 100
SETTLED = 0.02  # The error allowed, as a share of the gap between wanted and unwanted eigenvalues


def top_vectors(matrix: csr_array, rng: np.random.Generator, progress: Progress) -> Floats:
    """The eigenvectors with the largest eigenvalues, largest last, by Chebyshev subspace iteration.

    Unlike ARPACK, this draws only on `rng`, finds repeated eigenvalues and ends in bounded time.
    """
    if matrix.shape[0] <= DENSE_UP_TO:
        return np.linalg.eigh(matrix.toarray()).eigenvectors
    vectors, cutoff = rng.standard_normal((matrix.shape[0], VECTORS)), 0.5
    for done in range(MAX_ROUNDS):
        # A Chebyshev polynomial of the matrix stays small from −1 to the cutoff, and soars above it.
        middle, radius = (cutoff - 1) / 2, (cutoff + 1) / 2
        before, vectors = vectors, (matrix @ vectors - middle * vectors) / radius
        for _ in range(DEGREE - 1):
            before, vectors = vectors, (matrix @ vectors - middle * vectors) * (2 / radius) - before
            progress(done / MAX_ROUNDS)
        basis = np.linalg.qr(vectors).Q
        image = matrix @ basis
        values, turn = np.linalg.eigh(basis.T @ image)
        vectors, cutoff = basis @ turn, max(values[0], 0)
        error = np.linalg.norm((image @ turn - vectors * values)[:, -3:], axis=0).max()
        if error < SETTLED * (values[-3] - values[0]):
            break
    return vectors
