"""The step-by-step views, and the worked figures that two lessons rest on."""

import pytest

from umap_lab.figures.points import number_line
from umap_lab.lab.allowed import Range
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.claims import Evidence
from umap_lab.teaching.course import BUILT_IN, load_lesson

FIGURES = {
    "build-the-graph": {
        "built.u(A, C)": "0.654045",
        "built.u(A, D)": "0.345955",
        "built.w(A, C)": "0.827023",
        "fifth.search_width(A)": "1.166667",
    },
    "worked-examples": {
        "copied.trial_u(P, Copy)": "1.000000",
        "far.trial_u(P, N4)": "0.2928",
        "search.sigma(P)": "7.636",
        "tripled.sigma(P)": "22.908",
        "both_ways.calc_w": "0.928",
        "together_loose.calc_q": "1.000000",
        "distant.calc_q": "0.01336",
        "good.calc_loss": "0.004779",
        "bad.calc_loss": "2.524951",
        "bad.calc_push": "−0.185745",
        "tight.calc_q": "0.42",
        "loose.calc_q": "0.90",
    },
}


def five_points(**changes):
    return Settings().edited_to_suit({"data": "five-points", **changes})


@pytest.mark.parametrize("name", FIGURES)
def test_the_worked_figures(name):
    evidence = Evidence(load_lesson(BUILT_IN / f"{name}.toml").runs)
    for number, figure in FIGURES[name].items():
        assert evidence.fill(f"{{{number}:{len(figure.partition('.')[2])}}}") == figure, number


def test_the_search_stands_still_while_sigma_is_the_question():
    s = five_points(trials=10)
    asked, answered = (
        VIEWS["search"].draw(
            Scene(s, controls=("trials",), limits=(("trials", Range(3, 10)),), hidden=hidden, decimals=6)
        )
        for hidden in (frozenset(["sigma"]), frozenset())
    )
    assert "5.833333" not in asked.html
    assert "4.666667 to 5.833333" in answered.html
    assert [len(drawn.plots["search"].lines) for drawn in (asked, answered)] == [1, 2]


@pytest.mark.parametrize(("changes", "weight"), [({}, "0.654045"), ({"sigma": 2}, "0.367879")])
def test_the_weights_by_hand_follow_the_learners_sigma(changes, weight):
    assert weight in VIEWS["row-steps"].draw(Scene(five_points(**changes), decimals=6)).html


def test_each_weight_on_the_number_line_stands_by_the_other_point():
    drawing = number_line(Snapshot(five_points(point="E")))
    labels = {label.text: label for label in drawing.labels} | {dot.name: dot for dot in drawing.dots}
    for weight, other in {"0.41": "B", "0.59": "C", "0.62": "D"}.items():
        assert abs(labels[weight].x - labels[other].x) < abs(labels[weight].x - labels["E"].x) / 4
