"""The sampled optimizer: every edge pulls, and a few random pairs push on behalf of all pairs.

An epoch costs time in proportion to the edges, not to n². `sampled_loss.py` has the loss that it lowers.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csc_array, csr_array, triu

from umap_lab.core.curve import Curve
from umap_lab.core.fast.schedule import CUSHION, epochs_for, schedule_for
from umap_lab.core.fast.threads import LARGE, in_parallel
from umap_lab.core.types import Floats, Progress, blocks, no_progress

NEGATIVE_SAMPLES = 5  # m: the library pushes a point from this many random points for each pull.
FIRST_RATE = 2.0
MOMENTUM = 0.5
MEMORY = 0.9
CACHED = 2**16  # The forces on so many pairs are worked out together, within the processor's cache.


def repulsion_shares(union: csr_array) -> Floats:
    """m·dᵢ/2n for each point, with dᵢ = Σⱼ wᵢⱼ. A pair's repulsion weight r is the sum of its two shares."""
    return NEGATIVE_SAMPLES * union.sum(axis=1) / (2 * union.shape[0])


def pull(w: Floats, s: Floats, curve: Curve, cushion: float = CUSHION) -> Floats:
    """The tension 2b·w·(1 − q)/s at squared distance s, from the loss term −w·ln q."""
    odds = curve.odds(s)
    return 2 * curve.b * w * odds / ((1 + odds) * (s + cushion))


def push(r: Floats, s: Floats, curve: Curve, cushion: float = CUSHION) -> Floats:
    """The tension −2b·r·q/s at squared distance s, from the loss term −r·ln(1 − q)."""
    return -2 * curve.b * r / ((1 + curve.odds(s)) * (s + cushion))


class SampledGradient:
    """An estimate of the gradient, right on average. Maps here are 2 × n and float32, for speed."""

    def __init__(self, union: csr_array, curve: Curve, rng: np.random.Generator) -> None:
        self.curve, self.rng = curve, rng
        edges, n = triu(union), union.shape[0]
        self.schedule = schedule_for(union)
        self.w = edges.data.astype(np.float32)
        self.first, self.second = edges.row.astype(np.intp), edges.col.astype(np.intp)
        # One product with this matrix adds each edge's pull to its first end and takes it from its second.
        signs = np.tile(np.array([1, -1], np.float32), edges.nnz)
        ends = np.column_stack(edges.coords).ravel().astype(np.int32)
        two_each = 2 * np.arange(edges.nnz + 1, dtype=np.int32)
        self.incidence = csc_array((signs, ends, two_each), shape=(n, edges.nnz)).tocsr()
        self.pulls = np.empty((2, edges.nnz), np.float32)
        # A point meets only some of its n − 1 others, so each meeting counts for more.
        self.partners = min(self.schedule.partners, n - 1)
        self.shares = (repulsion_shares(union) * (n - 1) / self.partners).astype(np.float32)
        # x, y and share by seat. Row t of `turned` views them t seats on, so one shuffle buys all pairs.
        self.table = np.empty((3, n + self.partners), np.float32)
        self.turned = sliding_window_view(self.table, n, axis=1)

    def __call__(self, positions: Floats, done: float) -> Floats:
        strength, cushion = self.schedule.push_phase(done)
        forces = [lambda: self.attraction(positions), lambda: self.repulsion(positions, cushion)]
        if len(self.shares) > LARGE:
            attraction, repulsion = in_parallel(lambda force: force(), forces)
        else:
            attraction, repulsion = (force() for force in forces)
        return attraction + strength * repulsion

    def attraction(self, positions: Floats) -> Floats:
        """Every edge pulls its two ends together, in proportion to w."""
        for block in blocks(len(self.w), 1, cells=CACHED):
            first, second = self.first[block], self.second[block]
            # Every row is in range; "wrap" only spares NumPy a slower check.
            dx, dy = (axis.take(first, mode="wrap") - axis.take(second, mode="wrap") for axis in positions)
            tension = pull(self.w[block], dx * dx + dy * dy, self.curve, self.schedule.cushion)
            np.multiply(tension, dx, out=self.pulls[0, block])
            np.multiply(tension, dy, out=self.pulls[1, block])
        return np.array([self.incidence @ axis for axis in self.pulls])

    def repulsion(self, positions: Floats, cushion: float) -> Floats:
        """Seat the points at random round a table. Each is pushed by the next few to its right."""
        seats = self.rng.permutation(len(self.shares))
        round_and_on = np.concatenate([seats, seats[: self.partners]])
        self.table[:2], self.table[2] = positions.take(round_and_on, axis=1), self.shares.take(round_and_on)
        gradient = np.empty_like(positions)
        for block in blocks(len(seats), self.partners, cells=CACHED):
            x, y, shares = self.turned[:, :, block]
            dx, dy = x[0] - x[1:], y[0] - y[1:]
            tension = push(shares[0] + shares[1:], dx * dx + dy * dy, self.curve, cushion)
            gradient[0, seats[block]] = np.einsum("ti,ti->i", tension, dx)
            gradient[1, seats[block]] = np.einsum("ti,ti->i", tension, dy)
        return gradient


def adam(
    gradient_at: Callable[[Floats, float], Floats],
    start: Floats,
    epochs: int,
    first_rate: float,
    progress: Progress = no_progress,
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
    progress(0, start)
    yield start
    gradient = SampledGradient(union, curve, rng)
    steps = gradient.schedule.steps
    maps = adam(gradient, start, epochs * steps, FIRST_RATE)
    for epoch, positions in enumerate(islice(maps, steps - 1, None, steps), 1):
        progress(epoch / epochs, positions)
        yield positions
