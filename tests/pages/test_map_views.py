"""The views that the lessons on real maps rely on."""

import numpy as np
import pytest

from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS


def blobs(**changes):
    return Snapshot(Settings().opened({"data": "blobs", **changes}))


def test_a_grid_of_maps_has_one_scale_that_holds_them_all():
    scene = Scene(blobs(), beside={"Tight": blobs(min_dist=0.05), "Loose": blobs(min_dist=0.6)})
    VIEWS["maps"].draw(scene)
    spans = np.array([[drawing.x_span, drawing.y_span] for drawing in scene.plots.values()])
    assert np.ptp(spans[0], axis=1) == pytest.approx(np.ptp(spans[1], axis=1))
    for span, other in zip(spans, scene.beside.values(), strict=True):
        assert np.clip(other.positions, *span.T) == pytest.approx(other.positions)


def test_the_plain_map_has_spokes_only_from_the_newest_point():
    held, placed = Scene(blobs(new_points="held-back")), Scene(s := blobs(new_points="outlier"))
    for scene in (held, placed):
        VIEWS["plain-map"].draw(scene)
    assert held.plots["map"].lines == []
    ends = np.array([[line.x, line.y] for line in placed.plots["map"].lines])
    assert (ends[..., 0] == s.placement.positions[-1]).all()
    assert (ends[..., 1] == s.positions[s.placement.neighbors.indices[-1]]).all()
