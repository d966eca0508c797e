"""All findings on a map as tables: what `umap_lab.assess` returns, and what reports and saved rows hold."""

from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from umap_lab.core import quality
from umap_lab.core.checks import stability
from umap_lab.core.checks.features import effect_sizes, most_telling, profile
from umap_lab.core.checks.islands import find_islands, map_width
from umap_lab.core.checks.links import Links, find_links, weigh_island
from umap_lab.core.distances import Metric
from umap_lab.core.neighbors import EXACT_UP_TO, nearest_neighbors
from umap_lab.core.types import Flags, Floats, Indices, InputError, Points, Progress, no_progress, stage
from umap_lab.data.arrays import as_dataset
from umap_lab.data.dataset import Dataset

# Ranks take time in proportion to rows × rows × features. Past either limit, they are found for a sample.
EXACT_ROWS, EXACT_TERMS = 20_000, 5 * 10**10
DESCRIBED = 20  # The largest islands get their features,
FEATURES_EACH = 5
COMPARED = 6  # and the gaps between the very largest are followed through the refits.


@dataclass(frozen=True, eq=False)
class Assessment:
    """The findings on one map. Islands are numbered from 1, the largest first; 0 is a point on no island."""

    scores: dict[str, float]
    points: pd.DataFrame
    islands: pd.DataFrame
    features: pd.DataFrame
    gaps: pd.DataFrame  # Empty without refits
    refits: list[stability.Refit]
    neighbors: int
    notes: list[str]  # What was estimated from a sample


def assess(
    points: Any,
    positions: Any = None,
    neighbors: int = 15,
    *,
    metric: Metric | None = None,
    refit: bool = False,
) -> Assessment:
    """Question a map of some points, however it was made.

    Parameters
    ----------
    points : array, sparse matrix, DataFrame or AnnData
        The data that the map was made from, one row for each point.
    positions : n × 2 array or DataFrame
        The map. It may be left out if the data holds one, as an AnnData with `X_umap` does.
    neighbors : int
        How many other points the scores look at. It need not be the k that made the map.
    metric : "euclidean", "manhattan", "cosine" or "precomputed"
        How distances in the data are measured. The default is Euclidean, or what an AnnData records.
    refit : bool
        Whether to fit five more maps, to see which points and gaps stay.

    Example
    -------
    >>> found = umap_lab.assess(points, umap_lab.embed(points))
    >>> found.scores["trustworthiness"], found.points["recall"], found.islands["verdict"]
    """
    if not isinstance(neighbors, Integral):
        raise InputError(f"Neighbors must be a whole number, not {neighbors!r}.")
    dataset = as_dataset(points, positions, metric=metric)
    metric = dataset.usual_metric
    if dataset.own_map is None:
        raise InputError("There is no map to assess. Give its positions, with x and y for each point.")
    quality.check_judged(len(dataset), int(neighbors))
    fits = stability.fit_again(dataset.points, metric) if refit else []
    found = assess_map(dataset, dataset.points, dataset.own_map.positions, int(neighbors), metric, fits)
    # The caller's own index lets the table be joined to the data that it is about.
    own_index = points.index if isinstance(points, pd.DataFrame) else getattr(points, "obs_names", None)
    found.points.index = pd.RangeIndex(len(dataset)) if own_index is None else own_index
    return found


def assess_map(
    dataset: Dataset,
    features: Points,
    positions: Floats,
    k: int,
    metric: Metric,
    fits: list[stability.Fit],
    progress: Progress = no_progress,
) -> Assessment:
    """`features` are the points as their distances are measured, such as after standardizing."""
    links = find_links(features, metric, stage(progress, 0, 0.3))
    island, ranked = find_islands(positions), _ranked_rows(features, metric)
    by_point = _point_scores(features, positions, k, metric, ranked, stage(progress, 0.3, 0.9))
    refits = stability.compare(fits, positions) if fits else []
    if refits:
        by_point["stability"] = stability.point_stability(refits)

    scores = {name: float(np.nanmean(values)) for name, values in by_point.items()}
    scores["distance_correlation"] = quality.distance_correlation(features, positions, metric)
    labels = {"label": dataset.classes} if dataset.classes else {}
    places = {"x": positions[:, 0], "y": positions[:, 1], "island": island + 1}
    return Assessment(
        scores,
        pd.DataFrame(labels | places | by_point, index=pd.Index(dataset.ids, name="id")),
        _island_table(dataset, island, links, refits, stage(progress, 0.9, 1)),
        _feature_table(dataset, island if metric != "precomputed" else np.zeros_like(island)),
        _gap_table(positions, island, refits),
        refits,
        k,
        _notes(len(dataset), len(ranked)),
    )


def _ranked_rows(features: Points, metric: Metric) -> Indices:
    n = features.shape[0]
    exact = n <= EXACT_ROWS and n * quality.terms_a_row(features, metric) <= EXACT_TERMS
    return np.arange(n) if exact else quality.judged_rows(features, metric)


def _point_scores(
    features: Points, positions: Floats, k: int, metric: Metric, ranked: Indices, progress: Progress
) -> dict[str, Floats]:
    exact = len(ranked) == len(positions)
    in_data = nearest_neighbors(features, k, metric, stage(progress, 0, 0.4), exact).indices
    on_map = nearest_neighbors(positions, k, progress=stage(progress, 0.4, 0.5)).indices
    trust, continuity = np.full((2, len(positions)), np.nan)
    trust[ranked] = quality.rank_scores(features, on_map, ranked, metric, stage(progress, 0.5, 0.8))
    continuity[ranked] = quality.rank_scores(positions, in_data, ranked, "euclidean", stage(progress, 0.8, 1))
    recall = quality.shared_counts(in_data, on_map) / k
    return {"recall": recall, "trustworthiness": trust, "continuity": continuity}


def _notes(n: int, ranked: int) -> list[str]:
    notes = []
    if ranked < n:
        notes.append(
            f"Trustworthiness and continuity were found for a sample of {ranked:,} of the {n:,} points."
        )
    if n > EXACT_UP_TO:
        notes.append("In data this large, the search for neighbors may miss about 2 in 100.")
    if n * (n - 1) // 2 > quality.MOST_PAIRS:
        notes.append(f"The distance correlation comes from {quality.MOST_PAIRS:,} random pairs.")
    return notes


def _commonest_label(dataset: Dataset, rows: Indices) -> tuple[str, float]:
    counts = pd.Series([dataset.classes[row] for row in rows] if dataset.classes else [""]).value_counts()
    return counts.index[0], counts.iloc[0] / counts.sum()


def _island_table(
    dataset: Dataset, island: Indices, links: Links, refits: list[stability.Refit], progress: Progress
) -> pd.DataFrame:
    count, rows = island.max() + 1, []
    for number in range(count):
        inside = island == number
        evidence = weigh_island(links, inside)
        row: dict[str, object] = {"points": int(inside.sum()), "verdict": evidence.verdict}
        row |= {"shore": evidence.shore, "middle": evidence.middle}
        if dataset.classes:
            row["label"], row["label_share"] = _commonest_label(dataset, np.flatnonzero(inside))
        if refits:
            row["refits_apart"] = _times_apart(refits, inside, ~inside)
        rows.append(row)
        progress((number + 1) / count)
    columns = None if rows else ["points", "verdict", "shore", "middle"]
    return pd.DataFrame(rows, pd.RangeIndex(1, count + 1, name="island"), columns)


def _times_apart(refits: list[stability.Refit], group: Flags, others: Flags) -> int:
    return sum(stability.stays_apart(each.island, group, others) for each in refits)


def _feature_table(dataset: Dataset, island: Indices) -> pd.DataFrame:
    """The features that differ most, in either direction, between each island and the rest."""
    named, rows = dataset.named_features, []
    for number in range(min(DESCRIBED, island.max() + 1)):
        inside = island == number
        if inside.all():
            break
        here, elsewhere = (profile(named.values, np.flatnonzero(side)) for side in (inside, ~inside))
        effects = effect_sizes(here, elsewhere)
        for f in most_telling(effects, FEATURES_EACH):
            rows.append((number + 1, named.names[f], effects[f], here.mean[f], elsewhere.mean[f]))
    return pd.DataFrame(rows, columns=["island", "feature", "effect_size", "mean", "mean_elsewhere"])


def _gap_table(positions: Floats, island: Indices, refits: list[stability.Refit]) -> pd.DataFrame:
    """The distance between the centres of two islands, as a share of the map's width."""
    width, rows = map_width(positions), []
    numbers = range(min(COMPARED, island.max() + 1)) if refits else ()
    for first, second in combinations(numbers, 2):
        pair = island == first, island == second
        here = stability.centre_gap(positions, *pair) / width
        again = [stability.centre_gap(each.positions, *pair) / width for each in refits]
        rows.append((first + 1, second + 1, here, min(again), max(again), _times_apart(refits, *pair)))
    return pd.DataFrame(rows, columns=["island", "other", "distance", "least", "most", "refits_apart"])
