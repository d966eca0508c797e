"""A browser in a class: at the door until someone joins, and then at their desk."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from umap_lab.classroom.codes import matches, read_code
from umap_lab.classroom.records import Student
from umap_lab.classroom.room import DELETED, REMOVED
from umap_lab.pages import upload
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.desk import Desk
from umap_lab.pages.classroom.door import Door, Profile
from umap_lab.pages.classroom.hall import Hall
from umap_lab.pages.page import Outcome
from umap_lab.pages.screen import Screen
from umap_lab.pages.visitor import Refresh, Visitor

WRONG_CODE = "The class code in this link is not this class's. Type the one on the board."


class StudentVisitor(Visitor):
    def __init__(
        self, hall: Hall, student: Student | None, view: str | None, code: str | None, fields: dict[str, str]
    ) -> None:
        room = hall.room
        self.hall, self.room, self.student, self.fields = hall, room, student, fields
        self.invited = student is not None or matches(read_code(code or ""), room.info.code)
        self.desk: Desk | None = None
        self.refresh: Refresh | None = None
        if student is None:
            notice = WRONG_CODE if code is not None and not self.invited else ""
            super().__init__(Outcome(Door(room=room, invited=self.invited), notice))
            return
        super().__init__(Outcome(Profile(room=room, student=student)))
        if view != links.ME:
            self.greeting = self._sit_down(student, wants_sent=view == links.SENT)
        if code is not None:
            self.greeting = f"You are here as {student.name}. Not you? Choose the name at the top to leave."

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        self._leave_if_removed()
        if desk := self.shown_desk:
            outcome = desk.act(name, arguments)
            self.page = desk.page
            return outcome
        outcome = super().act(name, arguments)
        student = self.page.student if isinstance(self.page, Profile) else None
        if student is self.student:
            return outcome
        self.detach()
        self.student, self.desk = student, None
        if student is None:
            self.fields = {}
            return outcome
        greeting = self._sit_down(student, wants_sent=False)
        if self.refresh:
            self.attach(self.refresh)
        return Outcome(self.page, greeting or outcome.notice)

    def catch_up(self) -> str:
        self._leave_if_removed()
        if self.desk is None:
            return ""
        notice, student = self.desk.catch_up(), self.desk.student
        owes_id = self.room.pace.asks_id and not student.school_id
        self.page = Profile(room=self.room, student=student) if owes_id else self.desk.page
        return notice

    def render(self) -> Screen:
        """The class keeps the progress, so what this browser has of the plain course stays as it is."""
        screen = (self.shown_desk or self.page).render()
        token = self.student.token if self.student else ""
        stored = {links.student_key(self.room): token} if self.invited else {}
        if self.student is None:  # The next person at this computer must not be given the last one's upload.
            stored[upload.KEPT] = ""
        return replace(
            screen,
            stored={**screen.stored, **stored},
            address=self.address,
            link=self.link,
            moment=self.moment,
        )

    @property
    def shown_desk(self) -> Desk | None:
        """Their desk, unless the question about their id lies over it."""
        return None if isinstance(self.page, Profile) else self.desk

    @property
    def address(self) -> str:
        return (self.desk or self.page).address

    @property
    def moment(self) -> str:
        return (self.shown_desk or self.page).moment

    @property
    def slow_to_act(self) -> bool:
        return True  # Each action is written to disk.

    @property
    def slow_to_render(self) -> bool:
        return self.page.slow_to_render or bool(self.desk and self.desk.is_behind)

    def attach(self, refresh: Refresh) -> None:
        self.refresh = refresh
        if self.desk:
            self.desk.refresh = refresh
        if self.student:
            self.room.connect(self.student, refresh)

    def detach(self) -> None:
        if self.student and self.refresh:
            self.room.disconnect(self.student, self.refresh)

    def _sit_down(self, student: Student, wants_sent: bool) -> str:
        self.desk = Desk(self.hall, student, self.fields, wants_sent)
        self.page, self.invited = self.desk.page, True
        return self.desk.greeting

    def _leave_if_removed(self) -> None:
        if self.room.deleted:
            self.desk, self.page = None, Closed(DELETED)
        elif self.student and self.student.id not in self.room.students:
            self.detach()
            self.student, self.desk = None, None
            self.page = Door(room=self.room, invited=True, note=REMOVED)
