"""The first lesson in Firefox and in WebKit, which is Safari's engine."""

import os

import pytest

import other_browsers
from other_browsers import ARROW_RIGHT, ARROW_UP, ENTER

NEIGHBORS = '[aria-label="Neighbors value"]'


@pytest.fixture(params=["firefox", "webkit"])
def visitor(request, tmp_path):
    if missing := other_browsers.missing_programs(request.param):
        how = f"No {missing[0]} found: apt install firefox-esr webkit2gtk-driver xvfb xauth."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(how)
    with getattr(other_browsers, request.param)(tmp_path) as opened:
        yield opened


def test_the_first_lesson_works(visitor, server):
    visitor.open(f"{server.url}?lesson=eight-points").click(".choices button")
    for field, keys, neighbors in [(NEIGHBORS, ARROW_UP, 4), ("#slider-neighbors", ARROW_RIGHT, 5)]:
        assert f"Neighbors {neighbors}" in visitor.press(field, keys).read("[role=status]")
    assert "Neighbors 6" in visitor.press(NEIGHBORS, f"6{ENTER}").read("[role=status]")
    assert visitor.press(NEIGHBORS, f"99{ENTER}").read(NEIGHBORS, "element.value") == "6"
    assert visitor.read("#plot-map", "element.firstElementChild.clientHeight") > 100

    visitor.click("#copy-link")
    other_browsers.eventually(lambda: visitor.read("#link", "element.matches(':popover-open')"))
    assert not visitor.click("#link button").read("#link", "element.matches(':popover-open')")

    underline = "(({ textDecorationLine: line, borderBottomStyle: border }) => [line, border])"
    assert visitor.read(".term", f"{underline}(getComputedStyle(element))") != ["none", "none"]
    assert "Neighbors 6" in visitor.open(server.url).read("[role=status]")
