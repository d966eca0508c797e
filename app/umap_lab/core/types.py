"""Names that the whole project shares."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Points: TypeAlias = "Floats | csr_array"  # One row for each point. Count them with shape[0].
Number = TypeVar("Number", float, Floats)  # A formula works on one number as on an array of them.
Item = TypeVar("Item")


class Progress(Protocol):
    """Long work calls this often with the fraction done, and a fit adds its map so far. To cancel, raise."""

    def __call__(self, done: float, positions: Floats | None = None, /) -> None: ...


class InputError(ValueError):
    """A user's mistake. The message names the cause and is fit to show as it is."""


def dense(points: Points) -> Floats:
    """The same table with its zeros filled in. It is meant for a few rows."""
    return points if isinstance(points, np.ndarray) else points.toarray()


def last(items: Iterable[Item]) -> Item:
    """Run a loop to its end, and keep only what it yields last."""
    return deque(items, maxlen=1).pop()


def no_progress(done: float, positions: Floats | None = None) -> None:
    """The `Progress` of a caller who does not watch."""


def stage(progress: Progress, begin: float, end: float) -> Progress:
    """The `Progress` of one part of a job, which runs from `begin` to `end` of the whole."""
    return lambda done, *positions: progress(begin + done * (end - begin), *positions)


def blocks(rows: int, width: int, progress: Progress = no_progress, cells: int = 2**18) -> Iterator[slice]:
    """Cut a table into runs of rows with about `cells` cells each, and report after each run."""
    step = max(1, cells // width)
    for first in range(0, rows, step):
        end = min(first + step, rows)
        yield slice(first, end)
        progress(end / rows)
