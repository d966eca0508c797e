"""Chance that a seed fixes for good, and the small point sets that it draws."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from umap_lab.core.types import Floats
from umap_lab.data.dataset import Dataset, numbered
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

Item = TypeVar("Item")
Spot = tuple[int, int]
# In tenths, so that whole-number arithmetic places the points alike on every machine
FIELD, ELBOW_ROOM = (121, 61), 9
CLUMP_SIDE = 21
CLUMP_CORNERS = [(x + y // 3, y) for x in (0, 32, 64, 96) for y in (0, 33)]


class Dice:
    def __init__(self, text: str) -> None:
        # NumPy promises never to change the stream of RandomState, unlike that of Generator.
        self._stream = np.random.RandomState(np.frombuffer(hashlib.sha256(text.encode()).digest(), "<u4"))

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[int(self._stream.randint(len(items), dtype=np.int32))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        items = list(items)
        return [items[n] for n in self._stream.permutation(len(items))]

    def points(self, count: int, twins: bool = False) -> Floats:
        """Scattered points with two features. With `twins`, two of them are duplicates."""
        places = self._scattered([(0, 0)] * (count - 1 if twins else count), FIELD)
        if twins:
            places.append(places[0])
        return np.array(self.shuffled(places)) / 10

    def clumped_points(self, count: int, clumps: int) -> Floats:
        """Points in clumps, numbered from left to right."""
        corners = self.shuffled(CLUMP_CORNERS)
        places = self._scattered([corners[n % clumps] for n in range(count)], (CLUMP_SIDE, CLUMP_SIDE))
        return np.array(sorted(places)) / 10

    def _scattered(self, corners: list[Spot], size: Spot) -> list[Spot]:
        """One place in a box of this size at each corner, no two so close that a click could miss."""
        places: list[Spot] = []
        while len(places) < len(corners):
            left, bottom = corners[len(places)]
            x, y = left + self.one_of(range(size[0])), bottom + self.one_of(range(size[1]))
            if all((x - at) ** 2 + (y - up) ** 2 >= ELBOW_ROOM**2 for at, up in places):
                places.append((x, y))
        return places


def case(points: Floats, **settings: Any) -> Snapshot:
    dataset = Dataset("practice", "Practice points", points, numbered(len(points), "P"), numbered(2, "F"))
    return Snapshot(_without_data(**settings).replaced(data=dataset))


def inspecting(s: Snapshot, i: int) -> Settings:
    return replace(s.settings, view=_without_data(point=s.ids[i]).view)


@lru_cache(maxsize=256)
def _without_data(**settings: Any) -> Settings:
    """Grading draws thousands of cases, and making their settings anew took a fifth of its time."""
    return Settings().replaced(**settings)
