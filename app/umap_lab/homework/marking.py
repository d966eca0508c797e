"""Judge one hand-in's raw answers with the engine. Nothing else in the file has any say."""

import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from multiprocessing import get_context

from umap_lab.classroom.answers import exercise_answer, lesson_answer
from umap_lab.classroom.gradebook import graded_kinds
from umap_lab.classroom.records import Answer, Student
from umap_lab.core.types import InputError
from umap_lab.homework.assignment import Assignment, opened
from umap_lab.homework.formats import MOST_ANSWERS, AssignmentFile, HandIn, Said
from umap_lab.practice import sets
from umap_lab.teaching.course import Lesson

MOST_ROUNDS = 100  # of one kind of exercise
MOST_TRIES = 30  # at one question; the page keeps far fewer, and an edited file must not stall the rest.
QUICK_EXERCISES = 800  # One process makes this many in about the time that it takes to start others.
MOST_WORKERS = 4

Judge = Callable[[Said], Answer | None]


def judge_for(assignment: Assignment, student_id: str) -> Judge:
    """It remembers its verdicts, since a page marks all of a student's work again at each new answer."""
    return lru_cache(MOST_ANSWERS)(partial(_judged, assignment, assignment.seed_for(student_id)))


def marked(assignment: Assignment, hand_in: HandIn, judge: Judge) -> Student:
    student = _student(assignment, hand_in, 0)
    tries: Counter[tuple[str, str, str]] = Counter()
    for said in hand_in.answers:
        tries[said.question] += 1
        if tries[said.question] > MOST_TRIES or (answer := judge(said)) is None:
            continue
        earlier = student.said(answer.lesson, answer.step, answer.kind)
        if answer.kind != "exercise" or not any(map(ends_question, earlier)):
            student.add(answer._replace(attempt=len(earlier) + 1, time=said.time, hints=said.hints))
    return student


def ends_question(answer: Answer) -> bool:
    """Whether it was right, or asked for an exercise's worked answer."""
    return answer.right or not answer.raw


def all_marked(assignment: Assignment, hand_ins: list[HandIn]) -> list[Student]:
    """Each student's exercises must be made anew, which for a large class is worth several processes."""
    workers = min(MOST_WORKERS, os.cpu_count() or 1)
    if workers > 1 and len(hand_ins) * assignment.exercises.maximum > QUICK_EXERCISES:
        shares = [hand_ins[first::workers] for first in range(workers)]
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            done = list(pool.map(partial(_answers_in_process, assignment.file), shares))
        answers = [done[position % workers][position // workers] for position in range(len(hand_ins))]
    else:
        answers = _answers_in(assignment, hand_ins)
    students = [_student(assignment, hand_in, number) for number, hand_in in enumerate(hand_ins, 1)]
    for student, given in zip(students, answers, strict=True):
        student.replace_answers(given)
    return students


def _answers_in(assignment: Assignment, hand_ins: list[HandIn]) -> list[list[Answer]]:
    return [marked(assignment, each, judge_for(assignment, each.student_id)).answers for each in hand_ins]


def _answers_in_process(file: AssignmentFile, hand_ins: list[HandIn]) -> list[list[Answer]]:
    return _answers_in(opened(file), hand_ins)


def _student(assignment: Assignment, hand_in: HandIn, number: int) -> Student:
    seed = assignment.seed_for(hand_in.student_id)
    return Student(number, hand_in.name, seed=seed, school_id=hand_in.student_id)


def _judged(assignment: Assignment, seed: str, said: Said) -> Answer | None:
    """None for an answer that the assignment never asked for, or that cannot be read."""
    lesson = assignment.course.get(said.page)
    with suppress(InputError):
        if said.part == "exercise":
            return _exercise(assignment, seed, said)
        if lesson and matters(lesson, said.step, said.part):
            return lesson_answer(lesson, said.step, said.part, said.raw)
    return None


def matters(lesson: Lesson, step: str, part: str) -> bool:
    """Judging an attempt can take a fit, so it is done only where the attempt earns the step's point."""
    if step not in lesson.experiments or part not in lesson.experiments[step].forms:
        return False
    return part != "attempt" or part in graded_kinds(lesson.experiments[step])


def _exercise(assignment: Assignment, seed: str, said: Said) -> Answer | None:
    number = said.step.rpartition("-")[2]
    if not number.isdecimal():
        return None
    kind, round_ = sets.place_of(int(number))
    if kind not in assignment.task.exercises or not 0 <= round_ < MOST_ROUNDS:
        return None
    return exercise_answer(seed, kind, round_, said.raw)
