"""The step-by-step views, and the worked figures that the mathematics lessons rest on."""

import pytest

from umap_lab.figures import one_pair, one_row
from umap_lab.figures.points import number_line
from umap_lab.lab.allowed import Range
from umap_lab.lab.expressions import Ref
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.answers import judge
from umap_lab.teaching.claims import Evidence
from umap_lab.teaching.course import BUILT_IN, load_lesson

FIGURES = {
    "build-the-graph": {
        "built.u(A, C)": "0.654045",
        "built.u(A, D)": "0.345955",
        "fifth.search_width(A)": "1.166667",
    },
    "finish-the-graph": {"built.w(A, C)": "0.827023", "unseen.natural_rest": "0.0986"},
    "worked-examples": {
        "copied.trial_u(P, Copy)": "1.000000",
        "far.trial_u(P, N4)": "0.2928",
        "search.sigma(P)": "7.636",
        "tripled.sigma(P)": "22.908",
        "both_ways.calc_w": "0.928",
        "copied.unclamped_u(P, Copy)": "91.84",
        "far_squared.trial_u(P, N4)": "0.221",
        "two.source_rank(10, 12)": "2",
    },
    "worked-map": {
        "distant.squared_q": "0.00516",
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


def test_the_bad_map_costs_as_many_times_more_as_the_lesson_says():
    lesson = load_lesson(BUILT_IN / "worked-map.toml")
    bad, good = map(Evidence(lesson.runs).value, ("bad.calc_loss", "good.calc_loss"))
    assert f"{bad / good:.0f} times" in lesson.steps["pair-loss"].takeaway


def test_feedback_says_whose_number_is_whose():
    union = judge(load_lesson(BUILT_IN / "finish-the-graph.toml"), "union", "prediction", "1.154").feedback
    assert union.index("1.154") < union.index("That is the sum") < union.index("0.827")
    trial = judge(load_lesson(BUILT_IN / "build-the-graph.toml"), "bisection", "prediction", "3.5").feedback
    assert trial.endswith("The answer is **5.833**.")


def test_a_point_on_a_line_moves_only_along_it():
    moved = Snapshot(five_points(sigma=2)).dragged("source", 4, 5.0, 0.7)
    assert moved.dataset.points.tolist() == [[0], [1], [3], [6], [5]]
    assert moved["sigma"] == 2
    assert Snapshot(moved).dragged("source", 4, 99.0, 0).dataset.points[4] == [10]


def picture(view, settings, *hidden):
    return VIEWS[view].draw(Scene(settings, hidden=frozenset(hidden))).plots[view]


def words(drawing):
    return {label.text for label in drawing.labels}


def test_a_hidden_weight_empties_only_its_own_lane():
    drawing = picture("lanes", five_points(), Ref("u", (3, 4)))
    kept = [[dot.name for dot in drawing.dots if dot.y == -lane and dot.name] for lane in (4, 5)]
    assert kept == [[], ["B", "C", "D"]]


def test_the_hill_writes_each_weight_unless_it_is_the_question():
    assert words(picture("hill", five_points())) == {"ρ = 1", "σ = 4.71", "1.00", "0.65", "0.35", "not kept"}
    assert words(picture("hill", five_points(), "u", "sigma")) == {"ρ = 1", "?", "not kept"}


@pytest.mark.parametrize(("changes", "height"), [({}, 2), ({"sigma": 2}, 1.449964), ({"neighbors": 2}, 1)])
def test_the_tower_is_as_tall_as_the_row_sum(changes, height):
    drawing = one_row.tower(Snapshot(five_points(**changes)).row(0), shows_weights=True)
    assert max(line.y[1] for line in drawing.lines if line.x == [0, 0]) == pytest.approx(height)


def test_each_bar_of_the_search_is_half_of_the_one_above():
    bars = one_row.narrowing(Snapshot(five_points()).row(0), 6).lines
    assert [bar.x[1] - bar.x[0] for bar in bars] == pytest.approx([14 / 3, 14 / 6, 14 / 12, 14 / 24])


def test_the_sum_of_the_halves_is_least_where_q_is_w():
    _, _, total, pull, push = one_pair.two_halves(0.6, 0.1, shows_halves=True, shows_sum=True).lines
    assert total.y == pytest.approx([one + other for one, other in zip(pull.y, push.y, strict=True)])
    assert total.x[total.y.index(min(total.y))] == pytest.approx(0.6, abs=0.02)
