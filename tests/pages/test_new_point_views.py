"""The pictures of new points, as plain data."""

import numpy as np
import pytest

from umap_lab.lab.settings import Settings
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS

OUTLIER = Settings().edited_to_suit({"data": "blobs", "new_points": "outlier"})


def drawing(view, scene):
    [only] = VIEWS[view].draw(scene).plots.values()
    return only


def stars(view, scene):
    return [[dot.x, dot.y] for dot in drawing(view, scene).dots if dot.marker == "star"]


@pytest.mark.parametrize("view", ["plain-map", "newest-on-map"])
def test_spokes_lead_from_the_newest_point_to_its_neighbors(view):
    scene = Scene(OUTLIER, drawer_open=True, tab="newest-point")
    s = scene.snapshot
    ends = np.array([[line.x, line.y] for line in drawing(view, scene).lines])
    assert (ends[..., 0] == s.placement.positions[-1]).all()
    assert (ends[..., 1] == s.positions[s.placement.neighbors.indices[-1]]).all()


def test_the_plain_map_has_every_star_and_no_spokes_while_the_table_is_closed():
    scene = Scene(OUTLIER)
    assert drawing("plain-map", scene).lines == []
    assert stars("plain-map", scene) == scene.snapshot.placement.positions.tolist()
    assert stars("newest-on-map", scene) == stars("plain-map", scene)[-1:]


@pytest.mark.parametrize("view", ["plain-map", "newest-on-map"])
def test_a_question_about_the_landing_place_keeps_it_off_the_map(view):
    scene = Scene(OUTLIER, hidden=frozenset({"newest_map_distance"}))
    assert (stars(view, scene), drawing(view, scene).lines, drawing(view, scene).labels) == ([], [], [])


def test_the_newest_points_weights_lie_on_their_curve():
    weights = drawing("newest-weights", Scene(OUTLIER))
    [curve] = weights.lines
    assert len(weights.dots) == OUTLIER["neighbors"]
    for dot in weights.dots:
        assert dot.y == pytest.approx(np.interp(dot.x, curve.x, curve.y), abs=1e-3)


def test_new_points_stand_at_their_own_features_in_the_data():
    scene = Scene(Settings().edited_to_suit({"data": "grid", "size": 100, "new_points": "placed"}))
    assert stars("new-in-data", scene) == scene.snapshot.new_features.tolist()
