"""Which features set a group apart, and which make two points near or far."""

from dataclasses import dataclass

import numpy as np

from umap_lab.core.types import Floats, Indices, Points

MOST_VALUES = 2_000_000  # A group that stores more is described by a sample of its rows.
FEWEST_SAMPLED = 200  # rows, however wide the table
LARGE_EFFECT = 0.8  # By Cohen's convention
LARGEST_EFFECT = 100.0  # A feature that is constant on each side would otherwise have an infinite effect.


@dataclass(frozen=True)
class Profile:
    """What a group of rows is like. Each array has one entry for each feature."""

    mean: Floats
    variance: Floats
    present: Floats  # The share of the rows in which the feature is not 0
    rows_read: int


def profile(table: Points, rows: Indices) -> Profile:
    most = max(FEWEST_SAMPLED, MOST_VALUES * table.shape[0] // max(1, table.size))
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    group, count = table[rows].astype(float, copy=False), len(rows)
    if isinstance(group, np.ndarray):
        return Profile(group.mean(axis=0), group.var(axis=0), (group != 0).mean(axis=0), count)

    def mean_of(stored: Floats) -> Floats:
        return np.bincount(group.indices, stored, minlength=group.shape[1]) / count

    mean = mean_of(group.data)
    variance = np.maximum(mean_of(group.data**2) - mean**2, 0)
    return Profile(mean, variance, mean_of(group.data != 0), count)


def effect_sizes(group: Profile, others: Profile) -> Floats:
    """Cohen's d: the gap between the two means, counted in typical spreads within the two groups.

    There is no p-value. The group was chosen by looking at the same data, so a test would mislead.
    """
    gap = group.mean - others.mean
    gap[np.isclose(group.mean, others.mean, rtol=1e-12, atol=0)] = 0  # Rounding is no difference.
    spread = np.sqrt((group.variance + others.variance) / 2)
    spread = np.maximum(spread, np.abs(gap) / LARGEST_EFFECT)
    return np.divide(gap, spread, out=np.zeros_like(gap), where=spread > 0)


def largest(values: Floats, count: int) -> list[int]:
    """Where the largest positive values are, the largest first."""
    order = np.argsort(-values, kind="stable")[:count]
    return order[values[order] > 0].tolist()


def most_telling(effects: Floats, count: int) -> list[int]:
    """The features to name. People know a group by what it has, so large gains come before any lack.

    The last place is always left for the largest remaining effect, of either sign.
    """
    gains = largest(np.where(effects >= LARGE_EFFECT, effects, 0), count - 1)
    others = [feature for feature in largest(np.abs(effects), count) if feature not in gains]
    return [*gains, *others][:count]


def shares_of_distance(first: Floats, second: Floats, power: int = 2) -> Floats:
    """Each feature's share of the sum behind a distance: of squared gaps, or with power 1 of plain gaps."""
    gaps = np.abs(first - second)
    if not gaps.any():
        return gaps
    terms = (gaps / gaps.max()) ** power
    return terms / terms.sum()


def closeness(first: Floats, second: Floats, everyone: Profile) -> Floats:
    """How much smaller each feature's squared gap is than between one of the two and a random point.

    It is large where both points are unusual in the same way, which is what makes them neighbors.
    """
    from_mean = np.minimum((first - everyone.mean) ** 2, (second - everyone.mean) ** 2)
    return from_mean + everyone.variance - (first - second) ** 2
