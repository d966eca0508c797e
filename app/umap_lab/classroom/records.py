"""What a class keeps: its students, where each one is, and every answer."""

from dataclasses import dataclass, field
from threading import RLock
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

# The three parts of a step, a free answer in place of the last, and a practice exercise
Kind = Literal["prediction", "attempt", "explanation", "note", "exercise"]


class Stored(BaseModel):
    """A value that is kept as JSON. The store's schema version covers its shape."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Answer(NamedTuple):
    """It carries its own wording and verdict, so it means the same after the lesson has changed."""

    lesson: str
    step: str
    kind: Kind
    prompt: str
    choice: str  # The id of the choice; empty for a number
    text: str  # The wording of the choice, or the number
    right: bool
    slip: str = ""  # The mistake that would give this number
    hints: int = 0  # Taken before this answer to an exercise
    vote: int = 0  # The round of a held vote; 0 outside one
    attempt: int = 1
    time: float = 0
    raw: str = ""  # The answer as the engine reads it: an id, a number, rows, a layout or free text
    told: bool = False  # Whether the teacher had revealed the right answer already


class Spot(Stored):
    page: str = ""
    step: str = ""
    phase: str = ""


class Work(Stored):
    """Where a student stands."""

    spot: Spot = Spot()
    since: float = 0  # When they reached this spot
    settings: str = ""  # Their bench, as the query of a link
    finished: frozenset[tuple[str, str]] = frozenset()  # Lessons and their steps
    progress: dict[str, str] = {}  # What the plain course would keep in the browser
    seen: str = ""  # The id of the last lab that the teacher sent and they saw


@dataclass(eq=False)
class Student:
    id: int
    name: str
    token: str = ""  # Their browser keeps this,
    code: str = ""  # and they type this on another device.
    seed: str = ""
    school_id: str = ""  # The student id that their school gave them, if the teacher asked for it
    work: Work = field(default_factory=Work)
    answers: list[Answer] = field(default_factory=list)
    lock: RLock = field(default_factory=RLock)  # They may have several pages open.
    _by_question: dict[tuple[str, str, Kind], list[Answer]] = field(default_factory=dict)
    _votes: dict[tuple[str, str, int], Answer] = field(default_factory=dict)  # By lesson, step and round

    def add(self, answer: Answer) -> None:
        self._by_question.setdefault((answer.lesson, answer.step, answer.kind), []).append(answer)
        self.answers.append(answer)
        if answer.vote:
            self._votes[answer.lesson, answer.step, answer.vote] = answer

    def replace_answers(self, answers: list[Answer]) -> None:
        self.answers, self._by_question, self._votes = [], {}, {}
        for answer in answers:
            self.add(answer)

    def said(self, lesson: str, step: str, kind: Kind) -> list[Answer]:
        return self._by_question.get((lesson, step, kind), [])

    def questions(self, kind: Kind) -> list[tuple[str, str]]:
        """The lesson and the step of each question of this kind that they have tried."""
        return [(lesson, step) for lesson, step, asked in list(self._by_question) if asked == kind]

    def vote(self, lesson: str, step: str, number: int) -> Answer | None:
        """Their last word in one round of a vote."""
        return self._votes.get((lesson, step, number))

    def withdrew(self, answer: Answer) -> bool:
        """Whether this was a vote that they changed while the vote was still open."""
        last = self.vote(answer.lesson, answer.step, answer.vote)
        return last is not None and last.attempt > answer.attempt

    def counted(self, lesson: str, step: str, kind: Kind) -> list[Answer]:
        """The answers that show what they thought: not withdrawn, and not given after Reveal."""
        return [a for a in self.said(lesson, step, kind) if not a.told and not self.withdrew(a)]
