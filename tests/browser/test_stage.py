"""The stage in a real browser."""

import pytest

HIDDEN_HEIGHT = "() => (card => card.scrollHeight - card.clientHeight)(lab.root.querySelector('#card'))"


@pytest.mark.parametrize(
    ("link", "number"),
    [
        ("data=bridge&neighbors=6", "sigma:0"),
        ("data=bridge&neighbors=7", "sigma:0"),
        ("data=blobs&supervision=labels&point=1", "w:0:"),
    ],
)
def test_a_long_card_is_not_cut_off(learner, link, number):
    learner.open(f"?lesson=explore&tab=point&{link}")
    learner.page.locator(f'#tabs [data-ref^="{number}"]').last.click()
    assert learner.settle().page.evaluate(HIDDEN_HEIGHT) <= 1
    assert learner.clipped() == []


def test_a_plot_fills_the_window_until_escape(learner):
    learner.open("?lesson=explore").click("Enlarge The map")
    assert learner.page.locator("#plot-map").bounding_box()["width"] > 1300
    learner.page.keyboard.press("Escape")
    assert learner.settle().page.locator("#plot-map").bounding_box()["width"] < 600
