"""What a setting may be just now: its declaration, narrowed by the data or by a lesson's step."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, Literal

import param

from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, number, quoted, read_number, short


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    step: float = 1
    exact: bool = True  # Whether a typed value must lie on a step too

    def __contains__(self, value: float) -> bool:
        steps = (value - self.low) / self.step
        return self.low <= value <= self.high and (not self.exact or abs(steps - round(steps)) < 1e-9)

    def __str__(self) -> str:
        span = f"from {short(self.low)} to {short(self.high)}"
        if not self.exact:
            return span
        return f"a whole number {span}" if self.step == 1 else f"{span} in steps of {short(self.step)}"

    def values(self) -> list[Any]:
        if isinstance(self.low, int) and isinstance(self.step, int):
            return list(range(self.low, int(self.high) + 1, self.step))
        count = int((self.high - self.low) / self.step + 1e-9) + 1
        return [self.tidy(self.low + place * self.step) for place in range(count)]

    def tidy(self, value: float) -> float:
        """One spelling for one value: 0.6 for 0.6000000000000001, and 3 for 3.0."""
        value = float(f"{value:.12g}")
        return int(value) if value.is_integer() and abs(value) < 1e15 else value

    def nearest(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        return value if value in self else self.tidy(value - (value - self.low) % self.step)

    def read(self, label: str, given: object) -> float:
        comma: Literal["thousands"] | None = "thousands" if self.exact and self.step >= 1 else None
        try:
            value = self.tidy(read_number(str(given), comma))
        except InputError:
            if not comma and "," in str(given) and number(str(given), ",") is not None:
                raise  # It reads in two ways, and this error names both.
            value = None
        if value is None or value not in self:
            raise InputError(f"{label} must be {self}, not {quoted(given)}.")
        if not self.exact:
            return value
        steps = round((value - self.low) / self.step)
        return self.tidy(self.low + steps * self.step)


@dataclass(frozen=True)
class Options:
    labels: Mapping[Any, str]

    def __contains__(self, value: object) -> bool:
        return value in self.labels

    def __str__(self) -> str:
        if len(self.labels) < 40:
            return listed([str(value) for value in self.labels], most=40, joint="or")
        first = ", ".join(map(str, islice(self.labels, 3)))
        return f"{first} or one of {len(self.labels) - 3:,} more"

    def __hash__(self) -> int:
        return hash(tuple(islice(self.labels, 40)))

    def only(self, *values: object) -> "Options":
        return Options({value: self.labels[value] for value in values})

    def values(self) -> list[Any]:
        return list(self.labels)

    def nearest(self, value: object) -> Any:
        return value if value in self else next(iter(self.labels))

    def read(self, label: str, given: object) -> Any:
        text = str(given).strip()
        if text in self.labels:
            return text
        typed = text.casefold()
        for value, words in self.labels.items():
            if typed in (str(value).casefold(), words.casefold()):
                return value
        raise InputError(f"{label} must be {self}, not {quoted(given)}.")


Allowed = Range | Options


@cache
def as_declared(declaration: Any) -> Allowed:
    """All that a number's bounds or a selector's objects allow."""
    if isinstance(declaration, param.Selector):
        return Options({value: words for words, value in declaration.names.items()})
    low, high = declaration.bounds
    return Range(low, high, declaration.step or 1, exact=isinstance(declaration, param.Integer))
