"""A class as CSV: every answer, a summary for each student, and their points."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from functools import lru_cache

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from umap_lab.classroom.gradebook import Gradebook, LessonPart, gradebook_of
from umap_lab.classroom.names import id_key
from umap_lab.classroom.records import Answer, Student
from umap_lab.classroom.summaries import common_slips, tally
from umap_lab.core.types import InputError
from umap_lab.data.spreadsheet import to_csv
from umap_lab.teaching.course import Course
from umap_lab.teaching.mistakes import check_name

ANSWERS = (
    *("student", "student_id", "lesson", "step", "kind", "choice", "answer", "right", "attempt", "time"),
    *("vote", "slip", "hints", "question", "not_counted", "school_id"),
)
SUMMARY = (
    *("student", "student_id", "steps_finished", "predictions", "predictions_right_first"),
    *("explanations", "explanations_right_first", "explanations_right"),
    *("exercises", "exercises_right_first", "exercises_right", "commonest_slip", "answers", "last_answer"),
    "school_id",
)
YES_NO = {True: "yes", False: "no"}

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
_markdown.use(dollarmath_plugin, allow_labels=False, allow_space=False)


def answers_csv(students: Iterable[Student]) -> str:
    return to_csv(ANSWERS, (_answer_row(s, answer) for s in students for answer in list(s.answers)))


def summary_csv(students: Iterable[Student]) -> str:
    return to_csv(SUMMARY, map(_summary_row, students))


def begun_lessons(course: Course, students: Iterable[Student]) -> list[str]:
    begun = {answer.lesson for student in students for answer in student.answers}
    return [name for name in course if name in begun]


def class_gradebook(
    title: str, course: Course, lessons: Sequence[str] | None, students: Collection[Student]
) -> Gradebook:
    """With no lessons named, it is for those in which anyone has answered."""
    for name in lessons or []:
        check_name("lesson", name, course)
    parts = [LessonPart(course[name]) for name in dict.fromkeys(lessons or begun_lessons(course, students))]
    if not any(part.maximum for part in parts):
        raise InputError("There are no points to give yet. Choose a lesson that asks questions.")
    uses = Counter(id_key(student.school_id) for student in students if student.school_id)
    notes = {s: "This id joined more than once." for s in students if uses[id_key(s.school_id)] > 1}
    return gradebook_of(title, parts, students, notes)


@lru_cache(maxsize=4096)
def plain_text(markdown: str) -> str:
    """Lesson text on one line, without the marks that style it. A formula keeps its LaTeX."""
    blocks = []
    for block in _markdown.parse(markdown):
        pieces = [
            " " if token.type.endswith("break") else token.content for token in block.children or [block]
        ]
        blocks.append("".join(pieces))
    return " ".join(" ".join(blocks).split())


def _answer_row(student: Student, answer: Answer) -> tuple[object, ...]:
    # Only a choice is lesson text. Any other answer is the student's own, and stays as they gave it.
    text = plain_text(answer.text) if answer.choice else answer.text
    return (
        *(student.name, student.id, answer.lesson, answer.step, answer.kind, answer.choice, text),
        None if answer.kind == "note" else YES_NO[answer.right],
        answer.attempt,
        _time(answer),
        answer.vote or None,
        answer.slip,
        answer.hints if answer.kind == "exercise" else None,
        plain_text(answer.prompt),
        _why_not_counted(student, answer),
        student.school_id,
    )


def _why_not_counted(student: Student, answer: Answer) -> str:
    if student.withdrew(answer):
        return "vote changed"
    return "after reveal" if answer.told else ""


def _summary_row(student: Student) -> tuple[object, ...]:
    answers, predictions = list(student.answers), tally(student, "prediction")
    return (
        *(student.name, student.id, len(student.work.finished)),
        *(predictions.tried, predictions.right_first),
        *tally(student, "explanation"),
        *tally(student, "exercise"),
        next((slip.name for slip in common_slips([student])), None),
        len(answers),
        _time(answers[-1]) if answers else None,
        student.school_id,
    )


def _time(answer: Answer) -> str:
    return datetime.fromtimestamp(answer.time, UTC).astimezone().isoformat(timespec="seconds")
