"""The numbers that a lesson quotes, and the comparisons that it makes. The engine decides them all."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES, WHOLES, look_up, resolve
from umap_lab.lab.settings import FIELDS, Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.teaching.course import check_name
from umap_lab.teaching.lesson import Choice, Claim

NAME = r"(?P<run>[^\W\d]\w*)\.(?P<quantity>[A-Za-z_]\w*(?:\((?:[^(){}]|\([^(){}]*\))*\))?)"
OPERAND = re.compile(rf"\s*(?:(?P<factor>-?\d*\.?\d+)\s*\*\s*)?{NAME}\s*")
QUOTATION = re.compile(rf"\{{{NAME}(?::(?P<decimals>\d))?\}}")
QUOTED_DECIMALS = 3
SAME = 1e-5  # Rounding alone moves a fitted point by a few millionths.


class Evidence:
    """A lesson's runs, each computed when first quoted."""

    def __init__(self, runs: Mapping[str, Settings]) -> None:
        self.runs = {name: Snapshot(settings) for name, settings in runs.items()}

    def snapshot(self, run: str) -> Snapshot:
        check_name("run", run, self.runs)
        return self.runs[run]

    def number(self, name: str) -> tuple[Snapshot, Ref]:
        """The run and the number that `after.w(P1, P3)` names."""
        match = _operand(name)
        snapshot = self.snapshot(match["run"])
        return snapshot, resolve(snapshot, match["quantity"])

    def value(self, operand: str | float) -> Any:
        if not isinstance(operand, str):
            return operand
        match = _operand(operand)
        if whole := WHOLES.get(match["quantity"]):
            return whole[1](self.snapshot(match["run"])) * float(match["factor"] or 1)
        return look_up(*self.number(operand))[1] * float(match["factor"] or 1)

    def holds(self, claim: Claim) -> bool:
        # No short cut: a mistake in a later comparison must come to light too.
        verdicts = [compare(self.value(left), sign, self.value(right)) for left, sign, right in claim]
        return all(verdicts)

    def is_right(self, choice: Choice) -> bool:
        """A choice is right if its claim holds, or if it says so itself; with both, both must agree."""
        return self.holds(choice.claim) and (bool(choice.claim) if choice.right is None else choice.right)

    def fill(self, text: str) -> str:
        """Replace each `{run.quantity}` by its value."""
        return QUOTATION.sub(self._quote, text)

    def _quote(self, match: re.Match[str]) -> str:
        snapshot, name = self.snapshot(match["run"]), match["quantity"]
        if name in FIELDS and getattr(snapshot.settings, name) is not None:
            return snapshot.settings.shown(name)
        ref = resolve(snapshot, name)
        quantity = QUANTITIES[ref.name]
        usual = quantity.decimals and min(quantity.decimals, QUOTED_DECIMALS)
        return quantity.format(
            look_up(snapshot, ref)[1], int(match["decimals"]) if match["decimals"] else usual
        )


def _operand(text: str) -> re.Match[str]:
    if match := OPERAND.fullmatch(text):
        return match
    raise InputError(
        f"{quoted(text)} should name a run and a quantity, like after.loss or 5 * before.rho(P1)."
    )


def compare(left: Any, sign: str, right: Any) -> bool:
    same = np.shape(left) == np.shape(right) and bool(np.all(abs(left - right) <= SAME + 1e-6 * abs(right)))
    if sign in ("=", "!="):
        return same == (sign == "=")
    if np.ndim(left) or np.ndim(right):
        raise InputError(f"A whole table can be compared with = or != only, not {sign}.")
    return "=" in sign if same else bool(left < right) == ("<" in sign)
