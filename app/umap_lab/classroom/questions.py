"""A step's questions, with their right answers."""

from dataclasses import dataclass

from umap_lab.classroom.answers import kind_of
from umap_lab.classroom.records import Kind
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.teaching.answers import evidence_at, prompt
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.lesson import Form, Part


@dataclass(frozen=True)
class Option:
    text: str
    right: bool


@dataclass(frozen=True)
class Question:
    lesson: str
    step: str
    kind: Kind
    form: Form
    prompt: str
    options: dict[str, Option]  # By id; only a choice has them.
    truth: str  # The right choice's wording, or the number; any other answer is shown on the pictures.
    on_a_crowd: bool = False  # Whether it is about so many points that their names say nothing

    @property
    def part(self) -> Part:
        """The part of its step that asks it."""
        return self.kind if self.kind in ("prediction", "attempt") else "explanation"

    @property
    def is_goal(self) -> bool:
        """Whether it asks for a goal to be reached, so that it has no wrong answers."""
        return self.form in ("sliders", "drag")


def questions_of(lesson: Lesson, place: str) -> dict[Part, Question]:
    """In the order in which they are asked. A step for looking has none."""

    def ask() -> dict[Part, Question]:
        return {part: _question(lesson, place, part) for part in lesson.steps[place].forms}

    return lesson.remember(("questions", place), ask)


def _question(lesson: Lesson, place: str, part: Part) -> Question:
    step, form = lesson.steps[place], lesson.steps[place].forms[part]
    evidence = evidence_at(lesson, step)
    options, truth = {}, ""
    if form == "choice":
        for choice in step.choices(part):
            options[choice.id] = Option(evidence.fill(choice.text), evidence.is_right(choice))
        truth = " ".join(option.text for option in options.values() if option.right)
    elif form == "number" and step.forecast:
        truth = evidence.fill(f"{{{step.forecast.quantity}}}")
    asked, on_a_crowd = prompt(lesson, place, part), not FEW_POINTS(lesson.runs[step.start])
    return Question(lesson.id, place, kind_of(step, part), form, asked, options, truth, on_a_crowd)
