"""Turns the feature columns of a learner's table into numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from umap_lab.core.types import Floats, InputError
from umap_lab.data.notation import listed, quoted
from umap_lab.data.table.cells import Mark, is_missing, is_quantity, number, unit
from umap_lab.data.table.layout import Layout

_MARK_NAMES = {".": "point", ",": "comma"}
_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}
_LARGEST = 1e300  # As core.graph.check_points allows


def read_numbers(layout: Layout, columns: list[int], mark: Mark | None) -> tuple[Floats, list[str]]:
    """The points, with NaN where a value is missing, and a report of how they were read."""
    units = {column: _shared_unit(layout.cells(column)) for column in columns}
    mark = mark or _find_mark(layout, units)
    points = np.empty((len(layout.lines), len(columns)))
    grouped = ""
    for place, column in enumerate(columns):
        text = _bare(layout, column, units[column])
        points[:, place] = values = _values(text, mark)
        if (wrong := np.abs(values) >= _LARGEST).any():
            raise _not_a_number(layout, int(wrong.argmax()), column, mark, int(wrong.sum()))
        if not grouped and _OTHER[mark] in text and (found := re.search(rf"[{_OTHER[mark]}]\d", text)):
            row = text.count("\0", 0, found.start())
            grouped = (
                f"Thousands are marked: {quoted(layout.cells(column)[row])} is read as {values[row]:.12g}."
            )
    removed = [f"{sign} in {quoted(layout.names[column])}" for column, sign in units.items() if sign]
    unit_report = f"Units are left off: {listed(removed)}." if removed else ""
    return points, [f"The decimal mark is a {_MARK_NAMES[mark]}.", *filter(None, [grouped, unit_report])]


def _shared_unit(cells: list[str]) -> str:
    """The unit that every value carries. Where units differ, they stay, and are refused."""
    present = (cell for cell in cells if not is_missing(cell))
    first = unit(next(present, ""))
    return first if first and all(unit(cell) == first for cell in present) else ""


def _bare(layout: Layout, column: int, sign: str) -> str:
    """A column's cells without their unit, as one string, which is quick to search and to change."""
    cells = layout.cells(column)
    if sign:
        cells = [cell if is_missing(cell) else cell.replace(sign, "") for cell in cells]
    return "\0".join(cells).replace("−", "-")


def _values(text: str, mark: Mark) -> Floats:
    """NaN where a cell is missing, and infinity where it is no number."""

    def careful(cell: str) -> float:
        value = np.nan if is_missing(cell) else number(cell, mark)
        return np.inf if value is None else value

    def quick(cell: str) -> float:
        try:
            return float(cell.replace(mark, "."))
        except ValueError:
            return careful(cell)

    # Python's own reading is far quicker, but it takes 1_000, and any point as a decimal point.
    plain = "_" not in text and (mark == "." or "." not in text)
    if plain:
        try:
            return np.array(text.replace(mark, ".").split("\0"), dtype=float)
        except ValueError:
            pass
    cells = text.split("\0")
    known = {cell: (quick if plain else careful)(cell) for cell in set(cells)}
    return np.array([known[cell] for cell in cells])


def _marked_cells(layout: Layout, units: dict[int, str]) -> Iterator[tuple[int, str]]:
    for column, sign in units.items():
        if "." in (text := _bare(layout, column, sign)) or "," in text:
            cells = zip(layout.lines, text.split("\0"), strict=True)
            yield from ((line, cell) for line, cell in cells if "." in cell or "," in cell)


def _find_mark(layout: Layout, units: dict[int, str]) -> Mark:
    """The mark under which the cells are numbers. Some, such as 1,234, are numbers under both."""
    commas = any("," in layout.table.packed[c] and "," in "".join(layout.cells(c)) for c in units)
    # Spreadsheets separate cells by semicolons where a point marks thousands.
    if not commas and layout.table.separator != ";":
        return "."
    votes: Counter[Mark] = Counter()
    doubts: dict[Mark, tuple[int, str]] = {}  # A cell that holds the mark and is a number either way
    for line, cell in islice(_marked_cells(layout, units), 200_000):
        fitting = [mark for mark in _OTHER if number(cell, mark) is not None]
        if len(fitting) == 1:
            votes.update(fitting)
        elif fitting:
            doubts.setdefault("," if "," in cell else ".", (line, cell))
        if votes.total() > 1000:
            break
    mark = max(_OTHER, key=lambda each: votes[each])
    # One cell may be a slip, and must not multiply others by a thousand.
    doubt = doubts.get(_OTHER[mark]) if votes else next(iter(doubts.values()), None)
    if doubt and votes[mark] < 2:
        line, cell = doubt
        small, large = sorted((number(cell, each) or 0 for each in _OTHER), key=abs)
        raise InputError(
            f"Line {line} has {quoted(cell)}, which could be {small:g} or {large:g}. "
            "Choose the decimal mark (--decimal)."
        )
    return mark


def _not_a_number(layout: Layout, row: int, column: int, mark: Mark, count: int) -> InputError:
    cell = layout.cells(column)[row]
    if number(cell, mark) is not None or cell.strip(" +-").lower() in ("inf", "infinity"):
        cause = "is not a finite number under 1e300. Correct it"
    elif number(cell, _OTHER[mark]) is not None:
        cause = f"does not fit the decimal {_MARK_NAMES[mark]}. Correct it, choose the mark (--decimal)"
    else:
        cause = f"is not a {'plain ' * is_quantity(cell)}number. Correct it"
    if row == 0 and not layout.headed:
        cause += ", say that the line is a header (--header)"
    more = f" The column has {count - 1:,} more like it." if count > 1 else ""
    return InputError(
        f"Line {layout.lines[row]}, column {quoted(layout.names[column])}: {quoted(cell)} {cause}, "
        f"or ignore the column or make it the id or label (--ignore, --id, --label).{more}"
    )
