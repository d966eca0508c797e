"""The views of the points, as plain data."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from pages.visiting import do, visit
from umap_lab.core.types import InputError
from umap_lab.figures.forces import PULL
from umap_lab.lab.quantities.by_hand import worst_pair
from umap_lab.lab.settings import Settings
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS


def settings(**changes):
    return Settings().edited_to_suit(changes)


def plots(view, scene):
    return VIEWS[view].draw(scene).plots


def test_maps_of_one_method_have_one_scale_that_holds_them_all():
    beside = {"Tight": settings(data="blobs", min_dist=0.05), "Loose": settings(data="blobs", min_dist=0.6)}
    scene = Scene(settings(data="blobs"), views=("maps", "map"), beside=tuple(beside.items()))
    spans = np.array(
        [
            [drawing.x_span, drawing.y_span]
            for drawing in (plots("maps", scene) | plots("map", scene)).values()
        ]
    )
    assert np.ptp(np.ptp(spans, axis=2), axis=0) == pytest.approx(0)
    for span, other in zip(spans, [*scene.others.values(), scene.snapshot], strict=True):
        assert np.clip(other.positions, *span.T) == pytest.approx(other.positions)


def test_the_map_by_hand_has_every_edge_the_worst_pair_and_each_net_force():
    scene = Scene(settings(forces="yes"), gestures=frozenset({"drag-map"}))
    s, drawing = scene.snapshot, plots("map", scene)["map"]
    assert drawing.drag == "map"
    assert {line.rows for line in drawing.lines if line.rows} >= set(zip(*s.edges[:2], strict=True))
    assert drawing.lines[0].rows == worst_pair(s)
    arrows = np.array([np.diff([line.x, line.y]).ravel() for line in drawing.lines if line.arrow])
    forces = np.array([s.row(i).force.sum(axis=0) for i in range(8)])
    assert np.arctan2(*arrows.T) == pytest.approx(np.arctan2(*forces.T))
    assert plots("map", replace(scene, locked=True))["map"].drag == ""


def test_the_plain_solver_shows_the_edge_that_pulled_and_the_points_that_pushed():
    scene = Scene(settings(solver="plain", iterations=30))
    visit, lines = scene.snapshot.visit, [line for line in plots("map", scene)["map"].lines if line.rows]
    assert [line.rows for line in lines if line.color == PULL] == [visit.edge]
    assert {line.rows[1] for line in lines if line.dashed} == set(visit.strangers) - {visit.edge[0]}


def test_a_picture_is_shown_as_its_numbers():
    scene = Scene(settings(data="digits", point="3"))
    numbers = re.findall(r">(\d+)</text>", VIEWS["pixels"].draw(scene).html)
    assert list(map(float, numbers)) == scene.snapshot.dataset.points[2].tolist()


SEEN = {
    "name": "map",
    "title": "",
    "shown": (-1, 1, -1, 1),
    "width": 400,
    "height": 300,
    "yaw": 0,
    "pitch": 0,
}


def saved(visitor, *seen):
    outcome = do(visitor, "save_plot", plots=[SEEN | each for each in seen], caption=True, marks=False)
    return outcome.reply["picture"]["svg"]


def test_a_comparison_is_saved_with_its_titles_as_text():
    file = saved(
        visit("?lesson=explore&data=two-rails"), {"title": "<b>\x07&"}, {"name": "source", "width": 1}
    )
    assert "<b> &" in list(ElementTree.fromstring(file).itertext())


@pytest.mark.parametrize(
    "wrong",
    [{"name": "gone"}, {"shown": (1, 1, 0, 1)}, {"pictures": [0]}, {"width": 0}, {"yaw": float("nan")}],
)
def test_a_plot_that_is_not_there_is_not_saved(wrong):
    with pytest.raises(InputError):
        saved(visit("?lesson=explore&data=two-groups"), wrong)


def test_play_comes_to_rest_only_where_a_lesson_lets_it():
    film = do(visit("?lesson=eight-points"), "film", plot="map").reply["film"]
    assert (film["stops"], len(film["steps"])) == ([0, 50, 100, 150, 200], 201)
