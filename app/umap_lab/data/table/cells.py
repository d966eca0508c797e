"""What one cell of a learner's table holds: a number, nothing, or a word."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from umap_lab.data.notation import listed

Mark = Literal[".", ","]  # The decimal mark

_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none", "missing", r"\n"}
_MISSING |= {"?", ".", "..", "-", "--", "–", "—"}


def _number_pattern(mark: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = str.maketrans(
    "−–‐＋－．，０１２３４５６７８９\xa0\u202f\u2009", "---+-.,0123456789   ", "\u200b\ufeff"
)
_UNITS = r"[kcmµμn][mgsLlV]|°[CF]?|k?Hz|k?Pa|k?cal|min|lbs?|ft|oz|ppm|k?m/[hs]"
_UNIT = re.compile(rf"[$€£¥%]|(?<=\d)(\s?({_UNITS})|\s([mgsLlhKVW]|in))\s*$")
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


def number(cell: str, mark: Mark) -> float | None:
    """The cell's value under this decimal mark, if it has one."""
    text = cell.translate(_PLAIN).strip()
    if not _NUMBER[mark].fullmatch(text):
        return None
    return float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))


def is_number(cell: str) -> bool:
    """Whether a number was meant, so that "<5" or "(12)" is questioned rather than passed over as text."""
    text = cell.translate(_PLAIN).strip().lstrip("-(<>≤≥~$€£¥ ").rstrip("-)%$€£¥ ")
    return bool(_NUMBER["."].fullmatch(text) or _NUMBER[","].fullmatch(text))


def unit(cell: str) -> str:
    """The currency sign or common unit that the cell carries, if any."""
    found = _UNIT.search(cell)
    return found[0].strip() if found else ""


def is_quantity(cell: str) -> bool:
    return is_number(cell) or is_number(_UNIT.sub("", cell))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether numbers are at least half of what is there, judged on a hundred cells from top to bottom."""
    spread = cells[:: len(cells) // 100 + 1]
    present = [cell for cell in spread if not is_missing(cell)]
    present = present or [cell for cell in dict.fromkeys(cells) if not is_missing(cell)][:100]
    return bool(present) and 2 * sum(map(is_quantity, present)) >= len(present)


def tidy(cell: str) -> str:
    """Text as a reader sees it, so that what looks the same is the same."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed([*map(str, lines)], 10)}"
