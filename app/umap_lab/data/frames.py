"""Makes a table of a DataFrame, and finds the columns that hold vectors."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Measured, numbered
from umap_lab.data.limits import check_size
from umap_lab.data.notation import quoted
from umap_lab.data.table.cells import VECTOR, tidy
from umap_lab.data.table.table import Table, distinct_names

_SHORTENED_VECTOR = re.compile(r"\s*\[[-+\d.eE,\s]+ \.\.\.,? [-+\d.eE,\s]+\]\s*")


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    """An index that does more than count the rows becomes the first column."""
    pairs = list(frame.items())
    has_row_names = not frame.index.equals(pd.RangeIndex(len(frame)))
    if has_row_names:
        pairs.insert(0, (frame.index.name or "name", frame.index.to_flat_index().to_series().astype(str)))
    names = distinct_names(tidy(str(heading)) for heading, _ in pairs)
    columns = {name: _cells(series) for name, (_, series) in zip(names, pairs, strict=True)}
    row_names = names[0] if has_row_names else None
    if row_names:
        columns[row_names] = columns[row_names].astype(str)
    return with_vectors(Table(name, columns, np.arange(1, len(frame) + 1), row_names=row_names))


def _cells(series: pd.Series) -> NDArray[Any]:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return np.array([*map(str, series.cat.categories), ""])[series.cat.codes]
    if series.dtype.kind in "iu" and not series.hasnans:
        return series.to_numpy(dtype=np.int64)
    if series.dtype.kind in "iufb":
        return series.to_numpy(dtype=float, na_value=np.nan)
    cells = series.to_numpy(dtype=object, na_value="")
    return cells if _is_vector(cells[0] if len(cells) else "") else np.array([*map(str, cells)], dtype=object)


def _is_vector(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(VECTOR.fullmatch(cell) or _SHORTENED_VECTOR.fullmatch(cell))
    return isinstance(cell, list | tuple | np.ndarray) and len(cell) > 0 and not isinstance(cell[0], str)


def with_vectors(table: Table) -> Table:
    """Turn each column that holds a whole vector in every cell into a matrix."""
    names = [name for name, cells in table.columns.items() if any(map(_is_vector, cells[:3]))]
    matrices = {name: _vectors(table, name) for name in names}
    columns = {name: cells for name, cells in table.columns.items() if name not in matrices}
    return replace(table, columns=columns, matrices=matrices)


def _vectors(table: Table, name: str) -> Measured:
    vectors = {}
    for row, cell in enumerate(table.columns[name]):
        if isinstance(cell, str):
            cell = cell.strip(" [](){}").replace(",", " ").split()
        try:
            vector = np.array(cell, dtype=float).ravel()
        except (TypeError, ValueError):
            raise InputError(
                f"{table.place(row)}, column {quoted(name)}, is not a vector of numbers. If it has “...” in "
                "it, NumPy shortened it: save each vector as a list, or save the table as Parquet."
            ) from None
        if not np.isnan(vector).all():
            vectors[row] = vector
            check_size(table.name, features=len(vector), values=len(vector) * len(table.lines))
    width = len(next(iter(vectors.values()), ()))
    values = np.full((len(table.lines), width), np.nan)
    for row, vector in vectors.items():
        if len(vector) != width:
            raise InputError(f"{table.place(row)} has {len(vector)} numbers in {quoted(name)}, not {width}.")
        values[row] = vector
    return Measured(numbered(width, f"{name} "), values)
