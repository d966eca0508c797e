"""How the data and the method narrow what a setting's declaration allows."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from umap_lab.core.descent import STEPS
from umap_lab.core.embedding import tsne_steps
from umap_lab.core.fast.schedule import epochs_for
from umap_lab.core.graph import largest_k
from umap_lab.lab import needs
from umap_lab.lab.allowed import Allowed, Options, Range, as_declared
from umap_lab.lab.colors import color_options
from umap_lab.lab.what_if import MOST_PLACED

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings

MOST_NEIGHBORS = 200  # on more points than the full-pair solver takes; the graph's memory grows with n·k
USUAL_NEIGHBORS = 15  # is allowed however many points there are
MOST_EDGES = 10_000_000  # n·k
FEWEST_FRAMES, MOST_FRAMES = 10, 50  # recorded of a large fit
MOST_RECORDED = 1_000_000  # points in all frames together
PLAIN_VISITS = 500  # of the plain solver can be stepped through


def _declared(settings: "Settings", name: str) -> Any:
    return as_declared(settings.declared(name))


def _method(settings: "Settings") -> Options:
    options = _declared(settings, "method")
    return options if settings.dataset.own_map else options.only("umap", "tsne", "pca")


def _only_if(name: str, *needed: needs.Need) -> Callable[["Settings"], Allowed]:
    """A setting that stays at its default unless these needs are met."""

    def limit(settings: "Settings") -> Allowed:
        options = _declared(settings, name)
        return options if needs.met(needed, settings) else options.only(settings.declared(name).default)

    return limit


def _principal_components(settings: "Settings") -> Range:
    dataset, span = settings.dataset, _declared(settings, "principal_components")
    most = min(span.high, len(dataset.features), len(dataset) // 2) if needs.FEATURES(settings) else 0
    return replace(span, high=most)


def _standardize(settings: "Settings") -> Options:
    """A sparse table is scaled but not centered, which only the cosine metric would notice."""
    options = _declared(settings, "standardize")
    if needs.DENSE(settings) or (needs.FEATURES(settings) and settings.source.metric != "cosine"):
        return options
    return options.only("no")


def _metric(settings: "Settings") -> Options:
    options = _declared(settings, "metric")
    if needs.FEATURES(settings):
        return options.only(*(metric for metric in options.labels if metric != "precomputed"))
    return options.only("precomputed")


def _neighbors(settings: "Settings") -> Range:
    rows = len(settings.prepared.fitted)
    if rows <= MOST_PLACED:
        most = largest_k(rows, settings.method.convention)
    else:
        most = min(MOST_NEIGHBORS, max(USUAL_NEIGHBORS, MOST_EDGES // rows))
    return replace(_declared(settings, "neighbors"), high=most)


def _perplexity(settings: "Settings") -> Range:
    span = _declared(settings, "perplexity")
    if not needs.TSNE(settings):
        return span
    return replace(span, high=min(span.high, len(settings.prepared.fitted) - 1))


def _solver(settings: "Settings") -> Options:
    solvers = ["sampled"]
    if needs.ALL_PAIRS(settings):
        solvers.append("full-pair")
    if needs.FEW_POINTS(settings):
        solvers.append("plain")
    return _declared(settings, "solver").only(*solvers)


def _iterations(settings: "Settings") -> Range:
    if needs.FULL_PAIR(settings):
        return Range(0, STEPS)
    if needs.PLAIN(settings):
        return Range(0, PLAIN_VISITS)
    if not needs.FRAMES(settings):
        return Range(0, 0)
    rows = len(settings.prepared.fitted)
    if needs.EXACT_TSNE(settings):
        return Range(0, STEPS)
    steps = tsne_steps(rows) if needs.TSNE(settings) else range(epochs_for(rows) + 1)
    last, frames = steps[-1], min(MOST_FRAMES, max(FEWEST_FRAMES, MOST_RECORDED // rows))
    strides = (stride for stride in steps[1:] if last % stride == 0)
    return Range(0, last, next(stride for stride in strides if last / stride <= frames))


def _point(settings: "Settings") -> Options:
    fitted = settings.prepared.fitted
    return fitted.remember("ids", lambda: Options({name: name for name in fitted.ids}))


LIMITS: dict[str, Callable[["Settings"], Allowed]] = {
    "method": _method,
    "new_points": _only_if("new_points", needs.UMAP, needs.MANY_POINTS, needs.DENSE),
    "supervision": _only_if("supervision", needs.UMAP, needs.MANY_POINTS, needs.LABELS),
    "standardize": _standardize,
    "principal_components": _principal_components,
    "metric": _metric,
    "neighbors": _neighbors,
    "perplexity": _perplexity,
    "solver": _solver,
    "iterations": _iterations,
    "point": _point,
    "color": color_options,
}
