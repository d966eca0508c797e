"""Every derivation, evaluated by itself, gives the engine's value."""

import itertools

import pytest

from umap_lab.core.types import InputError
from umap_lab.data.catalogue import SMALL_SETS
from umap_lab.figures.pictures import picture_of
from umap_lab.figures.svg import svg
from umap_lab.lab.expressions import Ref, Writer
from umap_lab.lab.quantities import QUANTITIES, derive, exists, look_up, resolve, term
from umap_lab.lab.quantities.registry import names_of
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

CASES = [
    {"data": "two-groups"},
    {"data": "bridge", "neighbors": 4, "iterations": 50, "sigma": 0.7, "trials": 4, "pair_q": 0.05},
    {"data": "scaled", "neighbors": 7, "min_dist": 1, "iterations": 200, "pair_distance": 0},
    {"data": "bridge", "metric": "cosine", "connectivity": 1.5, "iterations": 1, "start": "random"},
    {"data": "bridge", "metric": "manhattan", "standardize": "yes", "connectivity": 0, "solver": "sampled"},
    {"data": "five-points", "points": "A:0;B:0;C:0;D:0;E:5", "neighbors": 2, "iterations": 3},
    *({"data": name, "iterations": 20} for name, data in SMALL_SETS.items() if data.opens_with),
    {"data": "bridge", "method": "tsne", "perplexity": 3, "exaggeration": 2, "iterations": 20},
    {"data": "tied-cross", "method": "tsne"},
    {"data": "bridge", "method": "pca", "standardize": "yes"},
    {"data": "bridge", "solver": "plain", "iterations": 3, "principal_components": 2},
    {"data": "five-points", "layout": "0,0;0,0;1,2;3,1;-1,1"},
    {"data": "blobs", "new_points": "outlier", "supervision": "shuffled"},
    {"data": "swiss-roll", "size": 500, "neighbors": 30},
]


def snapshot(changes):
    return Snapshot(Settings().edited_to_suit(changes))


def all_refs(s):
    for name, quantity in QUANTITIES.items():
        near = [0, *s.row(0).kept[:2], len(s.ids) - 1]
        every_point = s.dataset.hand_sized and len(quantity.kinds) < 3
        choices = [
            near if kind == "point" and not every_point else range(len(names_of(s, kind)))
            for kind in quantity.kinds
        ]
        refs = (Ref(name, args) for args in itertools.product(*choices))
        yield from (ref for ref in refs if exists(s, ref))


@pytest.mark.parametrize("changes", CASES, ids=str)
def test_every_derivation_gives_the_engines_value(changes):
    s = snapshot(changes)
    for ref in all_refs(s):
        label, value = look_up(s, ref)
        derivation = derive(s, ref)
        assert derivation.sentence.endswith("."), label
        if worked := derivation.expression:
            assert worked.evaluate() == pytest.approx(value, rel=1e-6, abs=1e-8), Writer().write(worked)
        for part in (*(worked.terms() if worked else ()), *derivation.see):
            assert exists(s, part.ref), label


@pytest.mark.parametrize("changes", CASES[:6], ids=str)
def test_a_zero_says_why(changes):
    s = snapshot(changes)
    for ref in all_refs(s):
        if ref.name in {"distance", "rho", "u", "w", "q", "pair_loss", "tension"} and not look_up(s, ref)[1]:
            assert "0 because" in derive(s, ref).sentence, ref


@pytest.mark.parametrize("changes", [CASES[1], CASES[5], CASES[-2]], ids=str)
def test_every_computed_number_has_a_picture(changes):
    s = snapshot(changes)
    for ref in {ref.name: ref for ref in all_refs(s)}.values():
        if QUANTITIES[ref.name].picture:
            assert "nan" not in svg(picture_of(s, ref))


@pytest.mark.parametrize("name", ["loss", "closest_pair", "mean_edge_distance", "components", "edges"])
def test_summaries_lead_back_to_raw_features(name):
    s = snapshot({"data": "bridge", "neighbors": 4, "iterations": 2})
    seen, waiting = set(), [Ref(name)]
    while waiting:
        ref = waiting.pop()
        derivation = derive(s, ref)
        parts = [*(derivation.expression.terms() if derivation.expression else ()), *derivation.see]
        found = {part.ref._replace(step=ref.step) if part.ref.step is None else part.ref for part in parts}
        waiting += found - seen
        seen |= found
    assert "feature" in {ref.name for ref in seen}


def test_the_sketchs_card():
    s = snapshot({"data": "bridge", "neighbors": 4})
    ref = resolve(s, "u(P1, P3)")
    assert term(s, ref).text == "0.537035"
    assert Writer().write(derive(s, ref).expression) == "exp(−max(0, 2.515949 − 1.529706) / 1.586386)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("los", "Did you mean loss"), ("w(P1)", r"w\(point, point\)"), ("rho(P9)", "no point “P9”")],
)
def test_a_bad_name_says_what_is_wrong(text, cause):
    with pytest.raises(InputError, match=cause):
        resolve(snapshot({}), text)
