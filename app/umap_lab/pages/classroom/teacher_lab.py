"""The teacher's own lessons and open lab, with buttons that put them on the wall or on every screen."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from umap_lab.core.types import InputError
from umap_lab.lab.links import Link
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.hall import Hall
from umap_lab.pages.classroom.live import TeacherTab
from umap_lab.pages.classroom.mirror import Aims, Mirror
from umap_lab.pages.lesson import LessonPage
from umap_lab.pages.open_lab import OpenLab
from umap_lab.pages.page import Outcome, action, action_of, perform
from umap_lab.pages.screen import Screen
from umap_lab.pages.stage_page import StagePage
from umap_lab.teaching.templates import render

SENT = "Sent to every screen."
VOTE_IS_OPEN = "A vote is open, and sending your lab would close it. Send again if you want that."


class TeacherLab(TeacherTab):
    def __init__(self, hall: Hall, opened: Outcome) -> None:
        super().__init__(hall, opened)
        self.aims: Aims = {}  # How the browser has zoomed and turned the plots
        self._keep_mirror()

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        if action_of(self, name) and not self.is_signed_out:
            return perform(self, name, arguments)
        outcome = super().act(name, arguments)
        self._keep_mirror()
        return outcome

    def news(self) -> Hashable:
        hall = self.hall
        return hall.room.pace.voting, hall.room.deleted, hall.mirrored is None, hall.sign_outs

    @property
    def address(self) -> str:
        return self.page.address and f"{self.page.address}&{links.VIEW}={links.LAB}"

    def render(self) -> Screen:
        screen = super().render()
        if isinstance(self.page, Closed):
            return screen
        heading = render(
            "classroom/lab_heading",
            heading=screen.regions["heading"],
            can_send=isinstance(self.page, LessonPage | OpenLab),
            can_mirror=isinstance(self.page, StagePage),
            mirroring=self.hall.mirrored is not None,
            voting=self.hall.room.pace.voting,
        )
        return screen.showing(heading=heading)

    @property
    def slow_to_act(self) -> bool:
        return True  # Sending writes to disk.

    def _keep_mirror(self) -> None:
        """The wall follows whichever of the teacher's labs was used last."""
        if self.hall.mirrored and isinstance(self.page, StagePage):
            self.hall.mirror(Mirror(self.page, self.aims))


@action
def mirror(teacher: TeacherLab, on: bool) -> Outcome:
    page = teacher.page
    teacher.hall.mirror(Mirror(page) if on and isinstance(page, StagePage) else None)
    return Outcome(page)


@action
def aim(teacher: TeacherLab, aims: Aims) -> Outcome:
    """Every open lab reports its aims unasked, so this takes the wall from no other."""
    teacher.aims, mirrored = aims, teacher.hall.mirrored
    if mirrored and mirrored.page is teacher.page:
        teacher.hall.mirror(replace(mirrored, aims=aims))
    return Outcome(teacher.page, reply={"aimed": True})  # With a reply, the last notice stays.


@action
def send_to_class(teacher: TeacherLab, closes_vote: bool = False) -> Outcome:
    """`closes_vote` says that the teacher was warned. A page from before the vote cannot say so."""
    hall, page = teacher.hall, teacher.page
    was_voting = hall.room.pace.voting
    if was_voting and not closes_vote:
        raise InputError(VOTE_IS_OPEN)
    if isinstance(page, LessonPage):
        hall.send(OpenLab.of(Link(page.settings, tab=page.looking.tab)))
    elif isinstance(page, OpenLab):
        hall.send(page)
    else:
        raise InputError("Only a lesson or the open lab can be sent.")
    return Outcome(page, f"{SENT} This closed the vote." if was_voting else SENT)
