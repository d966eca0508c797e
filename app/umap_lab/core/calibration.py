"""Step 2: each point's own ruler, ρ and σ, which turns its distances into weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from umap_lab.core.types import Flags, Floats, Progress, blocks, last, no_progress

TOLERANCE = 1e-10
FLOOR_SHARE = 1e-3
SMALLEST_WEIGHT = 1e-12
MAX_TRIALS = 128


@dataclass(frozen=True)
class Calibration:
    rho: Floats
    sigma: Floats
    floored: Flags  # No σ above the floor meets the target: ties, duplicates or k = 2.
    weights: Floats  # u(i→j) for each kept neighbor


def find_rho(distances: Floats, connectivity: float = 1.0) -> Floats:
    """The distance to the nearest point that is no duplicate; in general, to the c-th nearest."""
    # Column c of `from_self` is the c-th nearest. A fractional c lies between two columns.
    rows = np.arange(len(distances))
    from_self = np.column_stack([np.zeros(len(distances)), distances])
    duplicates = (distances == 0).sum(axis=1)
    place = np.minimum(duplicates + connectivity, distances.shape[1])
    below = from_self[rows, np.floor(place).astype(int)]
    above = from_self[rows, np.ceil(place).astype(int)]
    return below + (place % 1) * (above - below)


def decay(distances: Floats | float, rho: Floats | float, sigma: Floats | float) -> Floats:
    """The directed weight u = exp(−max(0, d − ρ) / σ)."""
    return np.exp(-np.maximum(0, distances - rho) / sigma)


def sigma_floor(distances: Floats, k: int) -> Floats:
    """A thousandth of the row's mean distance; a row of zeros borrows the mean over all rows."""
    floor = FLOOR_SHARE * distances.sum(axis=1) / k
    return np.where(floor > 0, floor, max(floor.mean(), np.finfo(float).tiny))


def search_sigma(distances: Floats, rho: Floats, k: int) -> Iterator[tuple[Floats, Floats]]:
    """Yield each trial σ with its row sum, for all rows at once, until every sum is log₂ k.

    The sum grows with σ. So double σ until the sum is too large, then halve the bracket again and again.
    """
    target = np.log2(k)
    gaps = np.maximum(0, distances - rho[:, None])
    low, high = np.zeros(len(gaps)), np.full(len(gaps), np.inf)
    sigma = gaps.mean(axis=1)
    for _ in range(MAX_TRIALS):
        row_sum = np.exp(gaps / -sigma[:, None]).sum(axis=1)
        yield sigma, row_sum
        found = np.abs(row_sum - target) <= TOLERANCE
        if found.all():
            return
        low = np.where(row_sum < target, sigma, low)
        high = np.where(row_sum > target, sigma, high)
        sigma = np.where(found, sigma, np.minimum(2 * sigma, (low + high) / 2))


def calibrate(
    distances: Floats, k: int, connectivity: float = 1.0, progress: Progress = no_progress
) -> Calibration:
    """Find ρ and σ for each row of kept distances, and the weights that they give."""
    rho = find_rho(distances, connectivity)
    sigma = sigma_floor(distances, k)
    floored = decay(distances, rho[:, None], sigma[:, None]).sum(axis=1) >= np.log2(k)
    for block in blocks(len(distances), k, progress, cells=2**15):
        rows = block.start + np.flatnonzero(~floored[block])
        found, _ = last(search_sigma(distances[rows], rho[rows], k))
        sigma[rows] = found
    weights = decay(distances, rho[:, None], sigma[:, None])
    return Calibration(rho, sigma, floored, np.where(weights < SMALLEST_WEIGHT, 0.0, weights))
