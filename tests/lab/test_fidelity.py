"""The scores, their parts, and the numbers of new points."""

import pickle
from contextvars import copy_context

import numpy as np
import pytest
from numpy.testing import assert_allclose

from umap_lab.core.distances import standardize
from umap_lab.core.types import no_progress
from umap_lab.lab import progress
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES, derive, look_up
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

SCORES = ["recall", "trustworthiness", "distance_correlation", "label_agreement", "new_label_agreement"]


def snapshot(**changes):
    return Snapshot(Settings().edited_to_suit(changes))


def value(s, name, *about):
    return look_up(s, Ref(name, about))[1]


def test_each_score_is_one_job_that_a_worker_can_take():
    s, jobs = snapshot(data="ring", size=101, new_points="placed"), []
    assert s.placement

    def run(stage, rows, job):
        jobs.append(stage)
        return pickle.loads(pickle.dumps(job))(progress=no_progress)

    context = copy_context()
    context.run(progress.runner.set, run)
    scores = [context.run(value, s, name) for name in SCORES * 2]
    assert jobs == ["Scoring the map"] * len(SCORES)
    assert len(set(scores)) == len(SCORES)


@pytest.mark.parametrize("data", ["noise", "grid"])  # The grid's distances tie.
def test_the_points_parts_add_up_to_each_score(data):
    s, n, k = snapshot(data=data, size=100), 100, 15

    def whole(part):
        return sum(value(s, part, i) for i in range(n))

    assert whole("found_again") / (n * 14) == pytest.approx(value(s, "recall"))
    assert whole("label_matches") / (n * k) == pytest.approx(value(s, "label_agreement"))
    worst = n * k * (2 * n - 3 * k - 1) / 2
    assert 1 - whole("trust_penalty") / worst == pytest.approx(value(s, "trustworthiness"))
    for i in range(n):
        if worked := derive(s, Ref("trust_penalty", (i,))).expression:
            assert worked.evaluate() == value(s, "trust_penalty", i)


@pytest.mark.parametrize(
    "changes", [{}, {"standardize": "yes"}, {"metric": "cosine"}, {"new_points": "outlier"}], ids=str
)
def test_the_newest_points_numbers_follow_from_the_data(changes):
    s = snapshot(**{"data": "blobs", "new_points": "placed"} | changes)
    seen, waiting = set(), [Ref("newest_map_gap"), Ref("newest_source_gap"), Ref("newest_row_sum")]
    while waiting:
        derivation = derive(s, ref := waiting.pop())
        if worked := derivation.expression:
            assert worked.evaluate() == pytest.approx(look_up(s, ref)[1]), ref
        found = {part.ref for part in (*(worked.terms() if worked else ()), *derivation.see)} - seen
        waiting += [ref for ref in found if ref.name.startswith("newest")]
        seen |= found
    assert {"newest_feature", "newest_sigma"} <= {ref.name for ref in seen}
    nearest = value(s, "newest_weight", int(s.placement.neighbors.indices[-1, 0]))
    assert value(s, "newest_row_sum") - nearest == pytest.approx(np.log2(15))


def test_without_new_points_their_numbers_are_zero_and_say_why():
    s = snapshot(data="blobs", new_points="held-back")
    for name in (name for name in QUANTITIES if name.startswith("new")):
        ref = Ref(name, (0,) * len(QUANTITIES[name].kinds))
        assert look_up(s, ref)[1] == 0
        assert "0 because" in derive(s, ref).sentence


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_standardizing_like_another_table(unit):
    fitted, new = np.array([[1.0, 7], [5, 7]]), np.array([[3.0, 7], [11, 9]])
    assert_allclose(standardize(new * unit, like=fitted * unit), [[0, 0], [4, 0]], atol=1e-12)


def test_new_points_take_the_units_of_the_fitted_rows():
    prepared = snapshot(data="penguins", new_points="placed", standardize="yes").settings.prepared
    fitted = prepared.fitted.points
    assert_allclose(prepared.new_features, (prepared.new_points - fitted.mean(axis=0)) / fitted.std(axis=0))
