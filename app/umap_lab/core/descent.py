"""Step 6: the full-pair optimizer. Go downhill, and halve the step until the loss does not rise."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.spatial.distance import squareform

from umap_lab.core.curve import Curve
from umap_lab.core.loss import cross_entropy, entropy, tension
from umap_lab.core.types import Floats

STEPS = 200
RATES = 0.5 ** np.arange(24)
PAIRS_PER_BATCH = 250  # On few points, trying several rates in one array operation is the cheaper way.


@dataclass(frozen=True)
class Step:
    positions: Floats
    loss: float
    rate: float  # The rate that led here; 0 at the start, and where the map stayed.


class Landscape(Protocol):
    """A loss as a function of the map, with the rates to try on it. `loss` also takes a stack of maps."""

    rates: Floats

    def loss(self, positions: Floats) -> Floats: ...

    def gradient(self, positions: Floats) -> Floats: ...


class Objective:
    """UMAP's loss over all pairs."""

    rates: Floats = RATES

    def __init__(self, union: Floats, curve: Curve) -> None:
        self.curve = curve
        self.first, self.second = np.triu_indices(len(union), 1)
        self.w = squareform(union, checks=False)
        self.entropy = entropy(self.w).sum()

    def offsets(self, positions: Floats) -> Floats:
        """yᵢ − yⱼ for each pair i < j."""
        return positions.take(self.first, axis=-2) - positions.take(self.second, axis=-2)

    def loss(self, positions: Floats) -> Floats:
        odds = self.curve.odds(squared_length(self.offsets(positions)))
        return cross_entropy(self.w, odds).sum(axis=-1) - self.entropy

    def gradient(self, positions: Floats) -> Floats:
        """For point i: 2b·Σⱼ (w − q)(yᵢ − yⱼ)/s."""
        offsets = self.offsets(positions)
        shares = np.zeros((len(positions), *positions.shape))
        tensions = tension(self.w, squared_length(offsets), self.curve)
        shares[self.first, self.second] = tensions[:, None] * offsets
        return shares.sum(axis=1) - shares.sum(axis=0)


def squared_length(offsets: Floats) -> Floats:
    return offsets[..., 0] ** 2 + offsets[..., 1] ** 2


def candidates(positions: Floats, gradient: Floats, rates: Floats) -> Floats:
    """The map after a step at each rate. The gradient sums to zero, so centring once centres them all."""
    return positions - positions.sum(axis=0) / len(positions) - rates[:, None, None] * gradient


def line_search(objective: Landscape, here: Step) -> Step:
    """Try ever smaller rates, and take the first whose loss is not larger. If none is, stay."""
    gradient = objective.gradient(here.positions)
    pairs = len(gradient) * (len(gradient) - 1) // 2
    batch = max(1, PAIRS_PER_BATCH // pairs)
    for first in range(0, len(objective.rates), batch):
        rates = objective.rates[first : first + batch]
        maps = candidates(here.positions, gradient, rates)
        for trial, loss in enumerate(objective.loss(maps).tolist()):
            if loss <= here.loss:
                return Step(maps[trial].copy(), loss, float(rates[trial]))
    return Step(here.positions, here.loss, 0.0)


def descend(objective: Landscape, start: Floats, steps: int = STEPS) -> Iterator[Step]:
    """Yield the start, then the map after each step."""
    step = Step(start, float(objective.loss(start)), 0.0)
    yield step
    for taken in range(steps):
        if step.rate or not taken:  # A map that has stayed once would stay again.
            step = line_search(objective, step)
        yield step
