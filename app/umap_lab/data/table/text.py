"""Finds a text table's separator, its rows and its decimal mark, and has pandas parse it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse, islice

import numpy as np
import pandas as pd

from umap_lab.core.types import InputError, Progress, blocks, no_progress
from umap_lab.data.choices import AUTOMATIC, Choices, having
from umap_lab.data.limits import MAX_BYTES, MAX_FEATURES, check_shape, check_size
from umap_lab.data.notation import Mark, quoted
from umap_lab.data.table.cells import VECTOR, a_few, is_quantity, is_word, meanings, tidy
from umap_lab.data.table.layout import SEPARATORS, TOP, VIEW, Layout, Row, cells_of
from umap_lab.data.table.roles import find_roles
from umap_lab.data.table.table import Table, distinct_names

OTHER = {".": ",", ",": "."}
NOTHING = "\x1f"  # Stands for no separator, or no decimal mark, since no table holds it.

_DECLARED = re.compile(r'(?i)"?sep=([\t;|, ])"?[,;]*(?=\n)')
_NESTED = re.compile(r'\s*(\[\s*([\[{]|-?\d.*[, ]|$)|\{\s*("|$)|array\()')
_NO_CELLS = re.compile(r'[\s,;|"]*$|```|(?=[-+|:\s]*---)[-+|:\s]*$')  # Empty, or a fence or rule of Markdown
_LEADING_ZERO = re.compile(r"0\d+")

csv.field_size_limit(MAX_BYTES)  # One cell may hold a whole vector.


def parse_text(text: str, name: str, choices: Choices, progress: Progress, separator: str = "") -> Table:
    # Counting is quick, and spares cutting up a huge file. A row may take many lines, but hardly fifty.
    check_size(name, rows=text.count("\n") // 50, values=max(map(text.count, "\t;|,")))
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    lines = [line.strip(" ") for line in text.split("\n")]
    lines[:TOP] = [line.removeprefix("# ") for line in lines[:TOP]]  # NumPy writes its header as a comment.
    top = _first_lines(lines, name)
    separator = separator or _find_separator(top)
    rows = list(_rows(lines, separator, name, choices))

    layout = Layout(rows[: len(top)])
    headings, body, report = layout.divide(rows, choices.header)
    if len(body) < (1 if choices.transpose else 3):
        raise InputError(f"A map needs at least 3 rows of data; {name} has {len(body)}.")
    for row in body:
        layout.check_length(row, len(headings))
    if layout.width > 1:
        report.insert(0, f"Cells are separated by {SEPARATORS[separator]}.")
    sample = [row[column] for row in body[: len(top)] for column in layout.numeric]
    mark = choices.decimal or _find_mark(sample, separator, text)
    if mark and (grouped := _numbers_with(OTHER[mark], sample)):
        report.append(f"Thousands are marked, as in {quoted(grouped[0])}.")

    if len(headings) > MAX_FEATURES and not choices.transpose:  # Ten rows show whether it is too wide.
        roles = find_roles(_parse(name, headings, body[:10], mark, no_progress), AUTOMATIC)
        check_size(name, features=len(having(roles, "feature")) - len(choices.roles))
    return replace(_parse(name, headings, body, mark, progress), report=tuple(report))


def _first_lines(lines: list[str], name: str) -> list[str]:
    """Those on which the form of the table is judged."""
    top = list(islice(filterfalse(_NO_CELLS.match, lines), TOP))
    if not top:
        raise InputError(f"{name} is empty.")
    if _NESTED.match(top[0]):
        raise InputError(f"{name} is JSON or a printed array. Give a table without brackets, such as CSV.")
    return top[: max(20, 2**20 // len(top[-1]))]  # A few long lines tell as much as many short ones.


def _find_separator(lines: list[str]) -> str:
    """The one that frees numbers and cuts the most lines alike."""
    first, *rest = lines
    throughout = [each for each in SEPARATORS if each in first and each in "".join(rest)]
    if not throughout and not any(map(is_word, rest)):
        return NOTHING  # Any comma below is a decimal comma.

    def joins_words(cell: str) -> bool:
        return is_word(cell) and not VECTOR.fullmatch(cell) and any(each in cell for each in "\t;,")

    def merit(separator: str) -> tuple[bool, int, int]:
        rows = [cells_of(line, separator) for line in lines]
        if separator == " ":  # "Sample 1,35" under "sample name,x" is cut by its comma.
            rows = [row for row in rows if not any(map(joins_words, row[:VIEW]))] or [[]]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        cells = [cell for row in a_few(rows) if len(row) == width > 1 for cell in row[-VIEW:]]
        digits = sum(map(str.isdigit, "".join(filter(is_quantity, cells))))
        cuts = width > 1 and (digits > 0 or separator != " ")  # Spaces between words separate nothing.
        return digits > 0, count if cuts else 0, digits

    return max([NOTHING, *SEPARATORS], key=merit)


def _rows(lines: list[str], separator: str, name: str, choices: Choices) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may run over several lines."""
    reader = csv.reader([*lines, ""], delimiter=separator, skipinitialspace=True)
    start = count = values = 0
    for cells in reader:
        text = "\n".join(lines[start : reader.line_num])
        if reader.line_num > start + 1:
            try:
                list(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                raise InputError(f'Line {start + 1} opens a quote (") that is not closed.') from None
        if not _NO_CELLS.match(text):
            count, values = count + 1, values + len(cells)
            check_shape(name, count - 2 * TOP, len(cells), values, choices.transpose)
            yield Row(start + 1, text, separator, len(cells))
        start = reader.line_num


def _find_mark(cells: list[str], separator: str, text: str) -> Mark | None:
    """The mark that these cells show. Some, such as 1,234, are numbers under both, and show nothing."""
    # Points are decimal points, unless there are commas too. Semicolons tell of a language that uses them.
    if separator != ";" and not _numbers_with(",", cells) and re.search(r"\.\d", text):
        return "."
    votes = Counter(mark for found in map(meanings, cells) if len(found) == 1 for mark in found)
    for mark, count in votes.most_common(1):
        # One cell may be a slip, and must not multiply others by a thousand.
        if count > 1 or not _numbers_with(OTHER[mark], cells):
            return mark
    return None


def _numbers_with(sign: str, cells: list[str]) -> list[str]:
    return [cell for cell in cells if sign in cell and meanings(cell)]


def _parse(name: str, headings: list[str], body: list[Row], mark: Mark | None, progress: Progress) -> Table:
    """pandas reads plain numbers. A column with any other cell stays text, until its role is known."""
    separator, places = body[0].separator, range(len(headings))
    words = [place for place in places if is_word(body[0][place])]
    codes = [place for place in places for row in body[:5] if _LEADING_ZERO.fullmatch(row[place])]
    full_line = separator.join(map(str, places))  # It tells pandas the width, which short rows would not.
    pieces = [
        pd.read_csv(
            io.BytesIO("\n".join([full_line, *(row.text for row in body[block])]).encode()),
            sep=separator,
            usecols=places,
            index_col=False,
            converters=dict.fromkeys(words + codes, str),
            decimal=mark if mark and mark != separator else NOTHING,
            na_values=[""],
            keep_default_na=False,
            skipinitialspace=True,
            float_precision="round_trip",
            low_memory=False,
        ).copy()  # A copy gathers the columns of one type, which makes all that follows quick.
        for block in blocks(len(body), len(places), progress, cells=2**24)
    ]
    by_place = _columns_of(pd.concat(pieces))
    filled = [place for place in places if headings[place] or pd.notna(by_place[place]).any()] or [0]
    names = distinct_names(map(tidy, headings[: filled[-1] + 1]))  # A last separator makes no column.
    columns = {heading: by_place[place] for place, heading in enumerate(names)}
    row_names = names[filled[0]] if any(headings) and not headings[filled[0]] else None
    return Table(name, columns, np.array([row.line for row in body]), "line", row_names=row_names, mark=mark)


def _columns_of(frame: pd.DataFrame) -> dict[int, np.ndarray]:
    """All columns of one type are taken at once, since one by one is slow for thousands of genes."""
    by_place: dict[int, np.ndarray] = {}
    for kind in set(frame.dtypes):
        alike = frame.loc[:, frame.dtypes == kind]
        by_place |= dict(zip(map(int, alike.columns), alike.to_numpy().T, strict=True))
    return by_place
