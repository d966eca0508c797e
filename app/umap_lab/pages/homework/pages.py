"""The pages round an assignment's lessons and exercises."""

from dataclasses import dataclass

from umap_lab.classroom.names import LONGEST_ID, LONGEST_NAME
from umap_lab.homework.assignment import Assignment
from umap_lab.homework.formats import MOST_BYTES, HandIn
from umap_lab.homework.work import Work
from umap_lab.pages.page import Page
from umap_lab.pages.screen import Screen
from umap_lab.practice.kinds import KINDS
from umap_lab.teaching.templates import render


@dataclass(frozen=True, kw_only=True)
class Welcome(Page):
    """Asks for a file, and lists the homework that this browser has."""

    kept: dict[str, HandIn]

    def render(self) -> Screen:
        page = render("homework/welcome", kept=self.kept, most_bytes=MOST_BYTES)
        return Screen("Homework").showing(heading="Homework", page=page)


@dataclass(frozen=True, kw_only=True)
class Naming(Page):
    """Asks who is doing the assignment."""

    assignment: Assignment
    earlier: Work | None = None  # The work whose name or id is being corrected

    def render(self) -> Screen:
        page = render(
            "homework/naming",
            assignment=self.assignment,
            earlier=self.earlier and self.earlier.hand_in,
            longest_name=LONGEST_NAME,
            longest_id=LONGEST_ID,
        )
        return Screen("Homework").showing(heading="Homework", page=page)


@dataclass(frozen=True, kw_only=True)
class Overview(Page):
    """What is left to do, and Hand in."""

    work: Work

    @property
    def moment(self) -> str:
        return self.work.id

    def render(self) -> Screen:
        page = render("homework/overview", work=self.work, assignment=self.work.assignment, kinds=KINDS)
        return Screen(self.work.assignment.task.title).showing(heading="Homework", page=page)
