"""Writes CSV in which users' text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
# Where lists are split at semicolons or tabs, a cell can also start in the middle of ours.
_FORMULA_START = re.compile(r'(^|[;\t\n])(?=(?:[^\S\t\n]|")*[-+=@－＋＝＠])')


def to_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Numbers keep their full precision, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in chain([header], rows))
    return text.getvalue()


def _inert(cell: object) -> str:
    """The cell's text, with an apostrophe before whatever would start a formula."""
    text = "" if cell is None else re.sub(r"\r\n?", "\n", str(cell))
    return text if _NUMBER.fullmatch(text) else _FORMULA_START.sub(r"\1'", text)
