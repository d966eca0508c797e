"""How a kind of exercise is declared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from umap_lab.practice.dice import Dice
from umap_lab.practice.exercise import Exercise

Cases = Iterator[Exercise]


@dataclass(frozen=True)
class Kind:
    id: str  # Stored with progress, and part of every seed, so it stays as it is
    name: str  # A word or two
    title: str
    cases: Callable[[Dice], Cases]


def kind(name: str, title: str) -> Callable[[Callable[[Dice], Cases]], Kind]:
    """Declare a kind by a function that yields cases without end. The first well-posed case is taken.

    Draw a variant before the points, so that one which is hard to pose is no rarer for that.
    """
    return lambda cases: Kind(cases.__name__, name, title, cases)
