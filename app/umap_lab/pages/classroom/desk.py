"""A student at work: the page that the teacher's pace allows, saved before any change is shown."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from umap_lab.classroom.pacing import Hold, Pace
from umap_lab.classroom.records import Student
from umap_lab.classroom.room import Refresh, Room
from umap_lab.core.types import InputError
from umap_lab.lab.links import EXPLORE, read_query
from umap_lab.pages.activity import PLACE, Activity, Reply, Visit
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.pages import (
    HELD,
    Ballot,
    HeldLesson,
    SentLab,
    StudentContents,
    StudentLab,
    StudentLesson,
    StudentPage,
    StudentPractice,
)
from umap_lab.pages.frame import Frame
from umap_lab.pages.practice import PRACTICE
from umap_lab.pages.site import Site
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render

Orders = tuple[tuple[str, str, int, bool] | None, str]


def orders_in(pace: Pace) -> Orders:
    """The part of the pace that decides which page a student has."""
    hold = pace.hold
    held = (hold.lesson, hold.step, hold.vote, pace.voting) if hold else None
    return held, pace.sent.id if pace.sent else ""


class Desk(Activity):
    page: StudentPage
    name: str  # Of the lesson or other page
    orders: Orders  # Those under which the page was opened
    keys: tuple[str, ...]  # Of the progress that the page keeps,
    progress: list[str | None]  # and that progress as the page last knew it

    def __init__(
        self, course: Course, room: Room, student: Student, view: str | None, fields: dict[str, str]
    ) -> None:
        self.course, self.room, self.student = course, room, student
        self.refresh: Refresh | None = None
        with student.lock:
            try:
                self._turn_to(fields, wants_sent=view == links.SENT)
            except InputError as error:
                self._turn_to({})
                self.message = f"This link does not work, so you are back at your own place. {error}"

    @property
    def slow_to_render(self) -> bool:  # type: ignore[override]
        return self.page.slow_to_render or self._is_behind()

    def act(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        with self.student.lock:
            if self._is_behind():
                raise InputError("This page had moved on. Please look again.")
            trial = copy(self.page)
            trial.given = None
            reply = trial.act(name, arguments)
            self._save(trial)
            self._show(trial)
        return reply

    def render(self) -> Frame:
        if self._is_behind():
            with self.student.lock:
                self._catch_up()
        frame, pace = self.page.render(), self.room.pace
        shows_sent = isinstance(self.page, SentLab)
        if shows_sent:
            frame.regions["heading"] = "From your teacher"
            frame.address += f"&{links.VIEW}={links.SENT}"
        frame.regions["heading"] = render(
            "classroom/student_heading",
            heading=frame.regions["heading"],
            student=self.student,
            shows_sent=shows_sent,
            sent=pace.sent,
            own_page=self._own_page(),
        )
        frame.stored = {}  # The class keeps it, and what this browser has of the plain course stays.
        return frame

    def _is_behind(self) -> bool:
        """Whether the teacher has moved the class, or the student has moved on in another window."""
        return self.orders != orders_in(self.room.pace) or self.progress != self._stored_progress()

    def _catch_up(self) -> None:
        sent = self.room.pace.sent
        if self.orders == orders_in(self.room.pace):
            self._show(self._open(self.name, {}, self.room.pace.hold))
        elif sent and sent.id != self.orders[1]:
            self._turn_to({}, wants_sent=True)
        elif sent and isinstance(self.page, SentLab) and not self.room.pace.voting:
            self.orders = orders_in(self.room.pace)
        else:
            self._turn_to({})

    def _turn_to(self, fields: dict[str, str], wants_sent: bool = False) -> None:
        pace, seen = self.room.pace, self.student.work.seen
        name = Site(self.course).page_of(Visit("", {PLACE: self._own_page()}), fields)
        page: StudentPage
        if pace.sent and (wants_sent or pace.sent.id != seen):
            own_edits = fields if wants_sent and pace.sent.id == seen and name == EXPLORE else {}
            page = SentLab.open(self.course, Visit("", {}), own_edits or read_query(pace.sent.query))
            seen = pace.sent.id
        else:
            if wants_sent:  # The teacher has taken it back.
                name, fields = self._own_page(), {}
            page = self._open(name, fields, pace.hold)
            if pace.hold and fields and name != pace.hold.lesson:
                page.message = HELD
        try:
            self._save(page, seen=seen)
        except InputError as error:  # They can still look.
            page.message = str(error)
        self.name, self.orders = pace.hold.lesson if pace.hold else name, orders_in(pace)
        self._show(page)

    def _own_page(self) -> str:
        page = self.student.work.spot.page
        return page if page in self.course or page in (EXPLORE, PRACTICE) else next(iter(self.course))

    def _open(self, name: str, fields: dict[str, str], hold: Hold | None) -> StudentPage:
        visit = Visit("", self.student.work.progress)
        if hold:
            flow = StudentLesson.open(self.course, self.course[hold.lesson], visit, {"step": hold.step}).flow
            if hold.stage == "vote":
                return Ballot(self.course, flow, hold, self.student)
            return HeldLesson(self.course, flow, self.room)
        if name == EXPLORE:
            return StudentLab.open(self.course, visit, fields)
        if name == PRACTICE:
            return StudentPractice.open(self.course, visit, {"seed": self.student.seed})
        if name in self.course:
            return StudentLesson.open(self.course, self.course[name], visit, fields)
        return StudentContents(self.course, visit, fields)

    def _save(self, page: StudentPage, **changes: object) -> None:
        kept, before = page.kept(), self.student.work
        if kept.spot:
            changes |= {
                "spot": kept.spot,
                "settings": kept.settings,
                "finished": before.finished | kept.finished,
            }
        work = before.model_copy(update={**changes, "progress": {**before.progress, **kept.progress}})
        if page.given or work != before:
            self.room.save(self.student, work, page.given)
            self.room.refresh(self.student, but=self.refresh)
        self.keys = tuple(kept.progress)

    def _show(self, page: StudentPage) -> None:
        self.page, self.progress = page, self._stored_progress()
        self.message, page.message = page.message, ""

    def _stored_progress(self) -> list[str | None]:
        return [self.student.work.progress.get(key) for key in self.keys]
