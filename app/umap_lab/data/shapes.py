"""Data whose true shape is known, in any size. To add one, write a function under `@shape`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState  # Its stream is frozen, so a link gives the same points everywhere.

from umap_lab.core.types import Floats, Indices, InputError
from umap_lab.data.dataset import Dataset, numbered

MIN_SIZE = 20
MAX_SIZE = 20_000

Drawn = tuple[Floats, list[str]]  # The points, and the class of each
Draw = Callable[[int, RandomState], Drawn]


@dataclass(frozen=True)
class Shape:
    name: str
    label: str
    note: str
    draw: Draw

    def make(self, size: int) -> Dataset:
        if not MIN_SIZE <= size <= MAX_SIZE:
            raise InputError(f"A shape has {MIN_SIZE} to {MAX_SIZE:,} points, not {size:,}.")
        points, classes = self.draw(size, RandomState(0))
        features = numbered(points.shape[1], "x")
        return Dataset(self.name, self.label, points, numbered(size), features, tuple(classes), self.note)


SHAPES: dict[str, Shape] = {}


def shape(name: str, label: str, note: str) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        SHAPES[name] = Shape(name, label, note, draw)
        return draw

    return register


def _split(size: int, parts: int) -> Indices:
    """The part, from 0, of each of `size` rows cut into equal runs."""
    return np.arange(size) * parts // size


def _bands(size: int, parts: int, word: str) -> list[str]:
    return [f"{word} {part + 1}" for part in _split(size, parts)]


def _circle(size: int) -> Floats:
    angle = np.linspace(0, 2 * np.pi, size, endpoint=False)
    return np.column_stack([np.cos(angle), np.sin(angle), np.zeros(size)])


@shape(
    "unequal-clusters",
    "Unequal clusters",
    "Three clusters of equal count in 10 dimensions: the wide one spreads five times as much as the others, "
    "and the far one lies five times as far from the tight one as the wide one does.",
)
def unequal_clusters(size: int, random: RandomState) -> Drawn:
    cluster = _split(size, 3)
    points = random.normal(size=(size, 10)) * np.array([1, 5, 1])[cluster, None]
    points[:, 0] += np.array([0, 40, 200])[cluster]
    return points, [("Tight", "Wide", "Far")[each] for each in cluster]


@shape(
    "nested-clusters",
    "Nested clusters",
    "A tight cluster inside one that is five times as wide, with the same centre, in 50 dimensions.",
)
def nested_clusters(size: int, random: RandomState) -> Drawn:
    cluster = _split(size, 2)
    points = random.normal(size=(size, 50)) * np.array([1, 5])[cluster, None]
    return points, [("Inner", "Outer")[each] for each in cluster]


@shape("ring", "Ring", "A closed loop with a little noise, in 3 dimensions.")
def ring(size: int, random: RandomState) -> Drawn:
    return _circle(size) + random.normal(0, 0.03, (size, 3)), _bands(size, 8, "Arc")


@shape(
    "linked-rings",
    "Linked rings",
    "Two rings that are linked as in a chain and never touch, which no flat map can show.",
)
def linked_rings(size: int, random: RandomState) -> Drawn:
    flat = _circle(size - size // 2)
    upright = _circle(size // 2)[:, [0, 2, 1]] + [1, 0, 0]
    return np.vstack([flat, upright]) + random.normal(0, 0.03, (size, 3)), _bands(size, 2, "Ring")


@shape(
    "swiss-roll",
    "Swiss roll",
    "A flat sheet rolled up in 3 dimensions, with bands that run from its inner edge to its outer edge.",
)
def swiss_roll(size: int, random: RandomState) -> Drawn:
    # The length of a spiral grows as its angle squared, so this covers the sheet evenly.
    angle = np.pi * np.sqrt(np.sort(random.uniform(1.5**2, 4.5**2, size)))
    points = np.column_stack([angle * np.cos(angle), random.uniform(0, 20, size), angle * np.sin(angle)])
    return points, _bands(size, 8, "Band")


@shape("grid", "Grid", "Evenly spaced points that fill a square row by row, so many distances tie.")
def grid(size: int, random: RandomState) -> Drawn:
    side = int(np.ceil(np.sqrt(size)))
    row, column = np.divmod(np.arange(size), side)
    return np.column_stack([column, row]).astype(float), [f"Band {each + 1}" for each in column * 5 // side]


@shape(
    "random-walk",
    "Random walk",
    "One path in 50 dimensions, on which each point is a random step from the one before.",
)
def random_walk(size: int, random: RandomState) -> Drawn:
    return random.normal(size=(size, 50)).cumsum(axis=0), _bands(size, 8, "Stretch")


@shape(
    "noise",
    "Pure noise",
    "One Gaussian cloud in 10 dimensions, colored by the sign of x1: any cluster on the map is an accident.",
)
def noise(size: int, random: RandomState) -> Drawn:
    points = random.normal(size=(size, 10))
    return points, ["x1 negative" if first < 0 else "x1 positive" for first in points[:, 0]]
