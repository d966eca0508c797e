"""All the stages in a row: from a table of points to its map, by any method."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, Literal, get_args

import numpy as np
from scipy.sparse import csr_array, issparse

from umap_lab.core import descent, tsne
from umap_lab.core.curve import Curve, fit_curve
from umap_lab.core.distances import Metric, distances_between
from umap_lab.core.fast import tsne as large_tsne
from umap_lab.core.fast.sampling import sampled_fit
from umap_lab.core.graph import build_graph, check_points
from umap_lab.core.pca import pca_map
from umap_lab.core.sparse import tidy
from umap_lab.core.start import REACH, Start, starting_map
from umap_lab.core.types import Floats, InputError, Points, Progress, last, no_progress, stage

Method = Literal["umap", "tsne", "pca"]

EXACT_TSNE_UP_TO = 50  # points


def seeded_fit(
    union: csr_array,
    points: Points,
    curve: Curve,
    start: Start = "spectral",
    seed: int = 0,
    progress: Progress = no_progress,
    metric: Metric = "euclidean",
) -> Iterator[Floats]:
    """Yield UMAP's start, then the map after each epoch. One generator serves the start, then the fit."""
    rng = np.random.default_rng(seed)
    positions = starting_map(start, union, points, rng, metric, stage(progress, 0, 0.2))
    return sampled_fit(union, curve, positions, rng, progress=stage(progress, 0.2, 1))


def tsne_steps(n: int) -> range:
    """The step of each frame that `tsne_fit` yields for n points."""
    if n <= EXACT_TSNE_UP_TO:
        return range(descent.STEPS + 1)
    return range(0, large_tsne.STEPS + 1, large_tsne.FRAME_EVERY)


def tsne_fit(
    points: Points,
    perplexity: float,
    start: Start | Floats = "pca",
    seed: int = 0,
    exaggeration: float = 1.0,
    metric: Metric = "euclidean",
    progress: Progress = no_progress,
) -> Iterator[descent.Step]:
    """Yield t-SNE's start, then its map at each of `tsne_steps`. `start` is a name, or the positions."""
    check_points(points, metric)
    n = points.shape[0]
    tsne.check_perplexity(perplexity, n)
    if not 1 <= exaggeration <= 100:
        raise InputError(f"Exaggeration must be from 1 to 100, not {exaggeration:g}.")

    if n <= EXACT_TSNE_UP_TO:
        p = csr_array(tsne.affinities(distances_between(points, points, metric), perplexity).joint)
    else:
        p = large_tsne.sparse_affinities(points, perplexity, metric, stage(progress, 0, 0.1))
    if isinstance(start, str):
        rng = np.random.default_rng(seed)
        start = starting_map(start, p, points, rng, metric, stage(progress, 0.1, 0.15)) / REACH

    if n <= EXACT_TSNE_UP_TO:
        frames = descent.descend(tsne.Divergence(p.toarray(), exaggeration), start)
    else:
        frames = large_tsne.library_descent(p, start, exaggeration)
    for done, frame in enumerate(frames, 1):
        progress(0.15 + 0.85 * done / len(tsne_steps(n)), frame.positions)
        yield frame


def embed(
    points: object,
    neighbors: int = 15,
    min_dist: float = 0.1,
    seed: int = 0,
    *,
    metric: Metric = "euclidean",
    method: Method = "umap",
    start: Start | None = None,
    perplexity: float | None = None,
    exaggeration: float = 1.0,
) -> Floats:
    """Map n points to an n × 2 array.

    Parameters
    ----------
    points : one row for each point, as an array, a sparse matrix, a DataFrame or an AnnData.
    neighbors : UMAP's k. As in umap-learn, it counts the point itself.
    min_dist : how closely UMAP packs neighbors, from 0 to 1.
    seed : one seed gives one map.
    metric : "euclidean", "manhattan", "cosine", or "precomputed" if row i holds point i's distances.
    method : "umap", "tsne" or "pca".
    start : "spectral", "pca" or "random". UMAP's default is "spectral", and t-SNE's is "pca".
    perplexity : t-SNE's number of neighbors. The default is 30, or less where the points are few.
    exaggeration : multiplies t-SNE's pull. About 4 gives a map like UMAP's.

    Examples
    --------
    >>> embed([[0, 0], [3, 4], [9, 12]], method="pca")[:, 0].round(1)
    array([-6.7, -1.7,  8.3])
    """
    check_choice("metric", metric, get_args(Metric))
    check_choice("method", method, get_args(Method))
    if start is not None:
        check_choice("start", start, get_args(Start))
    if not isinstance(neighbors, Integral):
        raise InputError(f"Neighbors must be a whole number, not {neighbors!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    table = as_table(points)
    check_points(table, metric)

    if method == "pca":
        if metric not in ("euclidean", "precomputed"):
            raise InputError(f"PCA knows only Euclidean distances, so it cannot use the {metric} metric.")
        return pca_map(table, metric)
    if method == "tsne":
        if perplexity is None:
            perplexity = tsne.usual_perplexity(table.shape[0])
        perplexity, exaggeration = number("Perplexity", perplexity), number("Exaggeration", exaggeration)
        return last(tsne_fit(table, perplexity, start or "pca", int(seed), exaggeration, metric)).positions
    curve = fit_curve(number("Min distance", min_dist))
    graph = build_graph(table, int(neighbors), "umap-learn", metric)
    return last(seeded_fit(graph.union, table, curve, start or "spectral", int(seed), metric=metric))


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")


def number(name: str, value: object) -> float:
    if not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {value!r}.")
    return float(value)


def as_table(points: Any) -> Points:
    try:
        if not np.iscomplexobj(points):
            if issparse(points):
                return tidy(points)
            return np.ascontiguousarray(np.ma.asarray(points, dtype=float).filled(np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The points must be a table of numbers: {error}") from error
    raise InputError("The points must be real numbers, not complex ones.")
