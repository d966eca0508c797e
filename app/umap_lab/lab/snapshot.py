"""What follows from one set of settings. Nothing is computed until it is asked for, nor twice."""

from collections.abc import Callable

import numpy as np
from propcache import cached_property
from scipy.sparse import csr_array, triu

from umap_lab.core.curve import Curve, fit_curve
from umap_lab.core.descent import RATES, Objective, candidates
from umap_lab.core.distances import Space
from umap_lab.core.graph import Graph, build_graph
from umap_lab.core.pca import Pca, principal_components
from umap_lab.core.supervision import UNLABELLED, supervise
from umap_lab.core.transform import Placement, transform
from umap_lab.core.types import Floats, Indices, Points
from umap_lab.data.dataset import Result, numbered
from umap_lab.lab import dragging, needs, runs
from umap_lab.lab.progress import long_job
from umap_lab.lab.row import Row
from umap_lab.lab.runs import Run, Visit
from umap_lab.lab.settings import Role, Settings
from umap_lab.lab.stored import stored_run

__all__ = ["Row", "Snapshot"]

STAGES = tuple(Role)
FEW_STEPS = 3  # A drag or an exercise looks no further into a fit than this, and need not wait for the rest.


class Snapshot:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.dataset = settings.prepared.fitted
        self.ids = self.dataset.ids
        self._rows: dict[int, Row] = {}

    def remember(self, name: object, depends_on: Role, compute: Callable[[], Result]) -> Result:
        """Share a result among all settings that agree up to this stage."""
        roles = STAGES[: STAGES.index(depends_on) + 1]
        return self.settings.original.remember((name, self.settings.values(*roles)), compute)

    def computed(self, stage: str, depends_on: Role, job: Callable[..., Result], *recipe: object) -> Result:
        """The same, for a function that may take long enough to show its progress."""
        return self.remember(job, depends_on, lambda: long_job(stage, len(self.ids), job, *recipe))

    def at_step(self, step: int | None) -> "Snapshot":
        same = step is None or step == self.settings.method.iterations
        return self if same else Snapshot(self.settings.replaced(iterations=step))

    # The points

    def pca(self, count: int = 2) -> Pca:
        """The first principal components of the features."""
        recipe = (principal_components, self.settings.prepared.features, count)
        key = ("pca", count, self.settings.source.standardize)
        return self.dataset.remember(
            key, lambda: long_job("Finding principal components", len(self.ids), *recipe)
        )

    @cached_property
    def features(self) -> Points:
        """The points as distances see them: standardized, or as principal components, if that is asked."""
        count = self.settings.source.principal_components
        return self.pca(count).scores if count else self.settings.prepared.features

    @cached_property
    def new_features(self) -> Points:
        """The new points, in the same units."""
        count, new = self.settings.source.principal_components, self.settings.prepared.new_features
        return self.pca(count).place(new) if count else new

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The name of each column of `features`."""
        count = self.settings.source.principal_components
        return numbered(count, "PC") if count else self.dataset.features

    @cached_property
    def space(self) -> Space:
        """The features, made ready for measuring distances."""
        source = self.settings.source
        key = ("space", source.standardize, source.principal_components, source.metric)
        return self.dataset.remember(key, lambda: Space.of(self.features, self.features, source.metric))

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
            return np.where(classes == "", UNLABELLED, np.searchsorted(self.class_names, classes))

        return self.dataset.remember("class numbers", number)

    # The graph. UMAP fits its map to it, and any map can be judged by it.

    @cached_property
    def graph(self) -> Graph:
        method, metric = self.settings.method, self.settings.source.metric
        recipe = (self.features, method.neighbors, method.convention, metric, method.connectivity)
        return self.computed("Finding neighbors", Role.GRAPH, build_graph, *recipe)

    @cached_property
    def union(self) -> csr_array:
        """The weights that UMAP's map is fitted to."""
        if self.settings.source.supervision == "none":
            return self.graph.union
        return self.remember("supervised", Role.GRAPH, lambda: supervise(self.graph.union, self.class_of))

    @cached_property
    def edges(self) -> tuple[Indices, Indices, Floats]:
        """The two ends and the weight of each edge."""
        upper = self.remember("edges", Role.GRAPH, lambda: triu(self.union))
        return upper.row, upper.col, upper.data

    # The map

    @property
    def curve(self) -> Curve:
        return fit_curve(self.settings["min_dist"])

    @cached_property
    def run(self) -> Run:
        """Every frame. Ask for `positions` and `loss` where they will do, as they may not need a fit."""
        if self._stored and self._stored.steps[0] == 0:
            return self._stored
        return self.remember("run", Role.MAP, self.fit)

    def fit(self) -> Run:
        """Make the map afresh."""
        s, metric = self.settings, self.settings.source.metric
        if s["method"] == "given":
            assert self.dataset.own_map
            return runs.still(self.dataset.own_map.positions)
        if needs.PCA(s) and needs.FEATURES(s):
            return runs.still(self.pca().scores)
        steps, rows = s.allowed("iterations").values(), len(self.ids)
        if needs.PCA(s):
            return long_job("Finding principal components", rows, runs.pca_run, self.features, metric)
        if needs.TSNE(s):
            recipe = (self.features, metric, s["perplexity"], s["exaggeration"], s["start"], s["seed"], steps)
            return long_job("Fitting the t-SNE map", rows, runs.tsne_run, *recipe)
        start = s["start"] if self._placed_start is None else self._placed_start
        graph = (self.union, self.features, metric)
        return long_job(
            "Fitting the map", rows, runs.umap_run, *graph, self.curve, s["solver"], start, s["seed"], steps
        )

    @cached_property
    def _stored(self) -> Run | None:
        if needs.FEW_POINTS(self.settings):
            return None
        return self.remember("stored run", Role.MAP, lambda: stored_run(self.settings))

    @cached_property
    def _placed_start(self) -> Floats | None:
        """UMAP's start, where it is known without computing anything."""
        if (layout := self.settings["layout"]) is not None:
            return np.array(layout)
        if needs.UMAP(self.settings) and self.settings["start"] == "fixed":
            return runs.fixed_start(len(self.ids))
        return None

    @cached_property
    def _quickest_run(self) -> Run:
        """A run that holds the present frame."""
        step = self.settings.method.iterations
        if self._stored and step in self._stored.steps:
            return self._stored
        start = self._placed_start
        if step <= FEW_STEPS and needs.FULL_PAIR(self.settings) and start is not None:
            return runs.first_steps(self.union, self.curve, start, step)
        return self.run

    @cached_property
    def frame(self) -> int:
        """Which of the run's frames is the map."""
        return self.run.steps.index(self.settings.method.iterations)

    @cached_property
    def positions(self) -> Floats:
        run = self._quickest_run
        return run.maps[run.steps.index(self.settings.method.iterations)]

    @property
    def loss(self) -> float:
        """What the method lowers: UMAP's loss, or t-SNE's KL divergence. It needs `FRAMES`."""
        run = self._quickest_run
        assert run.losses is not None
        return float(run.losses[run.steps.index(self.settings.method.iterations)])

    @property
    def loss_is_estimated(self) -> bool:
        return self._quickest_run.estimated

    @property
    def visit(self) -> Visit | None:
        """The edge that has just pulled and the points that pushed, under the plain solver."""
        step = self.settings.method.iterations
        return self.run.visits[step - 1] if step and needs.PLAIN(self.settings) else None

    @cached_property
    def line_search(self) -> list[tuple[float, float]]:
        """Each rate that the latest full-pair step tried, with its loss."""
        if not needs.FULL_PAIR(self.settings) or not self.frame:
            return []
        assert self.run.rates is not None
        objective, before = Objective(self.union.toarray(), self.curve), self.run.maps[self.frame - 1]
        rates = RATES[self.run.rates[self.frame] <= RATES]
        losses = objective.loss(candidates(before, objective.gradient(before), rates))
        return list(zip(rates.tolist(), losses.tolist(), strict=True))

    @cached_property
    def placement(self) -> Placement | None:
        """Where the new points land on this map, if there are any."""
        s = self.settings
        if not needs.NEW_POINTS(s):
            return None
        k, rng = min(s.method.neighbors, len(self.ids)), np.random.default_rng(s["seed"])
        recipe = (self.new_features, self.features, self.positions, k, self.curve, rng, s.source.metric)
        return self.computed("Placing new points", Role.STEP, transform, *recipe)

    # Moving points by hand

    dragged = dragging.dragged
    drawn = dragging.drawn

    # One point

    @cached_property
    def inspected(self) -> int:
        return self.dataset.row(self.settings.view.point)

    @property
    def marks_shown(self) -> bool:
        return self.settings.view.marks == "yes"

    def row(self, i: int) -> Row:
        if i not in self._rows:
            self._rows[i] = Row(self, i)
        return self._rows[i]
