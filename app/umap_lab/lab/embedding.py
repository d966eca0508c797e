"""`umap_lab.embed`: a map in one call, for Python programs."""

import warnings
from numbers import Integral, Real
from typing import get_args

from umap_lab.core import tsne
from umap_lab.core.curve import fit_curve
from umap_lab.core.distances import Metric
from umap_lab.core.embedding import Method, seeded_fit, tsne_fit
from umap_lab.core.graph import build_graph
from umap_lab.core.pca import pca_map
from umap_lab.core.start import Start
from umap_lab.core.types import Floats, InputError, last
from umap_lab.data.advice import dominance_in
from umap_lab.data.arrays import as_dataset


def embed(
    points: object,
    neighbors: int = 15,
    min_dist: float = 0.1,
    seed: int = 0,
    *,
    metric: Metric | None = None,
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
        The default is "euclidean", or the metric that an AnnData records.
    method : "umap", "tsne" or "pca".
    start : "spectral", "pca" or "random". UMAP's default is "spectral", and t-SNE's is "pca".
    perplexity : t-SNE's number of neighbors. The default is 30, or less where the points are few.
    exaggeration : multiplies t-SNE's pull. About 4 gives a map like UMAP's.

    Examples
    --------
    >>> embed([[0, 0], [3, 4], [9, 12]], method="pca")[:, 0].round(1)
    array([-6.7, -1.7,  8.3])
    """
    check_choice("method", method, get_args(Method))
    if start is not None:
        check_choice("start", start, get_args(Start))
    if not isinstance(neighbors, Integral):
        raise InputError(f"Neighbors must be a whole number, not {neighbors!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    if method == "pca" and metric in ("manhattan", "cosine"):
        raise InputError(f"PCA knows only Euclidean distances, so it cannot use the {metric} metric.")
    data = as_dataset(points, metric=metric)
    table, metric = data.points, data.usual_metric
    if dominant := dominance_in(data):
        advice = "If that comes only from its units, standardize the features first."
        warnings.warn(f"One feature dominates: {dominant} {advice}", stacklevel=2)

    if method == "pca":
        return pca_map(table, "precomputed" if data.is_distances else "euclidean")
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
