"""Tells the data rows of a learner's table from its titles, header, units, totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted
from umap_lab.data.table.cells import (
    is_missing,
    is_number,
    is_quantity,
    is_word,
    mostly_numbers,
    number,
    on_lines,
    tidy,
)
from umap_lab.data.table.grid import MAX_ROWS, SEPARATORS, TOO_LONG, Table

ID_HEADING = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|unnamed.*|\.\.\.1|#|n[or]\.?|row([ _.]?(names?|number))?"
    r"|name|sample([ _.]?(number|no))?|barcode)|.*[a-z]I[dD]"
)
LABEL_HEADING = re.compile(
    r"(.*[ _.-])?(labels?|class|target|clusters?|group|category|species|type)|digit|celltype", re.IGNORECASE
)
TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median)( ?\(.*\))?:?", re.IGNORECASE
)
_FOOTNOTE = re.compile(r"[#*]|(source|note)s?\b", re.IGNORECASE)
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
_SAY_WHICH = "Say whether it is a header (--header or --no-header)."

Row = list[str]


@dataclass(frozen=True, eq=False)
class Layout:
    table: Table
    headings: dict[int, str]  # As written, for each column that has a heading or a value
    names: dict[int, str]  # The same, made distinct and never empty
    rows: slice  # The data rows
    headed: bool
    report: tuple[str, ...]

    @property
    def lines(self) -> tuple[int, ...]:
        return self.table.lines[self.rows]

    def cells(self, column: int) -> list[str]:
        return self.table.column(column)[self.rows]


def find_layout(table: Table, header: bool | None) -> Layout:
    top = _Top(table)
    at = None if header is False else top.header(certain=bool(header))
    report = [f"Cells are separated by {SEPARATORS[table.separator]}."] if top.width > 1 else []
    if at is None:
        titles = start = top.titles(certain=header is False)
        headings = [""] * top.width
        report.append("There is no header: the first row is data.")
    else:
        titles, start = at, at + 1
        headings = top.headings(at)
        report.append(f"Line {table.lines[at]} is the header.")
        if top.lacks_first_heading(at):
            report.append("The header is one cell short, so the first column is taken to have no heading.")
        if top.holds_units(start):
            report.append(f"Skipped line {table.lines[start]}, which holds units or further headings.")
            start += 1
    if titles:
        report.append(f"Skipped {on_lines(table.lines[:titles])} above the table: {quoted(top.lead(0))}.")
    stop = _end_of_data(table, start)
    if stop < len(table.lines):
        first = quoted(_lead(table.bottom[stop - len(table.lines)]))
        report.append(f"Skipped {on_lines(table.lines[stop:])} below the table, as totals or notes: {first}.")
    if stop - start > MAX_ROWS:
        raise InputError(TOO_LONG)
    if stop - start < 3:
        raise InputError(f"UMAP needs at least 3 rows of data; {table.name} has {stop - start}.")
    rows = slice(start, stop)
    _check_lengths(table, rows, len(headings), top.numeric)
    if gaps := sorted(line for line in table.empty if table.lines[start] < line < table.lines[stop - 1]):
        report.append(f"Skipped empty {on_lines(gaps)}.")
    used = {
        column: heading
        for column, heading in enumerate(headings)
        if heading or (table.packed[column].strip("\0 ") and any(map(str.strip, table.column(column)[rows])))
    }
    return Layout(table, used, _distinct(used), rows, at is not None, tuple(report))


class _Top:
    """The first rows, compared with what most of them are like."""

    def __init__(self, table: Table) -> None:
        self.table = table
        with_numbers = [row for row in table.top if any(map(is_quantity, row))] or list(table.top)
        self.width = Counter(map(len, reversed(with_numbers))).most_common(1)[0][0]
        self.rows = [[cell.strip() for cell in row] + [""] * (self.width - len(row)) for row in table.top]
        typical = [row for row in with_numbers if len(row) == self.width][-30:]
        self.columns = list(zip(*typical, strict=True))
        self.used = [index for index, column in enumerate(self.columns) if any(map(str.strip, column))]
        self.numeric = [index for index in self.used if mostly_numbers(self.columns[index])]
        self.with_units = {index for index in self.numeric if not any(map(is_number, self.columns[index]))}
        self.first_data = next(filter(self._is_data, range(len(self.rows))), None)

    def lead(self, at: int) -> str:
        return _lead(self.rows[at])

    def _count(self, row: Row) -> tuple[int, int]:
        """The numbers and the words that a row has in the columns of numbers."""
        numbers = sum((is_quantity if c in self.with_units else is_number)(row[c]) for c in self.numeric)
        return numbers, sum(not is_missing(row[column]) for column in self.numeric) - numbers

    def _is_data(self, at: int) -> bool:
        row = self.rows[at]
        mostly_filled = 2 * sum(bool(row[column]) for column in self.used) > len(self.used)
        full_length = self.table.lengths[at] >= self.width and self._fits(at)
        return full_length and mostly_filled and 2 * self._count(row)[0] > len(self.numeric)

    def lacks_first_heading(self, at: int) -> bool:
        """Whether the header is as R writes it, with no cell above the row names."""
        if self.table.lengths[at] != self.width - 1 or self.used[-1] != self.width - 1:
            return False
        names = self.columns[0]
        # Without a decimal point anywhere, the extra comma may be a decimal comma.
        doubtful = self.table.separator == "," and not any("." in "".join(cells) for cells in self.columns)
        whole = all(name.strip().isdigit() for name in names) and self.width > 2
        return len(set(names)) == len(names) and (0 not in self.numeric or whole) and not doubtful

    def headings(self, at: int) -> Row:
        row = ["", *self.rows[at][:-1]] if self.lacks_first_heading(at) else self.rows[at]
        return [tidy(cell) for cell in row]

    def _fits(self, at: int) -> bool:
        length = self.table.lengths[at]
        if self.table.separator == " " and length > self.width:
            return False  # A sentence
        return length > self.used[-1] or self.lacks_first_heading(at)

    def header(self, certain: bool) -> int | None:
        """The row above the data that names the most columns."""
        if self.first_data is None:
            return 0
        lines, first_data = self.table.lines, self.first_data

        def names_columns(at: int) -> bool:
            row = self.headings(at)
            numbers, words = self._count(row)
            named = sum(bool(row[column]) for column in self.used)
            return words > numbers and (named > 1 or len(self.used) == 1 or not row[0])

        def merit(at: int) -> tuple[int, bool, bool]:
            row = self.headings(at)
            names = {row[column] for column in self.used[1:] if not _BRACKETED.fullmatch(row[column])}
            adjoins = lines[first_data] - lines[at] == first_data - at
            return len(names - {""}), self.table.lengths[at] == self.width, adjoins

        if candidates := [at for at in range(first_data) if self._fits(at) and names_columns(at)]:
            return max(candidates, key=merit)
        at = self.titles(certain)
        return at if certain or self._has_numbers_as_headings(at) else None

    def _has_numbers_as_headings(self, at: int) -> bool:
        """Whether the row holds years, wavelengths or column numbers, unlike the rows below it."""
        row, below = self.headings(at), self.rows[at + 1 : at + 6]
        cells = [row[column] for column in self.numeric if is_number(row[column])]
        others = [[each[column] for column in self.numeric if is_number(row[column])] for each in below]
        corner = row[self.used[0]]
        from_0, from_1 = (len(cells) > 1 and cells == [str(n + s) for n in range(len(cells))] for s in (0, 1))
        if from_0 and not any(cell.isdigit() for each in others for cell in each):
            return True  # As pandas writes an array
        words = list(filter(is_word, row))
        if words and all(map(_is_known_heading, words)) and not any(map(_is_known_heading, chain(*below))):
            return True
        counts = (from_0 or from_1) and (not corner or (is_word(corner) and len(cells) > 2))
        if not (counts or _is_series(cells)) or cells in others or any(map(_is_series, others)):
            return False
        if not corner or (is_word(corner) and self.used[0] in self.numeric):
            return True
        line = self.table.lines[at]
        raise InputError(f"Line {line} ({listed(cells, 3)}) could be headings or data. {_SAY_WHICH}")

    def titles(self, certain: bool) -> int:
        """How many rows of text stand above a table whose first row is not made of words."""
        for at, row in enumerate(self.rows):
            filled = [cell for cell in row if cell]
            if self._fits(at) and not (len(self.used) > 1 and filled == row[:1] and is_word(row[0])):
                return at
            adjoins = at + 1 == self.first_data and self.table.lines[at + 1] == self.table.lines[at] + 1
            if not any(map(is_word, row)) or (adjoins and len(filled) > 1 and not certain):
                raise _uneven(self.table, at, self.width)
        return 0

    def holds_units(self, at: int) -> bool:
        if self.first_data is None or at >= self.first_data:
            return False
        row = self.rows[at]
        numbers, words = self._count(row)
        text = [row[column] for column in self.used if column not in self.numeric]
        bracketed = any(_BRACKETED.fullmatch(row[column]) for column in self.numeric)
        unnamed = all(map(is_missing, text))
        dashes = {row[column] for column in self.numeric} == {"-"}  # The sign for "no unit"
        return not numbers and (bracketed or (unnamed and (dashes or words > 0) and len(self.used) > 1))


def _lead(row: Row) -> str:
    return next((cell.strip() for cell in row if cell.strip()), "")


def _is_known_heading(cell: str) -> bool:
    return bool(ID_HEADING.fullmatch(cell) or LABEL_HEADING.fullmatch(cell))


def _is_series(cells: list[str]) -> bool:
    """Whether numbers run as headings do. A few small ones, such as 1, 2, 3, are as likely to be data."""
    values = np.array([number(cell, ".") or number(cell, ",") or 0 for cell in cells]).clip(-1e300, 1e300)
    steps = np.diff(values)
    if len(values) < 2 or not ((steps > 0).all() or (steps < 0).all()):
        return False
    years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    even = len(values) > 2 and (steps == steps[0]).all() and (values[0] == 0 or values[0] > 100)
    return bool(len(values) >= 10 or years or even)


def _end_of_data(table: Table, start: int) -> int:
    """The row at which the totals and footnotes begin."""
    stop = count = len(table.lines)
    for at in range(count - 1, max(start, count - len(table.bottom)), -1):
        row = table.bottom[at - count]
        alone = sum(bool(cell.strip()) for cell in row) == 1 and is_word(row[0])
        set_apart = table.lines[at] - 1 in table.empty
        if TOTAL.fullmatch(_lead(row)) or (alone and (set_apart or _FOOTNOTE.match(_lead(row)))):
            stop = at
        elif not alone:
            break
    # A name that data rows carry too is a label, not the mark of a total.
    if stop < count and (lead := table.bottom[stop - count][0]) and lead in table.column(0)[start:stop]:
        return count
    return stop


def _check_lengths(table: Table, rows: slice, width: int, numeric: list[int]) -> None:
    """A row may leave out text at its end, but a number that is absent or extra would shift the others."""
    needed = max(numeric, default=0) + 1
    uneven = [at for at in range(rows.start, rows.stop) if table.lengths[at] < needed]
    for column in range(width, len(table.packed)):
        uneven += [at for at, cell in enumerate(table.column(column)[rows], rows.start) if cell.strip()][:1]
    if uneven:
        raise _uneven(table, min(uneven), width)


def _uneven(table: Table, at: int, width: int) -> InputError:
    length = table.lengths[at]
    return InputError(
        f"Line {table.lines[at]} has {length} cell{'s' * (length > 1)} where the table has {width}. "
        "Give each row a cell for every column, put quotes around cells that hold "
        f"{SEPARATORS.get(table.separator, 'separators')}, or delete the line."
    )


def _distinct(headings: dict[int, str]) -> dict[int, str]:
    names: dict[int, str] = {}
    for column, heading in headings.items():
        name = heading or f"Column {column + 1}"
        while name in names.values():
            name += f" (column {column + 1})"
        names[column] = name
    return names
