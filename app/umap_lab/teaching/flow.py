"""One learner's way through a lesson: predict, try, explain. Each move returns a new flow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from propcache import cached_property
from pydantic import BaseModel, ConfigDict

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted, read_number, short
from umap_lab.lab.allowed import Allowed
from umap_lab.lab.quantities import term
from umap_lab.lab.settings import FIELDS, RUN, Role, Settings, differences
from umap_lab.teaching.claims import Evidence
from umap_lab.teaching.course import Lesson, limits_of
from umap_lab.teaching.lesson import FREE, Choice, Experiment, Step

Phase = Literal["predict", "try", "explain", "done", "free"]
MODEL = (*RUN, Role.STEP)  # The settings that change what the evidence says


class Record(BaseModel):
    """What a learner has said in one experiment: a choice's id, or a forecast number."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    first_prediction: str | None = None
    prediction: str | None = None
    explanation: str | None = None
    finished: bool = False


BLANK = Record()


class Progress(BaseModel):
    """A flow as it is stored."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    step: str
    settings: dict[str, str]
    records: dict[str, Record]


@dataclass(frozen=True)
class Verdict:
    answer: str  # What the learner said, as lesson text
    right: bool
    feedback: str


@dataclass(frozen=True)
class Flow:
    lesson: Lesson
    place: str  # The id of the current step
    settings: Settings
    records: Mapping[str, Record] = field(default_factory=dict)

    @classmethod
    def begin(cls, lesson: Lesson) -> Self:
        place, first = next(iter(lesson.steps.items()))
        return cls(lesson, place, lesson.runs[first.start])

    @classmethod
    def resume(cls, lesson: Lesson, progress: Progress) -> Self:
        """Take up stored progress. Records outlast any change to the lesson; a place or setting may not."""
        flow = replace(cls.begin(lesson), records=progress.records)
        if progress.step not in lesson.steps:
            return flow
        flow = replace(flow, place=progress.step, settings=lesson.runs[lesson.steps[progress.step].start])
        changes = {name: value for name, value in progress.settings.items() if flow.may_edit(name)}
        try:
            return replace(flow, settings=flow.settings.edited(changes, flow.limits))
        except InputError:
            return flow

    def progress(self) -> Progress:
        step_kept = {"iterations": str(self.settings.iterations)}
        changed = {
            name: "" if value is None else str(value)
            for name, value in differences(self.start, self.settings).items()
        }
        settings = changed | (step_kept if changed else {})
        return Progress(format=1, step=self.place, settings=settings, records=dict(self.records))

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def experiment(self) -> Experiment:
        if self.place == FREE:
            raise InputError("Free exploration has no question to answer.")
        return self.lesson.experiments[self.place]

    @property
    def start(self) -> Settings:
        return self.lesson.runs[self.step.start]

    @property
    def record(self) -> Record:
        return self.records.get(self.place, BLANK)

    @cached_property
    def limits(self) -> dict[str, Allowed]:
        return limits_of(self.step, self.settings)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence({**self.lesson.runs, "now": self.settings})

    @cached_property
    def goal_met(self) -> bool:
        if self.experiment.goal is None:
            return self.evidence.holds(self.experiment.until)
        goal = self.lesson.runs[self.experiment.goal]
        asked = differences(self.start, goal).keys() - {"point"}
        return (
            self.settings.values(*MODEL) == goal.values(*MODEL)
            and not asked & differences(self.settings, goal).keys()
        )

    @cached_property
    def phase(self) -> Phase:
        if self.place == FREE:
            return "free"
        if self.said(self.record.prediction) is None:
            return "predict"
        if not self.goal_met:
            return "try"
        explained = self.explanation_verdict()
        return "done" if not self.experiment.explanations or (explained and explained.right) else "explain"

    @property
    def finished(self) -> int:
        return sum(self.records[name].finished for name in self.lesson.experiments if name in self.records)

    def first_prediction(self, place: str) -> str | None:
        return self.said(self.records.get(place, BLANK).first_prediction, place)

    def said(self, prediction: str | None, place: str = "") -> str | None:
        """A prediction as lesson text, unless the question no longer offers it."""
        experiment = self.lesson.experiments[place] if place else self.experiment
        if prediction is None or experiment.forecast is None:
            choice = _by_id(experiment.predictions, prediction)
            return choice.text if choice else None
        try:
            return short(read_number(prediction))
        except InputError:
            return None

    def prediction_verdict(self) -> Verdict | None:
        prediction, forecast = self.record.prediction, self.experiment.forecast
        if forecast is None:
            return self._verdict(_by_id(self.experiment.predictions, prediction))
        if (said := self.said(prediction)) is None:
            return None

        def near(operand: str | float) -> bool:
            return abs(read_number(said) - self.evidence.value(operand)) <= forecast.tolerance + 1e-12

        right = near(forecast.quantity)
        slip = next((slip.feedback for slip in forecast.slips if near(slip.value) and not right), "")
        truth = term(*self.evidence.number(forecast.quantity))
        return Verdict(said, right, f"{truth.label} is **{truth.text}**. {slip}".strip())

    def explanation_verdict(self) -> Verdict | None:
        return self._verdict(_by_id(self.experiment.explanations, self.record.explanation))

    def may_edit(self, name: str) -> bool:
        return name in self.step.controls or (name in FIELDS and FIELDS[name].role is Role.EVIDENCE)

    def edit(self, changes: Mapping[str, object]) -> Self:
        for name in changes:
            if not self.may_edit(name):
                raise InputError(f"This step has no control {quoted(name)}.")
        settings = self.settings.edited(changes, self.limits)
        if not self.may_edit("iterations") and settings.solver == self.start.solver == "full-pair":
            # With no slider to bring it back, the map stays at the step that the lesson chose.
            settings = settings.edited({"iterations": self.start.iterations})
        flow = replace(self, settings=settings)
        if self.place == FREE:
            return flow
        stale = settings.values(*MODEL) != self.settings.values(*MODEL) or not flow.goal_met
        return flow._noting(explanation=None) if stale else flow._noting()

    def predict(self, answer: str) -> Self:
        """Commit to a choice, by its id, or to a number. The experiment starts afresh."""
        if self.experiment.forecast:
            answer = repr(read_number(answer))
        elif self.said(answer) is None:
            raise InputError("That is not one of the predictions.")
        first = self.record.first_prediction or answer
        return replace(self, settings=self.start)._noting(
            first_prediction=first, prediction=answer, explanation=None
        )

    def withdraw(self) -> Self:
        """Take the prediction back, to make another."""
        return replace(self, settings=self.start)._noting(prediction=None, explanation=None)

    def explain(self, choice: str) -> Self:
        if self.phase != "explain":
            raise InputError("Predict and reach the goal before you explain.")
        if _by_id(self.experiment.explanations, choice) is None:
            raise InputError("That is not one of the explanations.")
        return self._noting(explanation=choice)

    def reset(self) -> Self:
        if self.place == FREE:
            return self.go(next(iter(self.lesson.steps)))
        return replace(self, settings=self.start)._noting(explanation=None)

    def go(self, place: str) -> Self:
        """Open a step at its start. A finished experiment can be done again, and stays on record."""
        if place not in self.lesson.steps:
            raise InputError(f"This lesson has no step {quoted(place)}.")
        flow = replace(self, place=place, settings=self.lesson.runs[self.lesson.steps[place].start])
        if place == FREE:
            return flow
        return flow.withdraw() if flow.record.finished else flow.reset()

    @property
    def next_place(self) -> str:
        places = list(self.lesson.steps)
        return places[min(places.index(self.place) + 1, len(places) - 1)]

    def _noting(self, **said: str | None) -> Self:
        record = self.record.model_copy(update=said)
        flow = self if record == self.record else replace(self, records={**self.records, self.place: record})
        if record.finished or self.place == FREE or flow.phase != "done":
            return flow
        return replace(
            flow, records={**flow.records, self.place: record.model_copy(update={"finished": True})}
        )

    def _verdict(self, choice: Choice | None) -> Verdict | None:
        return Verdict(choice.text, self.evidence.is_right(choice), choice.feedback) if choice else None


def _by_id(choices: list[Choice], name: str | None) -> Choice | None:
    return next((choice for choice in choices if choice.id == name), None)
