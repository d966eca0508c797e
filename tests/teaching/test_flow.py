"""The rules of guided discovery, on the eight-point demo as format 1 had it."""

import json
from pathlib import Path

import pytest

from umap_lab.core.types import InputError
from umap_lab.teaching.answers import judge
from umap_lab.teaching.course import BUILT_IN, home_of, load_course, load_lesson, read_lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.progress import Progress, stored_progress

RELEASED = Path(__file__).with_name("released")
STORED = json.loads((RELEASED / "progress-1.json").read_text(encoding="utf-8"))
LESSON, GRAPH = (load_lesson(RELEASED / f"{name}.toml") for name in ("eight-points", "build-the-graph"))
FIRST = Flow.begin(LESSON)
TRIED = FIRST.predict("apart").edit({"neighbors": 6})
UNCONVINCED, DONE = TRIED.explain("distances"), TRIED.explain("reach")
EDITS = [{"data": "bridge"}, {"neighbors": 5}, {"min_dist": 0.4}, {"iterations": 50}, {"point": "P6"}]


def test_the_phases_in_order():
    flows = [FIRST, FIRST.edit({"neighbors": 6}), FIRST.predict("apart"), TRIED, UNCONVINCED, DONE]
    assert [flow.phase for flow in flows] == ["predict", "predict", "try", "explain", "explain", "done"]
    assert [flow.record.finished for flow in flows] == [False] * 5 + [True]
    assert not TRIED.verdict("prediction").right


@pytest.mark.parametrize("change", EDITS)
def test_no_edit_or_reset_takes_away_feedback_or_the_way_on(change):
    for flow in (TRIED, UNCONVINCED, DONE):
        for later in (flow.edit(change), flow.reset()):
            assert (later.phase, later.records) == (flow.phase, flow.records)
    assert UNCONVINCED.edit(change).explain("reach").phase == "done"


def test_try_says_all_that_still_differs_from_the_goal():
    astray = FIRST.predict("apart").edit({"min_dist": 0.4})
    assert astray.shortfalls == [
        "Neighbors is 3, and needs to be 6.",
        "Min distance is 0.4, and needs to be 0.2.",
    ]
    assert astray.edit({"neighbors": 6}).shortfalls == astray.shortfalls[1:]


def test_each_step_is_found_as_it_was_left():
    left = UNCONVINCED.edit({"min_dist": 0.8}).edit({"iterations": 100})
    away = left.go("fitting").predict("map").edit({"iterations": 50})
    back = away.go("neighbors")
    assert (back.phase, back.settings, back.record) == (left.phase, left.settings, left.record)
    assert (back.go("fitting").phase, back.go("fitting").settings) == ("try", away.settings)


def test_doing_a_step_again_restores_its_start_and_keeps_the_first_prediction():
    for flow in (DONE.predict("join"), DONE.withdraw()):
        assert flow.settings == FIRST.settings and flow.record.attempt is None
        assert (flow.record.first_prediction, flow.record.finished) == ("apart", True)


def test_free_exploration_has_a_plain_reset_and_start_over():
    free = DONE.go("free")
    edited = free.edit({"min_dist": 0.8})
    assert edited.reset() == free
    again = edited.start_over()
    assert (again.place, again.phase, again.settings, again.finished) == (
        "neighbors",
        "predict",
        FIRST.settings,
        1,
    )


def test_a_forecasts_feedback_names_the_learners_number_then_the_slip_then_the_truth():
    assert judge(GRAPH, "union", "prediction", "1,154").feedback == (
        "You answered 1.154. That is the sum. It counts twice the chance that both links are there, uv. "
        "The answer is **0.827**."
    )


@pytest.mark.parametrize("typed", ["6100", "6,100", "6 100", "6100,0"])
def test_a_large_forecast_may_be_typed_as_the_page_writes_it(typed):
    flow = Flow.begin(load_lesson(BUILT_IN / "cell-neighborhoods.toml"), "real-one-way").predict(typed)
    assert flow.record.prediction == "6100.0"


def test_every_slip_stands_between_the_learners_number_and_the_right_one():
    for place, step in GRAPH.steps.items():
        for slip in step.forecast.slips if step.forecast else ():
            number = f"{Flow.begin(GRAPH).evidence.value(slip.value):.3f}"
            feedback = judge(GRAPH, place, "prediction", number).feedback
            assert feedback.startswith(f"You answered {float(number):g}. {slip.feedback} ")


def test_text_outlasts_data_that_lacks_what_it_quotes():
    assert FIRST.evidence.fill("{now.rho(Z)} and {now.edges}") == "? and 12"


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (lambda: FIRST.edit({"neighbors": 7}), "whole number from 3 to 6"),
        (lambda: FIRST.edit({"min_dist": 0.3}), "from 0 to 0.8 in steps of 0.2"),
        (lambda: FIRST.edit({"data": "digits"}), "two-groups, bridge or scaled"),
        (lambda: FIRST.edit({"points": "A:1"}), "no control"),
        (lambda: FIRST.explain("reach"), "reach the goal"),
        (lambda: FIRST.predict("nothing"), "not one of"),
        (lambda: FIRST.go("free").predict("join"), "no question"),
    ],
)
def test_refused_moves(move, cause):
    with pytest.raises(InputError, match=cause):
        move()


def test_progress_resumes_exactly():
    moved = DONE.go("min-distance").edit({"min_dist": 0.8}).edit({"iterations": 200}).edit({"point": "P4"})
    for flow in (FIRST, TRIED, DONE, moved, moved.edit({"min_dist": 0}), DONE.go("free")):
        assert Flow.resume(LESSON, Progress.model_validate_json(flow.progress().model_dump_json())) == flow


@pytest.mark.parametrize("lesson", [LESSON, GRAPH])
def test_progress_in_format_1_opens_whole(lesson):
    written = json.loads(STORED[f"lesson:{lesson.id}"])
    flow = Flow.resume(lesson, stored_progress(lesson, STORED))
    assert (flow.place, flow.phase, flow.finished) == (written["step"], "explain", 2)
    assert all(str(flow.settings[name]) == value for name, value in written["settings"].items())
    for place, record in written["records"].items():
        assert flow.progress().records[place].model_dump().items() >= record.items()


def test_records_outlast_their_step():
    stored = json.loads(STORED["lesson:eight-points"].replace('"neighbors"', '"since-removed"'))
    assert "since-removed" in Flow.resume(LESSON, Progress.model_validate(stored)).progress().records


def test_progress_follows_steps_into_a_lesson_that_was_split_off():
    text = b'split_from = ["eight-points"]\n' + LESSON.files["eight-points.toml"]
    heir = read_lesson("heir", {"heir.toml": text})
    assert Flow.resume(heir, stored_progress(heir, STORED)).finished == 2
    assert home_of({"eight-points": GRAPH, "heir": heir}, "eight-points", "fitting") == "heir"


def test_every_released_step_still_has_a_home():
    course = load_course()
    for lesson, steps in json.loads((RELEASED / "step-ids.json").read_text(encoding="utf-8")).items():
        assert [step for step in steps if step not in course[home_of(course, lesson, step)].steps] == []
