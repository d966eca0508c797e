"""Use several cores in such a way that one seed still gives one map.

Linear algebra stays on one thread. With more, its rounding depends on the number of threads, and they wait
for each other at every small product, which is many times slower once the cores are busy. Instead, large
jobs are cut into fixed parts, whose results do not depend on which thread does them.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from umap_lab.core.types import Progress, no_progress

Part = TypeVar("Part")
Result = TypeVar("Result")

LARGE = 4000  # points; up to here, handing work to another thread costs about what it saves.
THREADS = min(4, os.cpu_count() or 1)  # More would mostly wait for Python's lock.

_controller = cache(ThreadpoolController)
_lock, _limit, _users = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first caller in sets it and the last one out lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(THREADS)


def in_parallel(
    work: Callable[[Part], Result], parts: Sequence[Part], progress: Progress = no_progress
) -> list[Result]:
    """The result of each part, in order. If `progress` raises, the parts not yet begun are dropped."""
    spread = map if len(parts) == 1 else _pool(os.getpid()).map
    results = []
    for result in spread(work, parts):
        results.append(result)
        progress(len(results) / len(parts))
    return results
