"""The course page: its parts and their lessons, with this learner's progress."""

from dataclasses import dataclass

from markupsafe import Markup
from pydantic import ValidationError

from umap_lab.figures.thumbnails import thumbnail
from umap_lab.lab.needs import FRAMES
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.page import PLACE, Outcome, Page, Stored
from umap_lab.pages.screen import Screen
from umap_lab.teaching.course import Course, Lesson
from umap_lab.teaching.lesson import CoursePart
from umap_lab.teaching.progress import storage_key, stored_progress
from umap_lab.teaching.templates import render

CONTENTS = "lessons"
PARTS: dict[CoursePart | None, tuple[str, str]] = {
    None: ("From your teacher", ""),
    "see-it": ("See it", "Watch a map form, then make one with your own hands."),
    "read-maps": ("Read maps", "Learn what a map can tell you, and where it will fool you."),
    "mathematics": ("The mathematics", "Work out every weight and every force for yourself."),
}


@dataclass(frozen=True)
class Standing:
    """How far the learner has come in one lesson."""

    lesson: Lesson
    finished: int  # steps
    is_begun: bool

    @property
    def picture(self) -> Markup:
        lesson = self.lesson
        run = lesson.runs[lesson.file.picture or lesson.file.steps[0].start]
        is_a_scatter = FRAMES(run) and not run["iterations"] and not run["layout"]
        return lesson.remember("thumbnail", lambda: thumbnail(run.dataset if is_a_scatter else Snapshot(run)))

    @property
    def is_finished(self) -> bool:
        return self.finished == len(self.lesson.experiments)


@dataclass(frozen=True, kw_only=True)
class Contents(Page):
    standings: tuple[Standing, ...]
    left_off: str  # The page that was open last

    @property
    def slow_to_render(self) -> bool:
        return True  # The first visitor has the pictures drawn.

    def upcoming(self) -> Standing | None:
        """The lesson that was left unfinished, or else the next one that is still to do."""
        ids = [standing.lesson.id for standing in self.standings]
        begun = [standing.lesson.id for standing in self.standings if standing.is_begun]
        latest = self.left_off if self.left_off in ids else next(reversed(begun), ids[0])
        from_there = self.standings[ids.index(latest) :] + self.standings
        return next((standing for standing in from_there if not standing.is_finished), None)

    @property
    def address(self) -> str:
        return f"?lesson={CONTENTS}"

    def render(self) -> Screen:
        parts = [
            (title, blurb, [standing for standing in self.standings if standing.lesson.file.part == part])
            for part, (title, blurb) in PARTS.items()
        ]
        is_new = not any(standing.is_begun for standing in self.standings)
        page = render("contents", parts=parts, upcoming=self.upcoming(), is_new=is_new)
        return Screen("Course").showing(heading="Course", page=page)


def open_contents(course: Course, stored: Stored, fields: dict[str, str]) -> Outcome:
    standings = tuple(_standing(lesson, stored) for lesson in course.values())
    return Outcome(Contents(standings=standings, left_off=stored.get(PLACE, "")))


def _standing(lesson: Lesson, stored: Stored) -> Standing:
    try:
        finished = stored_progress(lesson, stored).finished(lesson)
    except ValidationError:  # The lesson's own page says so, and keeps a copy.
        finished = 0
    return Standing(lesson, finished, finished > 0 or storage_key(lesson) in stored)
