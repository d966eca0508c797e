"""One student's work on one assignment. Each change returns new work."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from propcache import cached_property

from umap_lab.classroom.gradebook import LessonPart, graded_kinds
from umap_lab.classroom.names import checked_id, checked_name, file_name, id_key
from umap_lab.classroom.records import Answer, Student
from umap_lab.core.types import InputError
from umap_lab.homework import formats
from umap_lab.homework.assignment import Assignment
from umap_lab.homework.formats import MOST_ANSWERS, HandIn, Said
from umap_lab.homework.marking import Judge, ends_question, judge_for, marked, matters
from umap_lab.teaching.lesson import Step

MOST_KEPT = 5  # answers to one question, besides the one that ends it
SMALL = 200_000  # bytes; a hand-in carries a teacher's lessons up to this size, and then opens by itself.


@dataclass(frozen=True, eq=False)
class Work:
    assignment: Assignment
    hand_in: HandIn  # With the answers alone
    student: Student  # Those answers judged, just as `umap-lab grade` will judge them
    judge: Judge

    @classmethod
    def of(cls, assignment: Assignment, hand_in: HandIn) -> Self:
        judge = judge_for(assignment, hand_in.student_id)
        return cls(assignment, hand_in, marked(assignment, hand_in, judge), judge)

    @classmethod
    def begin(cls, assignment: Assignment, name: str, student_id: str) -> Self:
        name, student_id = checked_name(name), checked_id(student_id)
        return cls.of(assignment, HandIn(name=name, student_id=student_id, task=assignment.task))

    @cached_property
    def id(self) -> str:
        student = hashlib.sha256(id_key(self.hand_in.student_id).encode()).hexdigest()[:8]
        return f"{self.assignment.id}-{student}"

    @cached_property
    def text(self) -> str:
        return formats.written(self.hand_in)

    @cached_property
    def points(self) -> int:
        return sum(part.points(self.student) for part in self.assignment.parts)

    @cached_property
    def is_finished(self) -> bool:
        lessons = [part for part in self.assignment.parts if isinstance(part, LessonPart)]
        return self.points == self.assignment.maximum and not any(map(self.steps_left, lessons))

    def steps_left(self, part: LessonPart) -> list[Step]:
        """Those with a point still to earn, or a free answer still to write."""

        def is_left(step: Step) -> bool:
            if step.write and not self.student.said(part.lesson.id, step.id, "note"):
                return True
            return not all(part.has_earned(self.student, step.id, kind) for kind in graded_kinds(step))

        return [step for step in part.lesson.experiments.values() if is_left(step)]

    def with_answer(self, answer: Answer) -> Self:
        """Endless wrong tries would swell the file, so only the first few are kept."""
        part = "explanation" if answer.kind == "note" else answer.kind
        if part != "exercise" and not matters(self.assignment.course[answer.lesson], answer.step, part):
            return self
        said = Said(
            page=answer.lesson,
            step=answer.step,
            part=part,
            raw=answer.raw,
            hints=answer.hints,
            time=time.time(),
        )
        if answer.kind == "note":
            others = [other for other in self.hand_in.answers if other.question != said.question]
            return self._with_answers([*others, said])
        earlier = self.student.said(answer.lesson, answer.step, answer.kind)
        adds_nothing = any(other.right or other.raw == answer.raw for other in earlier)
        is_one_too_many = len(earlier) >= MOST_KEPT and not ends_question(answer)
        if adds_nothing or is_one_too_many:
            return self
        return self._with_answers([*self.hand_in.answers, said])

    def joined_with(self, other: "Work") -> Self:
        """With every answer that the same student gave on another computer too."""
        answers = dict.fromkeys([*self.hand_in.answers, *other.hand_in.answers])
        return self._with_answers(sorted(answers, key=lambda said: said.time))

    def renamed(self, name: str, student_id: str) -> Self:
        """Another id has other exercises, so only the lessons' answers carry over to it."""
        work = self.begin(self.assignment, name, student_id)
        answers = [said for said in self.hand_in.answers if work.id == self.id or said.part != "exercise"]
        return work._with_answers(answers)

    def file(self, progress: Mapping[str, str]) -> tuple[str, str]:
        """The name and the text of the file to hand in."""
        own = self.assignment.file.own_lessons
        is_small = sum(len(content) for files in own.values() for content in files.values()) <= SMALL
        whole = self.hand_in.model_copy(
            update={"progress": dict(progress), "own_lessons": own if is_small else None}
        )
        return file_name(f"{whole.task.title} {whole.student_id}", "json"), formats.written(whole)

    def _with_answers(self, answers: list[Said]) -> Self:
        if len(answers) > MOST_ANSWERS:
            raise InputError(
                f"A hand-in holds up to {MOST_ANSWERS:,} answers, and this one is full. Hand it in."
            )
        hand_in = self.hand_in.model_copy(update={"answers": answers})
        return replace(self, hand_in=hand_in, student=marked(self.assignment, hand_in, self.judge))
