"""Formulas as HTML: general ones from LaTeX, worked ones from expressions."""

import re
from collections.abc import Callable
from functools import lru_cache

from latex2mathml.converter import convert
from markupsafe import Markup, escape

from umap_lab.lab.expressions import BINDING, Expression, Operation, Value, Writer


def mathml(latex: str, display: str = "inline") -> str:
    """Browsers put no space before a function's name, so one is written in."""
    return convert(re.sub(r"(?<=[\w)]) ?\\ln", r" \\, \\ln", latex), display=display)


@lru_cache(maxsize=256)
def formula(latex: str) -> Markup:
    """One of our own formulas. A lesson's formulas go through `teaching.prose`."""
    return Markup(mathml(latex).replace("<math ", '<math displaystyle="true" ', 1))


class _HtmlWriter(Writer):
    """HTML, unlike MathML, wraps a long sum and can hold buttons."""

    stacks_fractions = True

    def __init__(self, link: Callable[[Value], str] | None) -> None:
        self.link = link

    def value(self, value: Value) -> str:
        return self.link(value) if self.link and value.ref else str(escape(value.text))

    def fraction(self, above: str, below: str) -> str:
        over = '<span class="unseen"> over </span>'
        return f'<span class="fraction"><span>{above}</span>{over}<span>{below}</span></span>'

    def power(self, base: str, exponent: str) -> str:
        return f"{base}<sup>{exponent}</sup>"

    def call(self, name: str, arguments: str) -> str:
        return f'<span class="call">{super().call(name, arguments)}</span>'

    def _operation(self, node: Operation) -> str:
        """A line breaks before the sign of a term, and inside a term only if it must."""
        if node.name not in ("+", "−"):
            return super()._operation(node)
        first, *rest = node.parts
        binding = BINDING[node.name]
        terms = (
            f'<span class="summand">{node.name} {self.write(part, binding + 0.5)}</span>' for part in rest
        )
        return " ".join([self.write(first, binding), *terms])


def worked(expression: Expression, link: Callable[[Value], str] | None = None) -> Markup:
    """The formula with its values. `link` writes each value that has a derivation of its own."""
    return Markup(_HtmlWriter(link).write(expression))
