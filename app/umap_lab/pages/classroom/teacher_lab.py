"""The teacher's own lessons and open lab: the plain course, with a button that sends it to every screen."""

from collections.abc import Mapping
from typing import Any

from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.lab.links import Link, read_query
from umap_lab.pages.classroom import links
from umap_lab.pages.lesson import LessonPage
from umap_lab.pages.open_lab import OpenLab, open_lab
from umap_lab.pages.page import Outcome, action, action_of, perform
from umap_lab.pages.screen import Screen
from umap_lab.pages.visitor import Visitor
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render


class TeacherLab(Visitor):
    def __init__(self, course: Course, room: Room, opened: Outcome) -> None:
        super().__init__(opened)
        self.course, self.room = course, room

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        return perform(self, name, arguments) if action_of(self, name) else super().act(name, arguments)

    @property
    def address(self) -> str:
        return f"{self.page.address}&{links.VIEW}={links.LAB}"

    @property
    def slow_to_act(self) -> bool:
        return True  # Sending writes to disk.

    def render(self) -> Screen:
        screen = super().render()
        heading = render(
            "classroom/lab_heading",
            heading=screen.regions["heading"],
            can_send=isinstance(self.page, LessonPage | OpenLab),
            voting=self.room.pace.voting,
        )
        return screen.showing(heading=heading)


def opens(course: Course, query: str) -> bool:
    try:
        open_lab(course, {}, read_query(query))
    except InputError:
        return False
    return True


@action
def send_to_class(teacher: TeacherLab) -> Outcome:
    page, query = teacher.page, ""
    if isinstance(page, LessonPage):
        query = Link(page.settings, tab=page.looking.tab).query()
    elif isinstance(page, OpenLab):
        query = page.link
    if not query or not opens(teacher.course, query):
        raise InputError(
            "Only a lesson or the open lab can be sent, and no upload. "
            "To share a table, name it in a lesson file and start with --lessons."
        )
    ended_vote = teacher.room.pace.voting
    teacher.room.send(query)
    return Outcome(
        page, "Sent to every screen. This closed the vote." if ended_vote else "Sent to every screen."
    )
