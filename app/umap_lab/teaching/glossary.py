"""The course's terms, which open a definition wherever they appear."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from markupsafe import Markup, escape


@dataclass(frozen=True)
class Term:
    title: str
    pattern: str  # A regular expression for the ways it is written
    definition: str


_entries = tomllib.loads((files("umap_lab.assets") / "glossary.toml").read_text(encoding="utf-8"))
GLOSSARY = {name: Term(**entry) for name, entry in _entries.items()}
_PATTERNS = "|".join(f"(?P<{name}>{term.pattern})" for name, term in GLOSSARY.items())
_ANY_TERM = re.compile(rf"(?<!\w)(?:{_PATTERNS})(?!\w)[.,;:?)]*")
_UNBROKEN = Markup('<span class="unbroken">{}{}</span>')  # Or a line could begin with the term's period


@lru_cache(maxsize=1024)
def terms_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(match.lastgroup or "" for match in _ANY_TERM.finditer(text)))


def term_button(name: str, text: str) -> Markup:
    return Markup('<button type="button" class="term" popovertarget="term-{}">{}</button>').format(name, text)


def with_terms(text: str, seen: set[str] | None = None) -> Markup:
    """Plain text as HTML, with a button on each term that is not yet in `seen`."""
    seen = set() if seen is None else seen
    parts, end = [], 0
    for match in _ANY_TERM.finditer(text):
        if (name := match.lastgroup or "") not in seen:
            seen.add(name)
            button = _UNBROKEN.format(term_button(name, match[name]), match[0].removeprefix(match[name]))
            parts += [escape(text[end : match.start()]), button]
            end = match.end()
    return Markup().join([*parts, text[end:]])
