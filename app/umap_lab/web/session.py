"""One open page: take its actions in turn, and answer each with what changed on screen."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

import orjson
from pydantic import TypeAdapter, ValidationError

from umap_lab.core.types import InputError
from umap_lab.lab import progress
from umap_lab.pages.page import NOT_UNDERSTOOD, Visit
from umap_lab.pages.screen import REGIONS, Screen, SliderState
from umap_lab.pages.visitor import Visitor
from umap_lab.web.workers import run_job

MOST_WAITING = 20  # A page sends one action at a time, so it never has more than two waiting.
PROGRESS_EVERY = 0.15  # seconds
FAULT = "Something went wrong on the server. Your progress is kept; try another setting, or reload."

Result = TypeVar("Result")
Send = Callable[[str, dict[str, SliderState] | None], None]

log = logging.getLogger(__name__)
threads = ThreadPoolExecutor(256, "umap-lab")
read_visit = TypeAdapter(Visit).validate_python
as_json = partial(orjson.dumps, default=str, option=orjson.OPT_SERIALIZE_NUMPY)


class Superseded(Exception):
    """A newer action has come, or the page has closed, so the work under way is no longer wanted."""


class Session:
    live: ClassVar[WeakSet["Session"]] = WeakSet()

    def __init__(self, open_visitor: Callable[[Visit], Visitor], send: Send) -> None:
        self.open_visitor, self.send = open_visitor, send
        self.visitor: Visitor | None = None
        self.loop = asyncio.get_running_loop()
        self.waiting: deque[object] = deque()
        self.task: asyncio.Task[None] | None = None
        self.outdated = self.closed = False
        self.sent: dict[str, str | bytes] = {}
        self.reported = 0.0
        self.live.add(self)

    def receive(self, message: object) -> None:
        if len(self.waiting) < MOST_WAITING:
            self.waiting.append(message)
        self._wake()

    def refresh(self) -> None:
        self.outdated = True
        self.loop.call_soon_threadsafe(self._wake)

    def close(self) -> None:
        self.closed = True
        self.waiting.clear()
        if self.visitor:
            self.visitor.detach()

    def _wake(self) -> None:
        if self.task is None and not self.closed:
            self.task = self.loop.create_task(self._work())

    async def _work(self) -> None:
        while not self.closed and (self.waiting or self.outdated):
            answer: dict[str, Any] = {}
            try:
                if self.waiting:
                    answer = {"answered": True}
                    answer |= await self._act(self.waiting.popleft())
                await self._show(answer)
            except Superseded:
                pass
            except InputError as error:
                self._send(answer | {"message": str(error), "settled": True})
            except Exception:
                log.exception("A page could not be updated")
                self._send(answer | {"message": FAULT, "settled": True})
        self.task = None

    async def _act(self, message: Any) -> dict[str, Any]:
        slow = self.visitor is None or self.visitor.slow_to_act
        try:
            return await self._run(partial(self._apply, message), slow, gives_way=False)
        except InputError as error:
            return {"message": str(error), "refused": True}

    def _apply(self, text: Any) -> dict[str, Any]:
        try:
            message = orjson.loads(text)
        except orjson.JSONDecodeError:
            message = None
        if not isinstance(message, dict) or not isinstance(name := message.pop("do", None), str):
            raise InputError(NOT_UNDERSTOOD)
        if name != "open":
            if self.visitor is None:
                raise InputError(NOT_UNDERSTOOD)
            outcome = self.visitor.act(name, message)
            return {"message": outcome.notice, **outcome.reply}
        try:
            visit = read_visit(message)
        except ValidationError:
            raise InputError(NOT_UNDERSTOOD) from None
        before, self.visitor = self.visitor, self.open_visitor(visit)
        if before:
            before.detach()
        self.visitor.attach(self.refresh)
        if self.closed:
            self.visitor.detach()
        return {"message": self.visitor.greeting}

    async def _show(self, answer: dict[str, Any]) -> None:
        if self.visitor is None or answer.get("partial"):
            return self._send(answer)
        if slow := self.visitor.slow_to_render:
            # Answer at once, so that the page is free to send a newer edit.
            self._send(answer)
            answer.clear()
        self.outdated = False
        if notice := await self._run(self.visitor.catch_up, slow, gives_way=False):
            answer["message"] = notice
        frame = await self._run(self.visitor.render, slow, gives_way=True)
        self._send(answer | self._changes(frame) | {"settled": True}, dict(frame.sliders))

    async def _run(self, work: Callable[[], Result], slow: bool, gives_way: bool) -> Result:
        if not slow:
            return work()
        self.reported = time.monotonic()
        context = copy_context()
        context.run(progress.runner.set, partial(self._run_job, gives_way))
        return await self.loop.run_in_executor(threads, context.run, work)

    def _run_job(self, gives_way: bool, stage: str, rows: int, job: Callable[..., Result]) -> Result:
        self._report(gives_way, stage, 0)
        return run_job(rows, job, partial(self._report, gives_way, stage))

    def _report(self, gives_way: bool, stage: str, done: float) -> None:
        if self.closed or (gives_way and self.waiting):
            self.outdated = True
            raise Superseded
        if (now := time.monotonic()) > self.reported + PROGRESS_EVERY:
            self.reported = now
            self.loop.call_soon_threadsafe(self._send, {"busy": {"stage": stage, "done": float(done)}})

    def _changes(self, frame: Screen) -> dict[str, Any]:
        """The parts of the frame that the browser does not have yet."""
        parts: dict[str, str | bytes] = {
            name: getattr(frame, name) for name in ("title", "address", "link", "run")
        }
        parts |= {f"region:{name}": frame.regions.get(name, "") for name in REGIONS}
        parts |= {f"store:{key}": value for key, value in frame.stored.items()}
        for name, drawing in frame.plots.items():
            parts[f"cloud:{name}"] = as_json(drawing.cloud)
            parts[f"plot:{name}"] = as_json(vars(drawing) | {"cloud": None})
        changed = {name: part for name, part in parts.items() if self.sent.get(name) != part}
        self.sent |= changed
        return {
            "parts": {name: orjson.Fragment(p) if isinstance(p, bytes) else p for name, p in changed.items()}
        }

    def _send(self, answer: dict[str, Any], sliders: dict[str, SliderState] | None = None) -> None:
        if answer and not self.closed:
            self.send(as_json(answer).decode(), sliders)
