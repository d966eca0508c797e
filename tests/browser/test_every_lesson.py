"""Each lesson, from its first question to free exploration, with the controls that it shows."""

import pytest

from umap_lab.lab.allowed import Range
from umap_lab.lab.settings import FIELDS
from umap_lab.teaching.audit import solution
from umap_lab.teaching.course import load_course
from umap_lab.teaching.flow import Flow

COURSE = load_course()


def turn(learner, flow, name, value):
    if isinstance(flow.limits.get(name) or flow.settings.allowed(name), Range):
        learner.set(FIELDS[name].label, value)
    elif (menu := learner.page.locator(f"select[data-edit={name}]")).count():
        menu.select_option(str(value))
    else:
        learner.page.locator(f'[data-edit={name}][value="{value}"]').check()
    learner.settle()


def complete(learner, lesson, look):
    """Predict wrongly, reach the goal, and try every wrong explanation before the right one."""
    for place, experiment in lesson.experiments.items():
        flow = Flow.begin(lesson).go(place)
        look(f"{place}-predict")
        if experiment.forecast:
            learner.page.get_by_label("Your forecast").fill("−7,5")
            learner.click("Commit")
        else:
            learner.choose([flow.evidence.is_right(choice) for choice in experiment.predictions].index(False))
        look(f"{place}-try")
        for edit in solution(flow):
            turn(learner, flow, *edit.popitem())
        assert "Not so" in learner.text("prediction"), place
        right = [flow.evidence.is_right(choice) for choice in experiment.explanations]
        for position in sorted(range(len(right)), key=right.__getitem__):
            learner.choose(position)
            if not right[position]:
                assert "Look again" in learner.text("feedback")
                look(f"{place}-explain-{position}")
        look(f"{place}-done")
        learner.click("Next:")
    look("free")


@pytest.mark.parametrize("name", COURSE)
def test_a_learner_completes_the_lesson(learner, name):
    clipped = {}
    learner.open(f"?lesson={name}")
    assert learner.axe() == []
    complete(learner, COURSE[name], lambda moment: clipped.update({moment: learner.clipped()}))
    assert learner.text("guide").count("✓ Finished.") == len(COURSE[name].experiments)
    assert {moment: boxes for moment, boxes in clipped.items() if boxes} == {}
    assert learner.axe() == []
