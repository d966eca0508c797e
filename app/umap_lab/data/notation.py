"""Numbers as people type them and as the course prints them."""

import math
import re
from collections.abc import Sequence

from umap_lab.core.types import InputError

NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)
SPELLINGS = str.maketrans({",": ".", "−": "-", "–": "-"})


def read_number(text: str) -> float:
    """Read `0,62`, `.62`, `6.2e-1` or `− 0.62`."""
    plain = "".join(text.split()).translate(SPELLINGS)
    if len(plain) > 40 or not NUMBER.fullmatch(plain) or not math.isfinite(value := float(plain)):
        raise InputError(
            f"{quoted(text)} is not a number. Type one such as 0.62." if plain else "Type a number."
        )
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


def listed(names: Sequence[str], most: int = 8, joint: str = "and") -> str:
    """`A, B and C`, or `A, B and 30 more`."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
