"""The course on offer, and which page a visit opens."""

from collections.abc import Callable
from dataclasses import replace

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.lab.links import EXPLORE, read_query
from umap_lab.lab.settings import SETTINGS
from umap_lab.pages import plotting, presenting  # noqa: F401 (They add actions.)
from umap_lab.pages.contents import CONTENTS, open_contents
from umap_lab.pages.homework import is_homework, open_homework
from umap_lab.pages.lesson import open_lesson
from umap_lab.pages.open_lab import OpenLab, open_lab
from umap_lab.pages.page import PLACE, Outcome, Stored, Visit
from umap_lab.pages.practice import open_practice
from umap_lab.pages.visitor import Visitor
from umap_lab.practice.drill import PRACTICE
from umap_lab.teaching.course import Course

Opener = Callable[[Course, Stored, dict[str, str]], Outcome]
PAGES: dict[str, Opener] = {EXPLORE: open_lab, PRACTICE: open_practice, CONTENTS: open_contents}


class Site:
    """The plain course. It keeps nothing: progress lives in each browser."""

    def __init__(self, course: Course) -> None:
        self.course = course

    def open(self, visit: Visit) -> Visitor:
        return open_homework(visit) if is_homework(visit) else Visitor(open_visit(self.course, visit))


def open_visit(course: Course, visit: Visit) -> Outcome:
    """The page that a link names. A bad link leads to a page that says so, and loses nothing."""
    try:
        return open_page(course, visit.stored, read_query(visit.query))
    except InputError as error:
        notice = f"This link does not work, so the page shows its defaults. {error}"
    if "lesson=" in visit.query and f"lesson={EXPLORE}" not in visit.query:
        return replace(open_page(course, visit.stored, {}), notice=notice)
    lab = open_lab(course, {}, {}).state
    assert isinstance(lab, OpenLab)
    return Outcome(replace(lab, is_stand_in=True), notice)


def open_page(course: Course, stored: Stored, fields: dict[str, str]) -> Outcome:
    name = page_named(course, stored, fields)
    if name in PAGES:
        return PAGES[name](course, stored, fields)
    return open_lesson(course, course[name], stored, fields)


def page_named(course: Course, stored: Stored, fields: dict[str, str]) -> str:
    """The page that a link asks for, or else the one where the learner left off."""
    if name := fields.get("lesson", EXPLORE if fields.keys() & SETTINGS else ""):
        if name not in course and name not in PAGES:
            raise InputError(f"There is no lesson {quoted(name)}.")
        return name
    left_off = stored.get(PLACE, "")
    return left_off if left_off in course or left_off in PAGES else next(iter(course))
