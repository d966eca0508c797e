"""A lesson's Markdown and formulas as HTML that can run no script and fetch nothing."""

from functools import lru_cache
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.figures.typeset import mathml
from umap_lab.teaching.glossary import with_terms

MATHML = """math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot
    mover munder munderover mstyle mtable mtr mtd"""
ATTRIBUTES = {
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "fence",
    "form",
    "accent",
    "width",
    "linethickness",
}
_only_mathml = nh3.Cleaner(tags=set(MATHML.split()), attributes={"*": ATTRIBUTES})


def _typeset(latex: str, options: dict[str, Any]) -> str:
    try:
        converted = mathml(latex, "block" if options["display_mode"] else "inline")
    except Exception:  # The converter has an exception of its own for each way to go wrong.
        raise InputError(f"The formula {quoted(latex)} is not LaTeX that can be typeset.") from None
    return _only_mathml.clean(converted)


def _text(renderer: object, tokens: Any, index: int, options: object, env: dict[str, Any]) -> str:
    in_link = any(token.type == "link_open" for token in tokens[:index])
    text = tokens[index].content
    return escape(text) if in_link or env["seen"] is None else with_terms(text, env["seen"])


_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_markdown.use(dollarmath_plugin, renderer=_typeset, allow_labels=False, allow_space=False)
_markdown.add_render_rule("text", lambda *arguments: str(_text(*arguments)))


@lru_cache(maxsize=2048)
def prose(text: str) -> Markup:
    """Paragraphs, in which the first use of each term opens its definition."""
    return Markup(_markdown.render(text, {"seen": set()}))


@lru_cache(maxsize=2048)
def phrase(text: str) -> Markup:
    """One line with nothing to click in it, fit for a button."""
    return Markup(_markdown.renderInline(text, {"seen": None}))
