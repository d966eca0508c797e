"""Seeded nonsense through each parser. It may get a message; it may never get a traceback."""

import json
from contextlib import suppress
from urllib.parse import urlencode

from hypothesis import given, settings
from hypothesis import strategies as st

from umap_lab.core.types import InputError
from umap_lab.data.catalogue import SMALL_SETS
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.settings import SETTINGS
from umap_lab.pages.checking import problems_of
from umap_lab.pages.open_lab.tools import TOOLS
from umap_lab.pages.page import Visit
from umap_lab.pages.site import Site
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.course import BUILT_IN, load_course

SITE = Site(load_course())
MARKUP = "<img src=x>"
NUMBERS = ["0", "1", "2", "3", "7", "-1", "0.5", "0,3", "200", "1e-200", "1e200", "1e299", "1e999", "nan"]
WORDS = [
    "",
    " ",
    MARKUP,
    "P2",
    "A",
    "yes",
    "last",
    "cosine",
    "manhattan",
    "umap-learn",
    "sampled",
    "spectral",
    "pca",
]
numbers = st.sampled_from(NUMBERS)
values = numbers | st.sampled_from([*WORDS, *SMALL_SETS]) | st.text(max_size=5)
rows = st.lists(st.tuples(st.sampled_from([*"ABCDE", MARKUP]), numbers, numbers, numbers), max_size=5).map(
    lambda rows: ";".join(f"{name}:{','.join(cells)}" for name, *cells in rows)
)
queries = st.dictionaries(st.sampled_from([*SETTINGS, "tab", "step", "lesson"]), values, max_size=3).map(
    urlencode
)
small = st.integers(0, 4)
refs = st.builds(lambda name, *at: ":".join([name, *map(str, at[: len(QUANTITIES[name].kinds)])]),
                 st.sampled_from(list(QUANTITIES)), small, small)  # fmt: skip
ARGUMENTS = {
    "edit": {"name": st.sampled_from(list(SETTINGS)), "value": values},
    "choose": {"ref": refs, "deeper": st.booleans()},
    "show_tab": {"tab": st.sampled_from(list(VIEWS))},
    "place_point": {
        "values": st.lists(numbers, min_size=3, max_size=3),
        "how": st.sampled_from(["move", "add"]),
    },
    "rescale": {"feature": small, "factor": numbers},
    "show_numbers": {"shown": st.booleans()},
    "show_tool": {"tool": st.sampled_from(list(TOOLS))},
    "select": {"rows": st.lists(small, max_size=3)},
    "unpin": {"place": small},
    "take_up": {"place": small},
    "pick": {"row": small},
    "download": {"kind": st.sampled_from(["csv", "svg"])},
    **{
        name: {}
        for name in (
            "pin",
            "compare_methods",
            "reset",
            "back",
            "film",
            "duplicate_point",
            "remove_point",
            "restore_points",
        )
    },
}
actions = st.one_of(
    st.tuples(st.just(name), st.fixed_dictionaries(given)) for name, given in ARGUMENTS.items()
)


def shown(visitor):
    frame = visitor.render()
    assert MARKUP not in "".join(frame.regions.values())
    return frame


@given(queries, rows, queries | st.text(max_size=9))
def test_any_link_opens_a_page(query, points, pinned):
    for link in (query, urlencode({"lesson": "explore", "points": points, "pinned": pinned}), pinned):
        assert shown(SITE.open(Visit(f"?{link}", {}))).regions


@given(st.lists(actions, min_size=4, max_size=12))
def test_any_use_of_the_open_lab_ends_at_a_link_that_restores_it(moves):
    lab = SITE.open(Visit("?lesson=explore", {}))
    for name, arguments in moves:
        with suppress(InputError):
            lab.act(name, arguments)
        frame = shown(lab)
    restored = SITE.open(Visit(frame.link, {}))
    assert (restored.greeting, restored.page.settings, restored.page.pins) == (
        "",
        lab.page.settings,
        lab.page.pins,
    )


@given(
    st.sampled_from(["neighbors", "scaling", "free", MARKUP]),
    st.dictionaries(st.sampled_from([*SETTINGS, "points"]), values, max_size=3),
    st.dictionaries(
        st.sampled_from(["first_prediction", "prediction", "explanation"]), values | st.just("join")
    ),
)
def test_any_stored_progress_opens(step, changes, record):
    progress = {"format": 1, "step": step, "settings": changes, "records": {step: record}}
    visit = Visit("?lesson=eight-points", {"lesson:eight-points": json.dumps(progress)})
    assert json.loads(shown(SITE.open(visit)).stored["lesson:eight-points"])["records"].keys() == {step}


LINES = (BUILT_IN / "eight-points.toml").read_text(encoding="utf-8").splitlines()
SETTING = [n for n, line in enumerate(LINES) if " = " in line and not line.startswith(("text", "feedback"))]
TOML = [
    "3",
    "-1",
    "nan",
    "true",
    "[]",
    "[3]",
    "[[]]",
    "{}",
    '""',
    '"x"',
    '["x"]',
    '"{x.y}"',
    '"$\\\\frac{$"',
    "2027-01-01",
]


@settings(max_examples=40)
@given(st.sampled_from(SETTING), st.sampled_from(TOML))
def test_a_broken_lesson_is_named_or_can_be_served(tmp_path_factory, line, value):
    folder = tmp_path_factory.mktemp("lesson")
    lines = [*LINES[:line], f"{LINES[line].split(' = ')[0]} = {value}", *LINES[line + 1 :]]
    (folder / "mine.toml").write_text("\n".join(lines), encoding="utf-8")
    [(path, problems)] = problems_of([folder / "mine.toml"])
    assert all(problem.startswith(f"{path}: ") for problem in problems)
    assert problems or shown(Site(load_course(folder)).open(Visit("?lesson=mine", {}))).regions
