"""How the report words its numbers."""

import re

import numpy as np
import pandas as pd
import pytest

from umap_lab.cli import main
from umap_lab.pages.map_report import share


@pytest.mark.parametrize(
    ("value", "words"),
    [(0, "0%"), (0.003, "under 1%"), (0.107, "11%"), (0.99, "99%"), (0.997, "over 99%"), (1, "100%")],
)
def test_a_share_is_not_rounded_to_all_or_none(value, words):
    assert share(value) == words


def test_a_numbered_cluster_reads_as_a_label_and_no_range_repeats_its_end(tmp_path):
    cluster = np.repeat([0, 1], 40)
    points = np.random.default_rng(0).normal(size=(80, 3)) + 50 * cluster[:, None]
    table = pd.DataFrame(points, columns=["a", "b", "c"])
    table = table.assign(leiden=cluster, UMAP_1=table.a, UMAP_2=table.b)
    table.to_csv(tmp_path / "cells.csv", index=False)
    assert main(["report", str(tmp_path / "cells.csv"), "-o", str(tmp_path / "report.html")]) == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "“0” (100%)" in html and "In the refits" in html
    assert not re.search(r">(\d+%) to \1<", html)


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_map_whose_rows_are_in_another_order_is_pointed_out(is_shuffled, tmp_path):
    points = np.random.default_rng(0).normal(size=(200, 3))
    data, own_map, report = (str(tmp_path / name) for name in ("data.npy", "map.npy", "report.html"))
    np.save(data, points)
    np.save(own_map, points[::-1, :2] if is_shuffled else points[:, :2])
    assert main(["report", data, "--map", own_map, "--no-refit", "-o", report]) == 0
    assert ("in the same order" in (tmp_path / "report.html").read_text(encoding="utf-8")) == is_shuffled
