import numpy as np
import pytest

from umap_lab.core.checks.stability import align, compare, fit_again, point_stability, stays_apart

RNG = np.random.default_rng(0)


def test_aligning_undoes_moving_turning_mirroring_and_resizing():
    target = RNG.normal(size=(30, 2))
    assert align(7 * target @ np.array([[0.6, 0.8], [0.8, -0.6]]) + 3, target) == pytest.approx(target)


def test_a_true_gap_stays_and_an_invented_gap_and_a_misplaced_point_do_not():
    points = np.random.default_rng(1).normal(size=(240, 3)) * [3, 2, 1]
    points[120:, 0] += 60
    drawn = np.where(np.arange(240) < 120, points[:, 1] > 0, 2)  # The map tears the first cloud in two.
    positions = points[:, :2] + np.array([[0, 0], [0, 20], [0, 0]])[drawn]
    positions[-1], drawn[-1] = positions[0], drawn[0]
    refits = compare(fit_again(points), positions)
    assert len({each.seed for each in refits}) == 5 and len({each.k for each in refits}) > 2
    assert all(stays_apart(each.island, drawn == 1, drawn == 2) for each in refits)
    assert not any(stays_apart(each.island, drawn == 0, drawn == 1) for each in refits)
    stability = point_stability(refits)
    assert stability[-1] == 0
    assert np.median(stability) > 0.7
