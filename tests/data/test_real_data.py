from collections import Counter

import numpy as np
import pytest

from umap_lab.data.real_data import COLLECTED, held_out_rows


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [("blobs", (270, 8), 3), ("penguins", (342, 4), 3), ("digits", (1797, 64), 10), ("cells", (700, 50), 6)],
)
def test_sizes(name, shape, classes):
    data = COLLECTED[name].make()
    assert data.name == name
    assert data.points.shape == shape == (len(data.classes), len(data.features))
    assert len(set(data.classes)) == classes


def test_blobs_are_the_published_ones():
    data = COLLECTED["blobs"].make()
    assert data.points[0, :2] == pytest.approx([-5.831988, -0.185519], abs=1e-6)
    assert data.classes[0] == "Tight"
    assert Counter(data.classes) == {"Tight": 60, "Medium": 90, "Wide": 120}


def test_a_fifth_is_held_out():
    assert np.array_equal(held_out_rows(270), np.random.RandomState(7).permutation(270)[:54])
    assert len(set(held_out_rows(1797))) == 359


def test_penguins_keep_their_units():
    data = COLLECTED["penguins"].make()
    assert data.points[0].tolist() == [39.1, 18.7, 181, 3750]
    assert Counter(data.classes) == {"Adelie": 151, "Gentoo": 123, "Chinstrap": 68}


def test_digits_are_pictures_row_by_row():
    data = COLLECTED["digits"].make()
    assert data.classes[0] == "0"
    assert data.points[0].reshape(data.picture)[0].tolist() == [0, 0, 5, 13, 9, 1, 0, 0]


def test_cell_types_differ_in_spread():
    data = COLLECTED["cells"].make()
    types = np.array(data.classes)
    spreads = [np.linalg.norm(data.points[types == each].std(axis=0)) for each in set(types)]
    assert max(spreads) > 2 * min(spreads)
