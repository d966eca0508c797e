"""All the stages in a row: from a table of points to its map, by any method."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core import descent, tsne
from umap_lab.core.curve import Curve
from umap_lab.core.distances import Metric, distances_between
from umap_lab.core.fast import tsne as large_tsne
from umap_lab.core.fast.sampling import sampled_fit
from umap_lab.core.graph import check_points
from umap_lab.core.start import REACH, Start, starting_map
from umap_lab.core.types import Floats, InputError, Points, Progress, no_progress, stage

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
