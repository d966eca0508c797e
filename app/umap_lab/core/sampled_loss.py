"""The loss that sampling minimises (Damrich and Hamprecht, 2021), and both losses on large maps.

Both are sums over pairs of −w·ln q − r·ln(1 − q), less the least that this can be. The full loss has
r = 1 − w, so it wants q = w. Sampling has r = m(dᵢ + dⱼ)/2n, so it wants q = w/(w + r).
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, triu

from umap_lab.core.curve import Curve
from umap_lab.core.descent import squared_length
from umap_lab.core.distances import random_pairs
from umap_lab.core.fast.sampling import repulsion_shares
from umap_lab.core.loss import cross_entropy, entropy
from umap_lab.core.types import Floats, Indices, Progress, no_progress

SAMPLED_PAIRS = 50_000


@dataclass(frozen=True)
class Losses:
    """One value for each frame."""

    full: Floats
    sampled: Floats
    exact: bool  # Few enough pairs that all were counted


def repulsion_weights(union: csr_array, first: Indices, second: Indices) -> Floats:
    """r = m(dᵢ + dⱼ)/2n for each pair of `first` and `second`."""
    shares = repulsion_shares(union)
    return shares[first] + shares[second]


def ideal_q(w: Floats, r: Floats) -> Floats:
    """The q at which a pair's pull and push balance."""
    return w / (w + r)


def estimate_losses(
    union: csr_array, curve: Curve, frames: Iterable[Floats], progress: Progress = no_progress
) -> Losses:
    """Both losses for each frame. A large map has one fixed sample of pairs, so its curves are smooth."""
    frames = list(frames)
    first, second, counts = sample_pairs(union)
    w, r = union[first, second], repulsion_weights(union, first, second)
    # One row for each loss: the q that it wants of each pair, and how much that pair counts.
    targets, weights = np.array([w, ideal_q(w, r)]), np.array([counts, counts * (w + r)])
    least = np.einsum("lp,lp->l", weights, entropy(targets))
    full, sampled = losses = np.empty((2, len(frames)))
    for index, positions in enumerate(frames):
        odds = curve.odds(squared_length(positions.take(first, axis=0) - positions.take(second, axis=0)))
        losses[:, index] = np.einsum("lp,lp->l", weights, cross_entropy(targets, odds)) - least
        progress((index + 1) / len(frames))
    return Losses(full, sampled, exact=bool((counts == 1).all()))


def sample_pairs(union: csr_array) -> tuple[Indices, Indices, Floats]:
    """Some edges and some other pairs, with the number of pairs that each stands for."""
    n, rng = union.shape[0], np.random.default_rng(0)
    pairs = n * (n - 1) // 2
    if pairs <= 2 * SAMPLED_PAIRS:
        first, second = np.triu_indices(n, 1)
        return first, second, np.ones(pairs)
    edges = triu(union)
    kept = rng.permutation(edges.nnz)[:SAMPLED_PAIRS]
    first, second = random_pairs(n, SAMPLED_PAIRS)
    apart = union[first, second] == 0
    return (
        np.concatenate([edges.row[kept], first[apart]]),
        np.concatenate([edges.col[kept], second[apart]]),
        np.repeat([edges.nnz / len(kept), pairs / SAMPLED_PAIRS], [len(kept), apart.sum()]),
    )
