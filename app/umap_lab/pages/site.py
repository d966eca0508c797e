"""The course on offer, and which activity a visit opens."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.lab.links import EXPLORE, read_query
from umap_lab.lab.settings import FIELDS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.activity import PLACE, Activity, Visit
from umap_lab.pages.contents import Contents
from umap_lab.pages.guided import Guided
from umap_lab.pages.open_lab import OpenLab
from umap_lab.pages.practice import PRACTICE, Practice
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.audit import audit
from umap_lab.teaching.course import Course, Lesson, lesson_paths, load_course, load_lesson

Page = Callable[[Course, Visit, dict[str, str]], Activity]
PAGES: dict[str, Page] = {EXPLORE: OpenLab.open, PRACTICE: Practice.open, "lessons": Contents}


class Site:
    """The plain course. It keeps nothing: progress lives in each browser."""

    def __init__(self, course: Course) -> None:
        self.course = course

    def routes(self) -> list[Any]:
        """Further Tornado routes, under the prefix."""
        return []

    def open(self, visit: Visit) -> Activity:
        try:
            fields = read_query(visit.query)
            return self.open_page(self.page_of(visit, fields), visit, fields)
        except InputError as error:
            page = EXPLORE if f"lesson={EXPLORE}" in visit.query or "lesson=" not in visit.query else None
            activity = self.open_page(
                page or self.page_of(visit, {}), visit, {"data": "two-groups"} if page else {}
            )
            activity.message = f"This link does not work, so the page shows its defaults. {error}"
            return activity

    def page_of(self, visit: Visit, fields: dict[str, str]) -> str:
        if page := fields.get("lesson", EXPLORE if fields.keys() & FIELDS else ""):
            if page not in self.course and page not in PAGES:
                raise InputError(f"There is no lesson {quoted(page)}.")
            return page
        left_off = visit.stored.get(PLACE, "")
        return left_off if left_off in self.course or left_off in PAGES else next(iter(self.course))

    def open_page(self, page: str, visit: Visit, fields: dict[str, str]) -> Activity:
        if page in PAGES:
            return PAGES[page](self.course, visit, fields)
        return Guided.open(self.course, self.course[page], visit, fields)


def problems_of(paths: list[Path]) -> Iterator[tuple[Path, list[str]]]:
    for path in paths:
        try:
            yield path, audit(lesson := load_lesson(path), VIEWS) or _views_never_shown(lesson)
        except InputError as error:
            yield path, [str(error)]


def _views_never_shown(lesson: Lesson) -> list[str]:
    """The page leaves out a view that does not suit the data, which would puzzle the author."""
    steps, runs = lesson.steps.values(), {name: Snapshot(run) for name, run in lesson.runs.items()}
    beside = {name: runs[name] for step in steps for name in step.beside}
    return [
        f"{lesson.path}: The view {name} suits none of the runs, so it would never be shown."
        for name in dict.fromkeys(name for step in steps for name in (*step.views, *step.tabs))
        if not any(VIEWS[name].suits(Scene(run, beside=beside)) for run in runs.values())
    ]


def checked_course(own: Path | None) -> Course:
    """A teacher hears of a mistake in a lesson now, not from the class."""
    for _, problems in problems_of(lesson_paths(own) if own else []):
        if problems:
            raise InputError(problems[0])
    return load_course(own)
