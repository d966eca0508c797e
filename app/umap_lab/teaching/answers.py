"""Judges a raw answer. It takes only the lesson, so a class or a gradebook can judge it again at any time.

A raw answer is one string: a choice's id, a number, free text, or the learner's settings as JSON.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data.notation import read_number, short
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.quantities.registry import label_of
from umap_lab.lab.settings import RUN, Role, Settings, differences
from umap_lab.teaching.changes import Written, has_control, restored, written
from umap_lab.teaching.claims import QUOTED_DECIMALS, Evidence, briefly, name_and_unit
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.groups import overlap, rows_of
from umap_lab.teaching.lesson import Forecast, Form, Part, Step, Target

MODEL = (*RUN, Role.STEP)  # The settings that change what the evidence says
LONGEST_TEXT = 600  # characters
_WRITTEN = TypeAdapter(Written)


@dataclass(frozen=True)
class Verdict:
    answer: str  # What the learner said, as lesson text; a free answer is plain text.
    right: bool | None  # None for a free answer, which is not graded
    feedback: str = ""  # Lesson text. A choice's may still quote `now`.
    slip: str = ""  # The feedback of the foreseen mistake that the answer matches
    settings: Settings | None = None  # What the learner reached, picked or lassoed at
    rows: tuple[int, ...] = ()  # The points picked or lassoed


def judge(lesson: Lesson, place: str, part: Part, raw: str) -> Verdict:
    """Raises `InputError` if the step asks for no such answer."""
    if place not in lesson.steps or part not in lesson.steps[place].forms:
        raise InputError("This step has no question of that kind.")
    step = lesson.steps[place]
    return lesson.remember((place, part, raw), lambda: JUDGES[step.forms[part]](lesson, step, part, raw))


def prompt(lesson: Lesson, place: str, part: Part) -> str:
    """The question as it was asked."""
    step = lesson.steps[place]
    texts = {"prediction": step.question, "attempt": step.task, "explanation": step.write or step.why}
    return evidence_at(lesson, step).fill(texts[part])


def as_answer(lesson: Lesson, step: Step, settings: Settings) -> str:
    """The raw answer of a learner who stands at these settings."""
    return json.dumps(written(lesson.runs[step.start], settings), separators=(",", ":"), sort_keys=True)


def evidence_at(lesson: Lesson, step: Step, now: Settings | None = None) -> Evidence:
    """The runs as a learner who stands at `now` has them. By default, that is the step's start."""
    start = lesson.runs[step.start]
    return Evidence({"start": start, **lesson.runs, "now": now or start})


def shortfalls(lesson: Lesson, step: Step, evidence: Evidence) -> list[str]:
    """Each way in which `now` differs from the step's goal, as a sentence. None is left at the goal."""
    if step.goal is None:
        try:
            return [evidence.shortfall(part) for part in step.until if not evidence.holds([part])]
        except InputError as error:  # The learner has chosen data without a point that the goal is about.
            return [str(error)]
    now, goal = evidence.runs["now"], lesson.runs[step.goal]
    asked = differences(lesson.runs[step.start], goal).keys() - {"point"}
    names = [name for name in differences(now, goal) if goal.role(name) in MODEL or name in asked]
    names += [name for name in ("points", "layout") if now[name] != goal[name]]
    # Some settings follow others, as Neighbors follows Data. They need no mention until only they are left.
    own = [name for name in names if has_control(step, now, name)]
    if names and not own:
        return ["Use the buttons of this step to get there."]
    return [
        f"{goal.declared(name).label} is {now.shown(name)}, and needs to be {goal.shown(name)}."
        for name in own
    ]


def forecast_number(forecast: Forecast, raw: str) -> float:
    """`6,100` has three decimals only where decimals count. Elsewhere it is read as the page writes it."""
    has_decimals = 0 < forecast.tolerance < 1
    return read_number(raw.strip().removesuffix("%"), comma="decimal" if has_decimals else "thousands")


def _choice(lesson: Lesson, step: Step, part: Part, raw: str) -> Verdict:
    for choice in step.choices(part):
        if choice.id == raw:
            right = evidence_at(lesson, step).is_right(choice)
            return Verdict(choice.text, right, choice.feedback)
    raise InputError(f"That is not one of the {part}s.")


def _number(lesson: Lesson, step: Step, part: Part, raw: str) -> Verdict:
    assert step.forecast
    forecast, number = step.forecast, forecast_number(step.forecast, raw)
    evidence = evidence_at(lesson, step)

    def is_near(operand: str | float) -> bool:
        return abs(number - evidence.value(operand)) <= forecast.tolerance + 1e-12

    right = is_near(forecast.quantity)
    slip = next((slip.feedback for slip in forecast.slips if not right and is_near(slip.value)), "")
    # A slip's "That is the sum" is about the learner's number, so the right one comes after it.
    snapshot, ref = evidence.number(forecast.quantity)
    _, unit = name_and_unit(label_of(snapshot, ref))
    # A fine tolerance needs more decimals than usual, or a wrong answer could look like the right one.
    is_fine = 0 < forecast.tolerance < 10**-QUOTED_DECIMALS
    truth = briefly(
        ref, evidence.value(forecast.quantity), QUANTITIES[ref.name].decimals if is_fine else None
    )
    sentences = [f"You answered {short(number)}{unit}.", slip, f"The answer is **{truth}{unit}**."]
    feedback = " ".join(filter(None, sentences))
    return Verdict(short(number), right, feedback, slip)


def _text(lesson: Lesson, step: Step, part: Part, raw: str) -> Verdict:
    text = "".join(filter(str.isprintable, " ".join(raw.split())))
    if not text:
        raise InputError("Write a few words first.")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"Please keep it to {LONGEST_TEXT} characters. This has {len(text):,}.")
    return Verdict(text, None)


def _goal(lesson: Lesson, step: Step, part: Part, raw: str) -> Verdict:
    settings = _settings(lesson, step, raw)
    missing = shortfalls(lesson, step, evidence_at(lesson, step, settings))
    moved = [name for name in differences(lesson.runs[step.start], settings) if name in step.controls]
    words = ", ".join(f"{settings.declared(name).label} {settings.shown(name)}" for name in moved)
    answer = "Placed by hand" if step.drag else words or "Done"
    return Verdict(answer, not missing, " ".join(missing), settings=settings)


def _points(lesson: Lesson, step: Step, part: Part, raw: str) -> Verdict:
    assert step.target
    target, settings = step.target, _settings(lesson, step, raw)
    evidence = evidence_at(lesson, step, settings)
    now = evidence.snapshot("now")
    rows = (now.inspected,) if step.pick else tuple(settings.view.selection)
    if not rows:
        raise InputError("Draw a loop round some points first.")

    purity, coverage = overlap(rows, rows_of(target, now.dataset))
    fault = _lasso_fault(target, purity, coverage) if step.lasso and target.is_named else ""
    right = purity > 0 and not fault and evidence.holds(target.claim)
    slips = (slip for slip in target.slips if overlap(rows, rows_of(slip, now.dataset))[0] > 0.5)
    slip = "" if right else next((evidence.fill(slip.feedback) for slip in slips), "")
    advice = slip or " ".join(filter(None, [fault, evidence.fill(target.feedback)]))
    answer = now.ids[rows[0]] if step.pick else f"{len(rows):,} point{'' if len(rows) == 1 else 's'}"
    return Verdict(answer, right, evidence.fill(target.praise) if right else advice, slip, settings, rows)


def _lasso_fault(target: Target, purity: float, coverage: float) -> str:
    if purity == 0:
        return "None of the points in your loop is one that we are looking for."
    if purity < target.purity:
        return f"Only {purity:.0%} of the points in your loop are ones that we are looking for."
    if coverage < target.coverage:
        return f"You are in the right place, but your loop holds only {coverage:.0%} of them."
    return ""


def _settings(lesson: Lesson, step: Step, raw: str) -> Settings:
    try:
        return restored(lesson, step, _WRITTEN.validate_json(raw))
    except ValidationError:
        raise InputError("That answer cannot be read.") from None


JUDGES: dict[Form, Callable[[Lesson, Step, Part, str], Verdict]] = {
    "choice": _choice,
    "number": _number,
    "text": _text,
    "sliders": _goal,
    "drag": _goal,
    "pick": _points,
    "lasso": _points,
}
