"""Long jobs run in processes of their own, at low priority. In a thread they would slow every other page."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Condition, Timer
from typing import Any

from umap_lab.core.types import InputError
from umap_lab.lab.progress import LimitedJob, OutOfTime
from umap_lab.web.worker import STOP, Job, Report, write

QUICK_UP_TO = 2500  # rows
PLACES = 3  # in each lane
CHECK_EVERY = 0.1  # seconds between asking whether a job that waits is still wanted
KILLED = -9  # The exit code that the system gives a process when memory runs out
OUT_OF_MEMORY = "The work was stopped, most likely for lack of memory. Try fewer rows."
ENDED = "The process that was doing this work ended unexpectedly. Please try again."

Watcher = Callable[[Report], None]  # To stop the job, it raises.


class Worker:
    """A plain subprocess. One from multiprocessing would run the user's script again, if that shows a Lab."""

    def __init__(self, only_when_idle: bool) -> None:
        program = f"from umap_lab.web.worker import main; main({only_when_idle})"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        assert self.process.stdin and self.process.stdout
        self.input = self.process.stdin
        self.output = self.process.stdout

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def run(self, job: Job, watch: Watcher) -> Any:
        interruption = None
        with self._in_time(job), self._in_step():
            write(self.input, job)
            while isinstance(message := pickle.load(self.output), Report):
                try:
                    if interruption is None:
                        watch(message)
                except Exception as error:
                    interruption = error
                    write(self.input, STOP)
        if isinstance(message.failure, MemoryError):
            raise InputError(OUT_OF_MEMORY)
        if failure := interruption or message.failure:
            raise failure
        return message.result

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self.process.communicate()

    @contextmanager
    def _in_time(self, job: Job) -> Iterator[None]:
        """A job that never reports cannot be asked to stop, so at its limit the process is killed."""
        if not isinstance(job, LimitedJob):
            yield
            return
        deadline = time.monotonic() + job.seconds
        timer = Timer(job.seconds, self.process.kill)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if time.monotonic() >= deadline:
                self.end()
                raise OutOfTime(f"The work was stopped after {job.seconds:g} seconds, which is its limit.")

    @contextmanager
    def _in_step(self) -> Iterator[None]:
        """After half a message, the pipes are of no more use."""
        try:
            yield
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(1)
            killed = self.process.returncode == KILLED
            self.end()
            raise InputError(OUT_OF_MEMORY if killed else ENDED) from None
        except Exception:
            self.end()
            raise


class Lane:
    """A few workers, and the jobs that wait for them."""

    def __init__(self, only_when_idle: bool) -> None:
        self.only_when_idle = only_when_idle
        self.idle: list[Worker] = []
        self.free_places = PLACES
        self.queue: list[float] = []  # Since when each waiting job's learner has waited
        self.changed = Condition()

    def run(self, job: Job, watch: Watcher, since: float = 0) -> Any:
        self._wait_for_a_place(watch, since)
        worker = None
        try:
            worker = self._living_worker()
            return worker.run(job, watch)
        finally:
            with self.changed:
                if worker:
                    self.idle.append(worker)
                self.free_places += 1
                self.changed.notify_all()

    def prepare(self, wanted: int) -> None:
        """Start one more worker ahead of need, if there are fewer than this."""
        with self.changed:
            started = len(self.idle) + PLACES - self.free_places
            if started < min(wanted, PLACES):
                self.idle.insert(0, Worker(self.only_when_idle))

    def dismiss_idle(self) -> None:
        with self.changed:
            dismissed, self.idle = self.idle, []
        for worker in dismissed:
            worker.end()

    def _wait_for_a_place(self, watch: Watcher, since: float) -> None:
        """A map takes several jobs. Its later ones go before those of a learner who came after."""
        with self.changed:
            self.queue.append(since)
            try:
                while not self.free_places or min(self.queue) < since:
                    self.changed.wait(CHECK_EVERY)
                    watch(Report(0))
                self.free_places -= 1
            finally:
                self.queue.remove(since)
                self.changed.notify_all()

    def _living_worker(self) -> Worker:
        """The one used last has its libraries loaded. One that has ended while idle is no job's failure."""
        with self.changed:
            while self.idle:
                worker = self.idle.pop()
                if worker.alive:
                    return worker
                worker.end()
        return Worker(self.only_when_idle)


# Quick jobs have a lane of their own, so they never queue behind long ones.
QUICK_LANE = Lane(only_when_idle=False)
SLOW_LANE = Lane(only_when_idle=True)


def all_idle() -> bool:
    return QUICK_LANE.free_places == SLOW_LANE.free_places == PLACES


def lane_for(rows: int, open_pages: int) -> Lane:
    """The slow lane yields to every other program too. That is worth it only in a crowd of pages."""
    return QUICK_LANE if rows <= QUICK_UP_TO or open_pages < PLACES else SLOW_LANE
