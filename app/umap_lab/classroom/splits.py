"""When a lesson has been split, the answers to a step follow it to its new lesson."""

from collections.abc import Iterable

from umap_lab.classroom.records import Student
from umap_lab.teaching.course import Course, home_of


def follow_splits(course: Course, students: Iterable[Student]) -> None:
    """Only in memory: the store keeps each answer under the lesson in which it was given."""
    for student in students:
        answers = [a._replace(lesson=home_of(course, a.lesson, a.step)) for a in student.answers]
        if answers != student.answers:
            student.replace_answers(answers)
        finished = frozenset((home_of(course, lesson, step), step) for lesson, step in student.work.finished)
        student.work = student.work.model_copy(update={"finished": finished})
