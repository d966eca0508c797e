"""Numbers as people type them and as the course prints them."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from umap_lab.core.types import InputError

Mark = Literal[".", ","]  # The decimal mark


def _number_pattern(mark: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+(?:[{mark}]\d*)?"
    plain = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"  # 3.750e3 never groups thousands.
    return re.compile(rf"[-+]?(?:{grouped}|{plain})", re.ASCII)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_FOR_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_PLAIN = str.maketrans(
    "−–‐＋－．，０１２３４５６７８９\xa0\u202f\u2009", "---+-.,0123456789   ", "\u200b\ufeff"
)


def number(text: str, mark: Mark) -> float | None:
    """The text's value under this decimal mark, if it has one. The other mark may group thousands."""
    plain = text.translate(_PLAIN).strip()
    if not _NUMBER[mark].fullmatch(plain):
        return None
    return float(plain.translate(_FOR_PYTHON[mark]))


def read_number(text: str, comma: Literal["decimal", "thousands"] | None = None) -> float:
    """Read `0,62`, `.62`, `6.2e-1` or `− 0.62`, as typed into a field.

    `1,000` could be one or a thousand. It is refused, unless `comma` says what it means in this field.
    """
    plain = "".join(text.split())
    if not plain:
        raise InputError("Type a number.")
    value, with_decimal_comma = number(plain, "."), number(plain, ",")
    if value is None:
        value = with_decimal_comma
    elif "," in plain and with_decimal_comma is not None:
        if comma is None:
            both = f"{short(with_decimal_comma)} or {short(value)}"
            raise InputError(f"{quoted(text)} could be {both}. Type the one that you mean, with no comma.")
        value = with_decimal_comma if comma == "decimal" else value
    if value is None or len(plain) > 40 or not math.isfinite(value):
        raise InputError(f"{quoted(text)} is not a number. Type one such as 0.62.")
    return value + 0.0  # Turns −0 into 0.


def quoted(text: object) -> str:
    """A user's text, short enough for a message, on one line, and with nothing that a terminal would obey."""
    line = "".join(filter(str.isprintable, " ".join(str(text)[:1000].split())))
    return f"“{line[:40]}{'…' if len(line) > 40 else ''}”"


def fixed(value: float, decimals: int = 6) -> str:
    """So many decimals; a huge value gets a power of ten."""
    return format(value, f"z.{decimals}f" if abs(value) < 1e9 else ".6e").replace("-", "−")


def visible(value: float, decimals: int = 6) -> str:
    """Like `fixed`, but a tiny value keeps its digits: a formula cannot divide by 0.000000."""
    return format(value, ".3e").replace("-", "−") if 0 < abs(value) < 1e-4 else fixed(value, decimals)


def short(value: float) -> str:
    """No more digits than the value has: 3, 0.2, −2.25."""
    return f"{value:z.10g}".replace("-", "−")


def counted(count: int, noun: str) -> str:
    """`1 row`, or `1,200 rows`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str], most: int = 8, joint: str = "and") -> str:
    """`A, B and C`, or `A, B and 30 more`."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
