"""Practice in a real browser: by mouse on a laptop, and by keyboard alone on a narrow screen."""

import pytest
from playwright.sync_api import expect

from learner import PHONE
from plotting import Plot
from umap_lab.practice import sets
from umap_lab.practice.kinds import KINDS
from umap_lab.practice.worksheet import sheet_and_key


def choose_kind(learner, kind):
    learner.page.get_by_text("Choose a kind").click()
    learner.page.click(f"#kind-{kind}")
    return learner.settle()


def by_mouse(learner, exercise, answer):
    page, data = learner.page, exercise.settings.dataset
    if exercise.form.name == "choice":
        return learner.choose(exercise.form.options.index(answer))
    if exercise.form.name == "number":
        page.locator(".answer input").fill(f"{answer:.2f}".replace(".", ","))
    else:
        picked = set(page.locator(".picks [aria-pressed=true]").all_inner_texts())
        for name in answer if exercise.form.single else picked ^ answer:
            page.mouse.click(*Plot(learner, "source").pixels[data.row(name)].tolist())
            learner.settle()
    return learner.click("Check")


def tab_to(learner, words):
    """Press the button with these words, which must be only a few stops ahead."""
    for _ in range(9):
        learner.page.keyboard.press("Tab")
        if learner.page.evaluate("lab.root.getRootNode().activeElement?.innerText") == words:
            learner.page.keyboard.press("Enter")
            return learner.settle()
    pytest.fail(f"The keyboard did not reach {words}.")


def by_keyboard(learner, exercise):
    if exercise.form.name == "number":
        learner.page.keyboard.type(f"{exercise.answer:.2f}\n")
        learner.settle()
    else:
        for words in (
            [exercise.answer] if exercise.form.name == "choice" else [*sorted(exercise.answer), "Check"]
        ):
            tab_to(learner, words)


def test_every_kind_by_mouse_with_a_slip_and_every_hint(learner):
    learner.open("?lesson=practice&seed=Ada")
    for kind in KINDS:
        exercise, audited = sets.exercise("Ada", kind), kind in ("neighbors", "weight", "force")
        learner.click("Give me a hint").click("Another hint")
        by_mouse(learner, exercise, exercise.slips[0].answer)
        assert exercise.slips[0].feedback in learner.text("feedback")
        assert learner.clipped() == [] and (not audited or learner.axe() == []), kind
        by_mouse(learner, exercise, exercise.answer)
        assert "Right" in learner.text("done")
        assert learner.clipped() == [] and (not audited or learner.axe() == []), kind
        choose_kind(learner, sets.place_of(sets.number_of(kind, 0) + 1)[0])


def test_every_kind_by_keyboard_on_a_phone(new_learner):
    learner = new_learner(size=PHONE).open("?lesson=practice")
    learner.page.get_by_label("Seed").fill(seed := "Zoë O'Neil")
    learner.page.keyboard.press("Enter")
    learner.settle()
    for kind in KINDS:
        expect(learner.page.locator("#title")).to_be_in_viewport()
        by_keyboard(learner, sets.exercise(seed, kind))
        assert "Right" in learner.text("done") and learner.clipped() == [], kind
        tab_to(learner, "Next exercise")
    assert learner.page.locator(".mastery .won").count() == len(KINDS)


def test_choosing_a_kind_leads_to_its_question(new_learner):
    learner = choose_kind(new_learner(size=PHONE).open("?lesson=practice"), "union")
    expect(learner.page.locator("#title")).to_be_in_viewport()
    expect(learner.page.locator(".answer input")).to_be_focused()


def test_a_typo_costs_nothing_and_progress_outlasts_a_reload(learner):
    choose_kind(learner.open("?lesson=practice"), "union")
    field = learner.page.locator(".answer input")
    field.fill("0..5")
    assert "not a number" in learner.click("Check").message
    assert (field.input_value(), learner.text("feedback")) == ("0..5", "")
    for round_ in range(3):
        exercise = sets.exercise("1", "union", round_)
        by_mouse(learner, exercise, exercise.answer).click("Another like this")
        assert field.input_value() == ""
    learner.click("Give me a hint").open()
    assert "Hint 1" in learner.text("hints")
    learner.page.get_by_text("Choose a kind").click()
    expect(learner.page.locator("#kind-union")).to_have_accessible_name("Union mastered")


@pytest.mark.parametrize(("which", "most_pages"), [(0, 3), (1, 4)], ids=["sheet", "key"])
def test_twelve_exercises_print_on_a_few_pages(learner, which, most_pages):
    page = learner.page
    page.set_viewport_size({"width": 680, "height": 1000})  # Within the margins of A4
    page.emulate_media(media="print")
    page.set_content(sheet_and_key("Ada", 12)[which])
    assert learner.axe() == [] and learner.clipped() == []
    for paper in ("A4", "Letter"):
        assert 1 < page.pdf(format=paper).count(b"/Type /Page\n") <= most_pages
