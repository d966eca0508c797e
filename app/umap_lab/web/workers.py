"""Long jobs run in processes of their own, at low priority. In a thread they would slow every other page."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import Empty, LifoQueue
from typing import Any

import psutil

from umap_lab.core.types import InputError, Progress

QUICK_UP_TO = 2500  # rows
PLACES = 3  # in each lane; quick jobs have a lane of their own, so they never queue behind long ones.
CHECK_EVERY = 0.05  # seconds
STOP = None

Lane = LifoQueue[Connection | None]  # Its idle workers; None is a place whose worker has not been started.
_lanes: dict[bool, Lane] = {quick: LifoQueue() for quick in (True, False)}
for _lane in (*_lanes.values(),) * PLACES:
    _lane.put(None)


class Stopped(Exception):
    pass


def run_job(rows: int, job: Callable[..., Any], progress: Progress) -> Any:
    """Wait for a worker to do the job. If `progress` raises, the job is stopped."""
    lane = _lanes[quick := rows <= QUICK_UP_TO]
    worker = _take(lane, progress) or _start(quick)
    try:
        worker.send(job)
        failure, result = _follow(worker, progress)
    except (EOFError, OSError):
        lane.put(None)
        raise InputError("The fit stopped, most likely for lack of memory. Try fewer rows.") from None
    lane.put(worker)
    if failure:
        raise failure
    return result


def _take(lane: Lane, progress: Progress) -> Connection | None:
    while True:
        with suppress(Empty):
            return lane.get(timeout=2 * CHECK_EVERY)
        progress(0)


def _follow(worker: Connection, progress: Progress) -> tuple[Exception | None, Any]:
    interruption = None
    while isinstance(message := worker.recv(), float):
        try:
            if interruption is None:
                progress(message)
        except Exception as error:
            interruption = error
            worker.send(STOP)
    failure, result = message
    return interruption or failure, result


def _start(quick: bool) -> Connection:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=[theirs], daemon=True)
    process.start()
    psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    if sys.platform == "linux" and not quick:
        # Linux crowds the server onto a busy core rather than disturb a process that is merely nice.
        with suppress(OSError):
            os.sched_setscheduler(process.pid or 0, os.SCHED_IDLE, os.sched_param(0))
    theirs.close()
    return ours


def _work(server: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server; a worker ends when that does.
    reported = 0.0

    def progress(done: float) -> None:
        nonlocal reported
        if time.monotonic() > reported + CHECK_EVERY:
            reported = time.monotonic()
            server.send(float(done))
            if server.poll():
                raise Stopped

    def answer(job: Callable[..., Any] | None) -> None:
        if job is not STOP:
            outcome: tuple[Exception | None, Any]
            try:
                outcome = None, job(progress=progress)
            except Exception as error:
                outcome = error, None
            server.send(outcome)

    with suppress(EOFError, OSError):
        while True:
            answer(server.recv())
