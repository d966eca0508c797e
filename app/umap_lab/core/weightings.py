"""Three rivals to UMAP's weights. Each turns one point's distances to all others into a row."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import entr, softmax

from umap_lab.core.neighbors import rank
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
    squared = (distances / (distances.max() or 1)) ** 2

    def row(log_precision: float) -> Floats:
        return softmax(-np.exp(log_precision) * (squared - squared.min()))

    def excess(log_precision: float) -> float:
        return float(entr(row(log_precision)).sum() - np.log(perplexity))

    widest, narrowest = -40.0, 80.0
    # Ties can put the perplexity out of reach; the nearer end of the search is then the answer.
    if excess(widest) <= 0:
        return row(widest)
    return row(narrowest if excess(narrowest) >= 0 else brentq(excess, widest, narrowest))
