"""The program of one worker process. It takes pickled jobs from its input, and reports on its output."""

import gc
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Event, Thread
from typing import IO, Any, NamedTuple

import psutil

from umap_lab.web.memory import give_back

STOP = None  # Sent in place of a job, it ends the one under way.
USUAL_MODULES = ("umap_lab.lab.snapshot", "umap_lab.data.formats")
REPORT_EVERY = 0.05  # seconds
POSITIONS_EVERY = 0.2

Job = Callable[..., Any]


class Report(NamedTuple):
    done: float
    positions: Any = None  # The map so far, if the job is a fit


class Ending(NamedTuple):
    result: Any = None
    failure: Exception | None = None


class Stopped(Exception):
    pass


def write(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def main(only_when_idle: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server; a worker ends when that does.
    _lower_priority(only_when_idle)
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not enter the pipe.
    for module in USUAL_MODULES:
        import_module(module)
    gc.freeze()  # Collections then pass over the libraries, and take no time.
    jobs: SimpleQueue[Job] = SimpleQueue()
    stop = Event()
    Thread(target=_listen, args=[jobs, stop], daemon=True).start()
    try:
        while True:
            write(output, _run(jobs.get(), output, stop))
            gc.collect()
            give_back()
    except BrokenPipeError:
        os._exit(0)


def _lower_priority(only_when_idle: bool) -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)  # This adds to the server's own niceness, which is always allowed.
    if sys.platform == "linux" and only_when_idle:
        # Linux crowds the server onto a busy core rather than disturb a process that is merely nice.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _listen(jobs: SimpleQueue[Job], stop: Event) -> None:
    try:
        while True:
            _take(pickle.load(sys.stdin.buffer), jobs, stop)
    except (EOFError, pickle.UnpicklingError):  # The server has gone.
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


def _take(message: Job | None, jobs: SimpleQueue[Job], stop: Event) -> None:
    if message is STOP:
        stop.set()
    else:
        stop.clear()
        jobs.put(message)


def _run(job: Job, output: IO[bytes], stop: Event) -> Ending:
    reported = shown = 0.0

    def progress(done: float, positions: Any = None) -> None:
        nonlocal reported, shown
        if stop.is_set():
            raise Stopped
        now = time.monotonic()
        if positions is not None and now > shown + POSITIONS_EVERY:
            reported = shown = now
            write(output, Report(float(done), positions))
        elif now > reported + REPORT_EVERY:
            reported = now
            write(output, Report(float(done)))

    try:
        return Ending(job(progress=progress))
    except Exception as error:
        return Ending(failure=error)
