"""Once a page has looked ahead, what a learner does next waits for no long job."""

from contextlib import contextmanager

from pages.visiting import do, visit
from umap_lab.core.types import no_progress
from umap_lab.lab.progress import runner


@contextmanager
def long_jobs():
    stages = []
    token = runner.set(lambda stage, rows, job: stages.append(stage) or job(progress=no_progress))
    try:
        yield stages
    finally:
        runner.reset(token)


def test_the_first_questions_about_a_map_are_answered_at_once():
    visitor = visit("?data=swiss-roll&size=431")
    visitor.render()
    with long_jobs() as ahead:
        visitor.page.look_ahead()
    with long_jobs() as waited_for:
        for action, arguments in [("pick", {"row": 7}), ("select", {"rows": list(range(40))})]:
            do(visitor, action, **arguments)
            visitor.render()
    assert ahead and not waited_for


def test_every_step_of_a_lesson_opens_at_once():
    visitor = visit("?lesson=three-methods")
    before = visitor.page
    visitor.page.look_ahead()
    assert visitor.page is before
    with long_jobs() as waited_for:
        for step in visitor.page.flow.lesson.steps:
            do(visitor, "go", step=step)
            visitor.render()
    assert not waited_for
