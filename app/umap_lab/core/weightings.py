"""Three rivals to UMAP's weights. Each turns one point's distances to all others into a row."""

import numpy as np

from umap_lab.core.neighbors import rank
from umap_lab.core.tsne import find_bandwidth, gaussian_row
from umap_lab.core.types import Floats


def hard_knn(distances: Floats, count: int) -> Floats:
    """1 for the nearest `count`, however far they are, and 0 for the rest."""
    weights = np.zeros(len(distances))
    weights[rank(distances)[:count]] = 1
    return weights


def fixed_gaussian(distances: Floats, bandwidth: float) -> Floats:
    """exp(−d²/2h²), with one bandwidth h for crowded and sparse places alike."""
    return np.exp(-0.5 * np.minimum(distances / bandwidth, 1e100) ** 2)


def tsne_row(distances: Floats, perplexity: float) -> Floats:
    """A Gaussian that sums to 1, just wide enough that e^entropy equals the perplexity."""
    return gaussian_row(distances, find_bandwidth(distances, perplexity))
