"""What all the pages of a running class share."""

from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

import segno
from markupsafe import Markup

from umap_lab.classroom.pacing import Sent, stages_of
from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.lab.links import read_query
from umap_lab.pages.open_lab import OpenLab, open_lab
from umap_lab.pages.page import Page
from umap_lab.pages.stage_page import StagePage
from umap_lab.teaching.course import Course


@dataclass(eq=False)
class Hall:
    """The room is stored. The rest lasts only as long as the server runs."""

    course: Course
    room: Room
    join_links: list[str] = field(default_factory=list)  # The likeliest first; known once the server listens
    sent_table: OpenLab | None = None  # The lab that was last sent with the teacher's own table
    mirrored: StagePage | None = None  # The teacher's lab, while the wall shows it
    sign_outs: int = 0  # Each one ends all of the teacher's open pages.

    @property
    def shared(self) -> bool:
        """Whether another device could open the join link."""
        return urlsplit(self.join_links[0]).hostname != "127.0.0.1"

    @property
    def qr_code(self) -> Markup:
        return _qr_code(self.join_links[0])

    def lab_of(self, sent: Sent) -> Page | None:
        """None if the lessons have lost its data, or if its table went with the last server."""
        if not sent.query:
            return self.sent_table
        try:
            return open_lab(self.course, {}, read_query(sent.query)).state
        except InputError:
            return None

    def mirror(self, page: StagePage | None) -> None:
        self.mirrored = page
        self.room.changes += 1

    def hold(self, lesson: str, step: str) -> None:
        self.room.hold(lesson, step, stages_of(self.course[lesson].steps[step])[0])
        self.mirror(None)


@cache
def _qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="white"))
