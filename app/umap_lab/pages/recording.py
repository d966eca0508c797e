"""The answers that an action gave, for a class or for homework to keep."""

from umap_lab.classroom.answers import answer_in, lesson_answer
from umap_lab.classroom.records import Answer
from umap_lab.pages.lesson import LessonPage
from umap_lab.pages.page import Outcome
from umap_lab.pages.practice import Practice


def answers_in(outcome: Outcome) -> list[Answer]:
    page = outcome.state
    if isinstance(page, Practice):
        return [answer_in(page.drill, said.attempt.raw if said.attempt else "") for said in outcome.record]
    if not isinstance(page, LessonPage):
        return []
    flow, given = page.flow, [said.part for said in outcome.record]
    return [
        lesson_answer(flow.lesson, flow.place, part, getattr(flow.record, part))
        for part in flow.step.forms
        if part in given
    ]
