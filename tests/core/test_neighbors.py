import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from umap_lab.core.distances import Space, distances_between
from umap_lab.core.graph import build_graph
from umap_lab.core.neighbors import measure_shortlists, nearest_neighbors, neighbors_among, rank
from umap_lab.core.types import no_progress

METRICS = ["euclidean", "manhattan", "cosine"]
N = 600
AWKWARD = {
    "plain": lambda x: x,
    "offset": lambda x: x + 1e8,
    "huge": lambda x: x * 1e100,
    "tiny": lambda x: x * 1e-100,
    "far groups": lambda x: x + 1e9 * (np.arange(N) % 2)[:, None],
    "outlier": lambda x: np.vstack([x[1:], x[:1] * 1e14]),
    "ties": lambda x: np.where(x > 0, 0.3, 0.1),
    "duplicates": lambda x: x[np.arange(N) % 7],
    "half one point": lambda x: np.where(np.arange(N)[:, None] % 2, x, x[0]),
    "one direction": lambda x: x[np.arange(N) % 9] * np.linspace(1, 2, N)[:, None],
    "float32": lambda x: x.astype(np.float32),
}


def assert_brute_force(found, table):
    expected = rank(table)[:, : found.indices.shape[1]]
    assert_array_equal(found.indices, expected)
    assert_allclose(found.distances, np.take_along_axis(table, expected, axis=1), rtol=1e-13)


@pytest.mark.parametrize("features", [2, 12], ids=["tree", "estimates"])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", AWKWARD)
def test_the_shortlist_changes_no_result(kind, metric, features):
    points = AWKWARD[kind](np.random.default_rng(0).normal(size=(N, features)))
    table = distances_between(points, points, metric)
    np.fill_diagonal(table, np.inf)
    assert_brute_force(nearest_neighbors(points, 9, metric), table)


@pytest.mark.parametrize("features", [1, 12])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("count", [1, 5, 200])
def test_new_points_against_known_ones(count, metric, features):
    known = np.random.default_rng(1).normal(size=(200, features))
    new = np.vstack([known[:3], known[3:6] + 0.1, known[:1] * 1e6])
    assert_brute_force(neighbors_among(new, known, count, metric), distances_between(new, known, metric))


def test_ties_go_by_row_order_and_no_point_keeps_itself():
    points = np.array([[0.0], [0], [0], [0], [1], [-1]])
    assert nearest_neighbors(points, 2).indices.tolist() == [[1, 2], [0, 2], [0, 1], [0, 1], [0, 1], [0, 1]]


def test_memory_stays_far_below_a_full_table():
    points = np.random.default_rng(2).normal(size=(5000, 8))
    points[::2] = points[0]
    tracemalloc.start()
    nearest_neighbors(points, 15)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(points) ** 2 * 8 / 10


def test_the_graph_reports_rising_progress():
    reports = []
    build_graph(np.random.default_rng(3).normal(size=(2000, 8)), 15, progress=reports.append)
    assert len(reports) > 10
    assert reports == sorted(reports)
    assert reports[-1] == pytest.approx(1)


@pytest.mark.parametrize("seed", range(6))
def test_single_precision_rules_out_no_true_neighbor(seed):
    rng = np.random.default_rng(seed)
    centers = rng.normal(size=(4, 20)) * 10.0 ** rng.integers(0, 8)
    points = centers[rng.integers(4, size=300)] + rng.normal(size=(300, 20)).round(seed % 3)
    space = Space.of(points, points, "euclidean")
    single, double = (measure_shortlists(space, 10, no_progress, kind) for kind in (np.float32, np.float64))
    assert np.array_equal(single.indices, double.indices)
