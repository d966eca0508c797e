"""The teacher's page. The site opens it only for the secret, so all of its actions need the secret too."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from umap_lab.classroom import export, summaries
from umap_lab.classroom.codes import spaced
from umap_lab.classroom.pacing import Stage
from umap_lab.classroom.questions import explanation_question, prediction_question
from umap_lab.classroom.records import Student
from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.pages.classroom import links, roster
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.live import ClassPage, qr_code
from umap_lab.pages.page import NOT_UNDERSTOOD, Outcome, action
from umap_lab.pages.practice import PRACTICE
from umap_lab.pages.screen import Screen
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render

SIGNED_OUT = "This browser has forgotten the teacher's link. Open the link again to come back."


@dataclass(frozen=True, kw_only=True)
class TeacherPage(ClassPage):
    page: str = ""  # The lesson, or practice, whose grid is shown
    step: str = ""
    chosen: int | None = None  # The student whose answers are open

    @property
    def address(self) -> str:
        return f"?{links.VIEW}={links.TEACHER}"

    def progress(self) -> dict[str, str]:
        """The secret moves from the address bar, which a projector may show, to this browser's storage."""
        return {links.teacher_key(self.room): self.room.info.secret}

    def render(self) -> Screen:
        room = self.room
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
        return Screen(room.info.name).showing(heading=render("classroom/class_heading", room=room), page=page)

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


@dataclass(frozen=True)
class SignedOut(Closed):
    key: str

    def progress(self) -> dict[str, str]:
        return {self.key: ""}


def open_teacher_page(course: Course, room: Room, join_links: list[str]) -> TeacherPage:
    """It opens on the held step, or else on the lesson where most students are."""
    teacher = TeacherPage(course=course, room=room, join_links=join_links)
    if held := room.pace.hold:
        return view(teacher, held.lesson, held.step)
    crowds = Counter(student.work.spot.page for student in room.students.values())
    return view(teacher, max(course, key=crowds.__getitem__))


@action
def view(teacher: TeacherPage, page: str, step: str = "") -> TeacherPage:
    if page != PRACTICE:
        step = _checked_step(teacher.course, page, step)
    return replace(teacher, page=page, step=step, chosen=None)


@action
def open_student(teacher: TeacherPage, student: int) -> TeacherPage:
    return replace(teacher, chosen=_student(teacher.room, student).id)


@action
def hold(teacher: TeacherPage, page: str, step: str) -> TeacherPage:
    teacher.room.hold(page, _checked_step(teacher.course, page, step))
    return view(teacher, page, step)


@action
def advance(teacher: TeacherPage, stage: Stage) -> TeacherPage:
    if stage == "vote":
        raise InputError(NOT_UNDERSTOOD)
    teacher.room.advance(stage)
    return teacher


@action
def release(teacher: TeacherPage) -> TeacherPage:
    teacher.room.set_pace(hold=None)
    return teacher


@action
def take_back(teacher: TeacherPage) -> TeacherPage:
    teacher.room.set_pace(sent=None)
    return teacher


@action
def switch(teacher: TeacherPage, name: Literal["bars", "joinable"], on: bool) -> TeacherPage:
    teacher.room.set_pace(**{name: on})
    return teacher


@action
def download(teacher: TeacherPage, kind: Literal["answers", "summary"]) -> Outcome:
    room = teacher.room
    write = export.answers_csv if kind == "answers" else export.summary_csv
    name = re.sub(r"\W+", "-", f"{room.info.name} {kind}".lower()).strip("-")
    return Outcome(
        teacher, reply={"download": {"name": f"{name}.csv", "text": write(room.students.values())}}
    )


@action
def remove(teacher: TeacherPage, student: int) -> TeacherPage:
    teacher.room.remove(_student(teacher.room, student))
    return teacher


@action
def delete_class(teacher: TeacherPage) -> TeacherPage:
    teacher.room.delete()
    return teacher


@action
def sign_out(teacher: TeacherPage) -> SignedOut:
    return SignedOut(SIGNED_OUT, links.teacher_key(teacher.room))


def _student(room: Room, number: int) -> Student:
    if (student := room.students.get(number)) is None:
        raise InputError("That student is no longer in the class.")
    return student


def _checked_step(course: Course, page: str, step: str) -> str:
    """No step stands for the first."""
    if page not in course or (step and step not in course[page].experiments):
        raise InputError(NOT_UNDERSTOOD)
    return step or next(iter(course[page].experiments))
