"""One page's slow work: in a thread, with its long jobs in workers, and giving way to newer actions.

A render that is overtaken is left behind, but its job runs on, since the next one often needs the same fit.
It is stopped once the next render has finished, or has begun a job of its own.

Between actions a page may look ahead. That work takes a worker only while all are idle, and is stopped when
the page begins a job of its own or turns to another subject.
"""

import asyncio
import base64
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from umap_lab.lab import progress
from umap_lab.web.worker import Job, Report
from umap_lab.web.workers import Lane, all_idle

PROGRESS_EVERY = 0.15  # seconds
MOVING_PICTURE_AFTER = 0.4  # seconds; a quicker fit would only flicker.
MOST_LEFT_BEHIND = 4  # Each holds a thread.

Result = TypeVar("Result")

threads = ThreadPoolExecutor(256, "umap-lab")  # They spend their time waiting for workers and the disk.
looking_ahead = Lock()  # One page at a time, so that a full hall does not hold a thread each.


class Superseded(Exception):
    """A newer action has come, or the page has closed, so the work under way is no longer wanted."""


@dataclass(eq=False)
class Task:
    gives_way: bool
    since: float  # When the learner began to wait
    overtaken: "asyncio.Future[None]"
    is_ahead: bool = False  # Whether it looks ahead, so that nobody waits for it yet
    stopped: bool = False
    reported: float = field(default_factory=time.monotonic)
    shown: object = None  # The progress that the page has. While a job waits for a worker, it stays the same.


def _then_let_others_look(work: Callable[[], None]) -> None:
    try:
        work()
    finally:
        looking_ahead.release()


class SlowWork:
    def __init__(
        self,
        lane_for: Callable[[int], Lane],
        is_overtaken: Callable[[], bool],
        show_progress: Callable[[dict[str, Any]], None],
    ) -> None:
        self.lane_for = lane_for
        self.is_overtaken = is_overtaken
        self.show_progress = show_progress
        self.current: Task | None = None
        self.ahead: Task | None = None
        self.subject: object = None  # What the page is about
        self.unfinished: set[Task] = set()

    async def run(self, work: Callable[[], Result], since: float, gives_way: bool) -> Result:
        task = self.current = Task(gives_way, since, asyncio.get_running_loop().create_future())
        outcome = self._begin(task, work)
        either: list[asyncio.Future[Any]] = [outcome, task.overtaken]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not outcome.done():
            raise Superseded
        return outcome.result()

    def look_ahead(self, work: Callable[[], None]) -> None:
        """Begin work that nobody waits for yet, if the server has time for it."""
        if all_idle() and looking_ahead.acquire(blocking=False):
            never = asyncio.get_running_loop().create_future()
            self.ahead = Task(gives_way=False, since=time.monotonic(), overtaken=never, is_ahead=True)
            self._begin(self.ahead, partial(_then_let_others_look, work))

    def turn_to(self, subject: object) -> None:
        """Looking ahead at an earlier subject would hold a worker, and keep data that has been closed."""
        if self.ahead and subject is not self.subject:
            self.ahead.stopped = True
        self.subject = subject

    def stop(self, sparing: Task | None = None) -> None:
        for task in self.unfinished - {sparing}:
            task.stopped = True

    def _begin(self, task: Task, work: Callable[[], Result]) -> "asyncio.Future[Result]":
        context = copy_context()
        context.run(progress.runner.set, partial(self._run_job, task))
        self.unfinished.add(task)
        outcome = asyncio.get_running_loop().run_in_executor(threads, context.run, work)
        outcome.add_done_callback(partial(self._forget, task))
        return outcome

    def _forget(self, task: Task, outcome: "asyncio.Future[Any]") -> None:
        self.unfinished.discard(task)
        if not outcome.cancelled():
            outcome.exception()  # Nobody else will ask how a render that was left behind ended.

    def _run_job(self, task: Task, stage: str, rows: int, job: Job) -> Any:
        """This and `_report` run in the task's thread."""
        if task.overtaken.done() or (task.gives_way and self.is_overtaken()):
            raise Superseded
        lane = self.lane_for(rows)
        if task.is_ahead:
            if not all_idle():
                raise Superseded
            lane.prepare(2)  # The next real job must still find a worker that has started.
        task.overtaken.get_loop().call_soon_threadsafe(self._begin_job, task)
        self._report(task, stage, Report(0))
        return lane.run(job, partial(self._report, task, stage), task.since)

    def _report(self, task: Task, stage: str, report: Report) -> None:
        loop = task.overtaken.get_loop()
        # At Ctrl-C, Panel's server stops its loop but closes no page, and Python then waits for this thread.
        if task.stopped or not loop.is_running():
            raise Superseded
        loop.call_soon_threadsafe(self._hear, task, stage, report)

    def _begin_job(self, task: Task) -> None:
        if task is self.current:
            self.stop(sparing=task)

    def _hear(self, task: Task, stage: str, report: Report) -> None:
        if task.stopped or task not in self.unfinished:
            return
        if self.is_overtaken():
            self._give_way()
        busy = {"stage": stage, "done": report.done}
        now = time.monotonic()
        is_waiting = self.current in self.unfinished and now >= self.current.since + PROGRESS_EVERY
        if task.is_ahead and not is_waiting:
            return  # Its progress matters only once the learner has caught up with it.
        may_show_map = not task.is_ahead and now > task.since + MOVING_PICTURE_AFTER
        if report.positions is not None and may_show_map:
            busy["positions"] = base64.b64encode(report.positions.astype("<f4").tobytes()).decode()
        elif now < task.reported + PROGRESS_EVERY or busy == task.shown:
            return
        task.reported, task.shown = now, busy
        self.show_progress(busy)

    def _give_way(self) -> None:
        current = self.current
        if current is None or not current.gives_way or current.overtaken.done():
            return
        if len(self.unfinished) > MOST_LEFT_BEHIND:
            self.stop()
        else:
            current.overtaken.set_result(None)
