"""A lesson's questions with their right answers, and a student's reply as an answer to keep."""

from dataclasses import dataclass, replace
from threading import Condition

from cachetools import cached

from umap_lab.classroom.records import Answer, Kind
from umap_lab.practice.drill import Attempt, Drill
from umap_lab.teaching.audit import solution
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.lesson import Choice

GAVE_UP = "Asked for the worked answer"


@dataclass(frozen=True)
class Option:
    text: str
    right: bool


@dataclass(frozen=True)
class Question:
    lesson: str
    step: str
    kind: Kind
    prompt: str
    options: dict[str, Option]  # By id; a forecast has none.
    truth: str  # The right choice's wording, or the number


@cached({}, condition=Condition())
def _solved(lesson: Lesson, step: str) -> Flow:
    """The step at its goal, where a prediction is judged."""
    flow = Flow.begin(lesson).go(step)
    for edit in solution(flow):
        flow = flow.edit(edit)
    return flow


@cached({}, condition=Condition())
def prediction_question(lesson: Lesson, step: str) -> Question:
    start, solved = Flow.begin(lesson).go(step), _solved(lesson, step)
    experiment = start.experiment
    question = _question(start, solved, "prediction", experiment.question, experiment.predictions)
    if experiment.forecast:
        return replace(question, truth=solved.evidence.fill(f"{{{experiment.forecast.quantity}}}"))
    return question


@cached({}, condition=Condition())
def explanation_question(lesson: Lesson, step: str) -> Question | None:
    solved = _solved(lesson, step)
    why, choices = solved.experiment.why, solved.experiment.explanations
    return _question(solved, solved, "explanation", why, choices) if choices else None


def _question(asked: Flow, judged: Flow, kind: Kind, prompt: str, choices: list[Choice]) -> Question:
    options = {c.id: Option(asked.evidence.fill(c.text), judged.evidence.is_right(c)) for c in choices}
    truth = " ".join(option.text for option in options.values() if option.right)
    return Question(asked.lesson.id, asked.place, kind, asked.evidence.fill(prompt), options, truth)


def prediction_in(flow: Flow, vote: int = 0) -> Answer:
    question, said = prediction_question(flow.lesson, flow.place), flow.record.prediction
    assert said
    if option := question.options.get(said):
        choice, text, right = said, option.text, option.right
    else:
        verdict = replace(_solved(flow.lesson, flow.place), records=flow.records).prediction_verdict()
        assert verdict
        choice, text, right = "", _plain(verdict.answer), verdict.right
    answer = Answer(flow.lesson.id, flow.place, "prediction", question.prompt, choice, text, right)
    return answer._replace(vote=vote, raw=said)


def explanation_in(flow: Flow) -> Answer:
    choice, verdict, fill = flow.record.explanation, flow.explanation_verdict(), flow.evidence.fill
    assert choice and verdict
    prompt, text = fill(flow.experiment.why), fill(verdict.answer)
    return Answer(flow.lesson.id, flow.place, "explanation", prompt, choice, text, verdict.right, raw=choice)


def exercise_step(drill: Drill) -> str:
    return f"{drill.kind.id}-{drill.number}"


def exercise_in(page: str, drill: Drill, attempt: Attempt | None) -> Answer:
    """Without an attempt, the student has given up and asked for the worked answer."""
    exercise = drill.exercise
    prompt = " ".join([exercise.prompt, *(f"{given.label} = {given.text}." for given in exercise.givens)])
    answer = Answer(
        page, exercise_step(drill), "exercise", prompt, "", GAVE_UP, False, hints=drill.work.hints
    )
    if attempt is None:
        return answer
    return answer._replace(text=_plain(attempt.answer), right=attempt.right, slip=attempt.slip_name)


def _plain(number: str) -> str:
    """With a minus sign that a spreadsheet reads."""
    return number.replace("−", "-")
