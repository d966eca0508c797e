"""The first lessons' pages, worked by mouse, touch and keyboard."""

import re

import numpy as np
import pytest

from learner import PHONE
from plotting import Plot

DEMO = "?lesson=eight-points"
START = (
    "Two groups · Neighbors 3 · Min distance 0.2 · Iterations 0 · Inspect P1 · Components 2 · Loss 19.979075"
)
NUMBERS = re.compile("^Numbers")
ZOOMED = (683, 384)  # 1366×768 at 200%


@pytest.fixture
def learner(new_learner):
    return new_learner(reduced_motion="reduce")


def tab_to(learner, selector):
    for _ in range(150):
        if learner.page.evaluate("selector => lab.root.querySelector(':focus')?.matches(selector)", selector):
            return
        learner.page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {selector}")


def press(learner, key):
    learner.page.keyboard.press(key)
    return learner.settle()


def test_the_whole_demo_by_keyboard(learner):
    learner.open(DEMO)
    for controls, right in [
        (["#slider-neighbors"], 1),
        (["#slider-min_dist", "#slider-iterations"], 2),
        (["#slider-iterations"], 0),
        (["[data-edit=data]", "#slider-iterations"], None),
    ]:
        tab_to(learner, "[data-do=predict]")
        press(learner, "Enter")
        for control in controls:
            tab_to(learner, control)
            for _ in range(2 if "data" in control else 4):
                press(learner, "ArrowRight")
        if right is not None:
            tab_to(learner, f'[data-do=explain][data-choice="{right}"]')
            press(learner, "Space")
        tab_to(learner, "#next")
        press(learner, "Enter")
    assert "You have finished 4 of 4 steps" in learner.text("guide")
    fitted = learner.status
    assert learner.set("Neighbors", 6).click("Reset").status == fitted
    assert "Experiment 1 of 3" in learner.click("Start over").text("guide")


def test_number_fields_apply_on_enter_or_leaving_and_refuse_the_rest(learner):
    assert learner.open(DEMO).status == START
    field = learner.page.get_by_role("spinbutton", name="Min distance value")
    for label, value in [("Neighbors", 7), ("Min distance", 0.3), ("Iterations", 75), ("Neighbors", "")]:
        assert learner.set(label, value).status == START
        assert learner.message.startswith(f"{label} must be")
    assert field.input_value() == "0.2"
    assert "Iterations 100" in learner.set("Iterations", 100).status
    field.fill("0.8")
    assert "Min distance 0.8 · Iterations 0" in press(learner, "Tab").status
    assert learner.message == ""


def test_the_map_keeps_equal_scales_and_its_spokes(learner):
    plot = Plot(learner.open(DEMO))
    for width, height in [(1900, 800), (700, 900), (1366, 768)]:
        learner.page.set_viewport_size({"width": width, "height": height})
        learner.page.wait_for_timeout(100)
        first, second = Plot(learner.settle()).pixels[:2]
        across, up = np.abs(second - first)
        assert across == pytest.approx(up, abs=0.5)  # P2 starts 0.9 to the right of P1, and 0.9 above it.
    spokes = plot.ask("view.drawing.lines.map(line => line.width)")
    assert np.corrcoef(spokes, (1, 0.623787, 0.178786))[0, 1] == pytest.approx(1)


def test_cards_lead_back_to_a_feature_and_back_again(learner):
    learner.open(DEMO).click(NUMBERS).page.locator('#tabs [data-ref="w:0:2"]').click()
    titles = [learner.settle().text("card-title")]
    while learner.page.locator("#card .worked button").count():
        learner.page.locator("#card .worked button").first.click()
        titles.append(learner.settle().text("card-title"))
    assert [title.split(" =")[0] for title in titles] == ["w(P1, P3)", "u(P1→P3)", "d(P1, P3)", "F1 of P1"]
    assert [learner.click("Back").text("card-title") for _ in titles[1:]] == titles[-2::-1]


def test_the_keyboard_goes_to_a_card_and_returns(learner):
    tab_to(learner.open(DEMO), "#numbers")
    press(learner, "Enter")
    tab_to(learner, '[data-ref="rho:0"]')
    assert press(learner, "Enter").page.locator(".lab :focus").inner_text() == "ρ(P1) = 1.529706"
    assert press(learner, "Escape").page.locator(".lab :focus").get_attribute("data-ref") == "rho:0"


def test_the_target_can_be_beaten_with_a_mouse_and_the_layout_handed_over(learner):
    plot = Plot(learner.open("?lesson=be-the-optimizer&step=by-hand"))
    places = plot.middle + np.array(
        [(-330, 0), (-260, 0), (-240, -60), (-190, 50), (230, 90), (260, 50), (300, -30), (330, -70)]
    )
    for row, place in enumerate(places):
        plot.stroke(plot.pixels[row], place)
    assert "You did it" in learner.text("guide")
    by_hand = float(learner.page.locator("#meter strong").inner_text())
    assert f"You left it at {by_hand:.2f}" in learner.click("Next:").text("meter")
    learner.click("Let the optimizer finish")
    assert float(learner.page.locator("#meter strong").inner_text()) < by_hand < 2


def test_a_dot_that_may_not_move_goes_back_and_the_page_says_why(learner):
    plot = Plot(learner.open("?lesson=be-the-optimizer"))
    before = plot.pixels
    plot.stroke(before[4], before[4] + (-80, 60))
    assert learner.message == "In this step only P4 can be moved."
    assert plot.pixels == pytest.approx(before, abs=1)


def test_a_real_loop_answers_a_lasso(learner):
    plot = Plot(learner.open("?lesson=what-umap-is-for&step=digits"))
    plot.lasso(plot.pixels[1], 30)  # Row 1 is a one, and row 0 a zero.
    assert "Not yet" in learner.click("Answer with").text("feedback")
    plot.lasso(plot.pixels[0], 70)
    assert "Yes" in learner.click("Answer with").text("praise")


def test_on_a_phone_a_control_stays_under_the_finger_with_the_map_in_view(new_learner):
    learner = new_learner(size=PHONE).open(DEMO).choose(0)
    slider = learner.page.get_by_role("slider", name="Neighbors")
    before = slider.bounding_box()
    slider.click(position={"x": before["width"] - 2, "y": 10})
    assert "Why did" in learner.settle().text("guide")
    assert slider.bounding_box()["y"] == pytest.approx(before["y"], abs=1)
    assert learner.page.locator("#plot-map").bounding_box()["y"] < before["y"] - 150


def test_on_a_phone_the_map_stays_under_the_finger_when_a_drag_meets_the_goal(new_learner):
    learner = new_learner(size=PHONE, has_touch=True, is_mobile=True).open("?lesson=be-the-optimizer")
    plot = Plot(learner)
    plot.surface.scroll_into_view_if_needed()
    before = plot.pixels
    home = before[1] + (before[1] - before[0]) * (0.7, 1.7)
    plot.touch((before[3], home))
    assert "You did it" in learner.text("guide")
    assert plot.pixels[:4] == pytest.approx(np.vstack([before[:3], home]), abs=2)


def test_a_term_opens_its_definition(learner):
    learner.open(DEMO).click(NUMBERS).page.locator("#tabs").get_by_role("button", name="σ").first.click()
    assert "log₂ k" in learner.page.get_by_role("note").inner_text()


@pytest.mark.parametrize("size", [(1366, 768), PHONE, ZOOMED])
def test_every_tab_fits_and_passes_axe(new_learner, size):
    learner = new_learner(size=size).open(DEMO).choose(0).set("Iterations", 50).click(NUMBERS)
    for tab in learner.page.get_by_role("tab").all():
        tab.click()
        assert learner.settle().clipped() == [], tab.inner_text()
        assert size == ZOOMED or learner.axe() == [], tab.inner_text()
    assert learner.click("About").axe() == []
    assert "AI Grounds" in learner.text("about") and "McInnes" in learner.text("about")
    assert learner.open("?lesson=lessons").axe() == []
    assert learner.clipped() == [] or size == (1366, 768)  # The course page is longer than a window.
