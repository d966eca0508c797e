"""The lesson page and the course page, without a browser."""

import json
import re
from pathlib import Path

import pytest

from pages.visiting import do, text, visit
from umap_lab.pages.page import Visit
from umap_lab.pages.site import Site
from umap_lab.teaching.course import load_course

TEACHING = Path(__file__).parents[1] / "teaching"
DEMO = "?lesson=eight-points"


@pytest.fixture(scope="module")
def kinds():
    site = Site(load_course(TEACHING / "every-kind.toml"))
    return lambda step: site.open(Visit(f"?lesson=every-kind&step={step}", {}))


def tried():
    demo = visit(DEMO)
    do(demo, "predict", choice=0)
    do(demo, "edit", name="neighbors", value=6)
    return demo


def test_try_names_the_slider_that_was_moved_astray():
    demo = visit(DEMO)
    do(demo, "predict", choice=0)
    do(demo, "edit", name="min_dist", value=0.4)
    do(demo, "edit", name="neighbors", value=6)
    assert "Min distance is 0.4, and needs to be 0.2." in text(demo, "guide")


def test_feedback_stays_while_its_advice_is_followed():
    demo = tried()
    do(demo, "explain", choice=2)
    do(demo, "edit", name="neighbors", value=3)
    assert "Look again. Slide back to 3" in text(demo, "guide")


def test_the_takeaway_and_next_stay_when_a_slider_moves():
    demo = tried()
    do(demo, "explain", choice=1)
    do(demo, "edit", name="min_dist", value=0.8)
    assert "Neighbors rebuilds the graph" in text(demo, "guide") and "Next:" in text(demo, "guide")


def test_each_answer_is_put_on_record_once_and_changes_the_moment():
    demo, moments = visit(DEMO), set()
    for name, arguments, recorded in [
        ("predict", {"choice": 0}, ["prediction"]),
        ("edit", {"name": "neighbors", "value": 6}, ["attempt"]),
        ("explain", {"choice": 0}, ["explanation"]),
        ("explain", {"choice": 1}, ["explanation"]),
    ]:
        moments.add(demo.moment)
        assert [said.part for said in demo.act(name, arguments).record] == recorded
        assert demo.moment not in moments
    assert demo.act("predict", {"choice": 1}).record == ()


def test_a_free_answer_is_shown_as_it_was_typed(kinds):
    page = kinds("hand-over")
    do(page, "press", button=0)
    do(page, "write", text="<b>{now.loss}</b> *so*")
    assert "&lt;b&gt;{now.loss}&lt;/b&gt; *so*" in page.render().regions["guide"]
    do(page, "go", step="free")
    assert 'data-do="start_over" data-confirm' in page.render().regions["guide"]


def test_an_image_travels_in_the_page_but_not_in_the_guide(kinds):
    regions = kinds("look").render().regions
    assert 'src="data:image/svg+xml;base64,' in regions["views"] and "data:" not in regions["guide"]


def test_the_first_screen_leads_straight_to_the_demo():
    guide = visit("").render().regions["guide"]
    assert "3,000" in guide and f'href="{DEMO}"' in guide


def continued(stored):
    page = visit("?lesson=lessons", stored).render().regions["page"]
    [link] = re.findall(r'id="continue" href="\?lesson=([^"]+)">(\w+)', page)
    return link


def test_the_course_page_has_one_way_on():
    assert continued({}) == ("what-umap-is-for", "Start")
    stored = json.loads((TEACHING / "released" / "progress-1.json").read_text(encoding="utf-8"))
    assert continued(stored | {"place": "eight-points"}) == ("eight-points", "Continue")
    progress = json.loads(stored["lesson:eight-points"])
    progress["records"] = {step: {"finished": True} for step in load_course()["eight-points"].experiments}
    finished = {"place": "eight-points", "lesson:eight-points": json.dumps(progress)}
    assert continued(finished) == ("be-the-optimizer", "Continue")


def test_the_course_page_has_three_parts_and_a_picture_for_each_lesson():
    page = visit("?lesson=lessons", {"lesson:eight-points": "unreadable"}).render().regions["page"]
    assert re.findall(r'<h3 id="part-\d">([^<]+) <', page) == ["See it", "Read maps", "The mathematics"]
    assert page.count('class="thumbnail"') == len(load_course())


def test_a_pick_cannot_be_handed_in_before_a_point_is_chosen():
    lesson = visit("?lesson=trust-the-graph&step=metric")
    assert lesson.page.flow.form == "pick"
    assert "Answer with" not in text(lesson, "guide")
    do(lesson, "pick", row=lesson.page.scene().snapshot.inspected)
    assert "Answer with" in text(lesson, "guide")
