"""The page as a component: its sliders, its taps and what it keeps. CI runs this on the newest Panel too."""

import pytest
from playwright.sync_api import expect

LESSON = "?lesson=eight-points"
PRACTICE = "?lesson=practice&seed=1"
# Hold back what the page sends, as a slow network would, until `release()`.
HOLD_BACK = """() => {
    const [held, send] = [[], WebSocket.prototype.send];
    WebSocket.prototype.send = function (part) { held.push(() => send.call(this, part)); };
    window.release = () => { WebSocket.prototype.send = send; held.forEach((go) => go()); };
}"""


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_first_lesson_draws_and_its_sliders_show_what_the_server_accepted(learner):
    page = learner.open(LESSON).choose(1).page
    slider = page.get_by_role("slider", name="Neighbors")
    field = page.get_by_role("spinbutton", name="Neighbors value")
    assert page.locator("#plot-map canvas").first.bounding_box()["height"] > 100
    for keys, control, neighbors in [("ArrowRight", slider, 4), ("ArrowUp", field, 5)]:
        control.press(keys)
        assert f"Neighbors {neighbors}" in learner.settle().status
        expect(control).to_be_focused()
    for refused in (99, ""):
        assert "Neighbors 5" in learner.set("Neighbors", refused).status
        assert learner.message.startswith("Neighbors must be")
        assert field.input_value() == slider.input_value() == "5"
    learner.click("Reset")
    assert field.input_value() == slider.input_value() == "3"


def test_the_last_of_many_quick_moves_wins(learner):
    page = learner.open(LESSON).choose(1).page
    page.evaluate(HOLD_BACK)
    slider = page.get_by_role("slider", name="Min distance")
    for key in ("End", "Home", "End", "ArrowLeft"):
        slider.press(key)
    wanted = slider.input_value()
    page.evaluate("release()")
    assert f"Min distance {wanted} " in learner.settle().status and slider.input_value() == wanted


@pytest.mark.parametrize("network", ["quick", "slow"])
def test_a_double_tap_acts_once(learner, network):
    page = learner.open(PRACTICE).page
    while not page.locator("[data-do=next_exercise]").count():
        page.locator("[data-do=hint]").click()
        learner.settle()
    sent = page.evaluate_handle(
        "() => { const sent = []; lab.on('sending', (a) => sent.push(a.do)); return sent; }"
    )
    page.mouse.move(*middle_of(page.locator("[data-do=next_exercise]")))
    if network == "slow":
        page.evaluate(HOLD_BACK)
        for _ in range(2):
            page.mouse.down()
            page.mouse.up()
        page.evaluate("release()")
    else:
        page.mouse.dblclick(*middle_of(page.locator("[data-do=next_exercise]")))
    assert "Exercise 2" in learner.settle().text("guide") and not learner.text("hints")
    assert sent.json_value() == ["next_exercise"] * (2 if network == "slow" else 1)


def test_a_second_tap_does_not_fall_on_the_screen_that_the_first_brought(learner):
    page = learner.open(LESSON).page
    # One script makes both taps, with their time stamps, so that a busy machine cannot pull them apart.
    page.evaluate("""async () => {
        const [first, second] = [1, 2].map((detail) => new MouseEvent("click", { bubbles: true, detail }));
        lab.root.querySelector(".choices button").dispatchEvent(first);
        await new Promise((resolve) => lab.on("settled", resolve));
        lab.root.querySelector("[data-do=withdraw]").dispatchEvent(second);
    }""")
    expect(learner.settle().page.locator("#task")).to_be_visible()


def test_a_half_typed_answer_outlasts_a_hint_and_a_reload_but_not_its_exercise(learner):
    page = learner.open(PRACTICE).page
    answer = page.locator("form[data-do=answer] input")
    page.locator("[data-kind=rho]").dispatch_event("click")
    answer.fill("4.02")
    learner.click("hint")
    assert answer.input_value() == "4.02"
    page.reload()
    assert learner.settle() and answer.input_value() == "4.02"
    while not page.locator("[data-do=next_exercise]").count():
        page.locator("[data-do=hint]").click()
        learner.settle()
    page.locator("[data-do=next_exercise]").click()
    assert "4.02" not in learner.settle().page.evaluate(
        "[...lab.root.querySelectorAll('input')].map(i => i.value)"
    )


def test_a_control_that_was_overtaken_shows_what_the_server_has(learner):
    page = learner.open("?data=noise&size=100").click("Settings", "tab").page
    page.evaluate(HOLD_BACK)
    page.get_by_role("radio", name="Manhattan").click()
    page.locator("[data-do=reset]").click()
    page.evaluate("release()")
    assert learner.settle() and page.locator("#control-metric :checked").input_value() == "euclidean"


def test_copy_link_waits_for_an_edit_that_is_on_its_way(learner):
    page = learner.open("?data=noise&size=100").page
    page.evaluate(HOLD_BACK)
    page.get_by_role("spinbutton", name="Neighbors value").fill("21")
    page.get_by_role("button", name="Copy link").click()
    page.evaluate("release()")
    expect(page.locator("#link")).to_be_visible(timeout=30_000)
    assert "neighbors=21" in page.locator("#link-field").input_value()
    page.locator("#link").get_by_role("button", name="Close").click()
    expect(page.locator("#link")).to_be_hidden()


def test_escape_puts_an_enlarged_pane_back(learner):
    page = learner.open(LESSON).choose(1).page
    width = page.locator("#plot-map").bounding_box()["width"]
    page.locator("#view-map [data-do=enlarge]").click()
    assert learner.settle() and page.locator("#plot-map").bounding_box()["width"] > width
    page.keyboard.press("Escape")
    assert learner.settle() and page.locator("#plot-map").bounding_box()["width"] == width


def test_progress_goes_to_another_browser_as_a_file(new_learner):
    first = new_learner().open(LESSON).choose(1).set("Neighbors", 5).open("?lesson=lessons")
    with first.page.expect_download() as download:
        first.page.locator('[data-progress="save"]').click()
    second = new_learner().open("?lesson=lessons")
    second.page.locator('[data-progress="load"]').set_input_files(download.value.path())
    second.page.get_by_text("Your progress is loaded").wait_for()
    assert "Neighbors 5" in second.open(LESSON).status
