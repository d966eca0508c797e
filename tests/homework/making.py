"""Assignments and hand-ins, made without a page."""

import csv
import itertools

from umap_lab.classroom.answers import exercise_step
from umap_lab.cli import main
from umap_lab.homework import formats
from umap_lab.homework.assignment import opened
from umap_lab.homework.formats import HandIn, Said
from umap_lab.practice import sets
from umap_lab.practice.answers import Choice, Points
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.solving import after, right_moves

CLOCK = itertools.count(1_800_000_000)


def run(*words):
    return main(list(map(str, words)))


def assigned(path, *words, title="Week 3"):
    assert run("assign", title, *words, "-o", path) == 0
    return opened(formats.read(path.read_bytes()))


def said(page, step, part, raw):
    return Said(page=page, step=step, part=part, raw=raw, time=next(CLOCK))


def as_sent(exercise, answer):
    if isinstance(exercise.form, Choice):
        return str(exercise.form.options.index(answer))
    return " ".join(answer) if isinstance(exercise.form, Points) else str(answer)


def lesson_answers(lesson):
    for place in lesson.experiments:
        start = flow = Flow.begin(lesson, place)
        while flow.asking:
            flow = after(flow, right_moves(flow))
        yield from (said(lesson.id, place, part, raw) for part, raw in flow.answers_since(start))


def exercise_answer(assignment, student_id, kind, round_=0, slip=None):
    exercise = sets.exercise(assignment.seed_for(student_id), kind, round_)
    answer = exercise.answer if slip is None else exercise.slips[slip].answer
    return said("practice", exercise_step(kind, round_), "exercise", as_sent(exercise, answer))


def all_answers(assignment, student_id):
    answers = [answer for lesson in assignment.course.values() for answer in lesson_answers(lesson)]
    for kind, count in assignment.task.exercises.items():
        answers += [exercise_answer(assignment, student_id, kind, round_) for round_ in range(count)]
    return answers


def hand_in(assignment, name, student_id, answers=None, **more):
    answers = all_answers(assignment, student_id) if answers is None else answers
    return formats.written(
        HandIn(name=name, student_id=student_id, task=assignment.task, answers=answers, **more)
    )


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
