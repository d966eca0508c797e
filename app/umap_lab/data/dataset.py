"""A table of source points."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from threading import Condition
from typing import Any, TypeVar

from cachetools import LRUCache, cached
from propcache import cached_property

from umap_lab.core.graph import check_points
from umap_lab.core.types import Floats, InputError

HAND_SIZED = 16  # Up to this many points, the page labels and tabulates every one.

Result = TypeVar("Result")


def numbered(count: int, prefix: str = "") -> tuple[str, ...]:
    """Names for rows or columns that come without any."""
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str  # What links and lesson files call it
    label: str  # What the page calls it
    points: Floats
    ids: tuple[str, ...]
    features: tuple[str, ...]
    classes: tuple[str, ...] | None = None  # One label for each point. Only supervision and colour read them.
    note: str = ""  # What it is and whose it is, in a sentence or two
    picture: tuple[int, int] | None = None  # Rows and columns, where the features are pixels
    opens_with: Mapping[str, object] = field(default_factory=dict)  # The settings under which its note holds

    def __post_init__(self) -> None:
        check_points(self.points)
        if len(set(self.ids)) != len(self.points):
            raise InputError("Each point needs an id of its own.")
        self.points.flags.writeable = False

    def __len__(self) -> int:
        return len(self.points)

    @property
    def hand_sized(self) -> bool:
        return len(self) <= HAND_SIZED

    def row(self, point: str) -> int:
        """The row of the point with this id."""
        if point not in self.ids:
            raise InputError(
                f"{self.label} has no point {point[:40]!r}; its ids run from {self.ids[0]} to {self.ids[-1]}."
            )
        return self.ids.index(point)

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Compute a result once for all learners. It is kept on the data, and so goes when an upload goes."""
        return self._results(key, compute)

    @cached_property
    def _results(self) -> Callable[[Hashable, Callable[[], Any]], Any]:
        room = min(128, max(12, 40_000 // len(self)))
        remembered = cached(LRUCache(room), key=lambda key, _: key, condition=Condition())
        return remembered(lambda _, compute: compute())
