"""The teacher's pages and the wall, which follow the class as it changes."""

import time
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from threading import Event, Thread
from typing import Any

from umap_lab.classroom.room import DELETED
from umap_lab.core.types import InputError
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.hall import Hall
from umap_lab.pages.page import Outcome, Page
from umap_lab.pages.visitor import Refresh, Visitor

LOOK_EVERY = 0.25  # seconds; however many answers come, they cost one render.
LOOK_PER_STUDENT = 0.001  # seconds; a large class takes longer to show, and its students come first.
QUIET_FOR = 15  # seconds; a student can get stuck by doing nothing.
SIGNED_OUT = "You have signed out. Open the teacher's private link again to come back."


@dataclass(frozen=True, kw_only=True)
class ClassPage(Page):
    """A page about the whole class."""

    hall: Hall

    @property
    def link(self) -> str:
        return self.hall.join_links[0]

    @property
    def moment(self) -> str:
        hold = self.hall.room.pace.hold
        return f"{hold.lesson}/{hold.step}/{hold.vote}/{hold.stage}" if hold else "self-paced"

    @property
    def slow_to_render(self) -> bool:
        return True  # The right answers of a lesson on real data take a fit.


@dataclass(frozen=True)
class SignedOut(Closed):
    key: str

    def progress(self) -> dict[str, str]:
        return {self.key: ""}


class Live(Visitor):
    """Shows its page anew whenever the class has changed."""

    def __init__(self, hall: Hall, opened: Outcome) -> None:
        super().__init__(opened)
        self.hall, self.sign_outs = hall, hall.sign_outs
        self._closed = Event()

    @property
    def is_signed_out(self) -> bool:
        return self.sign_outs != self.hall.sign_outs

    def news(self) -> Hashable:
        """The page is shown anew when this changes."""
        return self.hall.room.changes, self.hall.sign_outs, time.monotonic() // QUIET_FOR

    def catch_up(self) -> str:
        if self.hall.room.deleted:
            self.page = Closed(DELETED)
        return ""

    def attach(self, refresh: Refresh) -> None:
        Thread(target=self._watch, args=[refresh, self.news()], daemon=True).start()

    def detach(self) -> None:
        self._closed.set()

    def _watch(self, refresh: Refresh, seen: Hashable) -> None:
        while not self._closed.wait(LOOK_EVERY + LOOK_PER_STUDENT * len(self.hall.room.students)):
            if (news := self.news()) != seen:
                seen = news
                refresh()


class TeacherTab(Live):
    """A page that was opened with the teacher's secret. Signing out on any of them ends them all."""

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        if self.is_signed_out:
            raise InputError(SIGNED_OUT)
        return super().act(name, arguments)

    def catch_up(self) -> str:
        if self.is_signed_out:
            self.page = SignedOut(SIGNED_OUT, links.teacher_key(self.hall.room))
        return super().catch_up()
