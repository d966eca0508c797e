"""Formulas with their values in place. One expression is evaluated, printed as text and typeset."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Union

from scipy.optimize import brentq

from umap_lab.data.notation import short

Operand = Union["Expression", float]


class Ref(NamedTuple):
    """One number: a quantity's name, the rows or columns it is about, and its step if not the current one."""

    name: str
    args: tuple[int, ...] = ()
    step: int | None = None


class Expression:
    def __add__(self, other: Operand) -> "Expression":
        return Operation("+", self, other)

    def __radd__(self, other: float) -> "Expression":
        return Operation("+", other, self)

    def __sub__(self, other: Operand) -> "Expression":
        return Operation("−", self, other)

    def __rsub__(self, other: float) -> "Expression":
        return Operation("−", other, self)

    def __mul__(self, other: Operand) -> "Expression":
        return Operation("×", self, other)

    def __rmul__(self, other: float) -> "Expression":
        return Operation("×", other, self)

    def __truediv__(self, other: Operand) -> "Expression":
        return Operation("/", self, other)

    def __rtruediv__(self, other: float) -> "Expression":
        return Operation("/", other, self)

    def __pow__(self, other: Operand) -> "Expression":
        return Operation("^", self, other)

    def __neg__(self) -> "Expression":
        return Call("−", operator.neg, self)

    parts: tuple["Expression", ...] = ()

    def evaluate(self, unknown: float = math.nan) -> float:
        raise NotImplementedError

    def terms(self) -> Iterator["Value"]:
        """The values that can be followed further back."""
        for part in self.parts:
            yield from part.terms()


@dataclass
class Value(Expression):
    """A number as shown. With a `ref`, it has a derivation of its own."""

    value: float
    text: str
    label: str = ""
    ref: Ref | None = None

    def evaluate(self, unknown: float = math.nan) -> float:
        return self.value

    def terms(self) -> Iterator["Value"]:
        if self.ref:
            yield self


@dataclass
class Unknown(Expression):
    text: str

    def evaluate(self, unknown: float = math.nan) -> float:
        return unknown


def expression(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Value(operand, short(operand))


class Call(Expression):
    def __init__(self, name: str, function: Callable[..., float], *operands: Operand) -> None:
        self.name, self.function, self.parts = name, function, tuple(map(expression, operands))

    def evaluate(self, unknown: float = math.nan) -> float:
        return self.function(*(part.evaluate(unknown) for part in self.parts))


OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "/": operator.truediv,
    "^": pow,
}
BINDING = {"+": 1, "−": 1, "×": 2, "/": 2, "^": 3}


class Operation(Call):
    def __init__(self, symbol: str, *operands: Operand) -> None:
        super().__init__(symbol, lambda *values: reduce(OPERATORS[symbol], values), *operands)


class Equation(Expression):
    """Stands for the value of the unknown, somewhere in `between`, at which both sides agree."""

    def __init__(self, left: Expression, right: Expression, between: tuple[float, float]) -> None:
        self.parts, self.between = (left, right), between

    def evaluate(self, unknown: float = math.nan) -> float:
        left, right = self.parts
        return brentq(lambda x: left.evaluate(x) - right.evaluate(x), *self.between, xtol=1e-300, maxiter=999)


def total(operands: Iterable[Operand]) -> Expression:
    parts = list(operands) or [0]
    return Operation("+", *parts) if len(parts) > 1 else expression(parts[0])


def exp(x: Operand) -> Expression:
    return Call("exp", math.exp, x)


def ln(x: Operand) -> Expression:
    return Call("ln", math.log, x)


def root(x: Operand) -> Expression:
    return Call("√", math.sqrt, x)


def largest(*operands: Operand) -> Expression:
    return Call("max", lambda *values: max(values), *operands)


def smallest(*operands: Operand) -> Expression:
    return Call("min", lambda *values: min(values), *operands)


class Writer:
    """Writes an expression as plain text. Override the first four methods to typeset it."""

    stacks_fractions = False

    def value(self, value: Value) -> str:
        return value.text

    def fraction(self, above: str, below: str) -> str:
        return f"{above} / {below}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}²" if exponent == "2" else f"{base}^{exponent}"

    def call(self, name: str, arguments: str) -> str:
        return f"{name}({arguments})"

    def write(self, node: Expression, binding: float = 0) -> str:
        """Brackets go round whatever binds less tightly than its surroundings."""
        match node:
            case Value():
                return f"({self.value(node)})" if node.value < 0 and binding > 1 else self.value(node)
            case Unknown():
                return node.text
            case Equation():
                return " = ".join(map(self.write, node.parts))
            case Operation(name="/") if self.stacks_fractions:
                written = self.fraction(*map(self.write, node.parts))
                return f"({written})" if binding > 3 else written
            case Operation():
                written = self._operation(node)
                return f"({written})" if BINDING[node.name] < binding else written
            case Call(name="−"):
                return "−" + self.write(node.parts[0], 2)
            case Call():
                return self.call(node.name, ", ".join(map(self.write, node.parts)))
        raise TypeError(node)

    def _operation(self, node: Operation) -> str:
        binding, (first, *rest) = BINDING[node.name], node.parts
        if node.name == "^":
            return self.power(self.write(first, 4), self.write(rest[0], 0 if self.stacks_fractions else 4))
        written = [self.write(first, binding), *(self.write(part, binding + 0.5) for part in rest)]
        return self.fraction(*written) if node.name == "/" else f" {node.name} ".join(written)


class SymbolWriter(Writer):
    """Writes the names of the values in place of the values."""

    def value(self, value: Value) -> str:
        return value.label or value.text

    def write(self, node: Expression, binding: float = 0) -> str:
        return self.value(node) if isinstance(node, Value) and node.label else super().write(node, binding)
