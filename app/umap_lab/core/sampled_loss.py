"""The loss that sampling minimises (Damrich and Hamprecht, 2021), and both losses on large maps.

Both are sums over pairs of −w·ln q − r·ln(1 − q), less the least that this can be. The full loss has
r = 1 − w, so it wants q = w. Sampling has r = m(dᵢ + dⱼ)/2n, so it wants q = w/(w + r).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.spatial.distance import cdist

from umap_lab.core.curve import Curve
from umap_lab.core.descent import squared_length
from umap_lab.core.distances import random_pairs
from umap_lab.core.fast.sampling import repulsion_shares
from umap_lab.core.loss import cross_entropy, entropy, pair_loss
from umap_lab.core.types import Floats, Indices, Progress, blocks, no_progress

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


def sampled_pair_loss(w: Floats, r: Floats, odds: Floats) -> Floats:
    """−w·ln q − r·ln(1 − q), less its least value: the usual pair loss, with another target and weight."""
    return (w + r) * pair_loss(ideal_q(w, r), odds)


def full_loss(union: csr_array, curve: Curve, positions: Floats, progress: Progress = no_progress) -> float:
    """The loss of `descent.py`, exactly, in bounded memory."""
    return total(lambda w, r, odds: pair_loss(w, odds), union, curve, positions, progress)


def sampled_loss(
    union: csr_array, curve: Curve, positions: Floats, progress: Progress = no_progress
) -> float:
    """The loss that `sampled_fit` lowers, exactly, in bounded memory."""
    return total(sampled_pair_loss, union, curve, positions, progress)


def total(
    loss: Callable[[Floats, Floats, Floats], Floats],
    union: csr_array,
    curve: Curve,
    positions: Floats,
    progress: Progress,
) -> float:
    """Σ loss(w, r, odds) over the pairs i < j, a block of rows at a time."""
    shares, result = repulsion_shares(union), 0.0
    for block in blocks(len(positions), len(positions), progress, cells=2**16):
        later = slice(block.start, None)
        odds = curve.odds(cdist(positions[block], positions[later], "sqeuclidean"))
        losses = loss(union[block, later].toarray(), shares[block, None] + shares[later], odds)
        result += np.triu(losses, 1).sum()
    return float(result)


def estimate_losses(
    union: csr_array, curve: Curve, frames: Iterable[Floats], progress: Progress = no_progress
) -> Losses:
    """Estimate both losses for each frame from one fixed sample of pairs, so that the curves are smooth."""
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
