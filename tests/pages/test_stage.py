"""Pages as state, actions and a render, and the stage that they share."""

import re

import pytest

from pages.visiting import do, text, visit
from umap_lab.core.types import InputError
from umap_lab.pages.open_lab.state import TABS
from umap_lab.pages.page import NOT_UNDERSTOOD
from umap_lab.pages.views import VIEWS

LAB = "?lesson=explore"


@pytest.mark.parametrize("query", ["?lesson=eight-points", LAB, "?lesson=practice", "?lesson=lessons"])
def test_a_render_changes_nothing(query):
    visitor = visit(query)
    page, first = visitor.page, visitor.render()
    assert visitor.page is page
    assert visitor.render().regions == first.regions == visit(query).render().regions


def test_an_action_leaves_the_earlier_state_as_it_was():
    lab = visit(LAB)
    before = lab.page
    do(lab, "edit", name="neighbors", value=5)
    assert (before.settings["neighbors"], lab.page.settings["neighbors"]) == (3, 5)
    assert hash(before.scene()) == hash(visit(LAB).page.scene())


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("render", {}),
        ("predict", {"choice": 0}),  # A lesson's action
        ("pick", {}),
        ("pick", {"row": "x"}),
        ("pick", {"row": 0, "page": 1}),
        ("edit", {"name": "min_dist", "value": [1]}),
        ("show_tool", {"tool": "nope"}),
    ],
)
def test_only_a_pages_own_actions_can_be_called_and_only_as_declared(name, arguments):
    with pytest.raises(InputError, match=NOT_UNDERSTOOD):
        visit(LAB).act(name, arguments)


def test_the_drawer_is_shut_until_a_number_is_chosen():
    lab = visit(LAB)
    assert text(lab, "tabs") == text(lab, "card") == ""
    assert "Loss 19.98" in text(lab, "readouts")
    do(lab, "choose", ref="loss")
    assert "Loss = 19.979075" in text(lab, "card")


def test_tables_have_three_decimals_and_six_at_the_flick_of_a_switch():
    lab = visit(f"{LAB}&tab=point")
    assert "1.530" in text(lab, "tabs") and not re.search(r"\d\.\d{4}", text(lab, "tabs"))
    do(lab, "show_decimals", precise=True)
    assert "1.529706" in text(lab, "tabs")


def test_any_pane_can_be_enlarged_and_put_back():
    lab = visit(LAB)
    do(lab, "enlarge", pane="map")
    assert re.findall(r'enlarged" id="view-(\w+)"', lab.render().regions["views"]) == ["map"]
    do(lab, "enlarge")
    assert "enlarged" not in lab.render().regions["views"]


def test_up_to_four_maps_stand_together_and_a_link_brings_them_back():
    lab = visit(LAB)
    for neighbors in (4, 5, 6):
        do(lab, "pin")
        do(lab, "edit", name="neighbors", value=neighbors)
    with pytest.raises(InputError, match="Up to 4 maps"):
        do(lab, "pin")
    assert len(lab.render().plots) == 4
    assert "Pin 2: Neighbors 4" in text(visit(lab.link), "views")
    do(lab, "take_up", place=0)
    do(lab, "unpin", place=1)
    assert [run["neighbors"] for run in (lab.page.settings, *lab.page.pins)] == [3, 6, 5]


def test_one_click_sets_the_three_methods_side_by_side():
    lab = visit(LAB)
    do(lab, "compare_methods")
    assert [run["method"] for run in (*lab.page.pins, lab.page.settings)] == ["pca", "tsne", "umap"]
    assert len(lab.render().plots) == 4


def test_a_bad_link_leaves_the_stored_lab_alone_until_the_lab_is_used():
    stored = visit(f"{LAB}&data=bridge").render().stored
    lab = visit(f"{LAB}&neighbors=x", stored)
    assert "This link does not work" in lab.greeting
    assert "explore" not in lab.render().stored
    do(lab, "edit", name="neighbors", value=4)
    assert "neighbors=4" in lab.render().stored["explore"]


@pytest.mark.parametrize("data", ["two-groups", "five-points", "penguins"])
@pytest.mark.parametrize("method", ["umap", "tsne", "pca"])
def test_every_tab_and_tool_opens_under_every_method_with_no_broken_number(data, method):
    lab = visit(f"{LAB}&data={data}&method={method}")
    assert lab.greeting == ""
    do(lab, "pin")
    for tool in lab.page.tools:
        do(lab, "show_tool", tool=tool)
        assert text(lab, "guide")
    for tab in lab.page.scene().tabs:
        do(lab, "show_tab", tab=tab)
        assert not re.search(r"\b(nan|inf|None)\b", text(lab, "tabs") + text(lab, "card")), tab


def test_the_labs_tabs_are_views():
    assert set(TABS) <= VIEWS.keys()


def test_a_dominant_feature_is_named_below_the_map_until_it_is_standardized():
    lab = visit(f"{LAB}&data=penguins")
    assert "body_mass_g holds" in text(lab, "readouts")
    do(lab, "edit", name="standardize", value="yes")
    assert "body_mass_g" not in text(lab, "readouts")
