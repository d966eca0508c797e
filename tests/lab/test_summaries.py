"""Gaps and widths of classes, and the finding that neighbors follow the labels."""

import pytest

from umap_lab.data.catalogue import TypedData
from umap_lab.lab.diagnostics import diagnose
from umap_lab.lab.quantities import derive, look_up, resolve
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

POINTS = {"A": [-1, 0], "B": [0, 0], "C": [1, 0], "D": [6, 6], "E": [6, 8], "F": [6, 10]}


def labeled(classes, **settings):
    data = TypedData(label="Six", points=POINTS, classes=list(classes)).make("six")
    return Snapshot(Settings.of(data, **{"neighbors": 2, **settings}))


@pytest.mark.parametrize(
    ("name", "value"), [("source_gap(L, R)", 10), ("source_width(L)", 2 / 3), ("source_width(R)", 4 / 3)]
)
def test_gaps_and_widths(name, value):
    s = labeled("LLLRRR")
    assert look_up(s, resolve(s, name))[1] == pytest.approx(value)


@pytest.mark.parametrize("standardize", ["no", "yes"])
@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("source_gap(L, R)", "feature"),
        ("source_width(L)", "feature"),
        ("map_gap(L, R)", "x"),
        ("map_width(R)", "y"),
    ],
)
def test_they_are_worked_out_all_the_way_back(name, origin, standardize):
    s = labeled("LLLRRR", standardize=standardize)
    waiting, ends = [resolve(s, name)], set()
    while waiting:
        ref = waiting.pop()
        if worked := derive(s, ref).expression:
            assert worked.evaluate() == pytest.approx(look_up(s, ref)[1])
            waiting += [part.ref for part in worked.terms()]
        else:
            ends.add(ref.name)
    assert origin in ends <= {"feature", "x", "y"}


def test_neighbors_that_follow_the_labels_are_pointed_out():
    def evidence(classes):
        return [found.evidence for found in diagnose(labeled(classes)) if "labels" in found.title]

    assert evidence("LLLRRR") == [
        "Most neighbors share their point's label: 100% for L and 100% for R. By chance alone, 40% would."
    ]
    assert evidence("LRLRLR") == evidence("LLLLLL") == evidence("ABCDEF") == []
