"""Colors, layout, saved pictures and the parts that a browser is sent."""

import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from umap_lab.data.catalogue import built_in
from umap_lab.data.dataset import Dataset, numbered
from umap_lab.figures import answers
from umap_lab.figures.coloring import by_values
from umap_lab.figures.drawing import unmarked
from umap_lab.figures.film import FINEST, film_of
from umap_lab.figures.layout import LETTER_WIDTH
from umap_lab.figures.palette import RAMP
from umap_lab.figures.points import map_of, source_graph
from umap_lab.figures.poster import Panel, poster
from umap_lab.figures.source import source_coordinates
from umap_lab.figures.svg import FONT, svg
from umap_lab.figures.thumbnails import thumbnail
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import caption_of
from umap_lab.web.plot_parts import plot_parts


def snapshot(**changes):
    return Snapshot(Settings().edited_to_suit(changes))


def labelled(classes):
    points = np.random.default_rng(0).normal(size=(len(classes), 2))
    return Snapshot(
        Settings.of(Dataset("own", "<b>Mine", points, numbered(len(classes)), ("x", "y"), classes))
    )


def texts(file):
    return list(ElementTree.fromstring(str(file)).iterfind(".//{*}text"))


@pytest.mark.parametrize("size", [(280, 96), (800, 600)])
@pytest.mark.parametrize("min_dist", [0, 0.2, 0.8])
def test_names_on_a_fitted_map_neither_meet_nor_leave_the_picture(min_dist, size):
    written = texts(svg(map_of(snapshot(min_dist=min_dist, iterations=200)), *size))
    names = [text for text in written if re.fullmatch(r"P\d", text.text)]
    middles = np.array([(float(name.get("x")), float(name.get("y")) - 0.35 * FONT) for name in names])
    box = np.array([2 * LETTER_WIDTH * FONT, FONT]) - 0.2
    assert len(names) == 8 or size[1] < 100
    assert ((middles >= box / 2) & (middles <= size - box / 2)).all()
    assert all((np.abs(one - other) >= box).any() for one, other in combinations(middles, 2))


def test_thirty_labels_each_keep_a_style_and_a_place_in_the_key():
    drawing = map_of(labelled(tuple(f"<kind & {n % 30}>" for n in range(90))))
    assert len({(entry.color, entry.marker) for entry in drawing.key.entries}) == 30
    assert [entry.name for entry in drawing.key.entries] == [f"<kind & {n}>" for n in range(30)]
    file = poster([Panel(drawing)], with_caption=True)
    words = {text.text: float(text.get("x")) for text in texts(file)}
    width = float(ElementTree.fromstring(str(file)).get("width"))
    assert all(words[f"<kind & {n}>"] + 11 * LETTER_WIDTH * 16 < width for n in range(30))
    assert any(line.startswith("<b>Mine") for line in words)


def test_numbers_get_an_ordered_scale_that_an_outlier_does_not_flatten():
    coloring = by_values(np.r_[np.nan, np.arange(300.0), 1e9], "size")
    assert coloring.style[0] == 0
    assert (np.diff(coloring.style[1:]) >= 0).all()
    assert set(coloring.style[1:]) == set(range(1, len(RAMP) + 1))
    assert coloring.key.ends == ("≤ 3", "≥ 297")


def test_a_point_has_one_color_in_every_view():
    s = snapshot()
    colors = [[dot.color for dot in drawing.dots if dot.name] for drawing in (source_graph(s), map_of(s))]
    assert colors[0] == colors[1] == [colors[0][0]] * 4 + [colors[0][4]] * 4
    assert colors[0][0] != colors[0][4]


def test_drawing_a_point_changes_no_other_color():
    s = snapshot(data="grid", size=100)
    before, after = (source_graph(each).cloud for each in (s, Snapshot(s.drawn(0.5, 0.5))))
    assert [after.styles[n] for n in after.style[:100]] == [before.styles[n] for n in before.style]
    assert 100 in after.edges[:, :2]


def test_standardized_axes_say_so():
    s = labelled(("a", "b") * 10)
    assert source_graph(s).x_label == "x"
    assert source_graph(Snapshot(s.settings.edited({"standardize": "yes"}))).x_label == "x, standardized"


def test_the_mammoth_stands_upright():
    s = snapshot(data="mammoth", size=300)
    assert (source_coordinates(s)[:, 2] == s.dataset.values("height")).all()


def test_many_features_are_seen_from_their_widest_side():
    s = snapshot(data="blobs")
    spreads = np.linalg.svd(s.features - s.features.mean(axis=0), compute_uv=False) / np.sqrt(len(s.ids))
    assert source_coordinates(s).std(axis=0)[[0, 2]] == pytest.approx(spreads[:2], rel=0.01)


@pytest.mark.parametrize(
    "change",
    [
        {"supervision": "labels"},
        {"supervision": "shuffled"},
        {"standardize": "yes"},
        {"metric": "cosine"},
        {"seed": 3},
    ],
)
def test_a_caption_changes_with_every_setting_that_shapes_the_map(change):
    assert caption_of(snapshot(data="blobs", **change).settings) != caption_of(
        snapshot(data="blobs").settings
    )


def test_without_its_marks_a_map_is_the_same_whichever_point_is_inspected():
    first, second = (svg(unmarked(source_graph(snapshot(point=name)))) for name in ("P1", "P6"))
    assert first == second


@pytest.mark.parametrize(
    ("change", "sent_again"),
    [
        ({"point": "9"}, {"plot"}),
        ({"color": "sigma"}, {"plot", "style"}),
        ({"selection": [1]}, {"selection"}),
    ],
)
def test_looking_differently_sends_no_position_again(change, sent_again):
    before, after = (plot_parts({"map": map_of(snapshot(data="blobs", **each))}) for each in ({}, change))
    assert {name for name in after if after[name] != before[name]} == {f"{kind}:map" for kind in sent_again}
    assert after["places:map"] is before["places:map"]


def test_a_film_holds_the_frames_of_the_run_in_rising_time():
    s = snapshot()
    film = film_of(s.settings, (0, 100))
    low, high = np.array(film.boxes)[:, None, [0, 2]], np.array(film.boxes)[:, None, [1, 3]]
    assert low + (high - low) * film.places / FINEST == pytest.approx(s.run.maps, abs=1e-3)
    assert (np.diff(film.seconds) > 0).all()
    assert film.stops == [0, 100]


def test_a_class_is_drawn_on_one_plot():
    s = snapshot()
    drawing = map_of(s)
    picks = answers.with_picks(drawing, [[2], [2], [5], [99]])
    assert [(label.row, label.text) for label in picks.labels] == [(2, "2×"), (5, "1×")]

    mirrored_and_shifted = s.positions[:, ::-1] + 5
    pale = answers.with_layouts(drawing, [mirrored_and_shifted]).dots[:8]
    assert np.array([(dot.x, dot.y) for dot in pale]) == pytest.approx(s.positions)
    assert drawing == replace(map_of(s))

    style = answers.with_lassos(map_of(snapshot(data="blobs")), [[0, 1], [1]]).cloud.style
    assert style[:3].tolist() == [1, len(RAMP), 0]


@pytest.mark.parametrize("name", ["two-groups", "five-points", "mammoth", "digits", "blood-cells"])
def test_a_thumbnail_is_small_and_shows_its_points(name):
    picture = thumbnail(built_in(name, 4000))
    assert len(picture) < 16_000
    assert len(re.findall(r"<circle|<image|h\.01", picture)) >= 5
    assert texts(picture) == []


@pytest.mark.parametrize("method", ["given", "pca", "tsne"])
def test_a_caption_names_no_setting_that_had_no_part_in_the_map(method):
    assert "Neighbors" not in caption_of(snapshot(data="blood-cells", method=method).settings)
