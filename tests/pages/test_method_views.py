"""The open lab under every method, and points that are dragged and drawn."""

import pytest

from umap_lab.pages.views import VIEWS

from .visiting import do, text, visit

RUNS = [
    "data=bridge&method=tsne",
    "data=bridge&method=pca",
    "data=bridge&solver=plain&iterations=3",
    "data=blobs&method=pca&principal_components=3",
    "data=blobs&method=tsne",
]


@pytest.mark.parametrize("run", RUNS)
def test_every_view_that_suits_a_method_draws(run):
    scene = visit(f"?lesson=explore&{run}&pinned={run.split('&')[0].replace('=', '%3D')}").page.scene()
    for view in VIEWS.values():
        if view.suits(scene):
            assert ">nan<" not in view.draw(scene).html, view.name


def test_two_seeds_do_not_read_as_one_map():
    lab = visit("?lesson=explore&data=blobs&seed=1&pinned=data%3Dblobs&tab=changes")
    assert "nearest points are the same on both maps" in text(lab, "tabs")


def test_points_are_drawn_and_dragged_on_a_blank_sheet():
    lab = visit("?lesson=explore")
    do(lab, "blank_sheet")
    do(lab, "draw", x=4, y=3)
    do(lab, "drag", on="source", row=0, x=-1, y=2.5)
    assert lab.page.settings.dataset.points[[0, 3]].tolist() == [[-1, 2.5], [4, 3]]
    assert "Draw on a blank sheet" not in text(lab, "guide")
