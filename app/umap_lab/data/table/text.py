"""Finds a text table's separator, its rows and its decimal mark, and has pandas parse it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np
import pandas as pd

from umap_lab.core.types import InputError, Progress, blocks
from umap_lab.data.choices import Choices
from umap_lab.data.limits import MAX_COLUMNS, MAX_ROWS, check_size
from umap_lab.data.notation import Mark, counted, number, quoted
from umap_lab.data.table.cells import VECTOR, is_quantity, is_word, shared_unit, tidy
from umap_lab.data.table.layout import WIDEST_VIEW, Layout, Row, rows_below
from umap_lab.data.table.table import MARK_NAMES, Table, distinct_names, on_lines, two_meanings

TOP = 200  # Titles and headers must lie within this many rows of the top, and notes of the bottom.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", " ": "spaces"}
ONE_COLUMN = "\x1f"  # A separator that no table holds

_DECLARED = re.compile(r'(?i)"?sep=([\t;|, ])"?[,;]*\n')
_NESTED = re.compile(r'\s*(\[\s*([\[{]|-?\d.*[, ]|$)|\{\s*("|$)|array\()')
_NO_CELLS = re.compile(r'[\s,;|"]*$|```|(?=[-+|:\s]*---)[-+|:\s]*$')  # Empty, or a fence or rule of Markdown
_LEADING_ZERO = re.compile(r"0\d+")

Record = tuple[int, str]  # The line on which a row starts, and its text
csv.field_size_limit(2**24)  # One cell may hold a whole vector.


def parse_text(text: str, name: str, choices: Choices, progress: Progress, separator: str = "") -> Table:
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() - 1 :], declared[1]
    first_lines = [line for _, line in islice(_filled_lines(text), TOP)]
    if not first_lines:
        raise InputError(f"{name} is empty.")
    if _NESTED.match(first_lines[0]):
        raise InputError(f"{name} is JSON or a printed array. Give a table without brackets, such as CSV.")
    separator = separator or _find_separator(first_lines)
    records = list(islice(_records(text, separator), MAX_ROWS + 2 * TOP))
    lengths = _lengths(records, separator, name, choices)

    def rows(some: list[Record]) -> list[Row]:
        return [Row(line, _cells(record, separator)) for line, record in some]

    layout = Layout(rows(records[:TOP]), separator)
    headings, start, report = _top(layout, choices.header)
    stop = len(records) - rows_below(rows(records[start:][-TOP:]))
    if notes := rows(records[stop:]):
        lines = on_lines([row.line for row in notes])
        report.append(f"Skipped {lines} below the table, as totals or notes: {quoted(notes[0].filled[0])}.")
    if stop - start < 3 and not choices.transpose:
        raise InputError(f"A map needs at least 3 rows of data; {name} has {max(stop - start, 0)}.")

    width = max(layout.width, len(headings))
    body = records[start:stop]
    for (line, record), length in zip(body, lengths[start:stop], strict=True):
        # A row may leave out text at its end, but a number that is absent or extra would shift the others.
        if length <= max(layout.numeric, default=0) or (
            length > width and any(_cells(record, separator)[width:])
        ):
            raise InputError(
                f"Line {line} has {counted(length, 'cell')} where the table has {width}. Give each "
                "row a cell for every column, put quotes around cells that hold "
                f"{SEPARATORS.get(separator, 'separators')}, or delete the line."
            )

    sample = layout.rows[start:stop]
    mark = choices.decimal or _find_mark(sample, layout, report)
    frame = _parse(body, [[row[c] for row in sample[:5]] for c in range(width)], separator, mark, progress)
    padded = [*map(tidy, headings), *[""] * (width - len(headings))]
    names = distinct_names(padded)
    columns = {names[place]: column.to_numpy() for place, column in frame.items()}
    while not padded.pop() and padded and frame[len(padded)].replace("", None).isna().all():
        columns.popitem()  # A separator at the end of each line makes no column.
    first = layout.used[0]
    row_names = names[first] if headings and not "".join(headings[: first + 1]) else None
    return Table(
        name, columns, np.array([line for line, _ in body]), "line", {}, row_names, mark, tuple(report)
    )


def _filled_lines(text: str) -> Iterator[Record]:
    for line_number, found in enumerate(re.finditer(r"(?m)^.*", text), 1):
        line = found[0]
        if not _NO_CELLS.match(line):
            # NumPy writes its header as a comment.
            yield line_number, line.removeprefix("# ") if line_number <= TOP else line


def _records(text: str, separator: str) -> Iterator[Record]:
    """The rows that are not empty. A quoted cell may run over several lines."""
    cell = rf' *"(?:[^"]|"")*+" *+|(?! *")[^{separator}]*+'
    complete = re.compile(rf"(?:(?:{cell})[{separator}])*+(?:{cell})")
    lines = _filled_lines(text)
    for line_number, record in lines:
        if record.count('"') % 2 and not complete.fullmatch(record):
            more = [record]
            for _, line in lines:
                more.append(line)
                if line.count('"') % 2:
                    break
            record = "\n".join(more)
            if record.count('"') % 2 or not complete.fullmatch(record):
                raise InputError(f'Line {line_number} opens a quote (") that is not closed. Remove it.')
        yield line_number, record.strip() if separator == " " else record


def _cells(record: str, separator: str) -> list[str]:
    reader = csv.reader([record.strip(" ")], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]


def _lengths(records: list[Record], separator: str, name: str, choices: Choices) -> list[int]:
    """How many cells each row has. A table past a limit is refused here, before anything is parsed."""
    check_size(name, rows=len(records) - 2 * TOP + 1)
    lengths, total = [], 0
    for _, record in records:
        is_plain = separator != " " and '"' not in record
        lengths.append(record.count(separator) + 1 if is_plain else len(_cells(record, separator)))
        total += lengths[-1]
        check_size(name, values=total)
    rows, columns = (max(lengths), len(records)) if choices.transpose else (len(records), max(lengths))
    check_size(name, rows=rows - 2 * TOP, features=columns if columns > MAX_COLUMNS else 0)
    return lengths


def _find_separator(lines: list[str]) -> str:
    """The one that frees numbers and cuts the most lines alike."""
    lines = lines[: max(20, 2**20 // len(lines[-1]))]  # A few long lines tell as much as many short ones.
    first, *rest = lines
    if not any(map(is_word, rest)) and not any(
        each in first and each in "".join(rest) for each in SEPARATORS
    ):
        return ONE_COLUMN  # Any comma below is a decimal comma.

    def joins_words(cell: str) -> bool:
        return is_word(cell) and not VECTOR.fullmatch(cell) and any(each in cell for each in "\t;,")

    def merit(separator: str) -> tuple[bool, int, int]:
        rows = [_cells(line, separator) for line in lines]
        if separator == " ":  # "Sample 1,35" under "sample name,x" is cut by its comma.
            rows = [row for row in rows if not any(map(joins_words, row[:WIDEST_VIEW]))] or [[]]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        cells = [cell for row in rows if len(row) == width > 1 for cell in row[-WIDEST_VIEW:]]
        digits = sum(sum(map(str.isdigit, cell)) for cell in cells if is_quantity(cell))
        cuts = width > 1 and (digits > 0 or separator != " ")  # Spaces between words separate nothing.
        return digits > 0, count if cuts else 0, digits

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][1] else ONE_COLUMN


def _top(layout: Layout, header: bool | None) -> tuple[list[str], int, list[str]]:
    """The headings, the row at which the data starts, and a report."""
    report = [f"Cells are separated by {SEPARATORS[layout.separator]}."] if layout.width > 1 else []
    at = None if header is False else layout.header(certain=bool(header))
    if at is None:
        headings, titles = [], layout.titles(certain=header is False)
        start = titles
        report.append("There is no header: the first row is data.")
    else:
        headings, titles, start = layout.headings(at).cells, at, at + 1
        report.append(f"Line {layout.rows[at].line} is the header.")
        if layout.holds_units(start):
            report.append(f"Skipped line {layout.rows[start].line}, which holds units or further headings.")
            start += 1
    if skipped := layout.rows[:titles]:
        lines = on_lines([row.line for row in skipped])
        report.append(f"Skipped {lines} above the table: {quoted(' '.join(skipped[0].filled))}.")
    body = layout.rows[start:]
    if gaps := [row.line - 1 for above, row in pairwise(body) if row.line > above.line + 1]:
        report.append(f"Skipped what is empty at {on_lines(gaps)}.")
    return headings, start, report


def _find_mark(rows: Sequence[Row], layout: Layout, report: list[str]) -> Mark | None:
    """The mark under which the first rows are numbers. Some, such as 1,234, are numbers under both."""
    votes: Counter[Mark] = Counter()
    doubts: dict[str, tuple[int, str]] = {}  # For each mark, a cell that holds it and is a number either way
    for column in layout.numeric:
        unit = shared_unit([row[column] for row in rows])
        for row in rows:
            cell = row[column].replace(unit, "")
            fitting = [mark for mark in MARK_NAMES if number(cell, mark) is not None]
            if len(fitting) == 1:
                votes.update(fitting)
            elif fitting and ("," in cell or "." in cell):
                doubts.setdefault("," if "," in cell else ".", (row.line, cell))
    # Points are decimal points, unless there are commas too. Semicolons tell of a language that uses them.
    if layout.separator != ";" and not votes[","] and "," not in doubts:
        return "." if votes or doubts else None
    mark = max(MARK_NAMES, key=lambda each: votes[each]) if votes else None
    for sign, (line, cell) in doubts.items():
        # One cell may be a slip, and must not multiply others by a thousand.
        if mark is None or (sign != mark and votes[mark] < 2):
            raise two_meanings(f"Line {line}", cell)
        if sign != mark:
            report.append(f"Thousands are marked: {quoted(cell)} is read as {number(cell, mark):.12g}.")
    return mark


def _parse(
    body: list[Record], samples: list[list[str]], separator: str, mark: Mark | None, progress: Progress
) -> pd.DataFrame:
    """pandas reads plain numbers. A column with any other cell stays text, until its role is known."""
    as_text = {
        place: object
        for place, cells in enumerate(samples)
        if any(map(_LEADING_ZERO.fullmatch, cells)) or is_word(cells[0])
    }
    decimal = mark or ("," if separator == ";" else ".")
    pieces = [
        pd.read_csv(
            io.StringIO("\n".join(record for _, record in body[block])),
            sep=r"\s+" if separator == " " else separator,
            names=range(len(samples)),
            usecols=range(len(samples)),
            index_col=False,
            dtype=as_text,
            decimal=ONE_COLUMN if decimal == separator else decimal,
            na_values=[""],
            keep_default_na=False,
            skipinitialspace=True,
            float_precision="round_trip",
            low_memory=False,
        )
        for block in blocks(len(body), len(samples), progress, cells=2**23)
    ]
    return pd.concat(pieces)
