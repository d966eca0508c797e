"""The teacher's own lessons and open lab: the plain course, with a button that sends it to every screen."""

from collections.abc import Mapping
from typing import Any

from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.lab.links import Link
from umap_lab.pages.activity import Activity, Reply, action
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.pages import opens, shareable
from umap_lab.pages.frame import Frame
from umap_lab.pages.guided import Guided
from umap_lab.pages.open_lab import OpenLab
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render


class TeacherLab(Activity):
    def __init__(self, course: Course, room: Room, page: Activity) -> None:
        self.course, self.room, self.page = course, room, page
        self.message, page.message = page.message, ""

    @property
    def slow_to_render(self) -> bool:  # type: ignore[override]
        return self.page.slow_to_render

    def act(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        if name == "send_to_class":
            return super().act(name, arguments)
        reply = self.page.act(name, arguments)
        self.message, self.page.message = self.page.message, ""
        return reply

    @action
    def send_to_class(self) -> None:
        if isinstance(self.page, Guided):
            query: str | None = Link(self.page.settings, tab=self.page.tab).query()
        else:
            query = shareable(self.page) if isinstance(self.page, OpenLab) else None
        if query is None or not opens(self.course, query):
            raise InputError(
                "Only a lesson or the open lab can be sent, and no upload. "
                "To share a table, name it in a lesson file and start with --lessons."
            )
        ended_vote = self.room.pace.voting
        self.room.send(query)
        self.message = "Sent to every screen." + " This closed the vote." * ended_vote

    def render(self) -> Frame:
        frame = self.page.render()
        frame.regions["heading"] = render(
            "classroom/lab_heading",
            heading=frame.regions["heading"],
            can_send=isinstance(self.page, Guided | OpenLab),
            voting=self.room.pace.voting,
        )
        frame.address += f"&{links.VIEW}={links.LAB}"
        return frame
