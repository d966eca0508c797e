"""How long a sampled fit works and how hard it pushes, by the size and the shape of its graph."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core.fast.threads import LARGE

PARTNERS = 24  # The random points that push each point in one step
CUSHION = 0.02  # Added to s under both forces: it tames close encounters, and moves no pair's balance.
# Values of `closed_share`. At 15 neighbors it is 0.58 on a sheet, 0.47 in a solid and 0.18 in 10 dimensions.
SHEET, CLOUD, SHAPELESS = 0.51, 0.3, 0.1
SAMPLE = 10_000  # pairs of neighbors


@dataclass(frozen=True)
class Schedule:
    """How hard a fit works, and how its push changes on the way."""

    cushion: float
    strength: float  # of the push that opens the map. More would keep more neighbors, but look like t-SNE.
    settles_from: float = 0.75  # of the epochs
    steps: int = 1  # of the optimizer, in each epoch
    partners: int = PARTNERS

    def push_phase(self, done: float) -> tuple[float, float]:
        """The strength and the cushion of the push, when this fraction of the epochs is done."""
        if done < 0.15:
            return 0.25, 0.8  # Weak, so that neighbors find each other.
        if done < self.settles_from:
            return self.strength, 0.8  # Soft, so that the map opens while points can slip past each other.
        return 1.0, self.cushion


def epochs_for(n: int) -> int:
    return 150 if n <= LARGE else 100


def schedule_for(union: csr_array) -> Schedule:
    """On a large map neighbors stand closer, so the cushion is thinner. A stronger push opens it in time."""
    if union.shape[0] <= LARGE:
        return Schedule(CUSHION, strength=2.0)
    closed = closed_share(union)
    if closed > SHEET:  # A sheet or a thread is slow to unfold, so it takes more steps, and cheaper ones.
        return Schedule(CUSHION / 10, strength=3.0, settles_from=0.6, steps=2, partners=16)
    # In many dimensions the edges pull from all over, and only a stronger push gives neighbors room.
    return Schedule(CUSHION / 10, strength=float(np.interp(closed, [SHAPELESS, CLOUD], [6.0, 3.0])))


def closed_share(union: csr_array) -> float:
    """How often two neighbors of one point are neighbors of each other. It falls as the dimension grows."""
    rng = np.random.default_rng(0)
    edges = np.diff(union.indptr)
    if edges.max() < 2:
        return 0.0
    point = rng.choice(np.flatnonzero(edges >= 2), SAMPLE)
    one = rng.integers(edges[point])
    other = (one + rng.integers(1, edges[point])) % edges[point]
    first, second = union.indices[union.indptr[point] + np.array([one, other])]
    return float((union[first, second] > 0).mean())
