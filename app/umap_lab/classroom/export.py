"""A class as CSV: every answer, and a summary for each student."""

from collections.abc import Iterable
from datetime import UTC, datetime

from umap_lab.classroom.records import Answer, Student
from umap_lab.classroom.summaries import common_slips, tally
from umap_lab.data.spreadsheet import to_csv

ANSWERS = (
    *("student", "student_id", "lesson", "step", "kind", "choice", "answer", "right", "attempt", "time"),
    *("vote", "slip", "hints", "question"),
)
SUMMARY = (
    *("student", "student_id", "steps_finished", "predictions", "predictions_right_first"),
    *("explanations", "explanations_right_first", "explanations_right"),
    *("exercises", "exercises_right_first", "exercises_right", "commonest_slip", "answers", "last_answer"),
)


def answers_csv(students: Iterable[Student]) -> str:
    return to_csv(ANSWERS, (_answer_row(s, answer) for s in students for answer in list(s.answers)))


def summary_csv(students: Iterable[Student]) -> str:
    return to_csv(SUMMARY, map(_summary_row, students))


def _answer_row(student: Student, a: Answer) -> tuple[object, ...]:
    given = (a.choice, a.text, "yes" if a.right else "no", a.attempt, _time(a))
    notes = (a.vote or None, a.slip, a.hints if a.kind == "exercise" else None, a.prompt)
    return (student.name, student.id, a.lesson, a.step, a.kind, *given, *notes)


def _summary_row(student: Student) -> tuple[object, ...]:
    answers = list(student.answers)
    return (
        *(student.name, student.id, len(student.work.finished)),
        *tally(answers, "prediction")[:2],
        *tally(answers, "explanation"),
        *tally(answers, "exercise"),
        next((slip.name for slip in common_slips([student])), None),
        len(answers),
        _time(answers[-1]) if answers else None,
    )


def _time(answer: Answer) -> str:
    return datetime.fromtimestamp(answer.time, UTC).astimezone().isoformat(timespec="seconds")
