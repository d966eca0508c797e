from collections import Counter

import numpy as np
import pytest
from PIL import Image

from umap_lab.data import catalogue
from umap_lab.data.dataset import SPRITES_PER_ROW
from umap_lab.data.real_data import COLLECTED, FOLDER, held_out_rows


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [
        ("clothes", (3000, 784), 10),
        ("mammoth", (10_000, 3), 9),
        ("blood-cells", (700, 50), 10),
        ("blobs", (270, 8), 3),
        ("penguins", (342, 4), 3),
        ("digits", (1797, 64), 10),
        ("cells", (700, 50), 6),
    ],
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


def test_each_tile_of_the_sheet_shows_its_own_row():
    data = catalogue.built_in("clothes", 0)
    assert data.classes[:3] == ("Boot", "Pullover", "Trousers")
    with Image.open(FOLDER.parent / data.sprites) as image:
        sheet = np.array(image.convert("L"))
    tiles = sheet.reshape(-1, 28, SPRITES_PER_ROW, 28).swapaxes(1, 2).reshape(-1, 784)
    assert abs(tiles - data.points).mean(axis=1).max() < 8


def test_the_mammoth_stands_on_its_legs_at_any_size():
    data = catalogue.built_in("mammoth", 500)
    height, parts = data.values("height"), data.values("part")
    assert len(data) == 500
    assert height[np.char.endswith(parts, "leg")].max() < height[parts == "Skull"].min()
    assert "model-labelled" in data.note


def test_b_cells_have_their_marker_gene_and_others_lack_it():
    data = catalogue.built_in("blood-cells", 0)
    found, is_b = data.values("CD79A") > 0, data.values("cell type") == "CD19+ B"
    assert found[is_b].mean() > 0.9
    assert found[~is_b].mean() < 0.1
    assert data.own_map.positions.shape == (700, 2)


def test_every_set_is_in_one_group_and_the_files_stay_small():
    assert sorted(name for group in catalogue.GROUPS.values() for name in group) == sorted(catalogue.LABELS)
    assert catalogue.FEATURED.keys() <= catalogue.LABELS.keys()
    assert sum(len(file.read_bytes()) for file in FOLDER.iterdir()) < 8e6
