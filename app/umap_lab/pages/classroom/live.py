"""A page that follows the whole class."""

import time
from functools import cache
from threading import Event, Thread
from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from umap_lab.classroom.room import DELETED, Refresh, Room
from umap_lab.pages.activity import Activity
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.frame import Frame
from umap_lab.teaching.course import Course

LOOK_EVERY = 0.4  # seconds; however many answers come, they cost one render.
QUIET_FOR = 15  # seconds; a student can get stuck by doing nothing.


class Live(Activity):
    slow_to_render = True  # The right answers of a lesson on real data take a fit.

    def __init__(self, course: Course, room: Room, join_links: list[str]) -> None:
        self.course, self.room, self.join_links = course, room, join_links
        self._closed = Event()

    @property
    def shared(self) -> bool:
        """Whether another device could open the join link."""
        return urlsplit(self.join_links[0]).hostname != "127.0.0.1"

    def draw(self) -> Frame:
        raise NotImplementedError

    def render(self) -> Frame:
        return Closed(DELETED).render() if self.room.deleted else self.draw()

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
