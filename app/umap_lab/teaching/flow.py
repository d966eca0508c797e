"""One learner's way through a lesson: predict, try, explain. Each move returns a new flow.

The phase follows from the answers on record alone, so no move of a slider can undo an answer.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from propcache import cached_property

from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted
from umap_lab.lab.allowed import Allowed
from umap_lab.lab.settings import Settings
from umap_lab.teaching.answers import Verdict, as_answer, forecast_number, judge, shortfalls
from umap_lab.teaching.changes import Written, changed, has_control, limits_of, pressed, restored, written
from umap_lab.teaching.claims import Evidence
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.lesson import FREE, Appears, Button, Form, Part, Phase, Step
from umap_lab.teaching.progress import BLANK, Progress, Record

PHASES: dict[Part, Phase] = {"prediction": "predict", "attempt": "try", "explanation": "explain"}
IN_ORDER = ("predict", "try", "explain", "done", "look", "free")  # The last two hold nothing back.


@dataclass(frozen=True)
class Flow:
    lesson: Lesson
    place: str  # The id of the current step
    settings: Settings
    records: Mapping[str, Record] = field(default_factory=dict)
    left: Mapping[str, Written] = field(default_factory=dict)  # The settings of the other steps

    @classmethod
    def begin(cls, lesson: Lesson, place: str = "") -> Self:
        place = place or next(iter(lesson.steps))
        return cls(lesson, place, lesson.runs[lesson.steps[place].start])

    @classmethod
    def resume(cls, lesson: Lesson, progress: Progress) -> Self:
        """Take up stored progress. Records outlast any change to the lesson; a place or setting may not."""
        flow = replace(cls.begin(lesson), records=progress.records, left=progress.settings)
        unfinished = (name for name in lesson.steps if not progress.records.get(name, BLANK).finished)
        return flow._arrive(progress.step if progress.step in lesson.steps else next(unfinished, FREE))

    def progress(self) -> Progress:
        return Progress(format=2, step=self.place, settings=self._all_settings(), records=dict(self.records))

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def record(self) -> Record:
        return self.records.get(self.place, BLANK)

    @cached_property
    def start(self) -> Settings:
        """Where Reset leads. A step may begin with the dots where the learner left them in the one before."""
        start, places = self.lesson.runs[self.step.start], list(self.lesson.steps)
        if self.step.continues:
            for place in reversed(places[: places.index(self.place)]):
                if layout := self.left.get(place, {}).get("layout"):
                    with suppress(InputError):
                        return start.edited({"layout": layout, "iterations": start["iterations"]})
                if not self.lesson.steps[place].continues:
                    break
        return start

    @cached_property
    def limits(self) -> dict[str, Allowed]:
        return limits_of(self.lesson, self.step, self.settings)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence({"start": self.start, **self.lesson.runs, "now": self.settings})

    @cached_property
    def outcome(self) -> Evidence:
        """The evidence when the goal was reached. Feedback quotes this, and so stays true."""
        verdict = self.verdict("attempt")
        if not (verdict and verdict.right and verdict.settings):
            return self.evidence
        return Evidence({**self.evidence.runs, "now": verdict.settings})

    @cached_property
    def shortfalls(self) -> list[str]:
        return shortfalls(self.lesson, self.step, self.evidence)

    @cached_property
    def asking(self) -> Part | None:
        """The answer that the step waits for. A prediction need not be right, and a free answer cannot be."""
        for part in self.step.forms:
            verdict = self.verdict(part)
            if verdict is None or (verdict.right is False and part != "prediction"):
                return part
        return None

    @property
    def form(self) -> Form | None:
        return self.step.forms[self.asking] if self.asking else None

    @property
    def phase(self) -> Phase:
        if self.asking:
            return PHASES[self.asking]
        if self.place == FREE:
            return "free"
        return "done" if self.step.forms else "look"

    def has_reached(self, phase: Appears) -> bool:
        """Whether the step has come to this phase. One that it lacks counts as its next."""
        return IN_ORDER.index(self.phase) >= IN_ORDER.index(phase)

    @property
    def finished(self) -> int:
        return sum(self.records.get(name, BLANK).finished for name in self.lesson.experiments)

    @property
    def has_written(self) -> bool:
        steps = self.lesson.steps.values()
        return any(step.write and self.records.get(step.id, BLANK).explanation for step in steps)

    @property
    def next_place(self) -> str:
        places = list(self.lesson.steps)
        return places[min(places.index(self.place) + 1, len(places) - 1)]

    def verdict(self, part: Part) -> Verdict | None:
        return self._judged(self.place, part, getattr(self.record, part))

    def first_prediction(self, place: str) -> str | None:
        """As lesson text, unless the question no longer offers it."""
        verdict = self._judged(place, "prediction", self.records.get(place, BLANK).first_prediction)
        return verdict.answer if verdict else None

    def answers_since(self, earlier: "Flow") -> list[tuple[Part, str]]:
        """The raw answers that this step has gained since an earlier flow."""
        before = earlier.records.get(self.place, BLANK)
        given = ((part, getattr(self.record, part)) for part in self.step.forms)
        return [(part, raw) for part, raw in given if raw is not None and raw != getattr(before, part)]

    def edit(self, changes: Mapping[str, object]) -> Self:
        for name in changes:
            if not has_control(self.step, self.settings, name):
                raise InputError(f"This step has no control {quoted(name)}.")
        return self._at(changed(self.lesson, self.step, self.settings, changes))

    def drag(self, on: str, row: int, x: float, y: float) -> Self:
        if on != self.step.drag or not self.has_reached("try"):
            raise InputError("These points cannot be moved now.")
        ids = self.evidence.snapshot("now").ids
        if self.step.movable and not (0 <= row < len(ids) and ids[row] in self.step.movable):
            raise InputError(f"In this step only {listed(self.step.movable)} can be moved.")
        dragged = self.evidence.snapshot("now").dragged(on, row, x, y)
        return self._at(changed(self.lesson, self.step, dragged, {}))

    def press(self, button: Button) -> Self:
        if not self.has_reached(button.appears):
            raise InputError("That button is not on the page yet.")
        return self._at(pressed(self.lesson, self.step, self.settings, button))

    def answer(self, part: Part, raw: str) -> Self:
        """Commit to a raw answer. A prediction starts the step afresh; any other must be asked for."""
        verdict = judge(self.lesson, self.place, part, raw)
        if part == "prediction":
            raw = repr(forecast_number(self.step.forecast, raw)) if self.step.forecast else raw
            first = self.record.first_prediction or raw
            flow = self.withdraw()._noting(first_prediction=first, prediction=raw)
            if verdict.settings:  # The points that were picked stay marked.
                return flow._at(replace(self.start, view=verdict.settings.view))
            return flow._at(self.start)
        if part != self.asking:
            raise InputError("Predict and reach the goal before you explain.")
        return self._noting(**{part: raw})

    def submit(self) -> Self:
        """Answer with the points that are picked or lassoed now."""
        if not self.asking or self.form not in ("pick", "lasso"):
            raise InputError("This step does not ask for points now.")
        return self.answer(self.asking, as_answer(self.lesson, self.step, self.settings))

    def predict(self, raw: str) -> Self:
        return self.answer("prediction", raw)

    def explain(self, raw: str) -> Self:
        return self.answer("explanation", raw)

    def reset(self) -> Self:
        """Put the settings back. Every answer stays."""
        return replace(self, settings=self.start)

    def withdraw(self) -> Self:
        """Do the step again. Its first prediction stays on record, and so does having finished it."""
        if self.place not in self.records:
            return self.reset()
        return replace(self.reset(), records={**self.records, self.place: _afresh(self.record)})

    def start_over(self) -> Self:
        """Do the whole lesson again."""
        records = {place: _afresh(record) for place, record in self.records.items()}
        return replace(self.begin(self.lesson), records=records)

    def go(self, place: str) -> Self:
        """Open a step as it was left. A step for looking is finished by moving on from it."""
        if place not in self.lesson.steps:
            raise InputError(f"This lesson has no step {quoted(place)}.")
        if place == self.place:
            return self
        is_seen = not self.step.forms and self.place != FREE and place == self.next_place
        flow = self._with(Record(finished=True)) if is_seen else self
        return replace(flow, left=self._all_settings())._arrive(place)

    def _all_settings(self) -> dict[str, Written]:
        if self.settings == self.start:  # A step that continues another then goes on following it.
            return dict(self.left)
        return {**self.left, self.place: written(self.lesson.runs[self.step.start], self.settings)}

    def _arrive(self, place: str) -> Self:
        left = dict(self.left)
        changes = left.pop(place, None)
        flow = replace(self, place=place, left=left).reset()
        if changes:
            with suppress(InputError):  # The lesson may have changed since.
                return flow._at(restored(self.lesson, flow.step, changes))
        return flow._at(flow.start)

    def _at(self, settings: Settings) -> Self:
        """Settings that meet the goal are the answer to Try."""
        flow = replace(self, settings=settings)
        if flow.form in ("sliders", "drag") and not flow.shortfalls:
            return flow._noting(attempt=as_answer(self.lesson, self.step, settings))
        return flow

    def _noting(self, **said: str) -> Self:
        flow = self._with(self.record.model_copy(update=said))
        return flow if flow.asking else flow._with(flow.record.model_copy(update={"finished": True}))

    def _with(self, record: Record) -> Self:
        return replace(self, records={**self.records, self.place: record})

    def _judged(self, place: str, part: Part, raw: str | None) -> Verdict | None:
        try:
            return None if raw is None else judge(self.lesson, place, part, raw)
        except InputError:  # The lesson has changed since, and no longer offers this answer.
            return None


def _afresh(record: Record) -> Record:
    return Record(first_prediction=record.first_prediction, finished=record.finished)
