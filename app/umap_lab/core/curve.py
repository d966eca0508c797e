"""Step 4: the curve that turns a distance on the map into a membership q."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import curve_fit

from umap_lab.core.types import Floats, InputError, Number

SPREAD = 1.0
SOFTENING = 1e-12  # Added to each squared distance, so that coincident points divide by no zero.


@dataclass(frozen=True)
class Curve:
    a: float
    b: float

    def odds(self, squared_distance: Number) -> Number:
        """The odds against an edge, (1 − q)/q = a·s^b. They stay exact where q rounds to 1."""
        return self.a * (squared_distance + SOFTENING) ** self.b

    def q(self, squared_distance: Number) -> Number:
        return 1 / (1 + self.odds(squared_distance))


def target_curve(distance: Floats, min_dist: float) -> Floats:
    """What the curve imitates: 1 up to min_dist, then an exponential fall."""
    return np.exp(-np.maximum(0, distance - min_dist) / SPREAD)


@lru_cache(maxsize=256)
def fit_curve(min_dist: float) -> Curve:
    """Choose a and b by least squares, so that 1/(1 + a·x^(2b)) follows the target."""
    if not 0 <= min_dist <= SPREAD:
        raise InputError(f"Min distance must be from 0 to {SPREAD:g}, not {min_dist:g}.")
    samples = np.linspace(0, 3 * SPREAD, 300)
    (a, b), _ = curve_fit(
        lambda x, a, b: 1 / (1 + a * x ** (2 * b)), samples, target_curve(samples, min_dist)
    )
    return Curve(float(a), float(b))
