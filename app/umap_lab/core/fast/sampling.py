"""The sampled optimizer: every edge pulls, and a few random pairs push on behalf of all pairs.

An epoch costs time in proportion to the edges, not to n². `sampled_loss.py` has the loss that it lowers.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csc_array, csr_array, triu

from umap_lab.core.curve import Curve
from umap_lab.core.types import Floats, Progress, no_progress

NEGATIVE_SAMPLES = 5  # m: the library pushes a point from this many random points for each pull.
PARTNERS = 24  # The random points that push each point in one of our epochs
CUSHION = 0.02  # Added to s under both forces: it tames close encounters, and moves no pair's balance.
FIRST_RATE = 2.0
MOMENTUM = 0.5
MEMORY = 0.9


def epochs_for(n: int) -> int:
    """Large maps need longer to unfold."""
    return 150 if n <= 4000 else 400


def push_phase(done: float) -> tuple[float, float]:
    """The strength and the cushion of the push, when this fraction of the epochs is done."""
    if done < 0.15:
        return 0.25, 0.8  # Weak, so that neighbors find each other.
    if done < 0.75:
        return 2.0, 0.8  # Strong but soft, so that the map opens while points can slip past each other.
    return 1.0, CUSHION  # As the sampled loss has it.


def repulsion_shares(union: csr_array) -> Floats:
    """m·dᵢ/2n for each point, with dᵢ = Σⱼ wᵢⱼ. A pair's repulsion weight r is the sum of its two shares."""
    return NEGATIVE_SAMPLES * union.sum(axis=1) / (2 * union.shape[0])


def pull(w: Floats, s: Floats, curve: Curve) -> Floats:
    """The tension 2b·w·(1 − q)/s at squared distance s, from the loss term −w·ln q."""
    odds = curve.odds(s)
    return 2 * curve.b * w * odds / ((1 + odds) * (s + CUSHION))


def push(r: Floats, s: Floats, curve: Curve, cushion: float = CUSHION) -> Floats:
    """The tension −2b·r·q/s at squared distance s, from the loss term −r·ln(1 − q)."""
    return -2 * curve.b * r / ((1 + curve.odds(s)) * (s + cushion))


class SampledGradient:
    """An estimate of the gradient, right on average. Maps here are 2 × n and float32, for speed."""

    def __init__(self, union: csr_array, curve: Curve, rng: np.random.Generator) -> None:
        self.curve, self.rng = curve, rng
        edges, n = triu(union), union.shape[0]
        self.w = edges.data.astype(np.float32)
        self.first, self.second = edges.row.astype(np.intp), edges.col.astype(np.intp)
        # One product with this matrix adds each edge's pull to its first end and takes it from its second.
        signs, ends = np.tile(np.array([1, -1], np.float32), edges.nnz), np.column_stack(edges.coords).ravel()
        self.incidence = csc_array((signs, ends, 2 * np.arange(edges.nnz + 1)), shape=(n, edges.nnz)).tocsr()
        # A point meets only some of its n − 1 others, so each meeting counts for more.
        self.partners = min(PARTNERS, n - 1)
        self.shares = (repulsion_shares(union) * (n - 1) / self.partners).astype(np.float32)
        # x, y and share by seat. Row t of `turned` views them t seats on, so one shuffle buys all pairs.
        self.table = np.empty((3, n + self.partners), np.float32)
        self.turned = sliding_window_view(self.table, n, axis=1)

    def __call__(self, positions: Floats, done: float) -> Floats:
        strength, cushion = push_phase(done)
        return self.attraction(positions) + strength * self.repulsion(positions, cushion)

    def attraction(self, positions: Floats) -> Floats:
        """Every edge pulls its two ends together, in proportion to w."""
        dx, dy = (axis.take(self.first) - axis.take(self.second) for axis in positions)
        tension = pull(self.w, dx * dx + dy * dy, self.curve)
        return np.array([self.incidence @ (tension * dx), self.incidence @ (tension * dy)])

    def repulsion(self, positions: Floats, cushion: float) -> Floats:
        """Seat the points at random round a table. Each is pushed by the next few to its right."""
        seats = self.rng.permutation(len(self.shares))
        round_and_on = np.concatenate([seats, seats[: self.partners]])
        self.table[:2], self.table[2] = positions.take(round_and_on, axis=1), self.shares.take(round_and_on)
        x, y, shares = self.turned
        dx, dy = x[0] - x[1:], y[0] - y[1:]
        tension = push(shares[0] + shares[1:], dx * dx + dy * dy, self.curve, cushion)
        gradient = np.empty_like(positions)
        gradient[0, seats] = np.einsum("ti,ti->i", tension, dx)
        gradient[1, seats] = np.einsum("ti,ti->i", tension, dy)
        return gradient


def adam(
    gradient_at: Callable[[Floats, float], Floats],
    start: Floats,
    epochs: int,
    first_rate: float,
    progress: Progress,
) -> Iterator[Floats]:
    """Yield the map after each epoch of Adam (Kingma and Ba, 2015), with a rate that falls to 0.

    A point steps against its recent mean gradient, divided by that gradient's recent size.
    """
    positions = np.array(start.T, dtype=np.float32, order="C")
    mean, square = np.zeros_like(positions), np.zeros_like(positions[0])
    for epoch in range(1, epochs + 1):
        done = (epoch - 1) / epochs
        gradient = gradient_at(positions, done)
        mean += (1 - MOMENTUM) * (gradient - mean)
        square += (1 - MEMORY) * (gradient[0] ** 2 + gradient[1] ** 2 - square)
        # Both running means began at 0; the divisors 1 − βᵗ make up for that.
        direction = mean / (1 - MOMENTUM**epoch) / (np.sqrt(square / (1 - MEMORY**epoch)) + 1e-9)
        positions -= first_rate * (1 - done) ** 2 * direction
        progress(epoch / epochs)
        yield positions.T.astype(float, order="C")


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
    yield from adam(SampledGradient(union, curve, rng), start, epochs, FIRST_RATE, progress)
