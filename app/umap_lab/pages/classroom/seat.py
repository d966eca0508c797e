"""A browser's place in the class: joining, coming back with a personal code, and leaving."""

from collections.abc import Mapping
from typing import Any

from umap_lab.classroom.codes import matches, read_code, spaced
from umap_lab.classroom.limits import LONGEST_NAME, RateLimit
from umap_lab.classroom.records import Student
from umap_lab.classroom.room import DELETED, REMOVED, TOO_MANY_TRIES, Refresh, Room
from umap_lab.core.types import InputError
from umap_lab.pages.activity import NOT_UNDERSTOOD, Activity, Reply, action
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.desk import Desk
from umap_lab.pages.frame import Frame
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render


class Seat(Activity):
    """Without a student it is the join form. With one it is their desk, or the page about them."""

    def __init__(
        self,
        course: Course,
        room: Room,
        student: Student | None,
        view: str | None,
        code: str | None,
        fields: dict[str, str],
    ) -> None:
        self.course, self.room, self.student, self.fields = course, room, student, fields
        self.invited = bool(student) or matches(read_code(code or ""), room.info.code)
        self.desk = Desk(course, room, student, view, fields) if student and view != links.ME else None
        self.refresh: Refresh | None = None
        self.tries = RateLimit(10, 10, TOO_MANY_TRIES)
        if self.desk:
            self.message, self.desk.message = self.desk.message, ""
        if student and code is not None:
            self.message = f"You are here as {student.name}. Not you? Choose the name at the top to leave."
        elif code is not None and not self.invited:
            self.message = "The class code in this link is not this class's. Type the one on the board."

    @property
    def slow_to_render(self) -> bool:  # type: ignore[override]
        return bool(self.desk and self.desk.slow_to_render)

    @property
    def removed(self) -> bool:
        return self.student is not None and self.student.id not in self.room.students

    def act(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        if self.desk is None or self.removed:
            return super().act(name, arguments)
        reply = self.desk.act(name, arguments)
        self.message = self.desk.message
        return reply

    @action
    def join(self, name: str, code: str = "") -> None:
        self._try_the_door()
        if not self.invited and not matches(read_code(code), self.room.info.code):
            raise InputError("That is not this class's code. Check it on the board.")
        self._sit(student := self.room.join(name))
        self.message = self.message or (
            f"Welcome, {student.name}. Your personal code is {spaced(student.code)}. "
            "Choose your name at the top to see it again."
        )

    @action
    def come_back(self, code: str) -> None:
        self._try_the_door()
        self._sit(student := self.room.with_code(code))
        self.message = self.message or f"Welcome back, {student.name}."

    @action
    def leave(self) -> None:
        self.detach()
        self.student, self.desk, self.fields = None, None, {}

    def _try_the_door(self) -> None:
        if self.student and not self.removed:
            raise InputError(NOT_UNDERSTOOD)
        self.tries.spend()

    def _sit(self, student: Student) -> None:
        self.detach()
        self.desk = Desk(self.course, self.room, student, None, self.fields)
        self.student, self.invited, self.message = student, True, self.desk.message
        if self.refresh:
            self.attach(self.refresh)

    def attach(self, refresh: Refresh) -> None:
        self.refresh = refresh
        if self.desk:
            self.desk.refresh = refresh
        if self.student:
            self.room.connect(self.student, refresh)

    def detach(self) -> None:
        if self.student and self.refresh:
            self.room.disconnect(self.student, self.refresh)

    def render(self) -> Frame:
        room, student = self.room, None if self.removed else self.student
        if room.deleted:
            return Closed(DELETED).render()
        if student and self.desk:
            frame = self.desk.render()
        elif student:
            page = render("classroom/me", room=room, student=student, code=spaced(student.code))
            frame = Frame(
                room.info.name, {"heading": render("classroom/class_heading", room=room), "page": page}
            )
        else:
            note = REMOVED if self.removed else ""
            page = render("classroom/join", room=room, invited=self.invited, longest=LONGEST_NAME, note=note)
            query = links.join_query(room) if self.invited else ""
            frame = Frame(f"Join {room.info.name}", {"page": page}, address=query, link=query)
        if self.invited:  # The key holds the class code.
            frame.stored = {links.student_key(room): student.token if student else ""}
        return frame
