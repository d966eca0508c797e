"""The teacher's page. The site opens it only for the secret, so all of its actions need the secret too."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from umap_lab.classroom import export, summaries
from umap_lab.classroom.codes import spaced
from umap_lab.classroom.names import file_name
from umap_lab.classroom.pacing import Stage
from umap_lab.classroom.questions import Question, questions_of
from umap_lab.classroom.records import Answer, Student
from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.pages.classroom import grid, links
from umap_lab.pages.classroom.hall import Hall
from umap_lab.pages.classroom.live import ClassPage
from umap_lab.pages.classroom.pacing import held_in, move_on, notes_of
from umap_lab.pages.page import NOT_UNDERSTOOD, Outcome, action
from umap_lab.pages.screen import Screen
from umap_lab.practice.drill import PRACTICE
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render

WALL_NOTES, WALL_CHARACTERS = 6, 1800  # The wall has room for so many free answers, of this length in all.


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
        room = self.hall.room
        return {links.teacher_key(room): room.info.secret}

    @property
    def is_held_here(self) -> bool:
        hold = self.hall.room.pace.hold
        return hold is not None and (hold.lesson, hold.step) == (self.page, self.step)

    def render(self) -> Screen:
        course, room = self.hall.course, self.hall.room
        students, chosen = room.students.values(), room.students.get(self.chosen or 0)
        shows_step = not chosen and self.page != PRACTICE
        questions = list(questions_of(course[self.page], self.step).values()) if shows_step else []
        page = render(
            "classroom/teacher",
            teacher=self,
            hall=self.hall,
            room=room,
            held=held_in(self.hall),
            voted=self._voted(),
            lesson=course.get(self.page),
            rows=grid.rows(course, room, self.page),
            drawn=grid.drawn,
            present=Counter(s.work.spot.page for s in students if room.is_online(s)),
            details=chosen and grid.details(course, room, chosen, self.page, self.step),
            spreads=[self._spread(question) for question in questions if question.kind != "note"],
            notes=[(each, list(_notes(room, each))) for each in questions if each.kind == "note"],
            slips=summaries.common_slips(students) if self.page == PRACTICE else [],
            code=spaced(room.info.code),
            projector=links.projector_query(room),
        )
        return Screen(room.info.name).showing(heading=render("classroom/class_heading", room=room), page=page)

    def _voted(self) -> int:
        room, hold = self.hall.room, self.hall.room.pace.hold
        if hold is None:
            return 0
        return sum(bool(s.vote(hold.lesson, hold.step, hold.vote)) for s in room.students.values())

    def _spread(self, question: Question) -> summaries.Spread:
        room, hold = self.hall.room, self.hall.room.pace.hold
        students = room.students.values()
        firsts = summaries.first_answers(question, students)
        if question.kind == "prediction":
            latest = hold.vote if hold and self.is_held_here else room.last_vote(self.page, self.step)
            votes = summaries.votes(question, students, latest)
            # Unless some predicted at their own pace, the first answers are just the first vote.
            series = votes if firsts in votes.values() else {"First try": firsts, **votes}
        elif question.is_goal:
            series = {"So far": firsts}
        else:
            series = {"First try": firsts, "Last try": summaries.final_answers(question, students)}
        return summaries.spread(question, series)


def _notes(room: Room, question: Question) -> Iterator[tuple[Student, Answer]]:
    """Each student's latest free answer, and any earlier one that is still on the wall."""
    for student in room.students.values():
        said = student.said(question.lesson, question.step, "note")
        for note in said:
            if note is said[-1] or (student.id, note.attempt) in room.pace.notes:
                yield student, note


def open_teacher_page(hall: Hall) -> TeacherPage:
    """It opens on the held step, or else on the lesson where most students are."""
    teacher = TeacherPage(hall=hall)
    if held := hall.room.pace.hold:
        return view(teacher, held.lesson, held.step)
    crowds = Counter(student.work.spot.page for student in hall.room.students.values())
    return view(teacher, max(hall.course, key=crowds.__getitem__))


@action
def view(teacher: TeacherPage, page: str, step: str = "") -> TeacherPage:
    if page != PRACTICE:
        step = _checked_step(teacher.hall.course, page, step)
    return replace(teacher, page=page, step=step, chosen=None)


@action
def open_student(teacher: TeacherPage, student: int) -> TeacherPage:
    return replace(teacher, chosen=_student(teacher.hall.room, student).id)


@action
def hold(teacher: TeacherPage, page: str, step: str) -> TeacherPage:
    teacher.hall.hold(page, _checked_step(teacher.hall.course, page, step))
    return view(teacher, page, step)


@action
def advance(teacher: TeacherPage, stage: Stage) -> TeacherPage:
    held = held_in(teacher.hall)
    if held is None or stage not in held.stages_to_come:
        raise InputError("The class is no longer at that stage.")
    teacher.hall.room.advance(stage)
    return teacher


@action
def step_through(teacher: TeacherPage, by: Literal[-1, 1]) -> TeacherPage:
    move_on(teacher.hall, by)
    return open_teacher_page(teacher.hall) if teacher.hall.room.pace.hold else teacher


@action
def release(teacher: TeacherPage) -> TeacherPage:
    teacher.hall.room.set_pace(hold=None)
    return teacher


@action
def take_back(teacher: TeacherPage) -> TeacherPage:
    teacher.hall.room.set_pace(sent=None)
    return teacher


@action
def stop_mirroring(teacher: TeacherPage) -> TeacherPage:
    teacher.hall.mirror(None)
    return teacher


@action
def switch(teacher: TeacherPage, name: Literal["bars", "joinable", "asks_id"], on: bool) -> TeacherPage:
    teacher.hall.room.set_pace(**{name: on})
    return teacher


@action
def show_note(teacher: TeacherPage, student: int, attempt: int, on: bool) -> TeacherPage:
    """Put one free answer of the held step on the wall, or take it down."""
    room, note = teacher.hall.room, {(student, attempt)}
    if room.pace.hold is None or not teacher.is_held_here:
        raise InputError("Hold the class at this step to show its answers on the wall.")
    notes = room.pace.notes | note if on else room.pace.notes - note
    texts = notes_of(room, room.pace.hold, notes)
    if on and (len(texts) > WALL_NOTES or sum(map(len, texts)) > WALL_CHARACTERS):
        raise InputError("The wall has no room for this answer. Take one down first.")
    room.set_pace(notes=notes)
    return teacher


@action
def download(
    teacher: TeacherPage, kind: Literal["answers", "summary", "gradebook"], lessons: tuple[str, ...] = ()
) -> Outcome:
    title, students = teacher.hall.room.info.name, teacher.hall.room.students.values()
    if kind == "gradebook":
        text = export.class_gradebook(title, teacher.hall.course, lessons, students).csv()
    else:
        text = export.answers_csv(students) if kind == "answers" else export.summary_csv(students)
    return Outcome(teacher, reply={"download": {"name": file_name(f"{title} {kind}", "csv"), "text": text}})


@action
def remove(teacher: TeacherPage, student: int) -> TeacherPage:
    teacher.hall.room.remove(_student(teacher.hall.room, student))
    return teacher


@action
def delete_class(teacher: TeacherPage) -> TeacherPage:
    teacher.hall.room.delete()
    return teacher


@action
def sign_out(teacher: TeacherPage) -> TeacherPage:
    teacher.hall.sign_outs += 1
    teacher.hall.mirror(None)
    return teacher


def _student(room: Room, number: int) -> Student:
    if (student := room.students.get(number)) is None:
        raise InputError("That student is no longer in the class.")
    return student


def _checked_step(course: Course, page: str, step: str) -> str:
    """No step stands for the first."""
    if page not in course or (step and step not in course[page].experiments):
        raise InputError(NOT_UNDERSTOOD)
    return step or next(iter(course[page].experiments))
