"""A user's columns, from any kind of file, before they have roles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from umap_lab.core.distances import Metric
from umap_lab.core.types import Floats, Indices, InputError
from umap_lab.data.choices import NeedsChoice
from umap_lab.data.dataset import Measured
from umap_lab.data.notation import Mark, listed, number, quoted, short
from umap_lab.data.table.cells import MARK_NAMES, is_missing, is_quantity, shared_unit, tidy

LARGEST = 1e300  # As core.graph.check_points allows


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: Mapping[str, NDArray[Any]]  # Numbers, or objects where some cells are text
    lines: Indices  # Where each row stands in the file, from 1
    line_word: str = "row"  # What messages call such a place
    matrices: Mapping[str, Measured] = field(default_factory=dict)  # Columns of vectors, or AnnData's keys
    row_names: str | None = None  # The column that comes first and has no heading
    mark: Mark | None = "."  # None where the first rows do not show it
    report: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # They are reported too, and a Python program gets them as warnings.
    usual_features: tuple[str, ...] = ()  # The matrices to take unless the user chooses, the best first
    usual_metric: Metric = "euclidean"  # For the first of those
    attached: frozenset[str] = frozenset()  # The columns from a second file. They describe the points.

    def find(self, wanted: str) -> str:
        """The column or matrix with this name, or with this number from 1."""
        names = [*self.columns, *self.matrices]
        if wanted in names:
            return wanted
        alike = [name for name in names if name.casefold() == tidy(wanted).casefold()]
        numbered = [name for place, name in enumerate(names, 1) if str(place) == wanted]
        if alike or numbered:
            return (alike or numbered)[0]
        known = listed([quoted(name) for name in (*self.matrices, *self.columns)], 12)
        raise InputError(f"There is no column {quoted(wanted)}. The columns are {known}.")

    def place(self, row: int) -> str:
        return f"{self.line_word.capitalize()} {self.lines[row]}"

    def example(self, name: str) -> str:
        if name in self.matrices:
            return f"{len(self.matrices[name].names):,} numbers a row"
        cells = [f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in self.columns[name][:3]]
        return tidy(", ".join(cells))[:60]

    def texts(self, name: str) -> NDArray[np.object_]:
        """A column as names, in which the number 3.0 is "3"."""
        if name in self.matrices:
            raise InputError(f"{quoted(name)} holds several numbers a row, so it cannot name the rows.")
        codes, distinct = pd.factorize(self.columns[name])
        texts = [tidy(cell) if isinstance(cell, str) else str(cell).removesuffix(".0") for cell in distinct]
        return np.array([*texts, ""], dtype=object)[codes]  # An empty cell has the code −1.

    def numbers(self, name: str) -> Floats:
        """A column as numbers, with NaN where one is missing. pandas has read all the plain ones."""
        column = self.columns[name]
        if column.dtype.kind in "OU":
            codes, distinct = pd.factorize(column)
            unit = self.unit(name)
            column = np.array([*(self._number(cell, unit) for cell in distinct), np.nan])[codes]
        values = column.astype(float, copy=False)
        if (wrong := np.abs(values) >= LARGEST).any():
            raise self._not_a_number(name, np.flatnonzero(wrong))
        return values

    def unit(self, name: str) -> str:
        column = self.columns[name]
        return shared_unit([*map(str, pd.unique(column))]) if column.dtype == object else ""

    def _number(self, cell: str | float, unit: str) -> float:
        """Infinity stands for a cell that is no number, or that could be two."""
        if not isinstance(cell, str):
            return cell
        if is_missing(cell):
            return np.nan
        marks = [self.mark] if self.mark else MARK_NAMES
        values = [number(cell.replace(unit, ""), mark) for mark in marks]
        distinct = {value for value in values if value is not None}
        return distinct.pop() if len(distinct) == 1 else np.inf

    def _not_a_number(self, name: str, rows: Indices) -> InputError:
        cell = str(self.columns[name][rows[0]])
        where = f"{self.place(rows[0])}, column {quoted(name)}: {quoted(cell)}"
        bare = cell.replace(self.unit(name), "")
        values = [value for mark in MARK_NAMES if (value := number(bare, mark)) is not None]
        if "inf" in cell.lower() or max(map(abs, values), default=0) >= LARGEST:
            cause = "is not a finite number under 1e300"
        elif values and self.mark:
            return NeedsChoice(f"{where} does not fit the decimal {MARK_NAMES[self.mark]}.", "decimal")
        elif values:
            both = " or ".join(map(short, sorted(values, key=abs)))
            return NeedsChoice(f"{where} could be {both}.", "decimal")
        else:
            cause = "is not a plain number" if is_quantity(cell) else "is not a number"
        more = f" The column has {len(rows) - 1:,} more like it." if len(rows) > 1 else ""
        remedies = ["ignore", "label", "header"] if self.lines[rows[0]] == 1 else ["ignore", "label"]
        return NeedsChoice(f"{where} {cause}.{more} Correct the cell if it is a slip.", *remedies)


def on_lines(lines: Sequence[int], word: str = "line") -> str:
    plural = word if len(lines) == 1 else f"{word}s"
    return f"{plural} {listed([str(line) for line in lines], 10)}"


def distinct_names(headings: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, heading in enumerate(headings, 1):
        name = heading or f"Column {place}"
        while name in names:
            name += f" (column {place})"
        names[name] = None
    return list(names)
