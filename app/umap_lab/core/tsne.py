"""t-SNE (van der Maaten and Hinton, 2008), exactly, for a handful of points.

UMAP asks of each pair "is this an edge?". t-SNE asks of the whole data "which pair would I pick?".
So its p and q each add up to 1 over all ordered pairs. `fast/tsne.py` maps large data.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import entr, rel_entr, softmax

from umap_lab.core.descent import RATES, squared_length
from umap_lab.core.types import Floats, InputError

PERPLEXITY = 30.0


@dataclass(frozen=True)
class Affinities:
    """All that t-SNE keeps of the data. The tables are n × n, with 0 for a point and itself."""

    bandwidths: Floats  # σ of each point's Gaussian
    conditional: Floats  # p(j|i); each row adds up to 1
    joint: Floats  # p(i, j) = (p(j|i) + p(i|j))/2n


def usual_perplexity(n: int) -> float:
    """30, or a third of the other points where they are few."""
    return min(PERPLEXITY, max(2.0, (n - 1) // 3))


def check_perplexity(perplexity: float, n: int) -> None:
    if not 1 <= perplexity <= n - 1:
        raise InputError(f"Perplexity must be from 1 to {n - 1} for {n} points, not {perplexity:g}.")


def gaussian_row(distances: Floats, bandwidth: float) -> Floats:
    """p(j|i) = exp(−d²/2σ²) / Σ exp(−d²/2σ²), from one point's distances to all others."""
    return softmax(-0.5 * (distances / bandwidth) ** 2)


def perplexity_of(row: Floats) -> float:
    """e^entropy: the number of equally likely neighbors that would be as hard to guess among."""
    return float(np.exp(entr(row).sum()))


def find_bandwidth(distances: Floats, perplexity: float) -> float:
    """The σ that gives a row this perplexity. A wider Gaussian always has a larger one."""
    farthest = float(distances.max()) or 1.0

    def excess(log_width: float) -> float:
        return perplexity_of(gaussian_row(distances / farthest, np.exp(log_width))) - perplexity

    narrowest, widest = -40.0, 20.0
    # Ties can put the perplexity out of reach; the nearer end of the search is then the answer.
    if excess(widest) <= 0:
        return farthest * np.exp(widest)
    if excess(narrowest) >= 0:
        return farthest * np.exp(narrowest)
    return farthest * np.exp(brentq(excess, narrowest, widest))


def affinities(distances: Floats, perplexity: float) -> Affinities:
    """From an n × n table of distances to p."""
    n = len(distances)
    check_perplexity(perplexity, n)
    bandwidths, conditional = np.empty(n), np.zeros((n, n))
    for i in range(n):
        others = np.arange(n) != i
        bandwidths[i] = find_bandwidth(distances[i, others], perplexity)
        conditional[i, others] = gaussian_row(distances[i, others], bandwidths[i])
    return Affinities(bandwidths, conditional, (conditional + conditional.T) / (2 * n))


def offsets(positions: Floats) -> Floats:
    """yᵢ − yⱼ for all i and j."""
    return positions[:, None] - positions


def closeness(positions: Floats) -> Floats:
    """Student's t curve, 1/(1 + D²), for each pair. It is UMAP's q with a = b = 1."""
    table = 1 / (1 + squared_length(offsets(positions)))
    np.fill_diagonal(table, 0)
    return table


def map_affinities(positions: Floats) -> Floats:
    """q: each pair's share of all the closeness on the map."""
    table = closeness(positions)
    return table / table.sum()


def kl_terms(p: Floats, q: Floats) -> Floats:
    """p·ln(p/q) for each ordered pair. One term can be negative; their sum, the KL divergence, cannot."""
    return rel_entr(p, q)


def tensions(p: Floats, positions: Floats, exaggeration: float = 1.0) -> Floats:
    """4(αp − q)/(1 + D²). A pair adds tension × (yᵢ − yⱼ) to i's gradient: it pulls if αp > q."""
    return 4 * (exaggeration * p - map_affinities(positions)) * closeness(positions)


def forces(p: Floats, positions: Floats, exaggeration: float = 1.0) -> Floats:
    """What each j does to each i, as n × n × 2. A point's forces add up to its negative gradient."""
    return -tensions(p, positions, exaggeration)[:, :, None] * offsets(positions)


class Divergence:
    """t-SNE's loss as a function of the map, for `descent.descend`."""

    def __init__(self, p: Floats, exaggeration: float = 1.0) -> None:
        self.p, self.exaggeration = p, exaggeration
        self.rates = len(p) * RATES  # A point's p add up to about 1/n, so its forces are that weak.

    def loss(self, positions: Floats) -> Floats:
        """The KL divergence. Exaggeration α adds (α − 1)·Σ p·ln(1 + D²): more pull, and no more push."""
        if positions.ndim == 3:
            return np.array([self.loss(one_map) for one_map in positions])
        divergence = kl_terms(self.p, map_affinities(positions)).sum()
        stretch = (self.p * np.log1p(squared_length(offsets(positions)))).sum()
        return divergence + (self.exaggeration - 1) * stretch

    def gradient(self, positions: Floats) -> Floats:
        return -forces(self.p, positions, self.exaggeration).sum(axis=1)
