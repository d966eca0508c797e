"""The ways to answer: type a number, take a choice, or pick points.

Each reads what a learner sends, and raises `InputError` for what is no answer at all.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

from umap_lab.core.types import InputError
from umap_lab.data.notation import fixed, listed, quoted, read_number, short

DECIMALS = 3  # of every number that an exercise shows
TOLERANCE = 0.01


class Form:
    name: ClassVar[str]

    def read(self, text: str) -> Any:
        raise NotImplementedError

    def write(self, answer: Any) -> str:
        return str(answer)

    def matches(self, given: Any, answer: Any) -> bool:
        return given == answer

    def tells_apart(self, first: Any, second: Any) -> bool:
        """Whether nothing that a learner sends could be taken for both."""
        return first != second


@dataclass(frozen=True)
class Number(Form):
    label: str
    name = "number"
    note = f"to within {TOLERANCE}"

    def read(self, text: str) -> float:
        return read_number(text, comma="decimal")

    def write(self, answer: float) -> str:
        return short(answer)

    def matches(self, given: float, answer: float) -> bool:
        return abs(given - answer) <= TOLERANCE + 1e-12

    def tells_apart(self, first: float, second: float) -> bool:
        return abs(first - second) > 3 * TOLERANCE


class Count(Number):
    note = "a whole number"

    def read(self, text: str) -> float:
        if (count := read_number(text, comma="decimal")) < 0 or not count.is_integer():
            raise InputError(f"{quoted(text)} is not a count. Type a whole number.")
        return count


@dataclass(frozen=True)
class Choice(Form):
    options: tuple[str, ...]
    name = "choice"

    def read(self, text: str) -> str:
        """The page names an option by its position."""
        by_position = {str(n): option for n, option in enumerate(self.options)}
        if text not in by_position:
            raise InputError("That is not one of the choices.")
        return by_position[text]


@dataclass(frozen=True)
class Points(Form):
    options: tuple[str, ...]
    single: bool = False
    name = "points"

    def read(self, text: str) -> frozenset[str]:
        if not (names := frozenset(text.split())):
            raise InputError("Pick a point first, on the plot or with its button.")
        if strangers := names.difference(self.options):
            raise InputError(f"{quoted(min(strangers))} is not one of the points to pick from.")
        return names

    def write(self, answer: frozenset[str]) -> str:
        return listed([name for name in self.options if name in answer])


def rounded(value: float) -> str:
    return fixed(value, DECIMALS)
