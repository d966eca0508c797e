"""The grid of maps across Neighbors and Min distance, and the plot of each edge's q against its w."""

import re

import pytest

from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS


def blobs(**changes):
    return Settings().edited_to_suit({"data": "blobs", **changes})


def test_each_map_stands_under_its_own_headings_in_whatever_order_it_was_given():
    runs = {(k, gap): blobs(neighbors=k, min_dist=gap) for k, gap in [(30, 0.5), (5, 0), (30, 0)]}
    other_data = Settings().edited_to_suit({"data": "ring"})
    beside = (*((str(place), run) for place, run in runs.items()), ("Ring", other_data))
    grid = VIEWS["settings-grid"].draw(Scene(blobs(selection=["Wide"]), beside=beside))

    rows = str(grid.html).split('class="grid-row"')[1:]
    shown = [re.findall(r"plot:(grid-\d+)", row) for row in rows]
    assert [len(names) for names in shown] == [2, 1]
    for name, place in zip(shown[0] + shown[1], sorted(runs, key=lambda place: place[::-1]), strict=True):
        assert grid.plots[name].cloud.places == pytest.approx(Snapshot(runs[place]).positions)
        assert tuple(grid.plots[name].selection) == blobs(selection=["Wide"])["selection"]


def test_each_edge_is_a_dot_at_its_w_and_q():
    s = Snapshot(Settings().edited({"iterations": 200}))
    [drawing] = VIEWS["q-against-w"].draw(Scene(s.settings)).plots.values()
    first, second, weights = s.edges
    assert drawing.cloud.places[:, 0] == pytest.approx(weights)
    assert drawing.cloud.places[:, 1] == pytest.approx(
        [s.row(i).q[j] for i, j in zip(first, second, strict=True)]
    )
