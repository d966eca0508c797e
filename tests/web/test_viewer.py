"""The selection of a Lab, from Python."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import umap_lab
from umap_lab.core.types import InputError

POINTS = np.random.default_rng(0).normal(size=(100, 3))


def on_page(lab):
    return list(lab._visitor.page.settings["selection"])


def act(lab, action, **arguments):
    """As a page does"""
    page = lab.__panel__()
    lab._visitor.act(action, arguments)
    page.after_frame()


@pytest.mark.parametrize("points", [POINTS, csr_array(POINTS), pd.DataFrame(POINTS, columns=list("abc"))])
@pytest.mark.parametrize("given", [[7, 2, 2], np.array([2, 7]), np.isin(np.arange(100), [2, 7])])
def test_rows_or_a_mask_select(points, given):
    lab, heard = umap_lab.Lab(points), []
    lab.param.watch(lambda change: heard.append(change.new), "selection")
    lab.selection = given
    assert lab.selection == on_page(lab) == [2, 7] and heard == [[2, 7]]
    lab.selection = []
    assert on_page(lab) == []


@pytest.mark.parametrize("given", [[100], [-1], [1.5], ["P1"], [[1]], [True], None])
def test_a_bad_selection_is_refused_and_the_old_one_stays(given):
    lab = umap_lab.Lab(POINTS, selection=[3])
    with pytest.raises(InputError, match="from 0 to 99"):
        lab.selection = given
    assert lab.selection == on_page(lab) == [3]


def test_the_selection_counts_the_users_rows_when_some_are_held_back():
    lab = umap_lab.Lab(POINTS)
    act(lab, "edit", name="new_points", value="held-back")
    act(lab, "select", rows=[40, 41])
    assert np.array_equal(POINTS[lab.selection], lab._visitor.page.settings.prepared.fitted.points[[40, 41]])


def test_rows_of_other_data_are_not_reported_as_the_users():
    lab = umap_lab.Lab(POINTS, selection=[3])
    act(lab, "edit", name="data", value="bridge")
    act(lab, "select", rows=[3])
    assert lab.selection == []
    lab.selection = [4]
    assert on_page(lab) == [4] and len(lab._visitor.page.settings.dataset) == 100


def test_the_users_array_stays_theirs():
    points, positions = POINTS.copy(), POINTS[:, :2].copy()
    umap_lab.Lab(points, positions)
    assert points.flags.writeable and positions.flags.writeable


def test_a_lab_measures_by_the_metric_that_it_is_given():
    assert umap_lab.Lab(POINTS, POINTS[:, :2], metric="cosine")._visitor.page.settings["metric"] == "cosine"
