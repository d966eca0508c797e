"""Gathers a lesson file's mistakes, each with its place, so that its author hears of them all at once."""

import difflib
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted
from umap_lab.teaching.lesson import Layout

INHERITED = re.compile(rf"^[^:.]+\.((?:{'|'.join(Layout.model_fields)})[.:].*)")


class Mistakes:
    def __init__(self) -> None:
        self.found: list[str] = []
        self.broken: set[str] = set()  # Runs and data sets whose own mistake is noted already
        self._places: list[str] = []

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note any mistake made in the block, and go on after it. Nested places are joined by dots."""
        self._places.append(place)
        try:
            yield
        except InputError as error:
            self.add(str(error))
        finally:
            self._places.pop()

    def add(self, message: str) -> None:
        if any(f" {quoted(name)}." in message for name in self.broken):
            return
        place = ".".join(filter(None, self._places))
        self.found.append(f"{place}: {message}" if place else message)

    def concern(self, place: str) -> bool:
        return any(mistake.startswith((f"{place}:", f"{place}.")) for mistake in self.found)

    def lines(self, path: object) -> list[str]:
        """Each mistake once. One in a key that steps take from the lesson is named at its first step only."""
        unique: dict[str, str] = {}
        for mistake in self.found:
            inherited = INHERITED.search(mistake)
            unique.setdefault(inherited[1] if inherited else mistake, mistake)
        return [f"{path}: {mistake}" for mistake in unique.values()]


def closest(name: str, known: Collection[str]) -> str | None:
    return next(iter(difflib.get_close_matches(name, list(known), n=1)), None)


def check_name(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        close = closest(name, known)
        advice = f"Did you mean {close}?" if close else f"Choose from {listed(list(known), 30, 'or')}."
        raise InputError(f"Unknown {kind} {quoted(name)}. {advice}")
