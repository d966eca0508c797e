"""The stage under a finger, on a phone."""

import numpy as np
import pytest
from playwright.sync_api import expect

from learner import PHONE
from plotting import Plot

UP, RIGHT = np.array([0, -90]), np.array([90, 0])
BLOBS = "?lesson=explore&data=blobs&size=100"


@pytest.fixture
def phone(new_learner):
    return new_learner(size=PHONE, has_touch=True, is_mobile=True, reduced_motion="reduce")


def swipe_scrolls(plot, start, way=UP):
    """Whether the page moves under this swipe."""
    before = plot.page.evaluate("scrollY")
    plot.touch((start, start + way))
    return plot.page.evaluate("scrollY") != before


def test_a_swipe_scrolls_the_page_until_the_map_is_zoomed_in(phone):
    plot = Plot(phone.open(BLOBS))
    whole = plot.shown
    middle = plot.middle
    plot.touch((middle + UP / 9, middle + UP), (middle - UP / 9, middle - UP))
    zoomed = plot.shown
    assert plot.ask("view.zoom") > 1.3
    assert not swipe_scrolls(plot, middle) and plot.shown != zoomed
    plot.press("Show all points")
    assert swipe_scrolls(plot, plot.middle) and plot.shown == pytest.approx(whole)


def test_a_swipe_sideways_turns_the_data(phone):
    plot = Plot(phone.open("?lesson=eight-points"), "source")
    yaw = plot.ask("view.turn.yaw")
    assert not swipe_scrolls(plot, plot.middle, RIGHT) and plot.ask("view.turn.yaw") > yaw + 0.5
    assert swipe_scrolls(plot, plot.middle)


def test_a_swipe_drags_a_dot_but_scrolls_from_beside_it(phone):
    plot = Plot(phone.open("?lesson=be-the-optimizer"))
    start = plot.pixels[3]
    assert not swipe_scrolls(plot, start)
    assert plot.pixels[3] == pytest.approx(start + UP, abs=2)
    assert swipe_scrolls(plot, start + np.array([-120, 20]))


def test_a_lasso_does_not_scroll(phone):
    plot = Plot(phone.open("?lesson=check-a-map"))
    assert not swipe_scrolls(plot, plot.middle)


def test_two_pictures_are_one_size_and_their_key_shows_whole(phone):
    phone.open("?lesson=real-umap")
    source, map_ = (Plot(phone, name).surface.bounding_box() for name in ("source", "map"))
    assert (source["y"], source["height"]) == (map_["y"], map_["height"])
    assert phone.page.locator(".key").evaluate("key => key.scrollHeight <= key.clientHeight")


def test_a_few_points_to_be_picked_get_the_whole_width(phone):
    phone.open("?lesson=misreading-islands").page.locator("#step-classes").tap()
    assert Plot(phone.settle(), "source").surface.bounding_box()["width"] > 0.8 * PHONE[0]


def test_an_exercise_shares_the_window_with_its_picture_and_the_way_to_homework(phone):
    page = phone.open("?lesson=practice").page
    for part in ("#plot-source", "#question", ".picks .primary", "nav [href*=homework]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_the_feedback_on_a_wrong_answer_comes_into_sight(phone):
    page = phone.open("?lesson=check-a-map").click("Group B").page
    page.locator("#submit").evaluate("button => button.scrollIntoView({ block: 'end' })")
    page.locator("#submit").tap()
    expect(page.locator("#feedback")).to_contain_text("Not yet")
    expect(page.locator("#feedback")).to_be_in_viewport(ratio=1)


def test_a_change_of_mind_while_data_opens_leads_to_the_later_choice(phone):
    page = phone.open("?lesson=explore").page
    page.evaluate("['bridge', 'scaled'].forEach(name => lab.root.querySelector(`#data-${name}`).click())")
    expect(phone.settle().page.locator("#data-scaled")).to_have_attribute("aria-pressed", "true")


def test_a_finger_that_rested_on_a_choice_leaves_no_mark(phone):
    choices = phone.open("?lesson=eight-points").page.locator(".choices button")
    choices.first.hover()
    looks = choices.evaluate_all("all => all.map(getComputedStyle).map(s => s.background + s.borderColor)")
    assert len(set(looks)) == 1
