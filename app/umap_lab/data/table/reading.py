"""Give each column its role, and make the data set and its report."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from unicodedata import normalize

import numpy as np

from umap_lab.core.types import Floats, Indices, InputError
from umap_lab.data.dataset import Dataset
from umap_lab.data.notation import listed, quoted
from umap_lab.data.table.cells import Mark, is_missing, mostly_numbers, on_lines, tidy
from umap_lab.data.table.grid import MAX_BYTES, MAX_FEATURES, TOO_WIDE, Table, parse
from umap_lab.data.table.layout import ID_HEADING, LABEL_HEADING, TOTAL, Layout, find_layout
from umap_lab.data.table.numbers import read_numbers

OWN = "own"  # The name of every data set read from a table, so that no link carries a file's name
NO_LABEL = "(no label)"
MOST_LABELS = 50  # A text column with more different values is the label only when it is picked.

Role = Literal["feature", "id", "label", "ignored"]

_COORDINATE = re.compile(r"[xyzt]\d*|time", re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    """What the learner has picked. None leaves it to the reader. Columns go by name, or by number from 1."""

    id: str | None = None  # "" numbers the rows.
    label: str | None = None  # "" gives no labels.
    ignore: tuple[str, ...] = ()
    features: tuple[str, ...] = ()  # Columns that are features although they look like ids or labels
    drop_missing: bool = False
    decimal: Mark | None = None
    header: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError('The decimal mark is "." or ",".')


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    roles: dict[str, Role]  # By column name, in the table's order
    report: tuple[str, ...]


_NO_CHOICES = Choices()


def read_table(content: bytes, name: str, choices: Choices = _NO_CHOICES) -> Reading:
    return interpret(parse(content, name), choices)


def read_file(path: Path, choices: Choices = _NO_CHOICES) -> Reading:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # Enough to refuse a larger file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return read_table(content, path.name, choices)


def column_names(table: Table, choices: Choices = _NO_CHOICES) -> tuple[str, ...]:
    """The columns to choose from. They depend on `choices.header` alone, and no value is read."""
    return tuple(find_layout(table, choices.header).names.values())


def interpret(table: Table, choices: Choices = _NO_CHOICES) -> Reading:
    layout = find_layout(table, choices.header)
    picked_id, picked_label = (_find(layout, name) if name else None for name in (choices.id, choices.label))
    ignored = {_find(layout, name) for name in choices.ignore}
    forced = {_find(layout, name) for name in choices.features}
    free = [column for column in layout.names if column not in {picked_id, picked_label, *ignored}]
    kinds = {column: "numbers" if column in forced else _kind(layout, column) for column in free}
    features = [column for column in free if kinds[column] == "numbers"]
    if not features:
        raise InputError(
            f"{table.name} has no column of numbers to use as a feature. {_aside(layout, kinds)}"
        )
    if len(features) > MAX_FEATURES:
        raise InputError(TOO_WIDE)

    points, number_report = read_numbers(layout, features, choices.decimal)
    rows, dropped = _complete_rows(layout, features, points, choices.drop_missing)
    points = points[rows] if dropped else points
    spare = {c: _texts(layout, c, rows) for c in free if kinds[c] not in ("numbers", "empty")}
    id_column = _likely_id(layout, spare) if choices.id is None else picked_id
    spare = {column: texts for column, texts in spare.items() if column != id_column}
    label_column = _likely_label(layout, spare) if choices.label is None else picked_label
    classes = None
    if label_column is not None:
        classes = tuple(text or NO_LABEL for text in _texts(layout, label_column, rows))

    names = tuple(layout.names[column] for column in features)
    summary = f"{len(rows):,} rows and {len(names):,} feature{'s' * (len(names) > 1)}"
    ids = _ids(layout, id_column, rows)
    dataset = Dataset(OWN, table.name, points, ids, names, classes, f"Your own table: {summary}.")
    assigned: dict[int | None, Role] = {label_column: "label", id_column: "id"}
    assigned |= dict.fromkeys(features, "feature")
    unused = {column: kinds.get(column, "your choice") for column in layout.names if column not in assigned}
    report = (
        f"Read {summary}: {listed([quoted(name) for name in names], 12)}.",
        "Rows are numbered from 1." if id_column is None else f"Ids come from {_name(layout, id_column)}.",
        "There are no labels."
        if label_column is None
        else f"Labels come from {_name(layout, label_column)}.",
        _aside(layout, unused),
        dropped,
        *layout.report,
        *number_report,
        *_cautions(dataset),
    )
    roles = {name: assigned.get(column, "ignored") for column, name in layout.names.items()}
    return Reading(dataset, roles, tuple(filter(None, report)))


def _name(layout: Layout, column: int) -> str:
    return quoted(layout.names[column])


def _find(layout: Layout, wanted: str) -> int:
    for spelling in (str, str.casefold):
        for column, name in layout.names.items():
            if spelling(name) == spelling(tidy(wanted)):
                return column
    for column in layout.names:
        if wanted == str(column + 1):
            return column
    names = listed([quoted(name) for name in layout.names.values()], 12)
    raise InputError(f"There is no column {quoted(wanted)}. The columns are {names}.")


def _kind(layout: Layout, column: int) -> str:
    """What a column holds, in the report's words. Only "numbers" are measurements."""
    cells, heading = layout.cells(column), layout.headings[column]
    if not mostly_numbers(cells):
        return "empty" if all(map(is_missing, cells)) else "text"
    first = column == min(layout.names)
    unnamed_index = first and layout.headed and not heading
    headed_as_code = unnamed_index or ID_HEADING.fullmatch(heading) or LABEL_HEADING.fullmatch(heading)
    if headed_as_code and not any(re.search(r"[.,]\d*[1-9]", cell) for cell in cells):
        return "codes"
    if all(re.fullmatch(r"\s*0\d\d+\s*", cell) for cell in cells[:3]):
        return "codes"
    # In a small table, or under a heading such as x, 1, 2, 3 may well be measured.
    may_count = first and len(layout.names) > 2 and len(cells) >= 10 and not _COORDINATE.fullmatch(heading)
    if may_count and any(all(cell.strip() == str(n) for n, cell in enumerate(cells, s)) for s in (0, 1)):
        return "row numbers"
    return "numbers"


def _aside(layout: Layout, kinds: dict[int, str]) -> str:
    columns = [f"{_name(layout, column)} ({kind})" for column, kind in kinds.items()]
    return f"Ignored: {listed(columns, 20)}." if columns else ""


def _complete_rows(layout: Layout, features: list[int], points: Floats, drop: bool) -> tuple[Indices, str]:
    """The rows that have every feature, and a sentence about the others."""
    missing = np.isnan(points)
    incomplete = missing.any(axis=1)
    if not incomplete.any():
        return np.arange(len(points)), ""
    lines = np.array(layout.lines)[incomplete].tolist()
    columns = [_name(layout, features[place]) for place in np.flatnonzero(missing.any(axis=0))]
    where = f"{on_lines(lines)}, in {listed(columns)}"
    if len(points) - len(lines) < 3:
        raise InputError(
            f"Values are missing on {where}, which leaves fewer than 3 complete rows. "
            "Fill them in, or ignore a column (--ignore)."
        )
    if not drop:
        raise InputError(
            f"Values are missing on {where}. "
            "Fill them in, drop rows with missing values (--drop-missing), or ignore a column (--ignore)."
        )
    dropped = f"Dropped {len(lines):,} row{'s' * (len(lines) > 1)} with missing values: {where}."
    return np.flatnonzero(~incomplete), dropped


def _texts(layout: Layout, column: int, rows: Indices) -> list[str]:
    cells = layout.cells(column)
    tidied = {cell: tidy(cell) for cell in set(cells)}
    return [tidied[cells[row]] for row in rows.tolist()]


def _likely_id(layout: Layout, spare: dict[int, list[str]]) -> int | None:
    """A column whose values all differ: one that is headed like an id, or else the first."""
    unique = [
        column
        for column, texts in spare.items()
        if len(set(texts) - {""}) == len(texts) and not LABEL_HEADING.fullmatch(layout.headings[column])
    ]
    return min(unique, key=lambda column: not ID_HEADING.fullmatch(layout.headings[column]), default=None)


def _likely_label(layout: Layout, spare: dict[int, list[str]]) -> int | None:
    """A column that is headed like a label, or else the one that sorts the rows into the fewest groups."""
    groups = {column: len(set(texts) - {""}) for column, texts in spare.items()}
    headed = [column for column in spare if LABEL_HEADING.fullmatch(layout.headings[column])]
    grouping = [
        column
        for column, texts in spare.items()
        if 1 < groups[column] <= min(MOST_LABELS, sum(map(bool, texts)) - 1)
        and not ID_HEADING.fullmatch(layout.headings[column])
    ]
    return headed[0] if headed else min(grouping, key=groups.__getitem__, default=None)


def _ids(layout: Layout, column: int | None, rows: Indices) -> tuple[str, ...]:
    if column is None:
        return tuple(str(row + 1) for row in rows)  # Dropped rows keep their numbers, so the rest match up.
    lines: dict[str, int] = {}
    for text, line in zip(_texts(layout, column, rows), np.array(layout.lines)[rows].tolist(), strict=True):
        if not text or text in lines:
            cause = (
                f"lines {lines[text]} and {line} both have {quoted(text)}"
                if text
                else f"line {line} is empty"
            )
            raise InputError(
                f"Column {_name(layout, column)} cannot give the ids: {cause}. Pick another (--id)."
            )
        lines[text] = line
    return tuple(lines)


def _cautions(data: Dataset) -> list[str]:
    """What was read as written, but may not have been meant."""
    cautions = []
    points = data.points
    for place in np.flatnonzero(np.isin(points[0], (0, 1)) & (points[1] == points[0] + 1)):
        if (np.diff(points[:, place]) == 1).all():
            cautions.append(
                f"Feature {quoted(data.features[place])} counts the rows; ignore it if it is an id."
            )
    totals = points[:-1].sum(axis=0)
    if points[:-1].size > 3 and totals.any() and np.allclose(points[-1], totals, rtol=1e-4, atol=0):
        cautions.append("The last row is the sum of the others; delete it if it is a total.")
    last_words = data.ids[-1].split()  # As in "Class average"
    marks = (*data.ids, *(data.classes or ()), *last_words)
    if subtotal := next(filter(TOTAL.fullmatch, marks), None):
        cautions.append(f"A row marked {quoted(subtotal)} is read as a point; delete it if it is a total.")
    spellings: dict[str, str] = {}
    for label in dict.fromkeys(data.classes or ()):
        if (like := spellings.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)) != label:
            return [*cautions, f"Labels {quoted(like)} and {quoted(label)} look alike but are kept apart."]
    return cautions
