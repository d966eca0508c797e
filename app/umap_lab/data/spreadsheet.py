"""Writes CSV in which users' text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain

from umap_lab.data.notation import number

UTF8_MARK = "\ufeff"  # Without it, Excel takes the file for Windows text and garbles every accent.
# Where lists are split at semicolons or tabs, a cell can also start in the middle of ours.
_FORMULA_START = re.compile(r'(^|[;\t\n])(?=(?:[^\S\t\n]|")*[-+=@－＋＝＠])')


def to_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Numbers keep their full precision, and None is an empty cell. Write the text as UTF-8."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in chain([header], rows))
    # Some programs read the mark as part of the first heading, so it is left off where it changes nothing.
    written = text.getvalue()
    return written if written.isascii() else UTF8_MARK + written


def inert(cell: object) -> str:
    """The cell's text, with an apostrophe before whatever would start a formula."""
    if isinstance(cell, float | int):
        return str(cell)
    text = "" if cell is None else re.sub(r"\r\n?", "\n", str(cell))
    return text if number(text, ".") is not None else _FORMULA_START.sub(r"\1'", text)
