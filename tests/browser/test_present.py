"""Present, without a class."""

import pytest
from playwright.sync_api import expect

TYPE_SIZE = "parseFloat(getComputedStyle(lab.root.querySelector('#question')).fontSize)"


@pytest.mark.parametrize(("size", "least_type"), [((1920, 1080), 26), ((1024, 768), 18)])
def test_present_fills_the_screen_and_follows_a_clicker(new_learner, size, least_type):
    teacher = new_learner(size=size).open("?lesson=eight-points")
    page, guide = teacher.page, teacher.page.locator("#guide")
    page.keyboard.press("PageDown")
    assert "Experiment 1" in teacher.settle().text("guide")

    teacher.click("Present")
    pictures = page.locator("#views").bounding_box()
    assert pictures["width"] * pictures["height"] > 0.5 * size[0] * size[1]
    assert page.evaluate(TYPE_SIZE) >= least_type and teacher.clipped() == []
    for key, step in (("PageDown", 2), ("ArrowRight", 3), ("PageUp", 2)):
        page.keyboard.press(key)
        expect(guide).to_contain_text(f"Experiment {step}")
    page.get_by_role("slider", name="Min distance").press("ArrowRight")
    assert "Experiment 2" in teacher.settle().text("guide")

    assert teacher.open("?lesson=eight-points").page.evaluate(TYPE_SIZE) >= least_type
    page.keyboard.press("Escape")
    assert page.evaluate(TYPE_SIZE) < least_type
