"""Asking about a point and a selection in the open lab, and taking the answers away."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest

from pages.visiting import do, text, visit
from umap_lab.cli import main
from umap_lab.core.types import InputError
from umap_lab.data.catalogue import built_in
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.map_report import map_report


def asking(query):
    visitor = visit(f"?lesson=explore&{query}")
    do(visitor, "show_tool", tool="ask")
    return visitor


def saved(visitor, which):
    written = do(visitor, "save_rows", which=which).reply["download"]["text"]
    return list(csv.DictReader(io.StringIO(written.lstrip("\ufeff"))))


def test_the_island_of_b_cells_is_named_by_its_genes():
    lab = asking("data=blood-cells&method=given")
    do(lab, "select_island", island=3)
    words = text(lab, "guide")
    assert re.search("66 points selected.*backs it as an island.*CD79A.*CD79B.*MS4A1", words)


def test_a_second_group_shows_the_batch_between_two_islands():
    lab = asking("data=tissue&method=given")
    do(lab, "select_label", label=0)
    do(lab, "keep_for_comparison")
    assert "against these 100 points" in text(lab, "guide")
    do(lab, "select_label", label=1)
    assert "It also differs in day measured (all “Friday”)." in text(lab, "guide")
    do(lab, "forget_comparison")
    assert "cell kind (all “Skin”)" in text(lab, "guide")


def test_a_row_is_found_by_part_of_its_name():
    lab = asking("data=apples&method=given")
    do(lab, "find_row", text=" 17 ")
    do(lab, "compare_with_row", text="300")
    assert re.search("Point 17 .*Compared with 300 .*apart in weight", text(lab, "guide"))
    do(lab, "select_label", label=1)
    assert "apart from the rest" in text(lab, "guide")
    with pytest.raises(InputError, match="No row has “x”"):
        do(lab, "find_row", text="x")
    lab = asking("data=two-groups")
    do(lab, "find_row", text="p")
    assert len(lab.page.settings["selection"]) == 8
    assert "Every point is selected" in text(lab, "guide")


def test_the_pointer_moves_the_color_only_when_it_shows_distance():
    lab = asking("data=apples&method=given")
    do(lab, "point_at", row=9)
    assert lab.page.settings["point"] == "1"
    do(lab, "edit", name="color", value="distance")
    do(lab, "point_at", row=9)
    assert lab.page.settings["point"] == "10"


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("select_label", {"label": -1}),
        ("select_island", {"island": 99}),
        ("save_rows", {"which": "selected"}),
    ],
)
def test_what_is_not_there_is_refused(action, arguments):
    with pytest.raises(InputError):
        do(asking("data=apples&method=given"), action, **arguments)


@pytest.mark.parametrize("data", ["two-groups", "duplicate-pair", "digits", "grid"])
def test_any_selection_can_be_shown(data):
    lab = asking(f"data={data}")
    for rows in ([0], [0, 1], list(range(len(lab.page.settings.dataset) - 1))):
        do(lab, "select", rows=rows)
        assert "selected" in text(lab, "guide")
        assert not re.search(r"\b(nan|inf)\b", lab.render().regions["guide"])


def test_saved_rows_hold_labels_places_and_scores():
    lab = asking("data=tissue&method=given")
    do(lab, "select", rows=[3, 5])
    first, _ = saved(lab, "selected")
    place = built_in("tissue", 0).own_map.positions[3]
    assert (first["id"], first["island_verdict"], first["day measured"]) == ("4", "backed", "Monday")
    assert [float(first["x"]), float(first["y"])] == place.tolist()
    assert "stability" not in first
    do(lab, "edit", name="color", value="stability")
    assert "stays in 0 of 5" in text(lab, "guide")
    assert len([float(row["stability"]) for row in saved(lab, "all")]) == 400


def test_a_users_text_stays_text_in_the_page_the_report_and_the_saved_rows():
    apples, evil = built_in("apples", 0), "=<script>alert(1)</script>"
    data = replace(
        apples,
        name="odd",
        label=evil,
        ids=tuple(evil + name for name in apples.ids),
        features=tuple(evil + name for name in apples.features),
        classes=tuple(evil + name for name in apples.classes),
        class_column=evil,
        columns={evil + "!": np.array([evil + name for name in apples.classes])},
        own_map=replace(apples.own_map, name=evil),
    )
    lab = asking("data=apples")
    lab.page = replace(lab.page, current=Settings.of(data, method="given", selection=[0, 1], marks="yes"))
    for html in (lab.render().regions["guide"], do(lab, "write_report").reply["download"]["text"]):
        assert "&lt;script&gt;" in html and "<script" not in html
    assert not any(cell.startswith("=") for row in saved(lab, "all") for pair in row.items() for cell in pair)


def test_a_report_claims_only_the_settings_that_it_knows():
    theirs = map_report(Snapshot(Settings.of(built_in("apples", 0), method="given")), refit=False)
    ours = map_report(Snapshot(Settings.of(built_in("apples", 0), method="umap", min_dist=0.3)), refit=False)
    assert "settings are not known" in theirs and "Min distance" not in theirs
    assert "Min distance: 0.3." in ours
    assert "weight holds" in theirs


def test_the_command_writes_one_file_that_needs_no_other(tmp_path):
    soils = built_in("soils", 0)
    np.save(tmp_path / "points.npy", soils.points)
    np.save(tmp_path / "map.npy", soils.own_map.positions)
    files = [str(tmp_path / name) for name in ("points.npy", "map.npy", "report.html")]
    assert main(["report", files[0], "--map", files[1], "-o", files[2]]) == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The data backs island 3." in html
    assert html.count('class="figure"') == 9
    assert not re.search(r"\b(src|href)=|url\(", html)
    assert main(["report", files[0], "--map", files[1], "-o", files[1]]) != 0


def test_both_islands_of_b_cells_together_are_named_by_the_genes_that_they_have():
    lab = asking("data=blood-cells&method=given")
    do(lab, "select_label", label=1)
    assert re.search("95 points selected.*CD79A.*CD79B.*MS4A1.*FCER1G", text(lab, "guide"))
