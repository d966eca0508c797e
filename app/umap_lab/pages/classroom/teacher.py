"""The teacher's page. The site opens it only for the secret, so all of its actions need the secret too."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from umap_lab.classroom import export, summaries
from umap_lab.classroom.codes import spaced
from umap_lab.classroom.pacing import Stage
from umap_lab.classroom.questions import explanation_question, prediction_question
from umap_lab.classroom.records import Student
from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.pages.activity import NOT_UNDERSTOOD, Reply, action
from umap_lab.pages.classroom import links, roster
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.live import Live, qr_code
from umap_lab.pages.frame import Frame
from umap_lab.pages.practice import PRACTICE
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render

SIGNED_OUT = "This browser has forgotten the teacher's link. Open the link again to come back."


class TeacherPage(Live):
    def __init__(self, course: Course, room: Room, join_links: list[str]) -> None:
        super().__init__(course, room, join_links)
        hold, crowds = room.pace.hold, Counter(s.work.spot.page for s in room.students.values())
        self.page, self.step = "", ""
        if hold:
            self.view(hold.lesson, hold.step)
        else:
            self.view(max(course, key=crowds.__getitem__))
        self.chosen: int | None = None  # The student whose answers are open
        self.signed_out = False

    def act(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        if self.signed_out:
            raise InputError(SIGNED_OUT)
        return super().act(name, arguments)

    @action
    def view(self, page: str, step: str = "") -> None:
        if page != PRACTICE:
            step = self._checked_step(page, step)
        self.page, self.step, self.chosen = page, step, None

    @action
    def open_student(self, student: int) -> None:
        self.chosen = self._student(student).id

    @action
    def hold(self, page: str, step: str) -> None:
        self.room.hold(page, self._checked_step(page, step))
        self.view(page, step)

    @action
    def advance(self, stage: Stage) -> None:
        if stage == "vote":
            raise InputError(NOT_UNDERSTOOD)
        self.room.advance(stage)

    @action
    def release(self) -> None:
        self.room.set_pace(hold=None)

    @action
    def take_back(self) -> None:
        self.room.set_pace(sent=None)

    @action
    def switch(self, name: Literal["bars", "joinable"], on: bool) -> None:
        self.room.set_pace(**{name: on})

    @action
    def download(self, kind: Literal["answers", "summary"]) -> Reply:
        write = export.answers_csv if kind == "answers" else export.summary_csv
        name = re.sub(r"\W+", "-", f"{self.room.info.name} {kind}".lower()).strip("-")
        return {"download": {"name": f"{name}.csv", "text": write(self.room.students.values())}}

    @action
    def remove(self, student: int) -> None:
        self.room.remove(self._student(student))

    @action
    def delete_class(self) -> None:
        self.room.delete()

    @action
    def sign_out(self) -> None:
        self.signed_out = True

    def _student(self, number: int) -> Student:
        if (student := self.room.students.get(number)) is None:
            raise InputError("That student is no longer in the class.")
        return student

    def _checked_step(self, page: str, step: str) -> str:
        """No step stands for the first."""
        if page not in self.course or (step and step not in self.course[page].experiments):
            raise InputError(NOT_UNDERSTOOD)
        return step or next(iter(self.course[page].experiments))

    def draw(self) -> Frame:
        room, key = self.room, links.teacher_key(self.room)
        if self.signed_out:
            return Frame("Class", Closed(SIGNED_OUT).render().regions, stored={key: ""})
        rows, student = roster.rows(self.course, room, self.page), room.students.get(self.chosen or 0)
        hold, students = room.pace.hold, room.students.values()
        page = render(
            "classroom/teacher",
            teacher=self,
            room=room,
            hold=hold,
            voted=hold and sum(bool(s.vote(hold.lesson, hold.step, hold.vote)) for s in students),
            lesson=self.course.get(self.page),
            rows=rows,
            present=Counter(s.work.spot.page for s in students if room.is_online(s)),
            drawn=roster.drawn,
            details=student and roster.details(self.course, room, student, self.page, self.step),
            spreads=[] if student or self.page == PRACTICE else list(self._spreads()),
            slips=summaries.common_slips(students) if self.page == PRACTICE else [],
            code=spaced(room.info.code),
            qr=qr_code(self.join_links[0]),
            shared=self.shared,
            projector=links.projector_query(room),
        )
        regions: dict[str, str] = {"heading": render("classroom/class_heading", room=room), "page": page}
        # The secret moves from the address bar, which a projector may show, to this browser's storage.
        address = f"?{links.VIEW}={links.TEACHER}"
        stored = {key: room.info.secret}
        return Frame(room.info.name, regions, stored=stored, address=address, link=self.join_links[0])

    def _spreads(self) -> Iterator[summaries.Spread]:
        lesson, students = self.course[self.page], self.room.students.values()
        question, hold = prediction_question(lesson, self.step), self.room.pace.hold
        held_here = hold and (hold.lesson, hold.step) == (self.page, self.step)
        latest = hold.vote if hold and held_here else self.room.last_vote(self.page, self.step)
        first = summaries.first_answers(question, students)
        yield summaries.spread(question, {"First": first, **summaries.votes(question, students, latest)})
        if why := explanation_question(lesson, self.step):
            first, final = summaries.first_answers(why, students), summaries.final_answers(why, students)
            yield summaries.spread(why, {"First": first, "Final": final})
