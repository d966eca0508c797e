"""A browser tab at homework. The course's own lesson and practice pages run inside it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import Field

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.homework import formats
from umap_lab.homework.assignment import Assignment
from umap_lab.homework.formats import AssignmentFile, HandIn
from umap_lab.homework.work import Work
from umap_lab.lab.links import read_query
from umap_lab.pages.homework.auditing import checked_assignment
from umap_lab.pages.homework.keeping import LATEST, Kept
from umap_lab.pages.homework.pages import Naming, Overview, Welcome
from umap_lab.pages.lesson import open_lesson
from umap_lab.pages.page import NOT_UNDERSTOOD, PLACE, Outcome, Page, Visit, action, action_of, perform
from umap_lab.pages.practice import Practice, open_practice
from umap_lab.pages.recording import answers_in
from umap_lab.pages.screen import Screen, joined
from umap_lab.pages.stage_page import StagePage
from umap_lab.pages.visitor import Visitor
from umap_lab.practice.drill import PRACTICE
from umap_lab.teaching.templates import render

HOMEWORK = "homework"


class Homework(Visitor):
    def __init__(self, kept: Kept) -> None:
        super().__init__(Outcome(Welcome(kept=kept.hand_ins())))
        self.kept = kept
        self.work: Work | None = None
        self.part = ""  # The lesson that is open, or practice

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        if action_of(self, name):
            outcome = perform(self, name, arguments)
        else:
            outcome = perform(self.page, name, arguments)
            outcome = replace(outcome, state=self._recorded(outcome))
        self.page = outcome.state
        return outcome

    def render(self) -> Screen:
        screen = self.page.render()
        if self.work and isinstance(self.page, StagePage):
            strip = render("homework/strip", work=self.work, part=self.work.assignment.part_named(self.part))
            screen = screen.showing(guide=joined([strip, screen.regions["guide"]]))
        stored = dict(self.kept.changes)
        return replace(screen, stored=stored, address=self.address, link=self.link, moment=self.moment)

    @property
    def address(self) -> str:
        fields = {"lesson": HOMEWORK, "work": self.work and self.work.id, "part": self.part}
        return "?" + urlencode({name: value for name, value in fields.items() if value})

    @property
    def link(self) -> str:
        return self.page.link or f"?lesson={HOMEWORK}"

    @property
    def slow_to_act(self) -> bool:
        return True  # It may open a file, and judge all of its answers.

    @property
    def slow_to_render(self) -> bool:
        """A lesson that came in a file may ask for any amount of work, however few its points."""
        return self.page.slow_to_render or bool(self.work and self.work.assignment.file.own_lessons)

    def take_up(self, work: Work, progress: Mapping[str, str]) -> Overview:
        self.kept.keep_work(work, dict(progress))
        self.work, self.part = work, ""
        return Overview(work=work)

    def current(self) -> Work:
        if self.work is None:
            raise InputError(NOT_UNDERSTOOD)
        return self.work

    def _recorded(self, outcome: Outcome) -> Page:
        page, work = outcome.state, self.work
        if work is None or not isinstance(page, StagePage):
            return page
        for answer in answers_in(outcome):
            work = work.with_answer(answer)
        self.kept.keep_work(work, {key: text for key, text in page.progress().items() if key != PLACE})
        self.work = work
        return _narrowed(page, work) if isinstance(page, Practice) else page


def is_homework(visit: Visit) -> bool:
    return f"lesson={HOMEWORK}" in visit.query.removeprefix("?").split("&")


def open_homework(visit: Visit) -> Visitor:
    """The work that the address names, or else the work that was open last."""
    entries = {key: text for key, text in visit.stored.items() if key.startswith(f"{HOMEWORK}:")}
    homework = Homework(Kept(entries))
    try:
        fields = read_query(visit.query)
        if work := homework.kept.work(fields.get("work", entries.get(LATEST, ""))):
            homework.page = homework.take_up(work, {})
            if "part" in fields:
                homework.greeting = homework.act("open_part", {"part": fields["part"]}).notice
    except InputError as error:
        homework.greeting = f"The homework in this browser could not be opened. {error}"
    return homework


@action
def open_file(homework: Homework, name: Annotated[str, Field(max_length=300)], text: str) -> Outcome:
    """An assignment begins new work, and a hand-in brings work back."""
    try:
        file = formats.read(text.encode())
        if isinstance(file, HandIn):
            return _restored(homework, file)
        assignment = checked_assignment(formats.written(file))
    except InputError as error:
        raise InputError(f"{quoted(name)} cannot be opened. {error}") from None
    homework.kept.keep_assignment(assignment)
    homework.work, homework.part = None, ""
    return Outcome(Naming(assignment=assignment))


def _restored(homework: Homework, file: HandIn) -> Outcome:
    """Answers that this browser has and the file lacks are kept, so an older file loses nothing."""
    kept = homework.kept
    assignment = kept.assignment(file.task.id) or _assignment_in(file)
    work = Work.of(assignment, file.model_copy(update={"progress": {}, "own_lessons": None}))
    progress = file.progress
    if here := kept.work(work.id):
        if set(here.hand_in.answers) >= set(file.answers):
            progress = {}
        work = work.joined_with(here)
    kept.keep_assignment(assignment)
    return Outcome(homework.take_up(work, progress), f"Welcome back, {file.name}. Your work is here.")


def _assignment_in(file: HandIn) -> Assignment:
    if file.own_lessons is None:
        raise InputError(f"Open the assignment {quoted(file.task.title)} first, and then this file.")
    return checked_assignment(formats.written(AssignmentFile(task=file.task, own_lessons=file.own_lessons)))


@action
def begin(homework: Homework, name: str, student_id: str) -> Outcome:
    """An id that has work in this browser carries on with it."""
    page, kept = homework.page, homework.kept
    if not isinstance(page, Naming):
        raise InputError(NOT_UNDERSTOOD)
    work, progress = Work.begin(page.assignment, name, student_id), {}
    if page.earlier:
        work = page.earlier.renamed(name, student_id)
        progress = {key: text for key, text in kept.progress(page.earlier).items() if key != PRACTICE}
    if here := kept.work(work.id):
        work, progress = work.joined_with(here), {}
    return Outcome(homework.take_up(work, progress))


@action
def correct_name(homework: Homework) -> Outcome:
    work = homework.current()
    homework.part = ""
    return Outcome(Naming(assignment=work.assignment, earlier=work))


@action
def open_part(homework: Homework, part: str = "", step: str = "") -> Outcome:
    """A lesson, the exercises, or with no part the overview."""
    work = homework.current()
    course, progress = work.assignment.course, homework.kept.progress(work)
    if part in course:
        opened = open_lesson({part: course[part]}, course[part], progress, {"step": step} if step else {})
    elif part == PRACTICE and work.assignment.task.exercises:
        opened = open_practice(course, progress, {"seed": work.student.seed})
        assert isinstance(opened.state, Practice)
        opened = replace(opened, state=_narrowed(opened.state, work))
    else:
        return Outcome(homework.take_up(work, {}))
    homework.part = part
    return opened


def _narrowed(page: Practice, work: Work) -> Practice:
    """Practice offers the kinds that are still to be solved, and all that were set once none is."""
    exercises = work.assignment.exercises
    drill = replace(page.drill, kinds=tuple(exercises.left(work.student) or exercises.wanted))
    if not drill.place.kind:
        drill = drill.choose(drill.kinds[0])
    return replace(page, drill=drill, seed_is_fixed=True)


@action
def hand_in(homework: Homework) -> Outcome:
    work = homework.current()
    name, text = work.file(homework.kept.progress(work))
    notice = f"Saved {name}. It is not with your teacher yet: upload it to your course site."
    return Outcome(homework.page, notice, reply={"download": {"name": name, "text": text}})


@action
def open_kept(homework: Homework, work: str = "") -> Outcome:
    """Other homework in this browser, or with none named the list of it all."""
    if found := homework.kept.work(work):
        return Outcome(homework.take_up(found, {}))
    homework.work, homework.part = None, ""
    homework.kept.keep(LATEST, "")
    return Outcome(Welcome(kept=homework.kept.hand_ins()))


@action
def remove_kept(homework: Homework, work: str) -> Outcome:
    homework.kept.remove(work)
    return open_kept(homework)
