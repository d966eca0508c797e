"""What follows from one set of settings. Nothing is computed until it is asked for, nor twice."""

from collections.abc import Callable

import numpy as np
from propcache import cached_property
from scipy.sparse import csr_array, triu

from umap_lab.core.calibration import decay, search_sigma
from umap_lab.core.curve import Curve, fit_curve
from umap_lab.core.descent import RATES, Objective, candidates, squared_length
from umap_lab.core.distances import distances_between
from umap_lab.core.graph import Graph, build_graph
from umap_lab.core.loss import pair_loss, tension
from umap_lab.core.neighbors import rank
from umap_lab.core.supervision import supervise
from umap_lab.core.transform import Placement, transform
from umap_lab.core.types import Floats, Indices
from umap_lab.data.dataset import Result
from umap_lab.lab.progress import long_job
from umap_lab.lab.runs import Run, record_run
from umap_lab.lab.settings import Role, Settings

STAGES = tuple(Role)


class Snapshot:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.dataset = settings.prepared.fitted
        self.features = settings.prepared.features
        self.ids = self.dataset.ids
        self._rows: dict[int, Row] = {}

    def remember(self, name: object, depends_on: Role, compute: Callable[[], Result]) -> Result:
        """Share a result among all settings that agree up to this stage."""
        roles = STAGES[: STAGES.index(depends_on) + 1]
        return self.settings.original.remember((name, self.settings.values(*roles)), compute)

    def computed(self, stage: str, depends_on: Role, job: Callable[..., Result], *recipe: object) -> Result:
        """The same, for a function that may take long enough to show its progress."""
        return self.remember(job, depends_on, lambda: long_job(stage, len(self.ids), job, *recipe))

    worked_out = computed

    def at_step(self, step: int | None) -> "Snapshot":
        same = step is None or step == self.settings.iterations
        return self if same else Snapshot(self.settings.replaced(iterations=step))

    @cached_property
    def graph(self) -> Graph:
        s = self.settings
        recipe = (self.features, s.neighbors, s.convention, s.metric, s.connectivity)
        return self.computed("Finding neighbors", Role.GRAPH, build_graph, *recipe)

    @cached_property
    def union(self) -> csr_array:
        """The weights that the map is fitted to."""
        if self.settings.supervision == "none":
            return self.graph.union
        return self.remember("supervised", Role.GRAPH, lambda: supervise(self.graph.union, self.class_of))

    @cached_property
    def edges(self) -> tuple[Indices, Indices, Floats]:
        """The two ends and the weight of each edge."""
        upper = self.remember("edges", Role.GRAPH, lambda: triu(self.union))
        return upper.row, upper.col, upper.data

    @cached_property
    def class_names(self) -> list[str]:
        return self.dataset.remember("class names", lambda: sorted(set(self.dataset.classes or ()) - {""}))

    @cached_property
    def class_of(self) -> Indices:
        """Each point's place in `class_names`, or −1 for a point without a label; all 0 without classes."""

        def number() -> Indices:
            if not self.class_names:
                return np.zeros(len(self.ids), dtype=np.intp)
            classes = np.array(self.dataset.classes)
            return np.where(classes == "", -1, np.searchsorted(self.class_names, classes))

        return self.dataset.remember("class numbers", number)

    @property
    def marks_shown(self) -> bool:
        return self.settings.view.marks == "yes"

    @property
    def curve(self) -> Curve:
        return fit_curve(self.settings.min_dist)

    @cached_property
    def run(self) -> Run:
        s, steps = self.settings, self.settings.allowed("iterations").values()
        recipe = (self.union, self.features, self.curve, s.solver, s.start, s.seed, steps)
        return self.computed("Fitting the map", Role.MAP, record_run, *recipe)

    @cached_property
    def frame(self) -> int:
        return self.run.steps.index(self.settings.iterations)

    @property
    def positions(self) -> Floats:
        return self.run.maps[self.frame]

    @cached_property
    def line_search(self) -> list[tuple[float, float]]:
        """Each rate that the latest full-pair step tried, with its loss."""
        if self.run.rates is None or not self.frame:
            return []
        objective, before = Objective(self.union.toarray(), self.curve), self.run.maps[self.frame - 1]
        rates = RATES[self.run.rates[self.frame] <= RATES]
        losses = objective.loss(candidates(before, objective.gradient(before), rates))
        return list(zip(rates.tolist(), losses.tolist(), strict=True))

    @cached_property
    def placement(self) -> Placement | None:
        """Where the new points land on this map, if there are any."""
        s, new = self.settings, self.settings.prepared.new_features
        if not len(new):
            return None
        k, rng = min(s.neighbors, len(self.ids)), np.random.default_rng(s.seed)
        recipe = (new, self.features, self.positions, k, self.curve, rng, s.metric)
        return self.computed("Placing new points", Role.STEP, transform, *recipe)

    @cached_property
    def inspected(self) -> int:
        return self.dataset.row(self.settings.point)

    def row(self, i: int) -> "Row":
        if i not in self._rows:
            self._rows[i] = Row(self, i)
        return self._rows[i]


class Row:
    """How one point, i, stands to every point j. Each array has one entry for each j."""

    def __init__(self, snapshot: Snapshot, i: int) -> None:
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
        return [j for j in range(len(self.snapshot.ids)) if j != self.i]

    @cached_property
    def distance(self) -> Floats:
        features = self.snapshot.features
        return distances_between(features[[self.i]], features, self.snapshot.settings.metric)[0]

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
        return self._ranks(self.distance)

    @cached_property
    def map_rank(self) -> Indices:
        return self._ranks(self.map_distance)

    def _ranks(self, distances: Floats) -> Indices:
        order = rank(distances)
        return np.argsort([self.i, *order[order != self.i]])

    @cached_property
    def lost(self) -> list[int]:
        """True neighbors that are not among as many nearest on the map."""
        return [j for j in self.kept if self.map_rank[j] > len(self.kept)]

    @cached_property
    def false(self) -> list[int]:
        """Map neighbors that are no true neighbors."""
        return [j for j in np.argsort(self.map_rank)[1 : len(self.kept) + 1].tolist() if j not in self.kept]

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
        return self.snapshot.settings.sigma or self.sigma

    def sum_at(self, sigma: float) -> float:
        return float(decay(self.kept_distances, self.rho, sigma).sum())

    @cached_property
    def search(self) -> list[tuple[float, float]]:
        """Each σ that the search tries, with its row sum. On the floor there is no search."""
        if self.floored:
            return [(self.sigma, self.sum_at(self.sigma))]
        trials = search_sigma(
            self.kept_distances[None], np.array([self.rho]), self.snapshot.settings.neighbors
        )
        return [(float(sigma[0]), float(row_sum[0])) for sigma, row_sum in trials]
