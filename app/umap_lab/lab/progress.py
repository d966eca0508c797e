"""Long computations. The server runs them elsewhere, shows how far they are, and may stop them."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from umap_lab.core.types import InputError, Progress, no_progress
from umap_lab.data.dataset import HAND_SIZED, Result

Runner = Callable[[str, int, Callable[..., Any]], Any]
runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


class OutOfTime(InputError):
    """A job was ended at its time limit."""


@dataclass(frozen=True)
class LimitedJob:
    """A job whose worker is ended after so many seconds, whatever it is doing."""

    job: Callable[..., Any]
    seconds: float

    def __call__(self, progress: Progress) -> Any:
        return self.job(progress=progress)


def long_job(
    stage: str, rows: int, function: Callable[..., Result], *arguments: object, most_seconds: float = 0
) -> Result:
    """Call a function that takes `progress`. It and its arguments must be fit to pickle.

    Give `most_seconds` if the size of the data does not bound the work. Only a worker can keep to it.
    """
    job: Callable[..., Result] = partial(function, *arguments)
    if most_seconds:
        job = LimitedJob(job, most_seconds)
    run = runner.get()
    return run(stage, rows, job) if run and rows > HAND_SIZED else job(progress=no_progress)
