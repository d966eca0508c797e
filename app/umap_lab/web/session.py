"""One open page: take its actions in turn, and answer each with what changed on screen."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextvars import Context, copy_context
from functools import partial
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

import orjson

from umap_lab.core.types import InputError
from umap_lab.pages.page import NOT_UNDERSTOOD, Visit
from umap_lab.pages.screen import SliderState
from umap_lab.pages.visitor import Visitor
from umap_lab.web import progress_file, static
from umap_lab.web.requests import Request, checked, read_request
from umap_lab.web.sent import Sent
from umap_lab.web.slow_work import SlowWork, Superseded
from umap_lab.web.workers import lane_for

MOST_WAITING = 20  # A page sends one action at a time, so it never has more than a few waiting.
ANSWER_FOLLOWS = 0.02  # seconds in which the browser's request for an answer follows a slider's new value
OWN_REQUESTS = ("open", "settle", "fetch", "save_progress", "load_progress")  # The rest are the page's.
FAULT = "Something went wrong on the server. Your progress is kept; try another setting, or reload."

Result = TypeVar("Result")
Frame = dict[str, Any]  # One message to the browser
Open = Callable[[Visit], Visitor]
Send = Callable[[str, Mapping[str, SliderState]], None]

log = logging.getLogger(__name__)


class Session:
    """`receive`, `perform`, `refresh` and `close` may be called from any thread. The work is on one loop."""

    live: ClassVar[WeakSet["Session"]] = WeakSet()

    def __init__(self, open_visitor: Open, send: Send) -> None:
        self.open_visitor = open_visitor
        self.send = send
        self.visitor: Visitor | None = None
        self.sent = Sent()
        self.waiting: deque[Request] = deque()
        self.loop: asyncio.AbstractEventLoop | None = None
        self.context = Context()
        self.task: asyncio.Task[None] | None = None
        self.outdated = False
        self.closed = False
        self.began = 0.0  # When the work on the latest action began
        self.slow_work = SlowWork(
            lane_for=lambda rows: lane_for(rows, len(self.live)),
            is_overtaken=lambda: bool(self.waiting),
            show_progress=lambda busy: self._send({"busy": busy}),
        )
        self.live.add(self)

    async def start(self) -> None:
        """Work on this loop from now on, and in this context, by which Panel knows the document."""
        self.loop = asyncio.get_running_loop()
        self.context = copy_context()
        self._wake()

    def receive(self, message: object) -> Request:
        """Take a message from the browser, which waits for an answer."""
        request = read_request(message)
        self._queue(request, delay=0)
        return request

    def perform(self, action: str, /, **arguments: object) -> None:
        """Take an action from Python, or from a slider."""
        self._queue(Request(action, arguments, wants_answer=False), ANSWER_FOLLOWS)

    def refresh(self) -> None:
        self.outdated = True
        self._wake_after(0)

    def close(self) -> None:
        self.closed = True
        self.waiting.clear()
        self.slow_work.stop()
        if self.visitor:
            self.visitor.detach()

    def _queue(self, request: Request, delay: float) -> None:
        if len(self.waiting) < MOST_WAITING:
            self.waiting.append(request)
        self._wake_after(delay)

    def _wake_after(self, delay: float) -> None:
        if self.loop and not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self.loop.call_later, delay, self._wake)

    def _wake(self) -> None:
        if self.loop and self.task is None and not self.closed:
            self.task = self.loop.create_task(self._work(), context=self.context.copy())

    async def _work(self) -> None:
        while not self.closed and (self.waiting or self.outdated):
            answer: Frame = {}
            self.began = time.monotonic()
            try:
                while self.waiting and not answer.get("answered"):
                    request = self.waiting.popleft()
                    if request.wants_answer:
                        answer["answered"] = True
                    answer |= await self._act(request)
                await self._show(answer)
            except Superseded:
                self.outdated = True
            except InputError as error:
                self._send(answer | {"message": str(error), "settled": True})
            except Exception:
                log.exception("A page could not be updated")
                self._send(answer | {"message": FAULT, "settled": True})
        self.task = None

    async def _act(self, request: Request) -> Frame:
        is_own = request.action in OWN_REQUESTS
        work = partial(self._serve if is_own else self._apply, request)
        slow = request.action != "settle" and (is_own or self.visitor is None or self.visitor.slow_to_act)
        try:
            return await self._run(work, slow, gives_way=False)
        except InputError as error:
            return {"message": str(error), "refused": True}

    def _serve(self, request: Request) -> Frame:
        match request.action:
            case "open":
                return self._open(checked(Visit, request.arguments))
            case "fetch":
                return {"file": checked(static.data_url, request.arguments)}
            case "save_progress":
                return {"download": checked(progress_file.save, request.arguments)}
            case "load_progress":
                loaded = checked(progress_file.load, request.arguments)
                progress_file.check(loaded["entries"], self.open_visitor)
                return {"loaded": loaded}
        return {}  # "settle" follows a slider's new value, and asks only for an answer.

    def _apply(self, request: Request) -> Frame:
        if self.visitor is None:
            raise InputError(NOT_UNDERSTOOD)
        if request.moment not in (None, self.visitor.moment):
            return {"stale": True}  # It was made on a screen that has passed, as by a double tap.
        outcome = self.visitor.act(request.action, request.arguments)
        if outcome.reply and not outcome.notice:
            return dict(outcome.reply)  # Fetching a film or a file leaves the last notice standing.
        return {"message": outcome.notice, **outcome.reply}

    def _open(self, visit: Visit) -> Frame:
        before, self.visitor = self.visitor, self.open_visitor(visit)
        self.sent.start_again()
        if before:
            before.detach()
        self.visitor.attach(self.refresh)
        if self.closed:
            self.visitor.detach()
        return {"message": self.visitor.greeting}

    async def _show(self, answer: Frame) -> None:
        visitor = self.visitor
        if visitor is None or answer.get("partial"):
            return self._send(answer)
        self.outdated = False
        if notice := await self._run(visitor.catch_up, visitor.slow_to_render, gives_way=False):
            answer["message"] = notice
        self.slow_work.turn_to(visitor.page.subject)
        slow = visitor.slow_to_render
        if slow:
            # Answer at once, so that the page is free to send a newer edit, or to copy the new link.
            self._send(answer | {"parts": self.sent.changed({"link": visitor.link})})
            answer.clear()
        screen = await self._run(visitor.render, slow, gives_way=True)
        parts = await self._run(partial(self.sent.changes_to, screen), slow, gives_way=False)
        # While an edit waits, its slider already has a newer value than this screen.
        sliders = {} if self.waiting else screen.sliders
        self._send(answer | {"parts": parts, "settled": True}, sliders)
        if slow and not self.waiting and not self.closed:
            self.slow_work.look_ahead(visitor.page.look_ahead)

    async def _run(self, work: Callable[[], Result], slow: bool, gives_way: bool) -> Result:
        if self.closed:
            raise Superseded
        if not slow:
            return work()
        return await self.slow_work.run(work, self.began, gives_way)

    def _send(self, frame: Frame, sliders: Mapping[str, SliderState] | None = None) -> None:
        if frame.get("settled"):
            self.slow_work.stop(sparing=self.slow_work.ahead)
        if frame and not self.closed:
            text = orjson.dumps(frame, default=str, option=orjson.OPT_SERIALIZE_NUMPY)
            self.send(text.decode(), sliders or {})
