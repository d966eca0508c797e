"""Bounds on what a class takes in."""

from collections.abc import Hashable
from threading import Lock
from time import monotonic

from umap_lab.core.types import InputError

MOST_STUDENTS = 1000


class RateLimit:
    """For each key: `burst` events at once, then one every `seconds`."""

    def __init__(self, burst: int, seconds: float, refusal: str) -> None:
        self.burst, self.seconds, self.refusal = burst, seconds, refusal
        self._rested_at: dict[Hashable, float] = {}
        self._lock = Lock()

    def spend(self, key: Hashable = None) -> None:
        with self._lock:
            now = monotonic()
            rested_at = max(self._rested_at.get(key, now), now)
            if rested_at - now > (self.burst - 1) * self.seconds:
                raise InputError(self.refusal)
            self._rested_at[key] = rested_at + self.seconds

    def refund(self, key: Hashable = None) -> None:
        with self._lock:
            self._rested_at[key] -= self.seconds
