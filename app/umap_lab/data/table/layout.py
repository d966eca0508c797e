"""Tells the data rows of a text table from its titles, header, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from umap_lab.data.choices import NeedsChoice
from umap_lab.data.notation import listed, number
from umap_lab.data.table import headings
from umap_lab.data.table.cells import is_missing, is_number, is_quantity, is_word, mostly_numbers

_FOOTNOTE = re.compile(r"(?i)[#*]|(source|note)s?\b")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
WIDEST_VIEW = 40  # The layout is judged on this many columns at each end of a row.


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Layout:
    """The first rows, compared with what most of them are like."""

    def __init__(self, rows: Sequence[Row], separator: str) -> None:
        self.rows, self.separator = rows, separator
        with_numbers = [row for row in rows if any(map(is_quantity, row.cells[-WIDEST_VIEW:]))] or rows
        self.width = Counter(len(row.cells) for row in reversed(with_numbers)).most_common(1)[0][0]
        typical = [row.cells for row in with_numbers if len(row.cells) == self.width][-30:]
        self.columns = list(zip(*typical, strict=True))
        used = [column for column, cells in enumerate(self.columns) if any(cells)] or [0]
        self.used = sorted({*used[:WIDEST_VIEW], *used[-WIDEST_VIEW:]})
        self.numeric = [column for column in self.used if mostly_numbers(self.columns[column])]
        self.with_units = {column for column in self.numeric if not any(map(is_number, self.columns[column]))}
        self.first_data = next((at for at, row in enumerate(rows) if self._is_data(row)), None)

    def _count(self, row: Row) -> tuple[int, int]:
        """The numbers and the words that a row has in the columns of numbers."""
        numbers = sum((is_quantity if c in self.with_units else is_number)(row[c]) for c in self.numeric)
        return numbers, sum(not is_missing(row[column]) for column in self.numeric) - numbers

    def _is_data(self, row: Row) -> bool:
        mostly_filled = 2 * sum(bool(row[column]) for column in self.used) > len(self.used)
        numbers, _ = self._count(row)
        return (
            len(row.cells) >= self.width
            and self._fits(row)
            and mostly_filled
            and 2 * numbers > len(self.numeric)
        )

    def _fits(self, row: Row) -> bool:
        is_sentence = self.separator == " " and len(row.cells) > self.width
        return not is_sentence and (len(row.cells) > self.used[-1] or self._lacks_first_heading(row))

    def _lacks_first_heading(self, row: Row) -> bool:
        """Whether the row is a header as R writes it, with no cell above the row names."""
        if not len(row.cells) == self.width - 1 == self.used[-1]:
            return False
        names = self.columns[0]
        # Without a decimal point anywhere, the extra comma may be a decimal comma.
        doubtful = self.separator == "," and not any("." in "".join(cells) for cells in self.columns)
        counted = all(name.isdigit() for name in names) and self.width > 2
        return len(set(names)) == len(names) and (0 not in self.numeric or counted) and not doubtful

    def headings(self, at: int) -> Row:
        row = self.rows[at]
        return Row(row.line, ["", *row.cells]) if self._lacks_first_heading(row) else row

    def header(self, certain: bool) -> int | None:
        """The row above the data that names the most columns."""
        if (first_data := self.first_data) is None:
            return 0
        merits = {}
        for at in range(first_data):
            row = self.headings(at)
            numbers, words = self._count(row)
            is_title = len(row.filled) == 1 and row[0] and len(self.used) > 1
            if self._fits(self.rows[at]) and words > numbers and not is_title:
                names = {row[column] for column in self.used[1:] if not _BRACKETED.fullmatch(row[column])}
                adjoins = self.rows[first_data].line - row.line == first_data - at
                merits[at] = len(names - {""}), len(self.rows[at].cells) == self.width, adjoins
        if merits:
            return max(merits, key=merits.__getitem__)
        at = self.titles(certain)
        return at if certain or self._has_numbers_as_headings(at) else None

    def titles(self, certain: bool) -> int:
        """How many rows of text stand above a table whose first row is not made of words."""
        for at, row in enumerate(self.rows):
            is_title = len(row.filled) == 1 and is_word(row[0]) and len(self.used) > 1
            adjoins = at + 1 == self.first_data and self.rows[at + 1].line == row.line + 1
            may_be_header = adjoins and len(row.filled) > 1 and not certain
            if not is_title and (self._fits(row) or may_be_header or not any(map(is_word, row.cells))):
                return at
        return 0

    def _has_numbers_as_headings(self, at: int) -> bool:
        """Whether the row holds years, wavelengths or column numbers, unlike the rows below it."""
        row, below = self.headings(at), self.rows[at + 1 : at + 6]
        columns = [column for column in self.numeric[:WIDEST_VIEW] if is_number(row[column])]
        cells, *others = ([each[column] for column in columns] for each in (row, *below))
        counts = len(cells) > 1 and any(cells == [str(n + s) for n in range(len(cells))] for s in (0, 1))
        if counts and cells[0] == "0" and not any(cell.isdigit() for each in others for cell in each):
            return True  # As pandas writes an array
        words = [row[column] for column in self.used if is_word(row[column])]
        words_below = [each[column] for each in below for column in self.used]
        if words and all(map(_is_known_heading, words)) and not any(map(_is_known_heading, words_below)):
            return True
        corner = row[self.used[0]]
        counts = counts and (not corner or (is_word(corner) and len(cells) > 2))
        if not (counts or _is_series(cells)) or cells in others or any(map(_is_series, others)):
            return False
        if not corner or (is_word(corner) and self.used[0] in self.numeric):
            return True
        raise NeedsChoice(f"Line {row.line} ({listed(cells, 3)}) could be headings or data.", "header")

    def holds_units(self, at: int) -> bool:
        if self.first_data is None or at >= self.first_data:
            return False
        row = self.rows[at]
        numbers, words = self._count(row)
        bracketed = any(_BRACKETED.fullmatch(row[column]) for column in self.numeric)
        unnamed = all(is_missing(row[column]) for column in self.used if column not in self.numeric)
        dashes = {row[column] for column in self.numeric} == {"-"}  # The sign for "no unit"
        return not numbers and (bracketed or (unnamed and (dashes or words > 0) and len(self.used) > 1))


def _is_known_heading(cell: str) -> bool:
    return bool(headings.ID.fullmatch(cell) or headings.LABEL.fullmatch(cell))


def _is_series(cells: list[str]) -> bool:
    """Whether numbers run as headings do. A few small ones, such as 1, 2, 3, are as likely to be data."""
    values = np.array([number(cell, ".") or number(cell, ",") or 0 for cell in cells]).clip(-1e300, 1e300)
    steps = np.diff(values)
    if len(values) < 2 or not ((steps > 0).all() or (steps < 0).all()):
        return False
    years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    even = len(values) > 2 and (steps == steps[0]).all() and (values[0] == 0 or values[0] > 100)
    return bool(len(values) >= 10 or years or even)


def rows_below(last_rows: Sequence[Row]) -> int:
    """How many of the last rows are totals and footnotes."""
    stop = len(last_rows)
    for at in range(len(last_rows) - 1, 0, -1):
        row = last_rows[at]
        lead = row.filled[0] if row.filled else ""
        alone = len(row.filled) == 1 and is_word(row[0])
        set_apart = row.line > last_rows[at - 1].line + 1
        if headings.TOTAL.fullmatch(lead) or (alone and (set_apart or _FOOTNOTE.match(lead))):
            stop = at
        elif not alone:
            break
    # A name that data rows carry too is a label, not the mark of a total.
    is_label = stop < len(last_rows) and last_rows[stop][0] in {row[0] for row in last_rows[:stop]} - {""}
    return 0 if is_label else len(last_rows) - stop
