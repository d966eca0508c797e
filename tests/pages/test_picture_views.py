"""The views of the points, as plain data."""

import numpy as np
import pytest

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


def test_the_plain_map_has_spokes_only_from_the_newest_point():
    assert plots("plain-map", Scene(settings(data="blobs", new_points="held-back")))["map"].lines == []
    scene = Scene(settings(data="blobs", new_points="outlier"))
    s = scene.snapshot
    ends = np.array([[line.x, line.y] for line in plots("plain-map", scene)["map"].lines])
    assert (ends[..., 0] == s.placement.positions[-1]).all()
    assert (ends[..., 1] == s.positions[s.placement.neighbors.indices[-1]]).all()
