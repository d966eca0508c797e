"""Broken lesson files are named, with the place and the cause."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umap_lab.pages.checking import problems_of
from umap_lab.teaching.prose import prose

HERE = Path(__file__).parent
EVERY_KIND = (HERE / "every-kind.toml").read_text(encoding="utf-8")
GOOD = """
title = "Mine"
controls = ["neighbors"]
allowed.neighbors = { from = 3, to = 6 }

[runs]
before = { data = "two-groups", neighbors = 3 }
after = { from = "before", neighbors = 6 }

[[experiments]]
id = "pieces"
title = "Pieces"
start = "before"
goal = "after"
question = "The graph is in {before.components} pieces. What happens at {after.neighbors} neighbors?"
task = "Turn it."
watch = ["edges"]
takeaway = "They join."

[[experiments.predictions]]
id = "join"
text = "The pieces join."
feedback = "Yes."
claim = ["after.components", "<", "before.components"]

[[experiments.predictions]]
id = "stay"
text = "They stay."
feedback = "No."
claim = ["after.components", "=", "before.components"]
"""


def problems(text, encoding="utf-8"):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(HERE / "figure.svg", folder)
        (path := Path(folder) / "mine.toml").write_text(text, encoding=encoding)
        [(_, found)] = problems_of([path])
    return [problem.removeprefix(folder) for problem in found]


def test_every_kind_of_step_passes():
    assert problems(EVERY_KIND) == []


def test_a_good_lesson_passes_however_it_was_saved():
    assert problems(GOOD) == problems(GOOD.replace("\n", "\r\n"), "utf-8-sig") == []
    assert problems(GOOD.replace('goal = "after"', 'until = ["now.components", "=", 1]')) == []
    assert "not UTF-8" in problems(GOOD, "utf-16")[0]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("task =", "tsak =", "experiments[1].tsak: Unknown key"),
        ('title = "Pieces"', "", "experiments[1].title: This is missing"),
        ('task = "Turn it."', "", "experiments[1]: A `task` and its `goal`"),
        ("neighbors = 6", "neighbours = 6", "runs.after: There is no setting “neighbours”"),
        ("neighbors = 6", "neighbors = 60", "runs.after: Neighbors must be"),
        (
            "{before.components}",
            "{before.componets}",
            "experiments[1].question: Unknown quantity “componets”",
        ),
        ('["edges"]', '["w(P1, P9)"]', "experiments[1].watch: Two groups has no point “P9”"),
        ('start = "before"', 'start = "befor"', "experiments[1].start: Unknown run “befor”"),
        ('goal = "after"', 'goal = "before"', "experiments[1].goal: The goal is already met"),
        ('["neighbors"]', '["min_dist"]', "experiments[1].goal: The goal cannot be reached"),
        ("to = 6", "to = 5", "experiments[1].goal: The goal cannot be reached: Neighbors must be"),
        ("to = 6", "to = 9", "experiments[1].allowed.neighbors: Neighbors must be"),
        ('goal = "after"', 'until = ["now.components", "=", 5]', "experiments[1].until: The goal cannot be"),
        (
            '"=", "before',
            '"<=", "before',
            "experiments[1].predictions: Exactly one choice must hold, but join and",
        ),
        (
            '"<", "before',
            '">", "before',
            "experiments[1].predictions: Exactly one choice must hold, but none",
        ),
        ('title = "Mine"', 'title = "Mine"\nviews = ["mapp"]', "experiments[1].views: Unknown view “mapp”"),
        ('title = "Mine"', 'title = "Mine', "line 2"),
        ('id = "stay"', 'id = "join"', "an id of its own"),
    ],
)
def test_each_mistake_is_named_with_its_place(old, new, expected):
    first = problems(GOOD.replace(old, new))[0]
    assert first.startswith("/mine.toml: ") and expected in first


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            '"<", 2]\nsolution = "fitted"',
            '"<", 0.1]\nsolution = "fitted"',
            "The solution does not meet the goal",
        ),
        ('solution = "fitted"', "", "Name a run as the `solution`"),
        ('">", 4]', '">", 40]', "steps[2].pick: No point is right"),
        ('labels = ["high"]', 'labels = ["hihg"]', "Did you mean high?"),
        ('labels = ["high"]', 'points = ["B", "C", "E", "F"], purity = 1, coverage = 1', "No plain loop"),
        (
            "set = { iterations = 200 }",
            "set = { iterations = 100 }",
            "steps[5].until: The goal cannot be reached",
        ),
        ("set = { iterations = 200 }", "set = { iterations = 900 }", "steps[5].buttons[1]: Iterations must"),
        ('movable = ["C"]', 'movable = ["A"]', "The solution does not meet the goal"),
    ],
)
def test_a_step_that_cannot_be_completed_is_named(old, new, expected):
    [problem] = problems(EVERY_KIND.replace(old, new))
    assert expected in problem


def test_all_of_a_files_mistakes_are_named_at_once_and_each_only_once():
    text = GOOD.replace("task =", "tsak =").replace("{before.components}", "{before.componets}")
    text = text.replace('["edges"]', '["edgs", "w(P1, P9)"]').replace('"Mine"', '"Mine"\nviews = ["mapp"]')
    text = text.replace("[runs]", "minutes = 0\n[runs]\nodd = { neighbors = 60 }\nodder = { from = 'odd' }")
    places = [problem.split(": ")[1] for problem in problems(text)]
    assert sorted(places) == [
        *(f"experiments[1].{key}" for key in ("question", "tsak", "views", "watch", "watch")),
        *("minutes", "runs.odd"),
    ]


VALUES = [
    "0",
    "-1",
    "1e999",
    "nan",
    '""',
    '"{a.b}"',
    "[]",
    "[[]]",
    "{}",
    "true",
    '["x", "<", 1]',
    '"$\\\\frac$"',
    "2027-01-01",
]


@given(
    st.sampled_from([n for n, line in enumerate(GOOD.splitlines()) if " = " in line]), st.sampled_from(VALUES)
)
def test_any_wrong_value_passes_or_gets_a_message(line, value):
    lines = GOOD.splitlines()
    lines[line] = f"{lines[line].split(' = ')[0]} = {value}"
    assert all(
        problem.startswith("/mine.toml: ") and "\n" not in problem for problem in problems("\n".join(lines))
    )


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[x](javascript:alert(1))",
        "![x](http://example.org/x.png)",
        r"$\text{<script>alert(1)</script>}$",
        r"$\href{javascript:alert(1)}{x}$",
        r"$\style{background:url(http://example.org)}{x}$",
    ],
)
def test_lesson_text_runs_no_script_and_fetches_nothing(text):
    assert not any(part in prose(text) for part in ("<script", "<img", 'href="javascript', "style="))


def test_lesson_text_has_markdown_formulas_and_terms():
    html = prose(r"**Each** component has $\sigma_i$.")
    assert all(part in html for part in ("<strong>Each", 'popovertarget="term-component"', "<msub>"))
