"""Cuts the bytes of a learner's table into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from umap_lab.core.types import InputError
from umap_lab.data.table.cells import is_quantity, is_word, tidy

MAX_BYTES = 50 * 2**20
MAX_ROWS = 20_000
MAX_FEATURES = 1_000
MAX_COLUMNS = MAX_FEATURES + 20  # Room for ids, labels and notes
MAX_LINE_LENGTH = 100_000
MAX_LINES = 2**20  # Empty ones too: a spreadsheet may write out its whole sheet.
TOP = 200  # The layout is judged on this many rows; titles and headers must lie within them.

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", " ": "spaces"}
ONE_COLUMN = "\0"  # A separator that no text holds

TOO_LONG = f"The table has more than {MAX_ROWS:,} rows, which is the limit. Take a sample of its rows."
TOO_WIDE = f"The table has more than {MAX_FEATURES:,} feature columns, which is the limit. Keep fewer."
_SAVE_AS_CSV = 'Save the table as "CSV UTF-8", or copy its cells and paste them.'
_NESTED = re.compile(r'\s*(\[\s*([\[{]|-?\d.*[, ]|$)|\{\s*("|$)|array\()')
_NO_CELLS = re.compile(r'[\s,;|"]*$|```|(?=.*---)[-+|:\s]*$')  # Empty, or a fence or rule of Markdown


@dataclass(frozen=True, eq=False)
class Table:
    """Every row that is not empty, titles and header included."""

    name: str
    separator: str
    lines: tuple[int, ...]  # Where each row starts in the file, from 1
    empty: frozenset[int]  # The lines without cells
    lengths: tuple[int, ...]  # How many cells each row has
    top: tuple[list[str], ...]  # The first rows
    bottom: tuple[list[str], ...]  # The last rows
    packed: tuple[str, ...]  # One string a column: a string for each cell would take ten times the memory.

    def column(self, index: int) -> list[str]:
        """One cell for each row; short rows give empty ones."""
        return self.packed[index].split("\0")


def parse(content: bytes, name: str) -> Table:
    name = tidy(name[:100]) or "The table"
    lines = _lines(content, name)
    if declared := re.fullmatch(r'"?sep=([\t;|, ])"?[,;]*\n', lines[0] if lines else "", re.IGNORECASE):
        lines[0] = "\n"
    empty = frozenset(number for number, line in enumerate(lines, 1) if _NO_CELLS.match(line))
    filled = [line for number, line in enumerate(lines, 1) if number not in empty]
    if not filled:
        raise InputError(f"{name} is empty.")
    if _NESTED.match(filled[0]):
        raise InputError(f"{name} is JSON or a printed array. Give a table without brackets, such as CSV.")
    if len(filled) > MAX_ROWS + TOP and not any(line.count('"') % 2 for line in filled):
        raise InputError(TOO_LONG)  # No cell spans lines, so there is no need to cut them up first.
    separator = declared[1] if declared else _find_separator(filled[:TOP])
    return _pack(_rows(lines, separator, empty), name, separator, empty)


def _lines(content: bytes, name: str) -> list[str]:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 2**20} MB, which is the limit.")
    not_text = InputError(
        f"{name} is not UTF-8 text: it is a workbook (such as .xlsx), another binary file, "
        f"or text in another encoding. {_SAVE_AS_CSV}"
    )
    if b"\0" in content:
        raise not_text
    try:
        lines = list(islice(_pieces(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig")), MAX_LINES + 1))
    except UnicodeDecodeError:
        raise not_text from None
    if len(lines) > MAX_LINES:
        raise InputError(TOO_LONG)
    for index, line in enumerate(lines[:TOP]):
        if not line.startswith("# "):
            break
        lines[index] = line[2:]  # NumPy writes its header as a comment.
    return lines


def _pieces(text: io.TextIOWrapper) -> Iterator[str]:
    while line := text.readline(MAX_LINE_LENGTH + 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(
                f"A line is longer than {MAX_LINE_LENGTH:,} characters, which is the limit. "
                f"A table has a line for each point and at most {MAX_FEATURES:,} feature columns."
            )
        yield line


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _find_separator(lines: list[str]) -> str:
    """The one that frees numbers and cuts the most lines alike."""
    first, rest = lines[0], lines[1:]
    if not any(map(is_word, rest)) and not any(s in first and s in "".join(rest) for s in SEPARATORS):
        return ONE_COLUMN  # Any comma below is a decimal comma.

    def merit(separator: str) -> tuple[bool, int, int]:
        rows = [row[:MAX_COLUMNS] for line in lines for row in _reader([line], separator)]
        if separator == " ":  # "Sample 1,35" under "sample name,x" is cut by its comma.
            rows = [row for row in rows if not any(map(_joins_words, row[:25]))] or [[]]
        width, count = Counter(map(len, rows)).most_common(1)[0]
        cells = [cell for row in rows if len(row) == width > 1 for cell in row[:25] + row[25:][-25:]]
        digits = sum(sum(map(str.isdigit, cell)) for cell in cells if is_quantity(cell))
        return digits > 0, count * (width > 1), digits

    best = max(SEPARATORS, key=merit)
    return best if merit(best)[1] else ONE_COLUMN


def _joins_words(cell: str) -> bool:
    return is_word(cell) and any(separator in cell for separator in "\t;,")


def _rows(lines: list[str], separator: str, empty: frozenset[int]) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line number."""
    remaining = enumerate(lines, 1)
    for number, line in remaining:
        if number in empty:
            continue
        used = [line]

        def onward(used: list[str] = used) -> Iterator[str]:
            """The row's first line, and as many more as an open quote asks for."""
            yield used[0]
            for _, more in remaining:
                used.append(more)
                yield more

        try:
            row = next(_reader(onward(), separator))
            if len(used) > 1:  # A stray quote must not swallow the rows below it.
                next(_reader(used, separator, strict=True))
        except csv.Error:
            raise InputError(f'Line {number} opens a quote (") that is not closed. Remove it.') from None
        if any(row[MAX_COLUMNS:]):
            raise InputError(TOO_WIDE)
        yield number, row[:MAX_COLUMNS]


def _pack(rows: Iterator[tuple[int, list[str]]], name: str, separator: str, empty: frozenset[int]) -> Table:
    lines: list[int] = []
    lengths: list[int] = []
    top: list[list[str]] = []
    bottom: list[list[str]] = []
    blocks = []
    while block := list(islice(rows, TOP)):
        cells = [row for _, row in block]
        lines += [line for line, _ in block]
        lengths += map(len, cells)
        if len(lines) > MAX_ROWS + TOP:
            raise InputError(TOO_LONG)
        top, bottom = top or cells, (bottom + cells)[-TOP:]
        blocks.append((["\0".join(column) for column in zip_longest(*cells, fillvalue="")], len(cells)))
    packed = tuple(
        "\0".join(columns[index] if index < len(columns) else "\0" * (count - 1) for columns, count in blocks)
        for index in range(max(lengths))
    )
    return Table(name, separator, tuple(lines), empty, tuple(lengths), tuple(top), tuple(bottom), packed)
