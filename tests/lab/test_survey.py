"""The numbers that question a map, and their cards."""

import itertools

import numpy as np
import pytest

from umap_lab.core.checks.features import largest
from umap_lab.core.checks.islands import find_islands
from umap_lab.data.catalogue import built_in
from umap_lab.lab.colors import color_values
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES, derive, exists, groups, keeping, look_up
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.survey import group
from umap_lab.lab.verdicts import caption

OURS = [
    name
    for name, entry in QUANTITIES.items()
    if entry.derive.__module__ in (groups.__name__, keeping.__name__)
]


def snapshot(**changes):
    return Snapshot(Settings().edited_to_suit(changes))


def test_lassoing_the_b_cells_on_scanpys_map_names_their_genes():
    cells = built_in("blood-cells", 0)
    island = find_islands(cells.own_map.positions)
    of_b_cells = np.bincount(island[(np.array(cells.classes) == "CD19+ B") & (island >= 0)]).argmax()
    chosen = group(snapshot(data="blood-cells", selection=np.flatnonzero(island == of_b_cells).tolist()))
    assert [cells.measured.names[g] for g in largest(chosen.effects, 3)] == ["CD79A", "CD79B", "MS4A1"]
    assert chosen.evidence.verdict == "backed"


@pytest.mark.parametrize(
    "changes",
    [
        {"data": "two-groups", "selection": [0]},
        {"data": "bridge", "selection": [0, 1, 2, 3], "rival": [3, 4], "metric": "cosine"},
        {"data": "penguins", "selection": list(range(100)), "standardize": "yes", "metric": "manhattan"},
        {"data": "blood-cells", "selection": ["CD19+ B"], "rival": ["Dendritic"]},
    ],
    ids=lambda changes: changes["data"],
)
def test_each_card_works_out_its_number(changes):
    s = snapshot(**changes)
    for name in OURS:
        for args in itertools.product(*([0, 1] for _ in QUANTITIES[name].kinds)):
            if exists(s, ref := Ref(name, args)):
                (label, value), card = look_up(s, ref), derive(s, ref)
                assert np.isfinite(value) and card.sentence.endswith("."), label
                if card.expression:
                    assert card.expression.evaluate() == pytest.approx(value, abs=1e-9), label


def test_the_shares_of_a_groups_edges_make_a_whole():
    s = snapshot(data="penguins", selection=["Adelie"])
    shares = [look_up(s, Ref("edges_to", (c,)))[1] for c in range(3)]
    assert shares[0] == 0 < shares[1]
    assert sum(shares) + look_up(s, Ref("edges_inside"))[1] == pytest.approx(100)


def test_a_second_group_takes_the_place_of_the_rest():
    s = snapshot(data="penguins", selection=["Adelie"], rival=["Chinstrap"])
    chinstraps = s.dataset.points[np.array(s.dataset.classes) == "Chinstrap"]
    assert look_up(s, Ref("mean_elsewhere", (0,)))[1] == pytest.approx(chinstraps[:, 0].mean())


def test_a_selection_of_everything_has_nothing_to_be_compared_with():
    assert not exists(snapshot(selection=list(range(8))), Ref("effect_size", (0,)))


def test_the_caption_is_the_mean_of_the_color():
    s = snapshot(data="blobs", color="kept", neighbors=5)
    assert caption(s) == f"keeps {color_values(s).mean():.0%} of neighbors"


@pytest.mark.parametrize("slip", ["one missed", "one too many"])
def test_a_slip_of_the_lasso_does_not_change_the_verdict(slip):
    in_island = np.array(built_in("apples", 0).classes) == "Group A"
    rows, others = np.flatnonzero(in_island).tolist(), np.flatnonzero(~in_island).tolist()
    rows = rows[1:] if slip == "one missed" else [*rows, others[0]]
    assert group(snapshot(data="apples", selection=rows)).evidence.verdict == "backed"
