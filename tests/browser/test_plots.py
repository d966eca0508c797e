"""The gestures on a plot, by mouse, touch and keyboard."""

import io
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from learner import PHONE
from plotting import Plot
from serving import Server
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import status_line

EIGHT, BLOBS = "?lesson=explore&data=two-groups", "?lesson=explore&data=blobs"
MAMMOTH = {"data": "mammoth", "size": 400}
PINS = {"pinned": urlencode(MAMMOTH | {"method": "pca"}), "pinned2": urlencode(MAMMOTH | {"seed": 1})}
COMPARED = "?lesson=explore&" + urlencode(MAMMOTH | PINS)


@pytest.fixture(scope="module")
def server():
    with Server("serve", "--lessons", Path(__file__).with_name("plot_lessons")) as running:
        yield running


@pytest.fixture
def learner(new_learner):
    """Without gliding, there is less to wait for."""
    return new_learner(reduced_motion="reduce")


def loss(learner):
    return float(learner.page.locator("#readouts [data-ref=loss]").inner_text())


def test_a_tap_picks_the_wheel_zooms_and_a_drag_pans_or_turns(learner):
    plot, source = Plot(learner.open(EIGHT)), Plot(learner, "source")
    learner.page.mouse.click(*plot.pixels[4])
    assert "Inspect P5" in learner.settle().status
    learner.page.mouse.click(*source.pixels[1], delay=400)
    assert "Inspect P2" in learner.settle().status

    before = plot.pixels
    learner.page.mouse.move(*before[0])
    learner.page.mouse.wheel(0, -200)
    learner.page.wait_for_function("lab.plots.get('map').zoom > 1.2")
    zoomed = plot.pixels
    assert zoomed == pytest.approx(before[0] + plot.ask("view.zoom") * (before - before[0]), abs=2)
    plot.stroke(plot.middle, plot.middle + np.array([40, 25]))
    assert plot.pixels == pytest.approx(zoomed + np.array([40, 25]), abs=1)
    plot.press("Show all points")
    assert plot.pixels == pytest.approx(before, abs=1)

    before = source.pixels
    source.stroke(source.middle, source.middle + np.array([90, 0]))
    assert np.abs(source.pixels - before).max() > 20
    assert "Inspect P2" in learner.status


def test_a_dragged_dot_moves_alone_in_a_frame_that_keeps_still(learner):
    plot = Plot(learner.open("?lesson=by-hand"))
    before, shown, began = plot.pixels, plot.shown, loss(learner)
    wanted = before.copy()
    for row, pause in ((0, 0), (4, 400)):  # People often pause before they drag.
        wanted[row] += (-150 if row == 0 else 150, 60)
        plot.stroke(before[row], wanted[row], pause=pause)
    assert plot.pixels == pytest.approx(wanted, abs=1)
    assert plot.shown == pytest.approx(shown)
    assert loss(learner) != began

    learner.page.keyboard.press("ArrowUp")  # The dot that was dragged last has the focus.
    learner.page.get_by_role("button", name="Move P2").focus()
    for _ in range(3):
        learner.page.keyboard.press("ArrowRight")
    wanted[[4, 1]] += [(0, -10), (30, 0)]
    learner.settle()
    assert plot.pixels == pytest.approx(wanted, abs=1)
    assert learner.axe() == []

    plot.stroke(wanted[2], (wanted[2][0], 2))
    assert plot.pixels[2, 1] == pytest.approx(plot.surface.bounding_box()["y"] + 10, abs=1)


def test_a_finger_drags_a_dot_and_two_fingers_zoom(new_learner):
    learner = new_learner(size=PHONE, has_touch=True, is_mobile=True).open("?lesson=by-hand")
    plot = Plot(learner)
    plot.surface.scroll_into_view_if_needed()
    start = plot.pixels[4]
    plot.touch((start, start + np.array([50, -40])))
    assert plot.pixels[4] == pytest.approx(start + np.array([50, -40]), abs=1.5)
    middle, across = plot.middle + np.array([0, 110]), np.array([1, 0])
    plot.touch((middle - 20 * across, middle - 90 * across), (middle + 20 * across, middle + 90 * across))
    assert plot.ask("view.zoom") > 1.3


def test_flat_data_is_dragged_and_drawn_on(learner):
    plot = Plot(learner.open("?lesson=explore&data=grid&size=100").click("What if", "tab"), "source")
    before, edges = plot.pixels, plot.ask("[...view.parts.edges]")
    plot.stroke(before[3], before[3] + np.array([10, 45]))
    assert plot.pixels[3] == pytest.approx(before[3] + np.array([10, 45]), abs=1)
    assert plot.ask("[...view.parts.edges]") != edges
    between = (before[55] + before[66]) / 2
    learner.page.mouse.click(*between)
    learner.settle()
    assert plot.pixels[100] == pytest.approx(between, abs=1)


def test_pointing_and_a_lasso_mark_the_same_points_on_every_map(learner):
    plot, other, source = Plot(learner.open(COMPARED)), Plot(learner, "beside-0"), Plot(learner, "source")
    learner.page.mouse.move(*plot.pixels[7])
    for each in (plot, other, source):
        ring = each.surface.locator(".plot-ring").bounding_box()
        middle = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
        assert middle == pytest.approx(each.pixels[7], abs=1)

    other.press("Lasso")
    away = np.abs(other.pixels - other.middle).max(axis=1)
    other.lasso(other.middle, 40)
    assert set(np.flatnonzero(away < 39)) <= set(plot.selection) <= set(np.flatnonzero(away < 41))
    assert plot.selection == other.selection != []
    plot.press("Clear the selection")
    assert other.selection == []

    learner.click("Tusks")
    assert plot.selection == plot.ask(
        "[...view.parts.style.keys()].filter(row => view.parts.style[row] === 9)"
    )

    def shape(pixels):
        return (pixels - pixels.min(axis=0)) / np.ptp(pixels, axis=0)

    before = other.pixels
    learner.click("Morph into UMAP")
    assert shape(other.pixels) == pytest.approx(shape(plot.pixels), abs=1e-3)
    learner.click("Morph into UMAP")
    assert other.pixels == pytest.approx(before)


def test_keys_go_from_point_to_point_and_pick_and_select(learner):
    plot = Plot(learner.open(BLOBS))
    assert plot.ask("view.drawing.dots") == []  # A crowd has no marks until a point is inspected.
    plot.surface.focus()
    for key in ("ArrowLeft", "ArrowLeft", "Enter", " "):
        learner.page.keyboard.press(key)
    name = learner.settle().page.locator(".plot-tip").inner_text().split()[1]
    assert f"Inspect {name} " in learner.status
    assert int(name) - 1 in plot.selection
    assert learner.axe() == []
    learner.page.keyboard.press("Escape")
    assert learner.settle() and plot.selection == []


def test_play_shows_no_number_of_another_step_and_stops_at_once(new_learner):
    learner = new_learner().open(EIGHT)
    field = learner.page.get_by_role("spinbutton", name="Iterations value")
    learner.page.locator("#play").click()
    learner.page.wait_for_function("lab.root.querySelector('#slider-iterations').value > 0")
    step, status, shown_loss = learner.page.evaluate(
        """['#slider-iterations', '[role=status]', '#readouts [data-ref=loss]']
            .map(name => lab.root.querySelector(name)).map(part => part.value || part.textContent)"""
    )
    there = Snapshot(Settings().edited({"iterations": step}))
    assert status == status_line(there)
    assert float(shown_loss) == round(there.loss, 2)
    pause = "() => { lab.root.querySelector('#play').click(); return lab.plots.playback.playing }"
    assert learner.page.evaluate(pause) is False
    paused_at = field.input_value()
    assert f"Iterations {paused_at} " in learner.settle().status

    learner.page.locator("#play").click()
    learner.set("Iterations", 7)
    assert not learner.page.evaluate("lab.plots.playback.playing")
    assert "Iterations 7 " in learner.status


def test_points_glide_unless_motion_is_unwanted(new_learner):
    count_draws = "(view.draws = 0, view.addEventListener('drawn', () => view.draws++))"
    for motion, glides in (("no-preference", True), ("reduce", False)):
        plot = Plot(new_learner(reduced_motion=motion).open(EIGHT))
        plot.ask(count_draws)
        plot.learner.set("Iterations", 200)
        assert (plot.ask("view.draws") > 1) == glides


def test_pictures_gather_by_themselves_and_show_their_neighbors(new_learner):
    learner = new_learner(color_scheme="dark")
    learner.page.goto(learner.url + "?lesson=what-umap-is-for")
    learner.page.wait_for_function("lab?.plots.playback.playing")
    learner.page.wait_for_function("!lab.plots.playback.playing")
    plot = Plot(learner.settle())
    large = plot.ask("view.large.rows")
    learner.page.mouse.move(*plot.pixels[large[0]])
    assert learner.page.locator(".neighbor-strip canvas").count() == 6
    assert Image.open(io.BytesIO(plot.surface.screenshot())).convert("L").getpixel((20, 20)) < 60
    plot.press("Zoom in")
    assert len(plot.ask("view.large.rows")) > 1.5 * len(large)


def test_a_plot_is_saved_as_it_is_zoomed(learner):
    plot = Plot(learner.open(BLOBS + "&point=5&standardize=yes"))

    def words(file):
        return " ".join(ElementTree.fromstring(file).itertext())

    whole = plot.save("SVG")
    assert "Standardize Yes" in words(whole)
    assert "lost neighbor" not in words(whole)
    plot.press("Zoom in")
    zoomed = plot.save("SVG", "caption", "marks")
    assert "Standardize" not in words(zoomed)
    assert "lost neighbor" in words(zoomed)
    assert 0 < zoomed.count(b"h.01") < whole.count(b"h.01") == 270
    assert Image.open(io.BytesIO(plot.save("PNG"))).width > 1200
