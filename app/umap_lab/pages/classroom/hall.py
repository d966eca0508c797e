"""What all the pages of a running class share."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

import segno
from markupsafe import Markup

from umap_lab.classroom.pacing import Sent, stages_of
from umap_lab.classroom.packing import packed, unpacked
from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.lab.links import Link, read_link, read_query
from umap_lab.lab.settings import Settings
from umap_lab.pages.classroom.mirror import Mirror
from umap_lab.pages.open_lab import OpenLab
from umap_lab.teaching.course import Course


@dataclass(eq=False)
class Hall:
    """The room is stored. The rest lasts only as long as the server runs."""

    course: Course
    room: Room
    join_links: list[str] = field(default_factory=list)  # The likeliest first; known once the server listens
    mirrored: Mirror | None = None  # The teacher's lab, while the wall shows it
    sign_outs: int = 0  # Each one ends all of the teacher's open pages.
    # Everyone shares a sent lab, so each map of the teacher's table is fitted once.
    _sent_labs: WeakKeyDictionary[Sent, OpenLab] = field(default_factory=WeakKeyDictionary)

    @property
    def shared(self) -> bool:
        """Whether another device could open the join link."""
        return urlsplit(self.join_links[0]).hostname != "127.0.0.1"

    @property
    def qr_code(self) -> Markup:
        return _qr_code(self.join_links[0])

    def send(self, lab: OpenLab) -> None:
        """Put a lab on every screen. Unless a link can name all of its data, the store keeps that too."""
        sent, runs = Sent(id=secrets.token_hex(4), query=lab.link), (lab.current, *lab.pins)
        self._sent_labs[sent] = self._linked_lab(sent.query) if sent.query else self._lab_with(runs)
        self.room.send(sent, b"" if sent.query else packed(runs))

    def lab_of(self, sent: Sent) -> OpenLab | None:
        """None if its data is no longer there, as when a lesson has lost its table."""
        with suppress(InputError):
            if sent not in self._sent_labs:
                self._sent_labs[sent] = self._stored_lab(sent)
        return self._sent_labs.get(sent)

    def _stored_lab(self, sent: Sent) -> OpenLab:
        if sent.query:
            return self._linked_lab(sent.query)
        return self._lab_with(unpacked(self.room.store.packed_runs(sent), self._datasets))

    def _linked_lab(self, query: str) -> OpenLab:
        return OpenLab.of(read_link(read_query(query), Settings(), self._datasets), self._datasets)

    def _lab_with(self, runs: Sequence[Settings]) -> OpenLab:
        current, *pins = runs
        table = next(run.original for run in runs if run["data"] == OWN)
        return OpenLab.of(Link(current, tuple(pins)), (*self._datasets, table))

    @property
    def _datasets(self) -> tuple[Dataset, ...]:
        return tuple(dataset for lesson in self.course.values() for dataset in lesson.datasets)

    def mirror(self, mirrored: Mirror | None) -> None:
        self.mirrored = mirrored
        self.room.changes += 1

    def hold(self, lesson: str, step: str) -> None:
        self.room.hold(lesson, step, stages_of(self.course[lesson].steps[step])[0])
        self.mirror(None)


@cache
def _qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="white"))
