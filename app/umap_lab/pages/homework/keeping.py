"""Homework in a browser's storage. Several assignments, and several students, can share one browser."""

from dataclasses import dataclass, field
from functools import lru_cache

from umap_lab.core.types import InputError, Progress
from umap_lab.data.limits import MAX_ROWS
from umap_lab.homework import formats
from umap_lab.homework.assignment import Assignment, opened
from umap_lab.homework.formats import AssignmentFile, HandIn
from umap_lab.homework.work import Work
from umap_lab.lab.progress import long_job
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.audit import audit

FILE, WORK, PROGRESS = "homework:file:", "homework:work:", "homework:progress:"
LATEST = "homework:latest"  # The id of the work that was open last
MOST_KEPT = 4 * 2**20  # characters; a browser has room for about five million.


@lru_cache(maxsize=8)
def checked_assignment(text: str) -> Assignment:
    """A teacher's lessons get the audit of any lesson file, once for all who open the same assignment."""
    file = formats.read(text.encode())
    if not isinstance(file, AssignmentFile):
        raise InputError("It is not an assignment.")
    assignment = opened(file)
    if file.own_lessons:
        # Anyone can send a file, and an audit may fit many maps, so it counts as the largest kind of job.
        long_job("Checking the assignment", MAX_ROWS, _audit_own_lessons, file)
    return assignment


def _audit_own_lessons(file: AssignmentFile, progress: Progress) -> None:
    lessons = [lesson for name, lesson in opened(file).course.items() if name in file.own_lessons]
    for done, lesson in enumerate(lessons):
        progress(done / len(lessons))
        if problems := audit(lesson, VIEWS):
            raise InputError(
                f"Its lesson {lesson.id} has a mistake, so please tell your teacher. {problems[0]}"
            )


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
