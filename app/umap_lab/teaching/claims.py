"""The numbers that a lesson quotes, and the comparisons that it makes. The engine decides them all."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted, short
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES, WHOLES, look_up, resolve
from umap_lab.lab.settings import SETTINGS, Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.teaching.lesson import Choice, Claim, Comparison, Sign
from umap_lab.teaching.mistakes import check_name

NAME = r"(?P<run>[^\W\d]\w*)\.(?P<quantity>[A-Za-z_]\w*(?:\((?:[^(){}]|\([^(){}]*\))*\))?)"
OPERAND = re.compile(rf"\s*(?:(?P<factor>-?\d*\.?\d+)\s*\*\s*)?{NAME}\s*")
QUOTATION = re.compile(rf"\{{{NAME}(?::(?P<decimals>\d))?\}}")
PICKED = re.compile(r"(?<=[(,])\s*picked\s*(?=[,)])")
MIRRORED: dict[Sign, Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
SIGN_WORDS = {"<": "below ", "<=": "at most ", "=": "", "!=": "other than ", ">=": "at least ", ">": "above "}
QUOTED_DECIMALS = 3
SAME = 1e-5  # Rounding alone moves a fitted point by a few millionths.


class Evidence:
    """A lesson's runs, each computed when first quoted."""

    def __init__(self, runs: Mapping[str, Settings]) -> None:
        self.runs = runs
        self._snapshots: dict[str, Snapshot] = {}

    def snapshot(self, run: str) -> Snapshot:
        check_name("run", run, self.runs)
        if run not in self._snapshots:
            self._snapshots[run] = Snapshot(self.runs[run])
        return self._snapshots[run]

    def resolve(self, run: str, name: str) -> Ref:
        """The number of a run that `w(P1, P3)` names. `picked` stands for the learner's inspected point."""
        snapshot = self.snapshot(run)
        if PICKED.search(name) and "picked" not in snapshot.ids:
            now = self.snapshot("now")
            name = PICKED.sub(lambda _: now.ids[now.inspected], name)
        return resolve(snapshot, name)

    def number(self, name: str) -> tuple[Snapshot, Ref]:
        """The run and the number that `after.w(P1, P3)` names."""
        match = _operand(name)
        return self.snapshot(match["run"]), self.resolve(match["run"], match["quantity"])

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
        """Replace each `{run.quantity}` by its value, or by “?” if the learner's settings lack it."""

        def value_or_mark(match: re.Match[str]) -> str:
            try:
                return self.quote(match)
            except InputError:
                return "?"

        return QUOTATION.sub(value_or_mark, text)

    def quote(self, match: re.Match[str]) -> str:
        snapshot, name = self.snapshot(match["run"]), match["quantity"]
        if name in SETTINGS and snapshot.settings[name] is not None:
            return snapshot.settings.shown(name)
        ref = self.resolve(match["run"], name)
        return briefly(ref, look_up(snapshot, ref)[1], int(match["decimals"]) if match["decimals"] else None)

    def shortfall(self, comparison: Comparison) -> str:
        """A comparison that does not hold yet, as a sentence."""
        left, sign, right = comparison
        if "now." in str(right) and "now." not in str(left):
            left, sign, right = right, MIRRORED.get(sign, sign), left
        if not isinstance(left, str):
            return ""
        match = _operand(left)
        if whole := WHOLES.get(match["quantity"]):
            return f"{whole[0]} must be {'as before' if sign == '=' else 'changed'}."
        snapshot, ref = self.number(left)
        label, value = look_up(snapshot, ref)
        name, unit = name_and_unit(label)
        demand = self.demand((left, sign, right))
        return f"{name} is {briefly(ref, value)}{unit}, and needs to be {demand}{unit}."

    def demand(self, comparison: Comparison) -> str:
        """What a comparison asks of the quantity on its left, such as “below 2”."""
        left, sign, right = comparison
        factor = float(_operand(str(left))["factor"] or 1) or 1
        bound = self.value(right) / factor
        words = SIGN_WORDS[MIRRORED.get(sign, sign) if factor < 0 else sign]
        is_as_typed = not isinstance(right, str) and factor == 1
        return words + (short(bound) if is_as_typed else briefly(self.number(str(left))[1], bound))


def name_and_unit(label: str) -> tuple[str, str]:
    """A table says “Neighbors kept, in %”, where a sentence puts the sign after the number."""
    name = label.removesuffix(", in %")
    return name, "" if name == label else "%"


def briefly(ref: Ref, value: float, decimals: int | None = None) -> str:
    """A quantity's value with as few decimals as running text can bear."""
    quantity = QUANTITIES[ref.name]
    usual = quantity.decimals and min(quantity.decimals, QUOTED_DECIMALS)
    text = quantity.format(value, usual if decimals is None else decimals)
    return f"{int(text):,}" if text.isdecimal() else text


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
    if same:
        return sign in ("<=", ">=")
    return bool(left < right if sign in ("<", "<=") else left > right)
