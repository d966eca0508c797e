"""A page that follows the whole class."""

import time
from dataclasses import dataclass
from functools import cache
from threading import Event, Thread
from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from umap_lab.classroom.room import DELETED, Refresh, Room
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.page import Outcome, Page
from umap_lab.pages.visitor import Visitor
from umap_lab.teaching.course import Course

LOOK_EVERY = 0.4  # seconds; however many answers come, they cost one render.
QUIET_FOR = 15  # seconds; a student can get stuck by doing nothing.


@dataclass(frozen=True, kw_only=True)
class ClassPage(Page):
    """A page about the whole class."""

    course: Course
    room: Room
    join_links: list[str]

    @property
    def shared(self) -> bool:
        """Whether another device could open the join link."""
        return urlsplit(self.join_links[0]).hostname != "127.0.0.1"

    @property
    def link(self) -> str:
        return self.join_links[0]

    @property
    def slow_to_render(self) -> bool:
        return True  # The right answers of a lesson on real data take a fit.


class Live(Visitor):
    """Shows a class page anew whenever the class has changed."""

    def __init__(self, page: ClassPage) -> None:
        super().__init__(Outcome(page))
        self.room = page.room
        self._closed = Event()

    def catch_up(self) -> str:
        if self.room.deleted:
            self.page = Closed(DELETED)
        return ""

    def attach(self, refresh: Refresh) -> None:
        Thread(target=self._watch, args=[refresh, self.room.changes], daemon=True).start()

    def detach(self) -> None:
        self._closed.set()

    def _watch(self, refresh: Refresh, seen: int) -> None:
        shown = time.monotonic()
        while not self._closed.wait(LOOK_EVERY):
            if seen != self.room.changes or time.monotonic() > shown + QUIET_FOR:
                seen, shown = self.room.changes, time.monotonic()
                refresh()


@cache
def qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="white"))
