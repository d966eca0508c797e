"""Settings, links, what-if edits and diagnostics."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import umap_lab
from umap_lab.core.types import InputError
from umap_lab.data.catalogue import LABELS, SMALL_SETS
from umap_lab.data.notation import read_number
from umap_lab.lab import what_if
from umap_lab.lab.changes import graph_changes
from umap_lab.lab.diagnostics import diagnose
from umap_lab.lab.links import Link, read_link, read_query
from umap_lab.lab.parts import has_control
from umap_lab.lab.settings import SETTINGS, Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import status_line

CONTROLS = sorted(name for name, declaration in SETTINGS.items() if has_control(declaration))
FITTED = Settings().edited({"data": "bridge", "neighbors": 4, "iterations": 200, "point": "P3"})


def follow(query):
    return read_link(read_query(query), Settings())


@pytest.mark.parametrize(
    "change", [{"data": "scaled"}, {"neighbors": 5}, {"min_dist": 0}, {"metric": "cosine"}]
)
def test_a_new_run_starts_at_step_0(change):
    assert FITTED.edited(change)["iterations"] == 0


@pytest.mark.parametrize("change", [{"point": "P5"}, {"sigma": 2}, {"neighbors": "4"}, {"min_dist": "0,2"}])
def test_other_edits_keep_the_step(change):
    assert FITTED.edited(change)["iterations"] == 200


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"neighbors": 8}, "Neighbors must be a whole number from 2 to 7, not “8”"),
        ({"neighbors": 3.5}, "whole number"),
        ({"min_dist": "nan"}, "Min distance must be from 0 to 1"),
        ({"point": "P9"}, "Inspect point must be P1, "),
        ({"colour": "red"}, "no setting “colour”"),
        ({"data": "digits", "solver": "full-pair"}, "Solver must be sampled"),
        ({"data": "five-points", "metric": "cosine"}, "Row 1 is all zeros"),
        ({"points": "A:1,2,3;B:1,2,3;C:1,2,3"}, "identical"),
        ({"points": "A:1;B:2;C:3"}, "needs 3 features"),
        ({"points": "A:1,2,3;A:1,2,4;C:1,2,5"}, "id of its own"),
    ],
)
def test_a_refused_edit_names_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        FITTED.edited(change)


def test_the_convention_moves_the_largest_k():
    counting_itself = Settings().edited({"convention": "umap-learn", "neighbors": 8})
    assert counting_itself.edited({"convention": "paper"})["neighbors"] == 7


@pytest.mark.parametrize("text", ["0,62", ".62", "6.2e-1", " 0. 62 ", "+0.620", "62E−2"])
def test_numbers_as_people_type_them(text):
    assert read_number(text) == 0.62


@given(st.text(max_size=12) | st.text("0123456789.,e-−+ _∞", max_size=8))
def test_any_text_is_a_finite_number_or_a_message(text):
    try:
        value = read_number(text)
    except InputError as error:
        assert "number" in str(error)
    else:
        assert np.isfinite(value)


def test_the_documented_link():
    link = follow(
        "?lesson=explore&data=bridge&neighbors=4&min_dist=0.2&iterations=200&point=P3&utm_source=mail"
    )
    assert link.settings == FITTED
    assert status_line(Snapshot(link.settings)) == (
        "Bridge · Neighbors 4 · Min distance 0.2 · Iterations 200 · Inspect P3 · Components 1 · Loss 1.335431"
    )


@st.composite
def reachable_settings(draw):
    settings = Settings().edited_to_suit({"data": draw(st.sampled_from(sorted(LABELS)))})
    for name in draw(st.lists(st.sampled_from(sorted({*CONTROLS} - {"seed", "sigma", "size"})), max_size=6)):
        try:
            settings = settings.edited_to_suit({name: draw(st.sampled_from(settings.allowed(name).values()))})
        except InputError:  # A zero vector under cosine
            continue
    if settings.dataset.hand_sized and draw(st.booleans()):
        values = draw(st.tuples(*[st.floats(0.1, 1e6)] * len(settings.dataset.features)))
        settings = settings.edited({"points": what_if.add(settings, values), "sigma": values[0]})
    return settings


@given(reachable_settings(), st.none() | reachable_settings())
def test_a_link_restores_any_state(settings, pinned):
    link = Link(settings, (pinned,) if pinned else (), "forces")
    assert follow(link.query()) == link


@given(
    st.lists(
        st.tuples(
            st.sampled_from([*SETTINGS, "wanted_neighbors", "pinned", "x"]),
            st.text(max_size=9) | st.integers(-2, 9),
        )
    )
)
def test_a_garbled_link_gives_settings_that_work_or_a_message(fields):
    try:
        link = follow("&".join(f"{name}={value}" for name, value in fields))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert "Loss" in status_line(Snapshot(link.settings))


def test_the_page_and_embed_give_one_map():
    s = Snapshot(Settings().edited_to_suit({"data": "blobs", "seed": 3}))
    np.testing.assert_array_equal(s.positions, umap_lab.embed(s.dataset.points, seed=3))


def test_placing_new_points_leaves_the_map():
    held, placed = (
        Snapshot(Settings().edited_to_suit({"data": "blobs", "new_points": n}))
        for n in ("held-back", "placed")
    )
    np.testing.assert_array_equal(held.positions, placed.positions)
    assert (held.placement, placed.positions.shape, placed.placement.positions.shape) == (
        None,
        (216, 2),
        (54, 2),
    )


def test_rescaling_one_feature_reports_the_neighbors_and_weights_that_change():
    rails = Settings().edited_to_suit({"data": "two-rails"})
    before, after = Snapshot(rails), Snapshot(rails.edited({"points": what_if.rescale(rails.dataset, 0, 10)}))
    np.testing.assert_array_equal(after.dataset.points, SMALL_SETS["two-rails-rescaled"].points)
    assert graph_changes(before, after).neighbors[0] == ("A", ["E"], ["C"])
    assert graph_changes(before, after).weights[0] == ("A", "E", 0)
    assert graph_changes(before, before).weights == []


def test_removing_the_inspected_point_moves_on_to_another():
    edited = FITTED.edited({"points": what_if.remove(FITTED.dataset, "P3")})
    assert (edited["point"], len(edited.dataset), edited["iterations"]) == ("P1", 7, 0)
    assert edited.edited({"data": "two-groups"})["points"] is None


@pytest.mark.parametrize(
    ("data", "title", "evidence"),
    [
        ("duplicate-pair", "Duplicates", "A = B."),
        ("tied-cross", "Tie at the last neighbor", "Points D and E are equally far from point A."),
        ("tied-cross", "σ on its floor", "3.000 for A. The target is 2.000"),
        ("one-real-neighbor", "3 separate components", "{A and B}, {C and D} and {E and F}"),
        ("incoming-edges", "One-way edges", "D→C and E→C"),
    ],
)
def test_diagnostics_name_their_points(data, title, evidence):
    findings = {
        found.title: found.evidence for found in diagnose(Snapshot(Settings().edited_to_suit({"data": data})))
    }
    assert evidence in findings[title]


def test_an_ordinary_graph_has_no_findings():
    assert diagnose(Snapshot(Settings().edited({"neighbors": 7}))) == []


@pytest.mark.parametrize(
    ("name", "typed", "meant"), [("seed", "1e-200", 0), ("neighbors", "4.0000000001", 4)]
)
def test_a_value_within_rounding_of_a_step_is_that_step(name, typed, meant):
    assert repr(Settings().edited({name: typed})[name]) == repr(meant)


@pytest.mark.parametrize(("asked", "size"), [(2000, 2000), (20_000, 10_000)])
def test_the_mammoth_follows_its_size(asked, size):
    settings = Settings().edited_to_suit({"data": "mammoth"}).edited({"size": asked})
    assert (len(settings.dataset), settings["size"]) == (size, size)
    assert Settings().edited_to_suit(settings.as_text()).dataset is settings.dataset
