"""Results that are computed once for all learners, within one budget of memory for the whole server."""

import sys
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, is_dataclass
from itertools import count, islice
from threading import Condition
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import issparse

BUDGET = 400 * 2**20  # bytes
IN_USE_FOR = 60  # seconds; results used so lately may overdraw the budget, so that none is computed in a loop
OVERDRAFT = 3  # times the budget
SAMPLE = 8  # items stand for a long list

Result = TypeVar("Result")


def bytes_of(value: object, counted: set[int]) -> int:
    """About how much memory a value holds, leaving out the objects whose ids are already `counted`."""
    if id(value) in counted:
        return 0
    counted.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if issparse(value) or (is_dataclass(value) and hasattr(value, "__dict__")):
        return sum(bytes_of(part, counted) for part in list(vars(value).values()))
    size = sys.getsizeof(value)
    if isinstance(value, dict | list | tuple) and value:
        items = value.values() if isinstance(value, dict) else value
        sample = [bytes_of(item, counted) for item in islice(items, SAMPLE)]
        size += sum(sample) * len(value) // len(sample)
    return size


@dataclass
class Entry:
    owner: "weakref.ref[Results]"
    size: int
    used: float


class Ledger:
    """The size of every kept result, the least recently used first. It keeps none of them alive."""

    def __init__(self, budget: int) -> None:
        self.budget, self.total = budget, 0
        self.entries: OrderedDict[int, Entry] = OrderedDict()
        self.changed = Condition()  # Also guards every `Results` of this ledger
        self.numbers = count()
        self.departed: list[Iterable[int]] = []  # The entries of data that has gone

    def add(self, owner: "Results", size: int) -> int:
        number = next(self.numbers)
        self.entries[number] = Entry(weakref.ref(owner), size, time.monotonic())
        self.total += size
        return number

    def use(self, number: int) -> None:
        self.entries[number].used = time.monotonic()
        self.entries.move_to_end(number)

    def trim(self) -> None:
        while self.departed:
            for number in self.departed.pop():
                if number in self.entries:
                    self.total -= self.entries.pop(number).size
        while self.total > self.budget and len(self.entries) > 1:
            number, oldest = next(iter(self.entries.items()))
            if time.monotonic() - oldest.used < IN_USE_FOR and self.total <= OVERDRAFT * self.budget:
                return
            self.total -= self.entries.pop(number).size
            if owner := oldest.owner():
                owner.forget(number)


LEDGER = Ledger(BUDGET)


class Results:
    """One data set's results. They are kept on it, and so go when an upload goes."""

    def __init__(self, data: Iterable[object] = (), ledger: Ledger = LEDGER) -> None:
        """`data` are the objects that the data set holds anyway. A result is not charged for them."""
        self._ledger, self._free = ledger, {id(part) for part in data}
        self._kept: dict[Hashable, tuple[int, Any]] = {}
        self._keys: dict[int, Hashable] = {}
        self._under_way: set[Hashable] = set()
        self._numbers: set[int] = set()
        weakref.finalize(self, ledger.departed.append, self._numbers)

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result under this key. If another learner is already computing it, wait for theirs."""
        ledger = self._ledger
        with ledger.changed:
            ledger.changed.wait_for(lambda: key not in self._under_way)
            if kept := self._kept.get(key):
                ledger.use(kept[0])
                return kept[1]
            self._under_way.add(key)
        try:
            result = compute()
            size = bytes_of((key, result), set(self._free))
            with ledger.changed:
                number = ledger.add(self, size)
                self._kept[key], self._keys[number] = (number, result), key
                self._numbers.add(number)
                ledger.trim()
            return result
        finally:
            with ledger.changed:
                self._under_way.remove(key)
                ledger.changed.notify_all()

    def forget(self, number: int) -> None:
        self._numbers.remove(number)
        del self._kept[self._keys.pop(number)]
