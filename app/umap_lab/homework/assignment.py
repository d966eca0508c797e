"""An assignment that is ready to work on: its lessons are loaded, and it knows whose exercises are whose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice

from propcache import cached_property
from pydantic import ValidationError

from umap_lab.classroom.gradebook import ExercisePart, LessonPart
from umap_lab.classroom.names import id_key
from umap_lab.core.types import InputError
from umap_lab.homework.formats import MOST_EXERCISES, AssignmentFile, Task, first_mistake, written
from umap_lab.practice.kinds import KINDS
from umap_lab.teaching.course import Course, load_course, read_lesson
from umap_lab.teaching.mistakes import check_name


@dataclass(frozen=True, eq=False)
class Assignment:
    file: AssignmentFile
    course: Course  # Its lessons alone, in order

    @property
    def task(self) -> Task:
        return self.file.task

    @property
    def id(self) -> str:
        return self.task.id

    @cached_property
    def exercises(self) -> ExercisePart:
        return ExercisePart(self.task.exercises)

    @cached_property
    def parts(self) -> list[LessonPart | ExercisePart]:
        lessons = [LessonPart(lesson) for lesson in self.course.values()]
        return [*lessons, self.exercises] if self.task.exercises else [*lessons]

    @property
    def maximum(self) -> int:
        return sum(part.maximum for part in self.parts)

    @cached_property
    def text(self) -> str:
        return written(self.file)

    def part_named(self, name: str) -> LessonPart | ExercisePart:
        return LessonPart(self.course[name]) if name in self.course else self.exercises

    def seed_for(self, student_id: str) -> str:
        """The assignment is part of it, or next week's homework would repeat this week's exercises."""
        return f"{id_key(student_id)[:60]} {self.id}"


@cache
def built_in_lessons() -> Course:
    return load_course()


def opened(file: AssignmentFile) -> Assignment:
    """A teacher's lesson comes from the file alone: no name in it is ever looked for on the disk."""
    for kind in file.task.exercises:
        check_name("kind of exercise", kind, KINDS)
    course: Course = {}
    for name in file.task.lessons:
        if name in file.own_lessons:
            course[name] = read_lesson(name, file.own_lessons[name])
        else:
            check_name("lesson", name, built_in_lessons())
            course[name] = built_in_lessons()[name]
    return Assignment(file, course)


def composed(
    title: str, course: Course, own: Sequence[str], exercises: int, kinds: Sequence[str]
) -> Assignment:
    """All of `course`, with the files of the lessons in `own`. The exercises go through the kinds in turn."""
    if not 0 <= exercises <= MOST_EXERCISES:
        raise InputError(f"An assignment holds from 0 to {MOST_EXERCISES} exercises, not {exercises}.")
    if not course and not exercises:
        raise InputError("An assignment needs a lesson or some exercises. Give --lesson or --exercises.")
    wanted = Counter(islice(cycle(kinds or KINDS), exercises))
    if not wanted.keys() >= set(kinds):
        raise InputError(f"{exercises} exercises are too few for {len(kinds)} kinds.")
    try:
        task = Task(title=title, lessons=list(course), exercises=dict(wanted))
    except ValidationError as error:
        raise InputError(first_mistake(error)) from None
    own_lessons = {name: dict(course[name].files) for name in own}
    return opened(AssignmentFile(task=task, own_lessons=own_lessons))
