"""Takes data as a Python program holds it: an array, a sparse matrix, a DataFrame or an AnnData."""

import warnings
from dataclasses import replace
from typing import Any, get_args

import numpy as np
from scipy.sparse import issparse

from umap_lab.core.distances import Metric
from umap_lab.core.graph import check_table
from umap_lab.core.sparse import tidy
from umap_lab.core.types import InputError, Points, dense
from umap_lab.data.choices import Choices, NeedsChoice
from umap_lab.data.dataset import OWN, Dataset, OwnMap, numbered
from umap_lab.data.notation import listed, quoted

NAME = "Your data"


def as_dataset(points: Any, positions: Any = None, *, metric: Metric | None = None) -> Dataset:
    """The data, with `positions` as its own map: n × 2 numbers, an AnnData key or two column names.

    The columns of a DataFrame or an AnnData get their roles as those of a file do.
    """
    if metric is not None and not (isinstance(metric, str) and metric in get_args(Metric)):
        raise InputError(f"The metric must be one of {', '.join(get_args(Metric))}, not {metric!r}.")
    names, distances = _column_names(positions), metric == "precomputed"
    if _has_columns(points):
        data = _of_columns(points, Choices(map=names, distances=distances or None))
    elif names:
        raise InputError(f"An array has no column {quoted(names[0])}. Give the positions as n × 2 numbers.")
    else:
        values = as_numbers(points).copy()  # The data set is frozen, and the caller's array must not be.
        check_table(values)
        rows, width = values.shape
        ids, features = numbered(rows), numbered(width, "" if distances else "x")
        data = Dataset(OWN, NAME, values, ids, features, is_distances=distances)
    if metric:
        data = _measured_by(data, metric)
    return data if positions is None or names else with_positions(data, _in_order(positions, data))


def _measured_by(data: Dataset, metric: Metric) -> Dataset:
    if data.is_distances and metric in ("manhattan", "cosine"):
        raise InputError(f"This table holds distances already, so it cannot use the {metric} metric.")
    return replace(data, opens_with={"metric": "precomputed" if data.is_distances else metric})


def with_positions(data: Dataset, positions: Any, name: str = "the positions given") -> Dataset:
    values = np.array(dense(as_numbers(positions)))
    if values.shape != (len(data), 2):
        shape = " × ".join(map(str, values.shape)) or "one number"
        raise InputError(f"A map of {len(data):,} points is {len(data)} × 2 numbers, not {shape}.")
    if not (finite := np.isfinite(values).all(axis=1)).all():
        raise InputError(f"Row {finite.argmin() + 1} of the map is not two finite numbers.")
    return replace(data, own_map=OwnMap(name, values))


def as_numbers(values: Any) -> Points:
    try:
        if np.iscomplexobj(values):
            raise TypeError("they must be real numbers, not complex ones.")
        if not issparse(values):
            return np.ascontiguousarray(np.ma.asarray(values, dtype=float).filled(np.nan))
        if values.format in ("csr", "csc"):
            values.check_format()  # A damaged index would crash the process.
        return tidy(values)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The points must be a table of numbers: {error}") from error


def _has_columns(points: Any) -> bool:
    return hasattr(points, "obsm") or (hasattr(points, "iloc") and hasattr(points, "columns"))


def _column_names(positions: Any) -> tuple[str, ...] | None:
    if isinstance(positions, str):
        return (positions,)
    if isinstance(positions, list | tuple) and positions and all(isinstance(each, str) for each in positions):
        return tuple(positions)
    return None


def _in_order(positions: Any, data: Dataset) -> Any:
    """A DataFrame of positions is matched to the data by its index, where both have one."""
    if not _has_columns(positions):
        return positions
    from umap_lab.data.frames import frame_table
    from umap_lab.data.joining import matched_map

    return matched_map(data.ids, frame_table(positions, "The map"))[0]


def _of_columns(points: Any, choices: Choices) -> Dataset:
    from umap_lab.data.annotated import anndata_table
    from umap_lab.data.assembly import assemble
    from umap_lab.data.doubts import ask_about_strangers
    from umap_lab.data.frames import frame_table
    from umap_lab.data.table.roles import find_roles

    is_anndata = hasattr(points, "obsm")
    if is_anndata:
        table = anndata_table(points.to_memory() if points.isbacked else points, NAME)
    else:
        table = frame_table(points, NAME)
    try:
        data, _ = assemble(table, choices, find_roles(table, choices))
    except NeedsChoice as error:
        advice = "Pass only the rows and columns that you mean, or an array, which is taken as it is."
        raise InputError(f"{error.cause} {advice}") from None
    for sentence in table.doubts:
        warnings.warn(sentence, stacklevel=4)
    try:
        ask_about_strangers(data, (), choices)
    except NeedsChoice as doubt:  # A program cannot be asked, and it has chosen these columns itself.
        warnings.warn(f"{doubt.cause} Every such column is used as a feature.", stacklevel=4)
    numeric = [] if is_anndata else [str(name) for name in points.select_dtypes("number")]
    if left_out := set(numeric) - set(data.features) - set(choices.map or ()):
        names = listed([quoted(name) for name in numeric if name in left_out])
        warnings.warn(f"Not used as features: {names}. To use every column, pass an array.", stacklevel=4)
    return data
