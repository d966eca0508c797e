"""Tells the data rows of a text table from its titles, header, units, totals and footnotes."""

import csv
import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode

from propcache import cached_property

from umap_lab.core.types import InputError
from umap_lab.data.choices import NeedsChoice
from umap_lab.data.notation import counted, listed, quoted
from umap_lab.data.table.cells import is_missing, is_number, is_quantity, is_word, meanings, mostly_numbers
from umap_lab.data.table.headings import FOOTNOTE, TOTAL, UNIT, is_usual
from umap_lab.data.table.roles import are_row_numbers
from umap_lab.data.table.table import on_lines

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", " ": "spaces"}
TOP = 200  # Titles and headers must lie within this many rows of the top, and notes of the bottom.
VIEW = 40  # The layout is judged on this many columns at each end of a row.


def cells_of(text: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]


@dataclass
class Row:
    line: int
    text: str
    separator: str
    length: int

    @cached_property
    def cells(self) -> list[str]:
        return cells_of(self.text, self.separator)

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def is_one_word(self) -> bool:
        return is_word(self[0]) and not any(self.cells[1:])


class Layout:
    """What most of the first rows are like. Every other row is judged by how it differs from them."""

    def __init__(self, top: list[Row]) -> None:
        with_numbers = [row for row in top if any(map(is_quantity, row.cells[-VIEW:]))] or top
        self.width = mode(row.length for row in reversed(with_numbers))
        typical = [row for row in with_numbers if row.length == self.width][-30:]
        used = [column for column in range(self.width) if any(row[column] for row in typical)] or [0]
        self.columns = {column: [row[column] for row in typical] for column in used[:VIEW] + used[-VIEW:]}
        # For each column of numbers, the test of its cells. Above plain numbers, 400 nm is a word.
        self.numeric = {
            column: is_number if mode(map(is_number, cells)) else is_quantity
            for column, cells in self.columns.items()
            if mostly_numbers(cells)
        }

    def divide(self, rows: list[Row], has_header: bool | None) -> tuple[list[str], list[Row], list[str]]:
        """The headings, the rows of data, and a report on the other rows."""
        like_data = (at for at, row in enumerate(rows[:TOP]) if self._is_data(row))
        first_data = next(like_data, min(1, len(rows) - 1))
        start, header = self._top(rows, first_data, has_header)
        report = [f"Line {header.line} is the header." if header else "No line is a header."]
        report += _skipped(rows[:start], "above the table")
        if header:
            self.check_length(header, header.length)
            start += 1
        if header and start < first_data and self._holds_units(rows[start]):
            report += _skipped([rows[start]], "below the header, as units")
            start += 1
        notes = _notes_below(rows[start:][-TOP:])
        report += _skipped(notes, "below the table, as totals or notes")
        body = rows[start : len(rows) - len(notes)]
        if gaps := [row.line - 1 for above, row in pairwise(body) if _is_apart(above, row)]:
            report.append(f"Skipped what is empty at {on_lines(gaps)}.")
        headings = header.cells if header else []
        return [*headings, *[""] * (self.width - len(headings))], body, report

    def check_length(self, row: Row, width: int) -> None:
        """A row may leave out text at its end, but an absent or extra number would shift the others."""
        if row.length <= max(self.numeric, default=0) or (row.length > width and any(row.cells[width:])):
            raise InputError(
                f"Line {row.line} has {counted(row.length, 'cell')} where the table has {self.width}. Give "
                "each row a cell for every column, put quotes around cells that hold "
                f"{SEPARATORS.get(row.separator, 'separators')}, or delete the line."
            )

    def _top(self, rows: list[Row], first_data: int, has_header: bool | None) -> tuple[int, Row | None]:
        """How many rows are titles, and the header that follows them, if there is one."""
        top = [*map(self._aligned, rows[:first_data]), rows[first_data]]

        def merit(at: int) -> tuple[int, bool, bool]:
            """The header names the most columns. In a tie, it has a cell for each, and adjoins the data."""
            names = {top[at][column] for column in list(self.columns)[1:]} - {""}
            adjoins = top[-1].line - top[at].line == first_data - at
            return sum(not UNIT.fullmatch(name) for name in names), rows[at].length == self.width, adjoins

        candidates = [at for at in range(first_data) if self._names_columns(top[at])]
        if candidates and has_header is not False:
            titles = max(candidates, key=merit)
            return titles, top[titles]
        titles = next((at for at in range(first_data) if not self._is_title(top[at], top[-1])), first_data)
        if has_header is None:
            has_header = self._is_odd_header(top[titles], rows[titles + 1 :][:5])
        return titles, top[titles] if has_header else None

    def _count(self, row: Row) -> tuple[int, int]:
        """The numbers and the words that a row has in the columns of numbers."""
        numbers = sum(is_alike(row[column]) for column, is_alike in self.numeric.items())
        return numbers, sum(not is_missing(row[column]) for column in self.numeric) - numbers

    def _fits(self, row: Row) -> bool:
        is_sentence = row.separator == " " and row.length > self.width
        is_lone = row.is_one_word and len(self.columns) > 1
        return row.length > max(self.columns) and not is_sentence and not is_lone

    def _is_data(self, row: Row) -> bool:
        numbers, _ = self._count(row)
        filled = sum(bool(row[column]) for column in self.columns)
        return self._fits(row) and 2 * numbers > len(self.numeric) and 2 * filled > len(self.columns)

    def _is_title(self, row: Row, first_data: Row) -> bool:
        """Several cells right above the data may be a header that lacks some. They stay, and are refused."""
        is_clear = row.is_one_word or row.line + 1 < first_data.line
        return is_clear and not self._fits(row) and any(map(is_word, row.cells))

    def _names_columns(self, row: Row) -> bool:
        numbers, words = self._count(row)
        return self._fits(row) and words > numbers

    def _holds_units(self, row: Row) -> bool:
        numbers, words = self._count(row)
        units = [row[column] for column in self.numeric]
        is_unnamed = all(is_missing(row[column]) for column in self.columns if column not in self.numeric)
        are_dashes = set(units) - {""} == {"-"}  # A dash says that there is no unit.
        is_filled = len(self.columns) > 1 and (words > 0 or are_dashes)
        return not numbers and (any(map(UNIT.fullmatch, units)) or (is_unnamed and is_filled))

    def _aligned(self, row: Row) -> Row:
        """A header as R writes it has no cell above the row names, and gets one here."""
        spans_the_table = 0 in self.columns and self.width - 1 in self.columns
        if row.length != self.width - 1 or not spans_the_table:
            return row
        names = self.columns[0]
        are_counted = all(map(str.isdigit, names)) and self.width > 2
        are_names = len(set(names)) == len(names) and (0 not in self.numeric or are_counted)
        # Without a decimal point anywhere, the extra comma in the other rows may be a decimal comma.
        is_doubtful = row.separator == "," and "." not in "".join(map("".join, self.columns.values()))
        if is_doubtful or not are_names:
            return row
        return Row(row.line, f'""{row.separator}{row.text}', row.separator, self.width)

    def _is_odd_header(self, row: Row, below: list[Row]) -> bool:
        """Whether the row is a header although it has no words above numbers: it may have years, say."""
        columns = [column for column in [*self.numeric][:VIEW] if is_number(row[column])]
        cells, *others = ([each[column] for column in columns] for each in (row, *below))
        corner = row[min(self.columns)]
        heads_the_ids = is_usual(corner) and not any(is_usual(each[0]) for each in below)
        if heads_the_ids or not self.numeric:
            return True

        counts = len(cells) > 1 and are_row_numbers(cells)
        is_above_fractions = not any(cell.isdigit() for each in others for cell in each)
        if counts and cells[0] == "0" and is_above_fractions:
            return True  # As pandas writes an array

        numbers_the_columns = counts and (not corner or (is_word(corner) and len(cells) > 2))
        is_like_the_others = cells in others or any(map(_is_series, others))
        if is_like_the_others or not (numbers_the_columns or _is_series(cells)):
            return False
        if not corner or (is_word(corner) and min(self.columns) in self.numeric):
            return True  # No row of data begins so.
        raise NeedsChoice(f"Line {row.line} ({listed(cells, 3)}) could be headings or data.", "header")


def _is_series(cells: list[str]) -> bool:
    """Whether numbers run as headings do. A few small ones, such as 1, 2, 3, are as likely to be data."""
    values = [min(meanings(cell).values(), default=0) for cell in cells]
    steps = {after - before for before, after in pairwise(values)}
    if not steps or min(steps) <= 0 <= max(steps):
        return False
    are_years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    are_even = len(values) > 2 and len(steps) == 1 and (values[0] == 0 or values[0] > 100)
    return len(values) >= 10 or are_years or are_even


def _is_apart(before: Row, row: Row) -> bool:
    return row.line > before.line + before.text.count("\n") + 1


def _skipped(rows: list[Row], where: str) -> list[str]:
    text = " ".join(cell for row in rows[:1] for cell in row.cells)
    return [f"Skipped {on_lines([row.line for row in rows])} {where}: {quoted(text)}."] if rows else []


def _notes_below(rows: list[Row]) -> list[Row]:
    """The totals and footnotes with which these rows end."""
    stop = len(rows)
    for at in range(len(rows) - 1, 0, -1):
        row = rows[at]
        is_note = row.is_one_word and (_is_apart(rows[at - 1], row) or FOOTNOTE.match(row[0]))
        if is_note or TOTAL.fullmatch(next(filter(None, row.cells), "")):
            stop = at
        elif not row.is_one_word:
            break
    # A name that data rows carry too is a label, not the mark of a total.
    is_label = stop < len(rows) and rows[stop][0] in {row[0] for row in rows[:stop]} - {""}
    return [] if is_label else rows[stop:]
