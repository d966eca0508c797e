"""How the teacher moves a held class on, by a button or by a clicker."""

from collections.abc import Iterable
from dataclasses import dataclass

from umap_lab.classroom.pacing import Hold, Stage, stages_of
from umap_lab.classroom.room import Room
from umap_lab.pages.classroom.hall import Hall
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.lesson import Step


@dataclass(frozen=True)
class Held:
    """A hold, with its lesson."""

    lesson: Lesson
    hold: Hold

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.hold.step]

    @property
    def stages(self) -> list[Stage]:
        return stages_of(self.step)

    @property
    def stages_to_come(self) -> list[Stage]:
        return self.stages[self.stages.index(self.hold.stage) + 1 :]

    @property
    def takes_first_answers(self) -> bool:
        """Whether the step's first question is still open."""
        return self.hold.stage == self.stages[0]

    def neighbor(self, by: int) -> str | None:
        """The next step or the one before, if there is one."""
        steps = list(self.lesson.experiments)
        position = steps.index(self.hold.step) + by
        return steps[position] if 0 <= position < len(steps) else None


def held_in(hall: Hall) -> Held | None:
    hold = hall.room.pace.hold
    return Held(hall.course[hold.lesson], hold) if hold else None


def notes_of(room: Room, hold: Hold, chosen: Iterable[tuple[int, int]]) -> list[str]:
    """Free answers, chosen by student and attempt. Their order says nothing about who wrote them."""
    return sorted(
        note.text
        for number, attempt in chosen
        if (student := room.students.get(number))
        for note in student.said(hold.lesson, hold.step, "note")
        if note.attempt == attempt
    )


def move_on(hall: Hall, by: int) -> None:
    """Forward is the next stage, and then the next step. Back is the step before."""
    if (held := held_in(hall)) is None:
        return
    if by > 0 and held.stages_to_come:
        hall.room.advance(held.stages_to_come[0])
    elif step := held.neighbor(by):
        hall.hold(held.lesson.id, step)
