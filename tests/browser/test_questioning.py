"""Questioning a map made elsewhere, with a real lasso and pointer."""

import numpy as np

from plotting import Plot


def test_a_lasso_round_the_b_cells_is_answered_and_saved(learner):
    learner.open("?lesson=explore&data=blood-cells&method=given").click("Ask", "tab").click("Island 4")
    plot = Plot(learner)
    island = plot.pixels[plot.selection]
    learner.page.locator("#clear-selection").click()
    learner.settle()
    plot.lasso((island.min(axis=0) + island.max(axis=0)) / 2, np.ptp(island, axis=0) / 2 + 4)
    assert learner.page.locator(".contrasts tbody th").all_inner_texts()[:3] == ["CD79A", "CD79B", "MS4A1"]
    assert learner.axe() == []
    with learner.page.expect_download() as download:
        learner.click("Save these rows")
    assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 1 + len(plot.selection)


def test_the_color_of_distance_follows_the_pointer(learner):
    learner.open("?lesson=explore&data=hormones&method=given&color=distance").click("Ask", "tab")
    learner.page.mouse.move(*Plot(learner).pixels[200], steps=2)
    heading = learner.page.locator("#one-point h3").first
    heading.wait_for()
    assert abs(int(heading.inner_text().split()[1]) - 201) <= 3  # The dots of a strand overlap.
