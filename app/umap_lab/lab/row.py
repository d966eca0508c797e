"""How one point stands to all the others."""

from typing import TYPE_CHECKING

import numpy as np
from propcache import cached_property
from scipy.sparse import csr_array

from umap_lab.core.calibration import decay, search_sigma
from umap_lab.core.descent import squared_length
from umap_lab.core.loss import pair_loss, tension
from umap_lab.core.neighbors import rank
from umap_lab.core.types import Floats, Indices

if TYPE_CHECKING:
    from umap_lab.lab.snapshot import Snapshot


class Row:
    """How one point, i, stands to every point j. Each array has one entry for each j."""

    def __init__(self, snapshot: "Snapshot", i: int) -> None:
        self.snapshot, self.i = snapshot, i
        graph = snapshot.graph
        self.kept: list[int] = graph.neighbors.indices[i].tolist()
        self.kept_distances = graph.neighbors.distances[i]
        self.rho = float(graph.calibration.rho[i])
        self.sigma = float(graph.calibration.sigma[i])
        self.floored = bool(graph.calibration.floored[i])

    def _spread(self, matrix: csr_array) -> Floats:
        row, stored = np.zeros(matrix.shape[1]), slice(*matrix.indptr[self.i : self.i + 2])
        row[matrix.indices[stored]] = matrix.data[stored]
        return row

    def _without_self(self, values: Floats) -> Floats:
        values[self.i] = 0
        return values

    @cached_property
    def others(self) -> list[int]:
        return np.delete(np.arange(len(self.snapshot.ids)), self.i).tolist()

    @cached_property
    def distance(self) -> Floats:
        return self.snapshot.space.table(np.array([self.i]))[0]

    @cached_property
    def u(self) -> Floats:
        return self._spread(self.snapshot.graph.directed)

    @cached_property
    def w(self) -> Floats:
        return self._spread(self.snapshot.union)

    @cached_property
    def joined(self) -> list[int]:
        """The points that share an edge with this one."""
        return np.flatnonzero(self.w).tolist()

    @cached_property
    def offset(self) -> Floats:
        """yᵢ − yⱼ"""
        return self.snapshot.positions[self.i] - self.snapshot.positions

    @cached_property
    def squared(self) -> Floats:
        return squared_length(self.offset)

    @cached_property
    def map_distance(self) -> Floats:
        return np.sqrt(self.squared)

    @cached_property
    def source_rank(self) -> Indices:
        """1 for the nearest other point, 2 for the next, and 0 for this point."""
        return self._ranks(self._in_order(self.distance))

    @cached_property
    def map_rank(self) -> Indices:
        return self._ranks(self.map_order)

    @cached_property
    def map_order(self) -> Indices:
        """The other points, the nearest on the map first."""
        return self._in_order(self.map_distance)

    def _in_order(self, distances: Floats) -> Indices:
        order = rank(distances)
        return order[order != self.i]

    def _ranks(self, others: Indices) -> Indices:
        ranks = np.zeros(len(others) + 1, np.intp)
        ranks[others] = np.arange(1, len(ranks))
        return ranks

    @cached_property
    def nearest_on_map(self) -> list[int]:
        """As many points as this one keeps, the nearest first."""
        return self.map_order[: len(self.kept)].tolist()

    @cached_property
    def lost(self) -> list[int]:
        """True neighbors that are not among as many nearest on the map."""
        return [j for j in self.kept if j not in self.nearest_on_map]

    @cached_property
    def false(self) -> list[int]:
        """Map neighbors that are no true neighbors."""
        return [j for j in self.nearest_on_map if j not in self.kept]

    @cached_property
    def q(self) -> Floats:
        return self._without_self(self.snapshot.curve.q(self.squared))

    @cached_property
    def pair_loss(self) -> Floats:
        return self._without_self(pair_loss(self.w, self.snapshot.curve.odds(self.squared)))

    @cached_property
    def tension(self) -> Floats:
        return self._without_self(tension(self.w, self.squared, self.snapshot.curve))

    @cached_property
    def force(self) -> Floats:
        """What each j does to this point. The forces add up to the negative gradient."""
        return -self.tension[:, None] * self.offset

    @property
    def trial_sigma(self) -> float:
        return self.snapshot.settings.scratch.sigma or self.sigma

    def sum_at(self, sigma: float) -> float:
        return float(decay(self.kept_distances, self.rho, sigma).sum())

    @cached_property
    def search(self) -> list[tuple[float, float]]:
        """Each σ that the search tries, with its row sum. On the floor there is no search."""
        if self.floored:
            return [(self.sigma, self.sum_at(self.sigma))]
        trials = search_sigma(
            self.kept_distances[None], np.array([self.rho]), self.snapshot.settings.method.neighbors
        )
        return [(float(sigma[0]), float(row_sum[0])) for sigma, row_sum in trials]
