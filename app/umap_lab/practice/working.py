"""A worked answer: the quantities' own derivations, in the rounded numbers that the exercise shows."""

from copy import copy
from dataclasses import dataclass, replace

from markupsafe import Markup

from umap_lab.figures.typeset import worked
from umap_lab.lab.expressions import Expression, Ref, Value
from umap_lab.lab.quantities import QUANTITIES, derive, term
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice.answers import DECIMALS, rounded


@dataclass(frozen=True)
class Step:
    sentence: str
    result: Value | None = None
    expression: Expression | None = None
    formula: str = ""  # LaTeX

    @property
    def error(self) -> float:
        """How far a calculator that is fed the rounded numbers lands from the engine."""
        return abs(self.expression.evaluate() - self.result.value) if self.expression and self.result else 0

    @property
    def sides(self) -> list[Markup]:
        """The expression, then the same with all but its last operation carried out."""
        if self.expression is None or not self.expression.parts:
            return []
        halfway = copy(self.expression)
        halfway.parts = tuple(_number(part.evaluate()) if part.parts else part for part in halfway.parts)
        return list(dict.fromkeys(map(worked, (self.expression, halfway))))


def _number(value: float) -> Value:
    return Value(value, rounded(value))


def as_shown(value: Value) -> Value:
    """A computed value with few decimals. Counts, settings and raw features are short already."""
    if value.ref is None or not QUANTITIES[value.ref.name].decimals:
        return value
    return replace(value, value=round(value.value, DECIMALS), text=rounded(value.value))


def shown(s: Snapshot, name: str, *args: int) -> Value:
    return as_shown(term(s, Ref(name, args)))


def _from_shown(node: Expression) -> Expression:
    if isinstance(node, Value):
        return as_shown(node)
    node = copy(node)
    node.parts = tuple(map(_from_shown, node.parts))
    return node


def step(s: Snapshot, name: str, *args: int) -> Step:
    derivation = derive(s, Ref(name, args))
    expression = derivation.expression and _from_shown(derivation.expression)
    return Step(derivation.sentence, shown(s, name, *args), expression, derivation.formula)
