"""Points for lessons and exercises. A live class and homework earn them by the same rules."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from umap_lab.classroom.records import Kind, Student
from umap_lab.data.spreadsheet import to_csv
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.lesson import Step


class Part(Protocol):
    """A column of the gradebook."""

    @property
    def title(self) -> str: ...

    @property
    def maximum(self) -> int: ...

    def points(self, student: Student) -> int: ...


@dataclass(frozen=True)
class LessonPart:
    """A step gives one point for making its prediction, right or wrong, and one for getting to its end."""

    lesson: Lesson

    @property
    def title(self) -> str:
        return self.lesson.file.title

    @property
    def maximum(self) -> int:
        return sum(len(graded_kinds(step)) for step in self.lesson.experiments.values())

    def points(self, student: Student) -> int:
        return sum(
            self.has_earned(student, step.id, kind)
            for step in self.lesson.experiments.values()
            for kind in graded_kinds(step)
        )

    def has_earned(self, student: Student, step: str, kind: Kind) -> bool:
        said = student.said(self.lesson.id, step, kind)
        if kind == "prediction":
            return bool(said)
        # A class store of format 1 kept no attempts, but it did keep which steps were finished.
        return any(answer.right for answer in said) or (self.lesson.id, step) in student.work.finished


def graded_kinds(step: Step) -> list[Kind]:
    """The answers that earn a step's points. A free answer is not graded, and a look has no answer."""
    kinds: list[Kind] = ["prediction"] if "prediction" in step.forms else []
    if step.forms.get("explanation") == "choice":
        kinds.append("explanation")
    elif "attempt" in step.forms:
        kinds.append("attempt")
    return kinds


@dataclass(frozen=True)
class ExercisePart:
    """One point for each exercise that is solved, after any number of tries and hints."""

    wanted: Mapping[str, int]  # How many of each kind
    title = "Exercises"

    @property
    def maximum(self) -> int:
        return sum(self.wanted.values())

    def points(self, student: Student) -> int:
        return self.maximum - self.left(student).total()

    def left(self, student: Student) -> Counter[str]:
        """How many of each kind are still to be solved."""
        solved = {answer.step for answer in student.answers if answer.kind == "exercise" and answer.right}
        return Counter(self.wanted) - Counter(step.rpartition("-")[0] for step in solved)


@dataclass(frozen=True)
class Row:
    student: Student
    points: list[int]  # For each part
    note: str

    @property
    def total(self) -> int:
        return sum(self.points)


@dataclass(frozen=True)
class Gradebook:
    title: str
    parts: Sequence[Part]
    rows: list[Row]

    @property
    def maximum(self) -> int:
        return sum(part.maximum for part in self.parts)

    def csv(self) -> str:
        header = ["id", "name", *(part.title for part in self.parts), "total", "maximum", "note"]
        rows = (
            [row.student.school_id, row.student.name, *row.points, row.total, self.maximum, row.note]
            for row in self.rows
        )
        return to_csv(header, rows)


def gradebook_of(
    title: str, parts: Sequence[Part], students: Iterable[Student], notes: Mapping[Student, str]
) -> Gradebook:
    in_order = sorted(students, key=lambda student: (student.name.casefold(), student.school_id))
    rows = [Row(s, [part.points(s) for part in parts], notes.get(s, "")) for s in in_order]
    return Gradebook(title, parts, rows)
