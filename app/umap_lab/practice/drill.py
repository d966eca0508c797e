"""One learner's practice: answer, take a hint, move on. Each move returns a new drill."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from umap_lab.core.types import InputError
from umap_lab.practice import sets
from umap_lab.practice.exercise import Exercise, Slip
from umap_lab.practice.kinds import KINDS, Kind

PRACTICE = "practice"  # Its page's id and stored key, and what its answers have in place of a lesson
FIRST_SEED = "1"
MASTERY = 3  # unaided answers in a row
RETURNS_AFTER = 2  # other exercises
MOST_SEEDS = 20  # whose places are remembered

Tally = Annotated[int, Field(ge=0, le=10**9)]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Work(Stored):
    """What has been done on the latest exercise of one kind."""

    round: Tally = 0
    attempts: Tally = 0
    said: str = ""  # The latest answer
    slip: str = ""  # The id of the slip behind it
    hints: Tally = 0
    outcome: Literal["open", "right", "shown"] = "open"

    @property
    def unaided(self) -> bool:
        return self.outcome == "right" and self.attempts == 1 and not self.hints


class Place(Stored):
    """Where a learner stands in one seed's set."""

    kind: str = ""
    work: dict[str, Work] = {}
    returned: bool = False  # Whether this exercise came up because its kind was missed


class Skill(Stored):
    """How one kind has gone, whatever the seed."""

    finished: Tally = 0
    streak: Tally = 0
    due: Tally | None = None  # A missed kind returns once so many exercises are finished.

    @property
    def mastered(self) -> bool:
        return self.streak >= MASTERY


class Progress(Stored):
    """A drill as it is stored. It holds nothing that the learner has not said or seen."""

    format: Literal[1]
    seed: Annotated[str, AfterValidator(sets.read_seed)]
    places: dict[str, Place] = {}  # By folded seed, the latest last
    skills: dict[str, Skill] = {}


@dataclass(frozen=True)
class Attempt:
    kind: str
    number: int  # of the exercise, in its seed's set
    answer: str
    right: bool
    attempt: int  # 1 for the first at this exercise
    hints: int
    slip: str  # The slip's id; empty if the answer is right or matches none
    slip_name: str
    raw: str  # As it was sent, so that it can be judged again


@dataclass(frozen=True)
class Drill:
    progress: Progress
    kinds: tuple[str, ...] = tuple(KINDS)  # Those on offer; homework offers fewer.

    @classmethod
    def begin(cls, seed: str = FIRST_SEED) -> Self:
        return cls(Progress(format=1, seed=sets.read_seed(seed)))

    @property
    def seed(self) -> str:
        return self.progress.seed

    @property
    def place(self) -> Place:
        return self.progress.places.get(sets.folded(self.seed), Place())

    @property
    def kind(self) -> Kind:
        return KINDS.get(self.place.kind) or KINDS[self.kinds[0]]

    @property
    def work(self) -> Work:
        return self.place.work.get(self.kind.id, Work())

    @property
    def number(self) -> int:
        return sets.number_of(self.kind.id, self.work.round)

    @property
    def exercise(self) -> Exercise:
        return sets.exercise(self.seed, self.kind.id, self.work.round)

    @property
    def is_open(self) -> bool:
        return self.work.outcome == "open"

    @property
    def slip(self) -> Slip | None:
        return next((slip for slip in self.exercise.slips if slip.id == self.work.slip), None)

    @property
    def finished(self) -> int:
        return sum(skill.finished for skill in self.progress.skills.values())

    def skill(self, kind: str) -> Skill:
        return self.progress.skills.get(kind, Skill())

    def with_seed(self, seed: str) -> Self:
        """Mastery stays, and so does the place in the set that is left."""
        return self._with_progress(seed=sets.read_seed(seed))

    def answer(self, text: str) -> tuple[Self, Attempt]:
        self._check_open()
        exercise, work = self.exercise, self.work
        given = exercise.form.read(text)
        if (said := exercise.form.write(given)) == work.said:
            raise InputError("That was your last answer too. Change it, or take a hint.")
        right, slip = exercise.form.matches(given, exercise.answer), exercise.slip_behind(given)
        work = work.but(
            attempts=work.attempts + 1,
            said=said,
            slip=slip.id if slip else "",
            outcome="right" if right else "open",
        )
        name = slip.name if slip else ""
        attempt = Attempt(
            self.kind.id, self.number, said, right, work.attempts, work.hints, work.slip, name, raw=text
        )
        return self._with_work(work), attempt

    def hint(self) -> Self:
        """The next hint. The one after the last is the worked answer, which ends the exercise."""
        self._check_open()
        if self.work.hints < len(self.exercise.hints):
            return self._with_work(self.work.but(hints=self.work.hints + 1))
        return self._with_work(self.work.but(outcome="shown"))

    def next(self) -> Self:
        """A missed kind whose turn has come, or else the earliest exercise not yet finished."""
        if self.is_open:
            raise InputError("Answer this exercise first, or take its hints to the end.")
        waiting = {kind: due for kind in self.kinds if (due := self.skill(kind).due) is not None}
        ready = [kind for kind, due in waiting.items() if due <= self.finished]
        # Never two returns in a row, or a learner who keeps missing would meet no new kind.
        if ready and not self.place.returned:
            return self._turn_to(min(ready, key=waiting.__getitem__), returned=True)
        rested = [kind for kind in self.kinds if kind not in waiting] or list(self.kinds)
        return self._turn_to(min(rested, key=lambda kind: self._unfinished(kind).round))

    def choose(self, kind: str) -> Self:
        """Practice one kind. An exercise that is left open keeps its attempts and hints."""
        if kind not in self.kinds:
            raise InputError("There is no such kind of exercise here.")
        return self._turn_to(kind)

    def _check_open(self) -> None:
        if not self.is_open:
            raise InputError("This exercise is finished. Go on to the next.")

    def _unfinished(self, kind: str) -> Work:
        work = self.place.work.get(kind, Work())
        return work if work.outcome == "open" else Work(round=work.round + 1)

    def _turn_to(self, kind: str, returned: bool = False) -> Self:
        work = self.place.work | {kind: self._unfinished(kind)}
        return self._with_place(Place(kind=kind, work=work, returned=returned))

    def _with_work(self, work: Work) -> Self:
        kind, skill = self.kind.id, self.skill(self.kind.id)
        drill = self._with_place(self.place.but(work=self.place.work | {kind: work}))
        if work.outcome == "open":
            return drill
        skill = Skill(
            finished=skill.finished + 1,
            streak=skill.streak + 1 if work.unaided else 0,
            due=None if work.unaided else self.finished + 1 + RETURNS_AFTER,
        )
        return drill._with_progress(skills=self.progress.skills | {kind: skill})

    def _with_place(self, place: Place) -> Self:
        key = sets.folded(self.seed)
        others = [entry for entry in self.progress.places.items() if entry[0] != key]
        return self._with_progress(places=dict([*others, (key, place)][-MOST_SEEDS:]))

    def _with_progress(self, **changes: Any) -> Self:
        return replace(self, progress=self.progress.but(**changes))
