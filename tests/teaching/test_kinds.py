"""Each kind of step can be done, is stored as raw answers, and can be judged again from those alone."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umap_lab.core.types import InputError
from umap_lab.teaching.answers import judge
from umap_lab.teaching.course import load_lesson, read_lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.progress import Progress
from umap_lab.teaching.solving import after, right_moves, solved

PATH = Path(__file__).with_name("every-kind.toml")
LESSON = load_lesson(PATH)


def at(place):
    return Flow.begin(LESSON, place)


def completed(flow):
    while flow.asking:
        flow = after(flow, right_moves(flow))
    return flow


def test_a_look_is_finished_by_moving_on():
    assert (at("look").phase, at("look").finished, at("look").go("pick").finished) == ("look", 0, 1)


def test_a_wrong_pick_gets_feedback_about_itself_which_stays_while_the_learner_looks_on():
    wrong = at("pick").edit({"point": "P1"}).submit()
    assert (wrong.phase, wrong.verdict("attempt").feedback) == ("try", "P1 has 4.")
    assert wrong.edit({"point": "P4"}).verdict("attempt").feedback == "P1 has 4."
    assert wrong.edit({"point": "P2"}).submit().verdict("attempt").slip == "P2 is on the rim."
    assert wrong.edit({"point": "P4"}).submit().phase == "done"


@pytest.mark.parametrize(
    ("rows", "right", "words"),
    [([3, 4, 5], True, "Those"), ([3, 4], True, "Those"), ([3], False, "only 33%"), ([0, 1], False, "None")],
)
def test_a_lasso_must_hold_enough_of_the_group_and_little_else(rows, right, words):
    verdict = at("lasso").edit({"selection": rows}).submit().verdict("attempt")
    assert (verdict.right, verdict.rows) == (right, tuple(rows)) and words in verdict.feedback
    assert "Only 50%" in at("lasso").edit({"selection": list(range(6))}).submit().verdict("attempt").feedback


def test_a_drag_says_what_is_missing_and_its_success_outlasts_further_dragging():
    assert at("drag").shortfalls == ["Loss is 19.979, and needs to be below 2."]
    done = completed(at("drag"))
    spoiled = done.drag("map", 0, 30, 30)
    assert spoiled.phase == "done" and spoiled.shortfalls
    assert spoiled.outcome.fill("{now.loss}") == done.outcome.fill("{now.loss}")


def test_only_what_the_step_names_can_be_dragged():
    for flow, on, row in (
        (at("drag"), "source", 0),
        (at("drag-source"), "source", 0),
        (at("pick"), "map", 0),
    ):
        with pytest.raises(InputError, match="moved"):
            flow.drag(on, row, 1, 1)


def test_a_step_continues_from_the_learners_layout():
    dragged = at("drag").drag("map", 2, 3, 4)
    handed = dragged.go("hand-over")
    assert handed.settings["layout"] == dragged.settings["layout"]
    again = handed.go("drag").drag("map", 2, 1, 1)
    assert again.go("hand-over").settings["layout"] == again.settings["layout"]
    finished = handed.press(handed.step.buttons[0])
    assert (finished.phase, finished.settings["iterations"]) == ("explain", 200)
    assert finished.reset().settings == handed.settings


def test_a_free_answer_is_kept_as_written_and_not_graded():
    flow = solved(LESSON, "hand-over").explain(" It *moved* {now.loss}\n<b>them</b>. ")
    verdict = flow.verdict("explanation")
    assert (flow.phase, verdict.right, verdict.answer) == ("done", None, "It *moved* {now.loss} <b>them</b>.")
    for text, cause in (("  ", "a few words"), ("x" * 601, "600 characters")):
        with pytest.raises(InputError, match=cause):
            solved(LESSON, "hand-over").explain(text)


def test_a_pick_before_a_goal_is_a_prediction_and_costs_nothing():
    flow = at("pick-first").edit({"point": "P8"}).submit()
    assert (flow.phase, flow.settings["point"], flow.verdict("prediction").right) == ("try", "P8", False)
    assert flow.edit({"iterations": 200}).phase == "done"


@pytest.mark.parametrize("place", list(LESSON.experiments)[1:])
def test_stored_answers_are_judged_the_same_by_a_lesson_read_from_its_bundle(place):
    flow, bundled = completed(at(place)), read_lesson(LESSON.id, LESSON.files)
    given = flow.answers_since(at(place))
    assert [part for part, _ in given] == list(flow.step.forms)
    assert all(judge(bundled, place, part, raw).right is not False for part, raw in given)
    resumed = Flow.resume(LESSON, Progress.model_validate_json(flow.progress().model_dump_json()))
    assert (resumed.phase, resumed.settings) == ("done", flow.settings)


def test_an_answer_cannot_use_a_setting_that_the_step_does_not_offer():
    assert not judge(LESSON, "drag-source", "attempt", json.dumps({"standardize": "yes"})).right


@settings(max_examples=40)
@given(
    st.text(max_size=8)
    | st.dictionaries(st.sampled_from(["layout", "point", "x"]), st.text()).map(json.dumps)
)
def test_any_raw_answer_is_judged_or_refused(raw):
    for place in ("drag", "lasso"):
        try:
            assert judge(LESSON, place, "attempt", raw).right is False
        except InputError as error:
            assert str(error)


@pytest.mark.parametrize("name", ["../outside.svg", "link.svg", "ABSOLUTE"])
def test_an_image_outside_the_lessons_folder_is_refused(tmp_path, name):
    (folder := tmp_path / "lessons").mkdir()
    outside = shutil.copy(PATH.with_name("figure.svg"), tmp_path / "outside.svg")
    (folder / "link.svg").symlink_to(outside)
    text = PATH.read_text(encoding="utf-8").replace(
        "figure.svg", name.replace("ABSOLUTE", outside.as_posix())
    )
    (folder / "mine.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match="must lie in the lesson's folder"):
        load_lesson(folder / "mine.toml")


def test_a_bundled_lesson_reads_no_disk(monkeypatch):
    monkeypatch.chdir(PATH.parent)
    with pytest.raises(InputError, match=r"figure\.svg"):
        read_lesson("mine", {"mine.toml": PATH.read_bytes()})
