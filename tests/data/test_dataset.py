import numpy as np
import pytest
from scipy.sparse import csr_array

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset, Measured, OwnMap, matching

POINTS = np.array([[0.0, 1], [2, 3], [4, 6], [7, 7]])
CELLS = Dataset(
    "cells",
    "Cells",
    POINTS,
    tuple("abcd"),
    ("PC1", "PC2"),
    ("B", "T", "", "T"),
    class_column="type",
    columns={"depth": np.array([1.0, 2, np.nan, 4]), "batch": np.array(list("xxyy"))},
    measured=Measured(("CD79A", "CD7"), csr_array([[5.0, 0], [0, 1], [0, 0], [0, 2]])),
    own_map=OwnMap("Theirs", -POINTS),
)


def test_every_kind_of_variable_is_found_by_name():
    assert CELLS.variables == ("type", "depth", "batch", "CD79A", "CD7", "PC1", "PC2")
    assert CELLS.values("type").tolist() == ["B", "T", "", "T"]
    assert CELLS.values("batch").tolist() == list("xxyy")
    assert CELLS.values("CD7").tolist() == [0, 1, 0, 2]
    assert CELLS.values("PC2").tolist() == [1, 3, 6, 7]
    with pytest.raises(InputError, match="no feature or column “CD8”"):
        CELLS.values("CD8")


def test_an_exact_name_is_offered_first():
    assert matching(["xCD7", "CD79A", "CD7", "PC1"], " cd7") == ["CD7", "CD79A", "xCD7"]


def test_taking_rows_keeps_everything_about_them_together():
    rows = np.array([3, 0, 1])
    taken = CELLS.take(rows)
    assert taken.ids == tuple("dab")
    assert taken.own_map.positions.tolist() == (-POINTS[rows]).tolist()
    for name in CELLS.variables:
        np.testing.assert_array_equal(taken.values(name), CELLS.values(name)[rows])


def test_taking_rows_of_distances_takes_their_columns_too():
    line = np.array([0.0, 1, 3, 7])
    data = Dataset("d", "D", abs(line - line[:, None]), tuple("abcd"), tuple("abcd"), is_distances=True)
    assert data.take(np.array([0, 2, 3])).points.tolist() == [[0, 3, 7], [3, 0, 4], [7, 4, 0]]
