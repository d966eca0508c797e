"""The rules of guided discovery, on the first lesson."""

import pytest

from umap_lab.core.types import InputError
from umap_lab.teaching.course import BUILT_IN, load_lesson
from umap_lab.teaching.flow import Flow, Progress

LESSON = load_lesson(BUILT_IN / "eight-points.toml")
FIRST = Flow.begin(LESSON)


def ids(flow, choices, right):
    return [choice.id for choice in choices if flow.evidence.is_right(choice) == right]


WRONG, RIGHT = (ids(FIRST, FIRST.experiment.predictions, right)[0] for right in (False, True))
TRIED = FIRST.predict(WRONG).edit({"neighbors": 6})
DONE = TRIED.explain(ids(TRIED, TRIED.experiment.explanations, True)[0])


def test_the_phases_in_order():
    unconvinced = TRIED.explain(ids(TRIED, TRIED.experiment.explanations, False)[0])
    flows = [FIRST, FIRST.edit({"neighbors": 6}), FIRST.predict(WRONG), TRIED, unconvinced, DONE]
    assert [flow.phase for flow in flows] == ["predict", "predict", "try", "explain", "explain", "done"]
    assert [flow.record.finished for flow in flows] == [False] * 5 + [True]
    assert not TRIED.prediction_verdict().right


@pytest.mark.parametrize(
    "change", [{"data": "bridge"}, {"neighbors": 5}, {"min_dist": 0.4}, {"iterations": 50}]
)
def test_an_edit_clears_the_stale_answer_but_not_the_record(change):
    edited = DONE.edit(change)
    assert (edited.phase, edited.record.explanation, edited.record.finished) == ("try", None, True)
    assert edited.edit({name: getattr(DONE.settings, name) for name in change}).phase == "explain"


@pytest.mark.parametrize("change", [{"point": "P6"}, {"sigma": 0.5}, {"neighbors": 6}])
def test_looking_at_other_evidence_keeps_all_progress(change):
    assert (DONE.edit(change).phase, DONE.edit(change).records) == ("done", DONE.records)


def test_a_new_prediction_or_reset_restores_the_start_and_keeps_the_first_prediction():
    for flow in (DONE.predict(RIGHT), DONE.withdraw(), DONE.reset()):
        assert flow.settings == FIRST.settings
        assert (flow.record.first_prediction, flow.record.finished) == (WRONG, True)


def test_reset_in_free_exploration_starts_experiment_1():
    again = DONE.go("free").edit({"min_dist": 0.8}).reset()
    assert (again.place, again.phase, again.settings, again.finished) == (
        FIRST.place,
        "predict",
        FIRST.settings,
        1,
    )


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (lambda: FIRST.edit({"neighbors": 7}), "whole number from 3 to 6"),
        (lambda: FIRST.edit({"min_dist": 0.3}), "from 0 to 0.8 in steps of 0.2"),
        (lambda: FIRST.edit({"data": "digits"}), "two-groups, bridge or scaled"),
        (lambda: FIRST.edit({"points": "A:1"}), "no control"),
        (lambda: FIRST.explain("reach"), "reach the goal"),
        (lambda: FIRST.predict("nothing"), "not one of"),
        (lambda: FIRST.go("free").predict(RIGHT), "no question"),
    ],
)
def test_refused_moves(move, cause):
    with pytest.raises(InputError, match=cause):
        move()


def test_progress_resumes_exactly():
    moved = DONE.go("min-distance").edit({"min_dist": 0.8}).edit({"iterations": 200}).edit({"point": "P4"})
    for flow in (FIRST, TRIED, DONE, moved, moved.edit({"min_dist": 0}), DONE.go("free")):
        assert Flow.resume(LESSON, Progress.model_validate_json(flow.progress().model_dump_json())) == flow


def test_progress_in_format_1_opens_whole():
    stored = """{"format": 1, "step": "fitting", "settings": {"iterations": "100", "point": "P2"},
        "records": {
        "neighbors": {"first_prediction": "apart", "prediction": "join", "explanation": "reach",
            "finished": true},
        "since-removed": {"first_prediction": "x", "prediction": "x", "explanation": null,
            "finished": true}}}"""
    flow = Flow.resume(LESSON, Progress.model_validate_json(stored))
    assert (flow.place, flow.settings.iterations, flow.settings.point, flow.finished) == (
        "fitting",
        100,
        "P2",
        1,
    )
    assert "stay apart" in flow.first_prediction("neighbors")
    assert "since-removed" in flow.progress().records
