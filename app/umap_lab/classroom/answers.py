"""A raw answer, judged and put into words, as a class or a gradebook keeps it."""

from umap_lab.classroom.records import Answer, Kind
from umap_lab.practice import sets
from umap_lab.practice.drill import PRACTICE, Drill
from umap_lab.teaching.answers import evidence_at, judge, prompt
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.lesson import Part, Step

GAVE_UP = "Asked for the worked answer"
NO_LONGER_OFFERED = "A choice that the lesson no longer offers"


def kind_of(step: Step, part: Part) -> Kind:
    return "note" if step.forms[part] == "text" else part


def lesson_answer(lesson: Lesson, place: str, part: Part, raw: str) -> Answer:
    step = lesson.steps[place]
    if step.forms[part] == "choice" and raw not in {choice.id for choice in step.choices(part)}:
        # A hand-in may be older than the lesson. Only wrong choices are ever replaced.
        question = prompt(lesson, place, part)
        return Answer(lesson.id, place, part, question, raw, NO_LONGER_OFFERED, False, raw=raw)
    verdict = judge(lesson, place, part, raw)

    def worded() -> Answer:
        choice, text = "", verdict.answer
        if step.forms[part] == "choice":
            choice, text = raw, evidence_at(lesson, step).fill(text)
        elif step.forms[part] == "number":
            text = _for_spreadsheets(text)
        question = prompt(lesson, place, part)
        return Answer(
            lesson.id, place, kind_of(step, part), question, choice, text, bool(verdict.right), raw=raw
        )

    return lesson.remember(("answer", place, part, raw), worded)


def exercise_step(kind: str, round_: int) -> str:
    return f"{kind}-{sets.number_of(kind, round_)}"


def exercise_answer(seed: str, kind: str, round_: int, raw: str) -> Answer:
    """With no raw answer, the student has given up and asked for the worked one."""
    exercise = sets.exercise(seed, kind, round_)
    question = " ".join([exercise.prompt, *(f"{given.label} = {given.text}." for given in exercise.givens)])
    answer = Answer(PRACTICE, exercise_step(kind, round_), "exercise", question, "", GAVE_UP, False, raw=raw)
    if not raw:
        return answer
    given = exercise.form.read(raw)
    slip = exercise.slip_behind(given)
    return answer._replace(
        text=_for_spreadsheets(exercise.form.write(given)),
        right=exercise.form.matches(given, exercise.answer),
        slip=slip.name if slip else "",
    )


def answer_in(drill: Drill, raw: str) -> Answer:
    """What was just said to the drill's present exercise."""
    answer = exercise_answer(drill.seed, drill.kind.id, drill.work.round, raw)
    return answer._replace(hints=drill.work.hints)


def _for_spreadsheets(number: str) -> str:
    return number.replace("−", "-")
