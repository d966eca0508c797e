"""All the stages in a row: from a table of points to its map."""

from collections import deque
from collections.abc import Iterator
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from umap_lab.core.curve import Curve, fit_curve
from umap_lab.core.graph import build_graph
from umap_lab.core.sampling import sampled_fit
from umap_lab.core.start import Start, pca_start, random_start, spectral_start
from umap_lab.core.types import Floats, InputError, Progress, no_progress, stage


def seeded_fit(
    union: csr_array,
    points: Floats,
    curve: Curve,
    start: Start = "spectral",
    seed: int = 0,
    progress: Progress = no_progress,
) -> Iterator[Floats]:
    """Yield the start, then the map after each epoch. One generator serves the start, then the fit."""
    rng = np.random.default_rng(seed)
    if start == "spectral":
        positions = spectral_start(union, points, rng, stage(progress, 0, 0.2))
    else:
        positions = pca_start(points) if start == "pca" else random_start(len(points), rng)
    return sampled_fit(union, curve, positions, rng, progress=stage(progress, 0.2, 1))


def embed(points: ArrayLike, neighbors: int = 15, min_dist: float = 0.1, seed: int = 0) -> Floats:
    """Map n points to an n × 2 array. As in umap-learn, `neighbors` counts the point itself."""
    if not isinstance(neighbors, Integral):
        raise InputError(f"Neighbors must be a whole number, not {neighbors!r}.")
    if not isinstance(min_dist, Real):
        raise InputError(f"Min distance must be a number, not {min_dist!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    table, curve = as_table(points), fit_curve(float(min_dist))
    graph = build_graph(table, int(neighbors), "umap-learn")
    return deque(seeded_fit(graph.union, table, curve, seed=int(seed)), maxlen=1).pop()


def as_table(points: ArrayLike) -> Floats:
    try:
        if not np.iscomplexobj(points):
            return np.ascontiguousarray(np.ma.asarray(points, dtype=float).filled(np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The points must be a dense table of numbers: {error}") from error
    raise InputError("The points must be real numbers, not complex ones.")
