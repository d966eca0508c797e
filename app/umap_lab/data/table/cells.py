"""What one cell of a table holds: a number, nothing, or a word."""

import re
import unicodedata
from collections.abc import Sequence

from umap_lab.core.types import Item
from umap_lab.data.notation import Mark, number

MARK_NAMES: dict[Mark, str] = {".": "point", ",": "comma"}
_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none", "missing", r"\n"}
_MISSING |= {"?", ".", "..", "-", "--", "–", "—"}
_UNITS = r"[kcmµμn][mgsLlV]|°[CF]?|k?Hz|k?Pa|k?cal|min|lbs?|ft|oz|ppm|k?m/[hs]"
_UNIT = re.compile(rf"[$€£¥%]|(?<=\d)(\s?({_UNITS})|\s([mgsLlhKVW]|in))\s*$")
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
VECTOR = re.compile(r"\s*[\[({]\s*[-+]?[\d.][-+\d.eE]*[,\s][-+\d.eE,\s]+[\])}]\s*")  # [0.1, 0.2, 0.3]


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING and cell != "Na"  # That one is sodium.


def meanings(cell: str) -> dict[Mark, float]:
    """The cell's value, without any unit, under each decimal mark that gives it one."""
    bare = _UNIT.sub("", cell)
    return {mark: value for mark in MARK_NAMES if (value := number(bare, mark)) is not None}


def is_number(cell: str) -> bool:
    """Whether a number was meant, so that "<5" or "(12)" is questioned rather than passed over as text."""
    bare = cell.strip().lstrip("-(<>≤≥~$€£¥ ").rstrip("-)%$€£¥ ")
    return number(bare, ".") is not None or number(bare, ",") is not None


def is_quantity(cell: str) -> bool:
    return is_number(cell) or is_number(_UNIT.sub("", cell)) or bool(VECTOR.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def a_few(items: Sequence[Item], most: int = 30) -> Sequence[Item]:
    """Evenly spread from the first to the last. Judging every cell in Python would take too long."""
    return items[:: len(items) // most + 1]


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether numbers are at least half of what is there, judged on a few cells from top to bottom."""
    judged = a_few([cell for cell in cells if not is_missing(cell)])
    return bool(judged) and 2 * sum(map(is_quantity, judged)) >= len(judged)


def shared_unit(cells: Sequence[str]) -> str:
    """The currency sign or unit that every cell carries. Where units differ, they stay, and are refused."""
    found = [_UNIT.search(cell) for cell in cells if not is_missing(cell)]
    units = {match[0].strip() if match else "" for match in found}
    return units.pop() if len(units) == 1 else ""


def tidy(cell: str) -> str:
    """Text as a reader sees it, so that what looks the same is the same."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())
