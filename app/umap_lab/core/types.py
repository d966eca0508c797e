"""Names that the whole project shares."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# Long work calls this often with the fraction done. To cancel the work, raise from it.
Progress = Callable[[float], None]


class InputError(ValueError):
    """A user's mistake. The message names the cause and is fit to show as it is."""


def no_progress(done: float) -> None:
    """The `Progress` of a caller who does not watch."""


def stage(progress: Progress, begin: float, end: float) -> Progress:
    """The `Progress` of one part of a job, which runs from `begin` to `end` of the whole."""
    return lambda done: progress(begin + done * (end - begin))


def blocks(rows: int, width: int, progress: Progress = no_progress, cells: int = 2**18) -> Iterator[slice]:
    """Cut a table into runs of rows with about `cells` cells each, and report after each run."""
    step = max(1, cells // width)
    for first in range(0, rows, step):
        last = min(first + step, rows)
        yield slice(first, last)
        progress(last / rows)
