"""Long computations. The server runs them elsewhere, shows how far they are, and may stop them."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Any

from umap_lab.core.types import no_progress
from umap_lab.data.dataset import HAND_SIZED, Result

Runner = Callable[[str, int, Callable[..., Any]], Any]
runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


def long_job(stage: str, rows: int, function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function that takes `progress`. It and its arguments must be fit to pickle."""
    job, run = partial(function, *arguments), runner.get()
    return run(stage, rows, job) if run and rows > HAND_SIZED else job(progress=no_progress)
