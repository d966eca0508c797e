"""Turns a table over, so that each of its columns is a point."""

import numpy as np

from umap_lab.data.choices import NeedsChoice
from umap_lab.data.dataset import Measured, numbered
from umap_lab.data.limits import check_size
from umap_lab.data.notation import listed, quoted
from umap_lab.data.table.roles import kind_of
from umap_lab.data.table.table import Table, distinct_names


def transposed(table: Table) -> Table:
    """Each column becomes a point. The first column names the features, unless it holds measurements."""
    if table.matrices:
        return _transposed_matrix(table)
    names = list(table.columns)
    leading: list[str] = []  # Such as a gene's id and its description
    while names and kind_of(table, names[0]) != "numbers" and (not leading or _is_words(table, names[0])):
        leading.append(names.pop(0))
    if not names:
        raise NeedsChoice(f"{table.name} has no column of numbers to turn into a point.", "transpose")
    check_size(table.name, rows=len(names))
    row_names = table.texts(leading[0]) if leading else numbered(len(table.lines), "Row ")
    id_column, *features = distinct_names(["name", *row_names])
    cells = np.array([table.columns[name] for name in names])
    columns = {id_column: np.array(names), **dict(zip(features, cells.T, strict=True))}
    report = [*table.report, "Rows and columns are swapped: each column of the file is a point."]
    if leading[1:]:
        report.append(f"Left out, as they describe the features: {listed([*map(quoted, leading[1:])])}.")
    places = np.arange(1, len(names) + 1) + len(leading)
    return Table(
        table.name, columns, places, "column", row_names=id_column, mark=table.mark, report=tuple(report)
    )


def _is_words(table: Table, name: str) -> bool:
    return kind_of(table, name) in ("text", "empty")


def _transposed_matrix(table: Table) -> Table:
    """An AnnData's genes become the points. What it says about its cells then describes no point."""
    name = "X" if "X" in table.matrices else next(iter(table.matrices))
    matrix = table.matrices[name]
    features = table.texts(table.row_names) if table.row_names else numbered(len(table.lines), "Row ")
    turned = {"X": Measured(tuple(distinct_names(features)), matrix.values.T)}
    places = np.arange(1, len(matrix.names) + 1)
    report = (f"Rows and columns are swapped: each column of {quoted(name)} is a point.",)
    columns = {"name": np.array(matrix.names)}
    return Table(table.name, columns, places, "column", matrices=turned, row_names="name", report=report)
