import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from umap_lab.core import quality
from umap_lab.core.neighbors import nearest_neighbors
from umap_lab.core.quality import (
    distance_correlation,
    label_agreement,
    neighbor_recall,
    new_label_agreement,
    trustworthiness,
)
from umap_lab.core.types import InputError

POINTS = np.random.default_rng(0).normal(size=(800, 4))
LINE = np.array([[0.0, 0], [1, 0], [3, 0], [6, 0], [10, 0]])


def test_a_perfect_map_scores_one():
    points, turned = POINTS[:, :2], POINTS[:, 1::-1] * 3
    assert neighbor_recall(nearest_neighbors(points, 10).indices, turned) == 1
    assert trustworthiness(points, turned) == 1
    assert distance_correlation(points, turned) == pytest.approx(1)


def test_a_perfect_map_of_a_grid_is_trusted_despite_its_ties():
    grid = np.indices((10, 10)).reshape(2, -1).T * 0.1
    assert trustworthiness(grid, grid, 15) == 1


def test_recall_counts_shared_neighbors():
    # With the ends swapped, only C and D keep their nearest neighbor.
    assert neighbor_recall(nearest_neighbors(LINE, 1).indices, LINE[[4, 1, 2, 3, 0]]) == 2 / 5


def test_distance_correlation_is_spearmans_with_ties():
    points = POINTS[:60].round()
    expected = spearmanr(pdist(points), pdist(points[:, :2])).statistic
    assert distance_correlation(points, points[:, :2]) == pytest.approx(expected)


def test_equal_distances_correlate_with_nothing():
    assert distance_correlation(np.eye(5), LINE) == 0


def test_sampled_scores_are_near_the_exact_ones(monkeypatch):
    exact = trustworthiness(POINTS, POINTS[:, :2])
    monkeypatch.setattr(quality, "MOST_ROWS", 300)
    assert trustworthiness(POINTS, POINTS[:, :2]) == pytest.approx(exact, abs=0.02)
    expected = spearmanr(pdist(POINTS), pdist(POINTS[:, :2])).statistic
    assert distance_correlation(POINTS, POINTS[:, :2]) == pytest.approx(expected, abs=0.01)


def test_trustworthiness_refuses_too_many_neighbors():
    with pytest.raises(InputError, match="from 1 to 2 neighbors for 5 points"):
        trustworthiness(LINE, LINE, 3)


def test_label_agreement():
    labels = np.array([0, 0, 1, 1, 1])
    assert label_agreement(LINE, labels, 1) == 4 / 5
    assert new_label_agreement(np.array([[1.9, 0], [9, 0]]), np.array([0, 1]), LINE, labels, 2) == 3 / 4


def test_unlabelled_points_neither_agree_nor_disagree():
    assert label_agreement(LINE, np.array([0, 0, -1, -1, 1]), 1) == 1
