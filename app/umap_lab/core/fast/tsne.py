"""t-SNE on large data, by openTSNE (Poličar, Stražar and Zupan). It loads only when a map is asked for."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from umap_lab.core.descent import Step
from umap_lab.core.distances import Metric
from umap_lab.core.neighbors import nearest_neighbors
from umap_lab.core.types import Floats, Points, Progress

EARLY_STEPS = 150  # These pull harder, so that clusters form before the map opens.
EARLY_EXAGGERATION = 12.0
STEPS = 500
FRAME_EVERY = 10
START_SPREAD = 1e-4  # The standard deviation of the start; points so close can still pass each other.


def sparse_affinities(points: Points, perplexity: float, metric: Metric, progress: Progress) -> csr_array:
    """p, from each point's nearest 3 × perplexity others. Farther ones would add almost nothing."""
    from openTSNE.affinity import joint_probabilities_nn

    count = min(points.shape[0] - 1, int(3 * perplexity))
    neighbors = nearest_neighbors(points, count, metric, progress, exact=False)
    # No row's p changes when its distances are scaled, or when their squares all lose the same amount.
    # Doing both keeps the library's search for σ in range, whatever the units.
    farthest = neighbors.distances[:, -1:]
    squared = (neighbors.distances / np.where(farthest > 0, farthest, 1)) ** 2
    distances = np.sqrt(squared - squared.min(axis=1, keepdims=True))
    return csr_array(joint_probabilities_nn(neighbors.indices, distances, [perplexity]))


def library_descent(p: csr_array, start: Floats, exaggeration: float) -> Iterator[Step]:
    """Yield the start, then the map after every few steps, each with its KL divergence."""
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PrecomputedAffinities

    embedding = TSNEEmbedding(
        (start - start.mean(axis=0)) * START_SPREAD / start.std(axis=0).max(),
        PrecomputedAffinities(csr_matrix(p), normalize=False),
    )
    embedding.optimize(0, inplace=True)
    yield Step(np.array(embedding), embedding.kl_divergence, 0.0)
    for step in range(0, STEPS, FRAME_EVERY):
        pull = max(exaggeration, EARLY_EXAGGERATION) if step < EARLY_STEPS else exaggeration
        rate = len(start) / pull
        embedding.optimize(FRAME_EVERY, exaggeration=pull, learning_rate=rate, momentum=0.8, inplace=True)
        yield Step(np.array(embedding), embedding.kl_divergence, rate)
