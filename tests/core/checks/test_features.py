import numpy as np
import pytest
from scipy.sparse import csr_array

from umap_lab.core.checks import features
from umap_lab.core.checks.features import closeness, effect_sizes, largest, profile, shares_of_distance

TABLE = np.random.default_rng(0).poisson(1, (400, 6)).astype(float)
TABLE[:100, 2] += 3
GROUP, REST = np.arange(100), np.arange(100, 400)


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_the_effect_is_cohens_d(form):
    ours, theirs = TABLE[GROUP], TABLE[REST]
    expected = (ours.mean(0) - theirs.mean(0)) / np.sqrt((ours.var(0) + theirs.var(0)) / 2)
    group = profile(form(TABLE), GROUP)
    assert effect_sizes(group, profile(form(TABLE), REST)) == pytest.approx(expected)
    assert group.present == pytest.approx((ours > 0).mean(0))
    assert largest(expected, 1) == [2]


def test_constant_features_have_no_effect_or_the_largest():
    table = np.column_stack([np.full(400, 0.1), np.arange(400) < 100])
    assert effect_sizes(profile(table, GROUP), profile(table, REST)).tolist() == [0, features.LARGEST_EFFECT]


def test_a_large_group_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(features, "MOST_VALUES", 6 * 250)
    sampled = profile(TABLE, REST)
    assert sampled.rows_read == 250
    assert sampled.mean == pytest.approx(TABLE[REST].mean(0), abs=0.1)


def test_shares_of_a_distance():
    assert shares_of_distance(np.zeros(3), np.array([3.0, 4, 0])) == pytest.approx([9 / 25, 16 / 25, 0])
    assert shares_of_distance(np.zeros(3), np.array([3.0, -4, 0]), power=1) == pytest.approx(
        [3 / 7, 4 / 7, 0]
    )
    assert not shares_of_distance(np.ones(3), np.ones(3)).any()


def test_two_points_are_near_through_what_is_unusual_in_both():
    first, second = np.array([1, 9, 1, 9, 1, 1.0]), np.array([1, 9, 1, 1, 1, 1.0])
    near = closeness(first, second, profile(TABLE, np.arange(400)))
    assert near.argmax() == 1
    assert near[3] < 0
