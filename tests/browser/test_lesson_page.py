"""The first lesson's page: its controls, plots, cards and layout."""

import pytest

from learner import PHONE
from umap_lab.teaching.audit import solution
from umap_lab.teaching.course import load_course
from umap_lab.teaching.flow import Flow

START = (
    "Two groups · Neighbors 3 · Min distance 0.2 · Iterations 0 · Inspect P1 · Components 2 · Loss 19.979075"
)
ZOOMED = (683, 384)  # 1366×768 at 200%
MAP = """() => {
  const { view, element, drawing } = umapLab.plots.get("map");
  const { x_scale, y_scale } = view.frame, box = element.getBoundingClientRect();
  return {
    ratio: (x_scale.compute(1) - x_scale.compute(0)) / (y_scale.compute(0) - y_scale.compute(1)),
    places: drawing.dots.map(({ x, y }) => [box.left + x_scale.compute(x), box.top + y_scale.compute(y)]),
    spokes: view.model.renderers[1].data_source.data.width,
  };
}"""


def tab_to(learner, selector):
    for _ in range(120):
        if learner.page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        learner.page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {selector}")


def press(learner, key):
    learner.page.keyboard.press(key)
    return learner.settle()


def test_the_whole_lesson_by_keyboard(learner):
    lesson = load_course()["eight-points"]
    learner.open()
    for place, experiment in lesson.experiments.items():
        flow = Flow.begin(lesson).go(place)
        tab_to(learner, "[data-do=predict]")
        press(learner, "Enter")
        for [(name, _)] in map(dict.items, solution(flow)):
            tab_to(learner, "[data-edit=data]" if name == "data" else f"#slider-{name}")
            for _ in range(4 if name != "data" else 2):
                press(learner, "ArrowRight")
        for position, choice in enumerate(experiment.explanations):
            if flow.evidence.is_right(choice):
                tab_to(learner, f'[data-do=explain][data-choice="{position}"]')
                press(learner, "Space")
        tab_to(learner, "#next")
        press(learner, "Enter")
    assert learner.text("guide").count("✓ Finished.") == 4
    assert "Experiment 1 of 3" in learner.click("Reset").text("guide")


def test_number_fields_apply_on_enter_or_leaving_and_refuse_the_rest(learner):
    assert learner.open().status == START
    field = learner.page.get_by_role("spinbutton", name="Min distance value")
    for label, value in [("Neighbors", 7), ("Min distance", 0.3), ("Iterations", 75), ("Neighbors", "")]:
        assert learner.set(label, value).status == START
        assert learner.message.startswith(f"{label} must be")
    assert field.input_value() == "0.2"
    assert "Iterations 100" in learner.set("Iterations", 100).status
    field.fill("0.8")
    assert "Min distance 0.8 · Iterations 0" in press(learner, "Tab").status
    assert learner.message == ""


def test_the_map_keeps_equal_scales_and_answers_clicks(learner):
    learner.open()
    for width, height in [(1900, 800), (700, 900), (1366, 768)]:
        learner.page.set_viewport_size({"width": width, "height": height})
        learner.page.wait_for_function(f"() => Math.abs(({MAP})().ratio - 1) < 1e-6")
    assert learner.page.evaluate(MAP)["spokes"] == pytest.approx(
        [1 + 3 * w for w in (1, 0.623787, 0.178786)], abs=1e-5
    )
    learner.page.mouse.click(*learner.page.evaluate(MAP)["places"][4])
    assert "Inspect P5" in learner.settle().status
    learner.page.get_by_label("Inspect point").select_option("P7")
    assert "Inspect P7" in learner.settle().status


def test_dragging_turns_the_source(learner):
    shown = "umapLab.plots.get('source').laidOut.layers.dots.x"
    before = learner.open().page.evaluate(shown)
    learner.page.drag_and_drop("#plot-source", "#plot-source", target_position={"x": 20, "y": 20})
    assert learner.page.evaluate(shown) != before
    assert learner.settle().status == START


def test_play_shows_the_steps_between_checkpoints(learner):
    learner.open().page.evaluate("seen = new Set(); addEventListener('lab:step', (e) => seen.add(e.detail))")
    learner.set("Iterations", 150).click("Play")
    learner.page.get_by_role("status").filter(has_text="Iterations 200").wait_for()
    assert set(learner.page.evaluate("[...seen]")) >= set(range(151, 201))


def test_cards_lead_back_to_a_feature_and_back_again(learner):
    learner.open().page.locator('#tabs [data-ref="w:0:2"]').click()
    titles = [learner.settle().text("card-title")]
    while "raw data" not in learner.text("card"):
        learner.page.locator("#card .worked button").first.click()
        titles.append(learner.settle().text("card-title"))
    assert [title.split(" =")[0] for title in titles] == ["w(P1, P3)", "u(P1→P3)", "d(P1, P3)", "F1 of P1"]
    assert [learner.click("Back").text("card-title") for _ in titles[1:]] == titles[-2::-1]


def test_the_keyboard_goes_to_a_card_and_returns(learner):
    tab_to(learner.open(), "[data-skip='#field-point']")
    press(learner, "Enter")
    tab_to(learner, '[data-ref="rho:0"]')
    assert press(learner, "Enter").page.locator(":focus").inner_text() == "ρ(P1) = 1.529706"
    assert press(learner, "Escape").page.locator(":focus").get_attribute("data-ref") == "rho:0"


def test_on_a_phone_a_control_stays_under_the_finger_with_the_map_in_view(new_learner):
    learner = new_learner(size=PHONE).open().choose(0)
    slider = learner.page.get_by_role("slider", name="Neighbors")
    before = slider.bounding_box()
    slider.click(position={"x": before["width"] - 2, "y": 10})
    assert "Why did" in learner.settle().text("guide")
    assert slider.bounding_box()["y"] == pytest.approx(before["y"], abs=1)
    assert learner.page.locator("#plot-map").bounding_box()["y"] < PHONE[1] - 150


def test_a_term_opens_its_definition(learner):
    learner.open().page.locator("#tabs").get_by_role("button", name="σ", exact=True).click()
    assert "add up to log₂ k" in learner.page.get_by_role("note").inner_text()


@pytest.mark.parametrize("size", [(1366, 768), PHONE, ZOOMED])
def test_every_tab_fits_and_passes_axe(new_learner, size):
    learner = new_learner(size=size).open().choose(0).set("Iterations", 50)
    for tab in learner.page.get_by_role("tab").all():
        tab.click()
        assert learner.settle().clipped() == [], tab.inner_text()
        assert size == ZOOMED or learner.axe() == [], tab.inner_text()
    assert learner.click("How this is built").axe() == []
    assert "AI Grounds" in learner.text("about") and "McInnes" in learner.text("about")
    assert learner.open("?lesson=lessons").axe() == []
