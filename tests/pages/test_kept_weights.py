"""The arrows and bars of one point's weights, as plain data."""

import pytest

from umap_lab.figures.drawing import ACCENT, INK
from umap_lab.lab.expressions import Ref
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.course import BUILT_IN, load_lesson

RUNS = load_lesson(BUILT_IN / "cell-neighborhoods.toml").runs
T5, M1, M2, M3, M4 = range(4, 9)


def arrows(scene, color):
    """Each as the rows of its tail and of its tip."""
    places = scene.snapshot.features.tolist()

    def row_at(line, end):
        return places.index(pytest.approx([line.x[end], line.y[end]]))

    lines = VIEWS["weights-both-ways"].draw(scene).plots["arrows"].lines
    return {(row_at(line, 0), row_at(line, -1)) for line in lines if line.color == color and not line.arrow}


def test_arrows_lead_to_the_kept_and_come_from_the_keepers():
    assert arrows(Scene(RUNS["three"]), INK) == {(M1, T5), (M1, M2), (M1, M3)}
    assert arrows(Scene(RUNS["three"]), ACCENT) == {(M2, M1), (M3, M1), (M4, M1)}


def test_a_selected_point_keeps_its_arrows_while_another_is_picked():
    scene = Scene(RUNS["three"].edited({"selection": (M1,), "point": "T1"}))
    assert arrows(scene, INK) == arrows(Scene(RUNS["three"]), INK)


def test_arrows_follow_the_inspected_point_when_a_group_is_selected():
    scene = Scene(RUNS["three"].edited({"selection": (T5, M2)}))
    assert arrows(scene, INK) == arrows(Scene(RUNS["three"]), INK)


def test_no_arrow_gives_a_hidden_weight_away():
    hidden = frozenset({Ref("u", (T5, M1))})
    assert arrows(Scene(RUNS["five"], hidden=hidden), ACCENT) == set()
    assert arrows(Scene(RUNS["five"].edited({"point": "T5"}), hidden=hidden), INK) == set()


def test_the_bars_of_each_rule_have_their_sums_unless_hidden():
    plots = (
        VIEWS["rival-weights"].draw(Scene(RUNS["rivals"], hidden=frozenset({Ref("knn_sum", (M4,))}))).plots
    )
    assert {name: [label.text for label in bars.labels] for name, bars in plots.items()} == {
        "knn-bars": ["T1: sum 3.00", "M4: sum ?"],
        "gaussian-bars": ["T1: sum 1.77", "M4: sum 0.00"],
        "tsne-bars": ["T1: sum 1.00", "M4: sum 1.00"],
        "u-bars": ["T1: sum 1.58", "M4: sum 1.58"],
    }


def test_a_choice_that_is_not_returned_is_dashed():
    scene = Scene(RUNS["three"])
    view = VIEWS["returned-choices"]
    links = {line.rows: line.dashed for line in view.draw(scene).plots["map"].lines if line.inspects}
    assert links == {(M1, T5): True, (M1, M2): False, (M1, M3): False}
    assert view.note(scene) == "point M1 keeps 3, and is kept in return by 2"
