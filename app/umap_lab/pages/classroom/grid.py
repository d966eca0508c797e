"""Students as the teacher's page shows them: a row of the grid for each, and one of them in full."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from umap_lab.classroom.codes import spaced
from umap_lab.classroom.records import Answer, Spot, Student
from umap_lab.classroom.room import Room
from umap_lab.classroom.summaries import labels, tally, why_stuck
from umap_lab.data.catalogue import LABELS
from umap_lab.lab.links import EXPLORE, read_query
from umap_lab.lab.parts import has_control
from umap_lab.lab.settings import SETTINGS
from umap_lab.practice.drill import PRACTICE
from umap_lab.practice.kinds import KINDS
from umap_lab.teaching.course import Course
from umap_lab.teaching.lesson import FREE
from umap_lab.teaching.templates import render

MOST_ANSWERS_SHOWN = 100
PAGES = {EXPLORE: "Open lab", PRACTICE: "Practice", "": "Not started"}


@dataclass(frozen=True)
class Cell:
    mark: str = ""
    words: str = ""  # For a screen reader
    style: str = ""


@dataclass(frozen=True)
class Row:
    id: int
    name: str
    online: bool
    stuck: str
    elsewhere: str  # Where they are, if not in this grid
    cells: tuple[Cell, ...]


def rows(course: Course, room: Room, page: str) -> list[Row]:
    students, now = room.students.values(), time.time()
    names, steps = labels(students), tuple(course[page].steps) if page in course else ()

    def row(student: Student) -> Row:
        online, spot = room.is_online(student), student.work.spot
        stuck = why_stuck(student, now, room.paced) if online else ""
        if steps:
            cells = tuple(_cell(student, page, step, stuck) for step in steps)
        else:
            cells = tuple(Cell(str(count)) for count in tally(student, "exercise"))
        elsewhere = "" if spot.page == page else _page_title(course, spot.page)
        return Row(student.id, names[student.id], online, stuck, elsewhere, cells)

    return sorted(map(row, students), key=lambda row: (row.name.casefold(), row.id))


def _cell(student: Student, lesson: str, step: str, stuck: str) -> Cell:
    spot = student.work.spot
    if (spot.page, spot.step) == (lesson, step):
        mark = "✓" if spot.phase == "done" else spot.phase.capitalize()
        return Cell(mark, spot.phase, "stuck" if stuck else f"here {spot.phase}")
    if (lesson, step) in student.work.finished:
        return Cell("✓", "finished", "finished")
    is_begun = student.said(lesson, step, "prediction") or student.said(lesson, step, "attempt")
    return Cell("…", "begun", "begun") if is_begun else Cell()


@lru_cache(maxsize=4096)
def drawn(row: Row) -> Markup:
    return render("classroom/row", row=row)


def _page_title(course: Course, page: str) -> str:
    return course[page].file.title if page in course else PAGES.get(page, "")


def _step_title(course: Course, page: str, step: str) -> str:
    """A step that has left the course goes by its id."""
    if page == PRACTICE and (kind := KINDS.get(step.rpartition("-")[0])):
        return kind.title
    experiments = course[page].experiments if page in course else {}
    return experiments[step].title if step in experiments else step


def details(course: Course, room: Room, student: Student, page: str, step: str) -> Markup:
    """Closing it goes back to `page` and `step`."""
    work, latest_first = student.work, reversed(student.answers[-MOST_ANSWERS_SHOWN:])
    return render(
        "classroom/student",
        student=student,
        name=labels(room.students.values()).get(student.id, student.name),
        code=spaced(student.code),
        where=" · ".join(filter(None, _where(course, work.spot))),
        stuck=why_stuck(student, time.time(), room.paced) if room.is_online(student) else "",
        settings=_settings(work.settings),
        link=work.settings,
        page=page,
        step=step,
        answers=[(each, _step_title(course, each.lesson, each.step), _when(each)) for each in latest_first],
    )


def _when(answer: Answer) -> str:
    return time.strftime("%b %d, %H:%M", time.localtime(answer.time))


def _where(course: Course, spot: Spot) -> Iterator[str]:
    yield _page_title(course, spot.page)
    if spot.step == FREE:
        yield "Free exploration"
    else:
        yield _step_title(course, spot.page, spot.step)
        yield spot.phase.capitalize()


def _settings(query: str) -> dict[str, str]:
    """Those that have a control. The link to the lab has the rest, such as points placed by hand."""
    fields = read_query(query)
    named = [name for name in fields if name in SETTINGS and has_control(SETTINGS[name])]
    return {SETTINGS[name].label: LABELS.get(fields[name], fields[name]) for name in named}
