"""The sampled optimizer: every edge pulls, and a few random pairs push on behalf of all pairs.

An epoch costs time in proportion to the edges, not to n². `sampled_loss.py` has the loss that it lowers.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array, triu

from umap_lab.core.curve import Curve
from umap_lab.core.types import Floats, Progress, no_progress

NEGATIVE_SAMPLES = 5  # m: the library pushes a point from this many random points for each pull.
PARTNERS = 16  # The random points that push each point in one of our epochs
CUSHION = 1e-2  # Added to s under both forces: it tames close encounters, and moves no pair's balance.
FIRST_RATE = 1.0
MOMENTUM = 0.7
MEMORY = 0.9


def epochs_for(n: int) -> int:
    """Large maps need longer to unfold."""
    return 200 if n <= 5000 else 400


def repulsion_shares(union: csr_array) -> Floats:
    """m·dᵢ/2n for each point, with dᵢ = Σⱼ wᵢⱼ. A pair's repulsion weight r is the sum of its two shares."""
    return NEGATIVE_SAMPLES * union.sum(axis=1) / (2 * union.shape[0])


def pull(w: Floats, s: Floats, curve: Curve) -> Floats:
    """The tension 2b·w·(1 − q)/s, from the loss term −w·ln q."""
    odds = curve.a * s**curve.b
    return 2 * curve.b * w * odds / ((1 + odds) * (s + CUSHION))


def push(r: Floats, s: Floats, curve: Curve) -> Floats:
    """The tension −2b·r·q/s, from the loss term −r·ln(1 − q)."""
    return -2 * curve.b * r / ((1 + curve.a * s**curve.b) * (s + CUSHION))


class SampledGradient:
    """An estimate of the gradient, right on average. Maps here are 2 × n and float32, for speed."""

    def __init__(self, union: csr_array, curve: Curve, rng: np.random.Generator) -> None:
        self.curve, self.rng = curve, rng
        self.n = union.shape[0]
        self.edges = triu(union, format="csr").astype(np.float32)
        self.tensions = self.edges.copy()
        self.partners = min(PARTNERS, self.n - 1)
        # A point meets only some of its n − 1 others, so each meeting counts for more.
        self.shares = (repulsion_shares(union) * (self.n - 1) / self.partners).astype(np.float32)
        edges = self.edges.tocoo()
        self.w = edges.data
        self.first, self.second = edges.row.astype(np.intp), edges.col.astype(np.intp)
        count = len(self.w)
        self.incidence = csr_array(
            (
                np.repeat(np.float32([1, -1]), count),
                (np.r_[self.first, self.second], np.tile(np.arange(count), 2)),
            ),
            shape=(self.n, count),
        )

    def __call__(self, positions: Floats) -> Floats:
        return self.attraction(positions) + self.repulsion(positions)

    def attraction(self, positions: Floats) -> Floats:
        dx, dy = (axis.take(self.first) - axis.take(self.second) for axis in positions)
        tension = pull(self.w, dx * dx + dy * dy, self.curve)
        return np.array([self.incidence @ (tension * dx), self.incidence @ (tension * dy)])

    def repulsion(self, positions: Floats) -> Floats:
        """Seat the points at random round a table. Each is pushed by the next few to its right."""
        seats = self.rng.permutation(self.n)
        table = np.vstack([positions, self.shares]).take(
            np.concatenate([seats, seats[: self.partners]]), axis=1
        )
        x, y, shares = sliding_window_view(table, self.n, axis=1)
        dx, dy = x[0] - x[1:], y[0] - y[1:]
        tension = push(shares[0] + shares[1:], dx * dx + dy * dy, self.curve)
        gradient = np.empty_like(positions)
        gradient[0, seats], gradient[1, seats] = (tension * dx).sum(axis=0), (tension * dy).sum(axis=0)
        return gradient


def adam(
    gradient_at: Callable[[Floats], Floats], start: Floats, epochs: int, rate: float
) -> Iterator[Floats]:
    """Yield the map after each epoch. A point moves along its recent mean gradient over the recent size."""
    positions = np.array(start.T, dtype=np.float32, order="C")
    mean, square = np.zeros_like(positions), np.zeros_like(positions[0])
    for epoch in range(1, epochs + 1):
        gradient = gradient_at(positions)
        mean += (1 - MOMENTUM) * (gradient - mean)
        square += (1 - MEMORY) * (gradient[0] ** 2 + gradient[1] ** 2 - square)
        size = np.sqrt(square / (1 - MEMORY**epoch)) + 1e-9
        positions -= rate * (1 - (epoch - 1) / epochs) / (1 - MOMENTUM**epoch) * mean / size
        yield positions.T.astype(float)


def sampled_fit(
    union: csr_array,
    curve: Curve,
    start: Floats,
    rng: np.random.Generator,
    epochs: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[Floats]:
    """Yield the start, then the map after each epoch."""
    epochs = epochs_for(len(start)) if epochs is None else epochs
    yield start
    for epoch, positions in enumerate(adam(SampledGradient(union, curve, rng), start, epochs, FIRST_RATE), 1):
        progress(epoch / epochs)
        yield positions
