"""What an edit changes besides the settings that it names."""

import itertools

import numpy as np
import pytest

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset, numbered
from umap_lab.lab import what_if
from umap_lab.lab.colors import color_values
from umap_lab.lab.links import Link, read_link, read_query
from umap_lab.lab.settings import RUN, Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import status_line


def opened(**changes):
    return Settings().edited_to_suit(changes)


def followed(settings):
    return read_link(read_query(Link(settings).query()), Settings()).settings


def without(settings, *points):
    for point in points:
        settings = settings.edited({"points": what_if.remove(settings.dataset, point)})
    return settings


def test_the_order_of_an_edit_makes_no_difference():
    changes = {"neighbors": 8, "convention": "umap-learn", "solver": "sampled", "iterations": "last"}
    results = {Settings().edited(dict(order)) for order in itertools.permutations(changes.items())}
    assert [(result["neighbors"], result["iterations"] > 0) for result in results] == [(8, True)]


def test_k_comes_back_with_the_points_also_after_a_link():
    fewer = followed(without(opened(data="five-points"), "A", "B"))
    assert fewer["neighbors"] == 3
    assert Snapshot(fewer.unedited()).graph.edges == 9
    assert fewer.edited({"points": what_if.add(fewer, (20.0,))})["neighbors"] == 4
    assert fewer.edited({"neighbors": 2}).unedited()["neighbors"] == 2


def test_a_new_point_never_takes_a_removed_ones_name():
    settings = without(Settings(), "P3", "P8")
    for expected in ("P9", "P10"):
        settings = followed(settings).edited({"points": what_if.add(followed(settings), (1.0, 2.0, 3.0))})
        assert settings.dataset.ids[-1] == expected
        settings = without(settings, expected)


def test_what_belongs_to_the_points_stays_behind_with_them():
    blobs = opened(data="blobs", supervision="labels", selection=[1, 2], color="x3", point="5")
    other = blobs.edited_to_suit({"data": "penguins"})
    assert [other[name] for name in ("supervision", "selection", "color", "marks")] == [
        "none",
        (),
        "label",
        "no",
    ]
    assert other.edited({"point": "7"})["marks"] == "yes"


def test_the_status_line_says_what_was_done_to_the_data():
    line = status_line(Snapshot(opened(data="blobs", supervision="shuffled", standardize="yes")))
    assert line.startswith("Three blobs · Supervised by shuffled labels · Standardized · Neighbors 15")


def test_a_method_has_its_own_settings_and_finds_them_again():
    tsne = opened(data="blobs", min_dist=0.7, neighbors=20).edited({"method": "tsne"})
    assert (tsne["perplexity"], tsne["start"], tsne["neighbors"]) == (30, "pca", 20)
    assert tsne.edited({"method": "umap"})["min_dist"] == 0.7
    with pytest.raises(InputError, match="Min distance is not a setting of t-SNE"):
        tsne.edited({"min_dist": 0.5})


def test_the_calculators_reach_no_result():
    tried = Settings().edited({"sigma": 2, "perplexity": 5, "pair_u": 0.1, "trials": 3})
    assert tried.values(*RUN) == Settings().values(*RUN)
    assert Snapshot(tried).run is Snapshot(Settings()).run


def test_a_selection_is_rows_ids_or_labels_and_survives_a_link():
    settings = opened(data="blobs", selection=["Tight"], rival=[7, 3, 4, 5, 9])
    assert (len(settings["selection"]), settings.as_text()["rival"]) == (60, "3-5,7,9")
    assert followed(settings) == settings
    for bad in ([270], ["Nobody"], "5-2", 3, "bits:A", "bits:" + "_" * 48):
        with pytest.raises(InputError):
            settings.edited({"selection": bad})


def test_a_large_scattered_selection_leaves_a_link_short():
    settings = opened(data="swiss-roll", size=20_000, selection=range(1, 20_000, 2))
    assert len(Link(settings).query()) < 4000
    assert followed(settings) == settings


def test_a_column_colors_by_its_name_in_any_case_even_if_a_score_has_it():
    points = np.random.default_rng(0).normal(size=(30, 2))
    data = Dataset("mine", "Mine", points, numbered(30), ("CD79A", "sigma"), ("a", "") * 15)
    for typed, column in (("cd79a", 0), ("data:sigma", 1)):
        np.testing.assert_array_equal(
            color_values(Snapshot(Settings.of(data, color=typed))), points[:, column]
        )
    s = Snapshot(Settings.of(data, supervision="labels"))
    assert (s.class_names, s.class_of[:2].tolist(), color_values(s)[1]) == (["a"], [0, -1], "")


def test_a_comma_is_never_misread():
    assert Settings().edited({"seed": "1,000"})["seed"] == 1000
    with pytest.raises(InputError, match="could be 1 or 1000"):
        Settings().edited({"sigma": "1,000"})


@pytest.mark.parametrize(("then", "share"), [("400", 1), ("200", 0.5)])
def test_an_old_link_to_a_large_fit_opens_as_far_into_it(then, share):
    fields = {"data": "swiss-roll", "size": "10000", "solver": "sampled", "iterations": then}
    settings = read_link(fields, Settings()).settings
    assert settings["iterations"] == share * settings.allowed("iterations").high
