"""Each lesson, from its first step to free exploration, with only the controls that it shows."""

from pathlib import Path

import pytest

from lesson_walk import complete, faults
from serving import Server
from umap_lab.teaching.course import load_course

COURSE = load_course()
EVERY_KIND = Path(__file__).parents[1] / "teaching" / "every-kind.toml"


def take(learner, lesson):
    found, seen_forms = {}, set()

    def look(flow, moment):
        found[flow.place, moment] = faults(learner, flow.step)
        if flow.form not in seen_forms and lesson.id in ("eight-points", EVERY_KIND.stem):
            seen_forms.add(flow.form)
            assert learner.axe() == [], flow.place

    complete(learner, lesson, look)
    total = len(lesson.experiments)
    assert f"You have finished {total} of {total} steps" in learner.text("guide")
    assert {moment: broken for moment, broken in found.items() if broken} == {}
    assert learner.axe() == []


@pytest.mark.parametrize("name", COURSE)
def test_a_learner_completes_the_lesson(new_learner, name):
    take(new_learner(reduced_motion="reduce"), COURSE[name])


def test_a_learner_completes_every_kind_of_step_in_a_teachers_lesson(new_learner):
    with Server("serve", "--lessons", EVERY_KIND) as server:
        learner = new_learner(server.url, reduced_motion="reduce")
        take(learner, load_course(EVERY_KIND)[EVERY_KIND.stem])
        learner.page.locator("#step-look").click()
        assert learner.settle().page.get_by_alt_text("A square").evaluate("image => image.naturalWidth") > 0
        learner.page.close()
