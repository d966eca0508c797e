"""Homework in a browser's storage. Several assignments, and several students, can share one browser."""

from dataclasses import dataclass, field

from umap_lab.core.types import InputError
from umap_lab.homework import formats
from umap_lab.homework.assignment import Assignment
from umap_lab.homework.formats import HandIn
from umap_lab.homework.work import Work
from umap_lab.pages.homework.auditing import checked_assignment

FILE, WORK, PROGRESS = "homework:file:", "homework:work:", "homework:progress:"
LATEST = "homework:latest"  # The id of the work that was open last
MOST_KEPT = 4 * 2**20  # characters; a browser has room for about five million.


@dataclass
class Kept:
    """What the browser has, and what it is to be told to change. An empty value removes an entry."""

    entries: dict[str, str]
    changes: dict[str, str] = field(default_factory=dict)

    def keep(self, key: str, value: str) -> None:
        if self.entries.get(key, "") != value:
            self.entries[key] = self.changes[key] = value

    def under(self, prefix: str) -> dict[str, str]:
        return {
            key.removeprefix(prefix): text
            for key, text in self.entries.items()
            if text and key.startswith(prefix)
        }

    def hand_ins(self) -> dict[str, HandIn]:
        """By the id of the work. What cannot be read stays in the browser, unlisted."""
        found = {}
        for work_id, text in self.under(WORK).items():
            try:
                file = formats.read(text.encode())
            except InputError:
                continue
            if isinstance(file, HandIn):
                found[work_id] = file
        return found

    def assignment(self, assignment_id: str) -> Assignment | None:
        text = self.entries.get(FILE + assignment_id)
        return checked_assignment(text) if text else None

    def work(self, work_id: str) -> Work | None:
        hand_in = self.hand_ins().get(work_id)
        assignment = hand_in and self.assignment(_assignment_of(work_id))
        return Work.of(assignment, hand_in) if assignment and hand_in else None

    def progress(self, work: Work) -> dict[str, str]:
        return self.under(f"{PROGRESS}{work.id}:")

    def keep_assignment(self, assignment: Assignment) -> None:
        others = sum(len(text) for key, text in self.entries.items() if key != FILE + assignment.id)
        if others + len(assignment.text) > MOST_KEPT:
            raise InputError(
                "This browser has no room for more homework. Remove some that you have handed in."
            )
        self.keep(FILE + assignment.id, assignment.text)

    def keep_work(self, work: Work, progress: dict[str, str]) -> None:
        # It is sent even if unchanged, since a tab follows other tabs only in the keys that it has written.
        self.entries[WORK + work.id] = self.changes[WORK + work.id] = work.text
        self.keep(LATEST, work.id)
        for key, text in progress.items():
            self.keep(f"{PROGRESS}{work.id}:{key}", text)

    def remove(self, work_id: str) -> None:
        """The assignment goes too, unless someone else here is working on it."""
        for key in self.under(f"{PROGRESS}{work_id}:"):
            self.keep(f"{PROGRESS}{work_id}:{key}", "")
        self.keep(WORK + work_id, "")
        if _assignment_of(work_id) not in map(_assignment_of, self.under(WORK)):
            self.keep(FILE + _assignment_of(work_id), "")


def _assignment_of(work_id: str) -> str:
    return work_id.partition("-")[0]
