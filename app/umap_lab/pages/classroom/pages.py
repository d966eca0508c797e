"""The course's pages as a student in a class has them: each can say what the class should keep of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup

from umap_lab.classroom.pacing import Hold
from umap_lab.classroom.questions import (
    exercise_in,
    exercise_step,
    explanation_in,
    prediction_in,
    prediction_question,
)
from umap_lab.classroom.records import Answer, Spot, Student
from umap_lab.classroom.room import Room
from umap_lab.core.types import InputError
from umap_lab.data.table import OWN
from umap_lab.lab.links import EXPLORE, Link, read_query
from umap_lab.pages.activity import Activity, Reply, Visit, action
from umap_lab.pages.contents import Contents
from umap_lab.pages.guided import Guided, storage_key
from umap_lab.pages.open_lab import OpenLab, Saved
from umap_lab.pages.practice import PRACTICE, Practice
from umap_lab.pages.scene import Scene
from umap_lab.practice.drill import Attempt, Drill
from umap_lab.teaching.course import Course
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.templates import render

HELD = "Your teacher is keeping the class together at this step."
LOCKED = "The controls open once your teacher closes the vote."


@dataclass(frozen=True)
class Kept:
    spot: Spot | None = None  # None leaves the student's place as it was.
    settings: str = ""
    progress: Mapping[str, str] = field(default_factory=dict)
    finished: frozenset[tuple[str, str]] = frozenset()


class StudentPage(Activity):
    """Its actions replace its attributes, so a shallow copy can try one out."""

    given: Answer | None = None  # The answer that the last action gave

    def kept(self) -> Kept:
        return Kept()


class StudentContents(Contents, StudentPage):
    pass


class StudentLab(OpenLab, StudentPage):
    def kept(self) -> Kept:
        if (query := shareable(self)) is None:
            return Kept(Spot(page=EXPLORE))
        return Kept(Spot(page=EXPLORE), query, {EXPLORE: Saved(format=1, link=query).model_dump_json()})


class SentLab(StudentLab):
    """The teacher's lab. Playing with it leaves the student's own lab and place as they were."""

    def kept(self) -> Kept:
        return Kept()


def opens(course: Course, query: str) -> bool:
    try:
        SentLab.open(course, Visit("", {}), read_query(query))
    except InputError:
        return False
    return True


def shareable(lab: OpenLab) -> str | None:
    """The lab as a link, unless it shows an upload, which stays with its page."""
    private = any(run and run.data == OWN for run in (lab.current, lab.pinned))
    return None if private else Link(lab.current, lab.pinned, lab.tab).query()


class StudentPractice(Practice, StudentPage):
    seed_is_fixed = True

    def record(self, state: Drill, attempt: Attempt | None) -> None:
        self.given = exercise_in(PRACTICE, state, attempt) if attempt else None

    def kept(self) -> Kept:
        state = self.state
        spot = Spot(page=PRACTICE, step=exercise_step(state), phase="solve" if state.is_open else "done")
        return Kept(spot, progress={PRACTICE: state.progress.model_dump_json()})


class StudentLesson(Guided, StudentPage):
    # A repeated click, or one sent again after a lost connection, is no second answer.
    @action
    def predict(self, choice: int) -> None:
        if self.flow.phase in ("predict", "free"):
            super().predict(choice)
            self.given = prediction_in(self.flow)

    @action
    def forecast(self, value: str) -> None:
        if self.flow.phase in ("predict", "free"):
            super().forecast(value)
            self.given = prediction_in(self.flow)

    @action
    def explain(self, choice: int) -> None:
        before = self.flow.record.explanation
        super().explain(choice)
        if self.flow.record.explanation != before:
            self.given = explanation_in(self.flow)

    def kept(self) -> Kept:
        return _kept(self.flow, self.flow.phase)


def _kept(flow: Flow, phase: str) -> Kept:
    lesson = flow.lesson
    return Kept(
        Spot(page=lesson.id, step=flow.place, phase=phase),
        Link(flow.settings).query(),
        {storage_key(lesson): flow.progress().model_dump_json()},
        frozenset((lesson.id, step) for step, record in flow.records.items() if record.finished),
    )


class HeldLesson(StudentLesson):
    """The step at which the class is held, once the vote has closed."""

    def __init__(self, course: Course, flow: Flow, room: Room) -> None:
        super().__init__(course, flow)
        self.room = room

    @action
    def go(self, step: str) -> None:
        if step != self.flow.place:
            raise InputError(HELD)
        super().go(step)

    def guide(self, scene: Scene) -> Markup:
        hold, flow = self.room.pace.hold, self.flow
        # Only someone who has committed to a prediction has earned the answer.
        revealed = hold and hold.revealed and hold.step == flow.place and flow.phase == "try"
        truth = prediction_question(flow.lesson, flow.place).truth if revealed else ""
        return super().guide(scene) + render("classroom/held", truth=truth, done=flow.phase == "done")


class Ballot(Guided, StudentPage):
    """A held vote. The bench stands at the step's start, and `own` is the student's flow behind it."""

    LOOKING = ("vote", "pick", "edit", "show_tab", "choose", "back")

    def __init__(self, course: Course, own: Flow, hold: Hold, student: Student) -> None:
        super().__init__(course, own.withdraw())
        self.own, self.hold, self.student = own, hold, student

    @property
    def name(self) -> str:
        return f"{self.hold.lesson}/{self.hold.step}/{self.hold.vote}"

    @property
    def cast(self) -> Answer | None:
        return self.student.vote(self.hold.lesson, self.hold.step, self.hold.vote)

    def act(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        if name not in self.LOOKING:
            raise InputError(LOCKED)
        reply = super().act(name, arguments)
        if any(ref.step is not None and ref.step > self.settings.iterations for ref in self.trail):
            raise InputError(LOCKED)
        return reply

    def change(self, changes: dict[str, object]) -> None:
        if changes.keys() != {"point"}:
            raise InputError(LOCKED)
        super().change(changes)

    @action
    def vote(self, ballot: str, choice: int = -1, value: str = "") -> None:
        if ballot != self.name:
            raise InputError("The class has moved on to another question. Please look again.")
        voter = Guided(self.course, self.own)
        if self.flow.experiment.forecast:
            voter.forecast(value)
        else:
            voter.predict(choice)
        answer, cast = prediction_in(voter.flow, self.hold.vote), self.cast
        self.own = voter.flow
        self.given = None if cast and (cast.choice, cast.text) == (answer.choice, answer.text) else answer

    def scene(self) -> Scene:
        return replace(super().scene(), locked=True)

    def guide(self, scene: Scene) -> Markup:
        return render("classroom/ballot", ballot=self, flow=self.flow, fill=self.flow.evidence.fill)

    def kept(self) -> Kept:
        return _kept(self.own, "voted" if self.given or self.cast else "predict")
