"""How a long computation tells whoever waits for it how far it is. The listener may raise to stop it."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial

listener: ContextVar[Callable[[str, float], None]] = ContextVar("listener", default=lambda stage, done: None)


def reporting(stage: str) -> Callable[[float], None]:
    return partial(listener.get(), stage)
