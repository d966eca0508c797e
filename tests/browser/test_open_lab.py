"""The open lab: links, what-if edits, pinned runs, large data and a learner's own table."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from learner import LAPTOP, PHONE
from plotting import Plot

TABLE = (
    "Bird;Kind;Bill;Mass\n<b>Ana</b>;a;39,1;3750\nBo;b;46,1;4500\nCy;a;;3250\nDi;b;47;5000\nEd;a;38,5;3500\n"
)


def copied(learner):
    learner.click("Copy link")
    return learner.page.locator("#link-field").input_value()


def saved(learner, button):
    with learner.page.expect_download() as download:
        learner.click(button)
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_a_link_restores_settings_edited_points_and_the_pinned_run(new_learner):
    first = new_learner().open("?lesson=explore&data=bridge&neighbors=4&min_dist=0.2&iterations=200&point=P3")
    assert first.status.endswith("Iterations 200 · Inspect P3 · Components 1 · Loss 1.335431")
    first.click("Compare", "tab").click("Pin this map").click("Numbers")
    first.click("What if", "tab").page.get_by_label("F1", exact=True).fill("4,5")
    first.click("Move P3 here").click("Duplicate P3").click("Rescale").set("Iterations", 37)
    assert "P3 gains" in first.text("tabs")
    second = new_learner().open(copied(first))
    assert (second.status, second.text("tabs")) == (first.status, first.text("tabs"))
    assert second.status.startswith("Bridge, edited")


def test_any_digit_can_be_inspected_and_the_map_saved(learner):
    learner.open("?lesson=explore&data=digits")
    plot = Plot(learner)
    learner.page.mouse.click(*plot.pixels[700].tolist())
    name = re.search(r"Inspect (\d+) ", learner.settle().status)[1]
    assert np.hypot(*(plot.pixels[int(name) - 1] - plot.pixels[700])) < 30  # A large picture may lie over it.
    learner.click("Numbers").click("Lost and false", "tab")
    assert f"true neighbors of {name}" in learner.text("tabs")
    assert len(saved(learner.click("Settings", "tab"), "Save the map as CSV").splitlines()) == 1798
    assert ElementTree.fromstring(plot.save("SVG")).tag.endswith("svg")


def test_rapid_edits_during_a_fit_end_at_the_last(learner):
    learner.open("?lesson=explore&data=swiss-roll&size=2000")
    for _ in range(12):
        learner.page.get_by_role("slider", name="Neighbors").press("ArrowRight")
    assert "Neighbors 27 " in learner.settle().status and learner.message == ""


def test_a_table_is_read_reported_and_mended_in_the_page(learner):
    learner.open("?lesson=explore").click("Your data", "tab")
    file = {"name": "birds.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    learner.page.locator("#table-file").set_input_files(file)
    learner.page.get_by_text("Values are missing on line 4").wait_for()
    assert learner.axe() == [] and "--" not in learner.text("guide")
    learner.page.get_by_label("Drop rows with missing values").check()
    learner.click("Read again").page.get_by_text("Dropped 1 row").wait_for()
    assert learner.status.startswith("birds.csv") and "Inspect <b>Ana</b>" in learner.status
    assert "private" in learner.click("Copy link").message

    learner.page.get_by_text("Add a map or labels, or open another file").click()
    learner.page.get_by_text("Or paste a table").click()
    learner.page.get_by_label("A table, one row for each point").fill("x\ty\n1\t2\n2\t5\n4\t3\n9\t9")
    learner.click("Settings", "tab").click("Your data", "tab")
    learner.click("Read this table").page.get_by_role("status").filter(has_text="Pasted table").wait_for()


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
@pytest.mark.parametrize("data", ["duplicate-pair", "penguins"])
def test_every_tab_fits_and_passes_axe(new_learner, data, size):
    learner = new_learner(size=size).open(f"?lesson=explore&data={data}")
    learner.click("Compare", "tab").click("Pin this map").click("Numbers")
    for tab in learner.page.get_by_role("tab").all():
        tab.click()
        assert learner.settle().clipped() == [], tab.inner_text()
        assert size == PHONE or learner.axe() == [], tab.inner_text()
