"""What only large data meets: approximate neighbors, a start from groups, and threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import subspace_angles

from umap_lab import embed
from umap_lab.core import neighbors, start
from umap_lab.core.curve import fit_curve
from umap_lab.core.distances import Space
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.fast import threads
from umap_lab.core.fast.schedule import closed_share, epochs_for, schedule_for
from umap_lab.core.graph import build_graph
from umap_lab.core.neighbors import nearest_neighbors
from umap_lab.core.quality import label_agreement, neighbor_recall
from umap_lab.core.types import no_progress

rng = np.random.default_rng
N = 2000
NOISE = rng(0).normal(size=(N, 20))
HARD = {
    "noise": NOISE,
    "curved sheet": np.sin(NOISE[:, :2] @ NOISE[:2]),
    "far groups": NOISE + 1e9 * (np.arange(N) % 5)[:, None],
    "outlier": np.vstack([NOISE[1:], NOISE[:1] * 1e14]),
    "mixed widths": NOISE * np.logspace(-2, 2, N)[:, None],
    "duplicates": NOISE[np.arange(N) % 7],
    "half one point": np.where(np.arange(N)[:, None] % 2, NOISE, NOISE[0]),
    "ties": np.where(NOISE > 0, 0.3, 0.1),
}
LABELS = np.arange(10_100) % 4
CLUSTERS = rng(1).normal(size=(10_100, 8)) + 7 * np.eye(8)[LABELS]
SHEET = rng(2).random((4100, 2)) * [1.3, 1]


@pytest.mark.parametrize(("metric", "count"), [("euclidean", 14), ("cosine", 1), ("manhattan", 5)])
@pytest.mark.parametrize("kind", HARD)
def test_approximate_neighbors_find_98_in_100(kind, metric, count, monkeypatch):
    monkeypatch.setattr(neighbors, "EXACT_UP_TO", 1000)
    points = HARD[kind][: 1200 if kind == "far groups" else N]
    found = nearest_neighbors(points, count, metric, exact=False)
    true = nearest_neighbors(points, count, metric)
    assert found.approximate
    assert not true.approximate
    assert (found.distances <= true.distances[:, -1:] * (1 + 1e-12)).mean() >= 0.98
    rows = np.repeat(np.arange(len(points)), count)
    assert (rows != found.indices.ravel()).all()
    measured = Space.of(points, points, metric).pairs(rows, found.indices.ravel())
    assert_allclose(found.distances.ravel(), measured)


def test_a_graph_says_when_it_is_approximate():
    assert build_graph(CLUSTERS, 5).approximate
    assert not build_graph(CLUSTERS[:10_000], 5).approximate
    assert not build_graph(CLUSTERS[:, :3], 5).approximate


def test_one_seed_gives_one_map_on_any_number_of_threads(monkeypatch):
    positions = embed(CLUSTERS)
    assert label_agreement(positions, LABELS, 5) > 0.99
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(threads, "_pool", lambda process: pool)
        assert_array_equal(embed(CLUSTERS), positions)


def test_the_start_from_groups_is_nearly_the_spectral_one(monkeypatch):
    union = build_graph(SHEET, 15).union
    from_groups = start.eigenmap(union, rng(0), no_progress)
    monkeypatch.setattr(start, "LARGE", len(SHEET))
    assert subspace_angles(from_groups, start.eigenmap(union, rng(0), no_progress)).max() < 0.2


@pytest.mark.parametrize("k", [2, 15])
def test_a_large_graph_around_one_hub_gives_a_map(k):
    points = np.vstack([np.zeros((4100, 6)), NOISE[:3, :6]])
    assert 1 < np.ptp(embed(points, k)) < 1000


def test_a_sheet_gets_time_to_unfold_and_shows_every_epoch():
    graph, shown = build_graph(SHEET, 15), []
    assert schedule_for(graph.union).steps > schedule_for(build_graph(CLUSTERS[:4100], 15).union).steps
    frames = list(seeded_fit(graph.union, SHEET, fit_curve(0.1), progress=lambda _, *at: shown.extend(at)))
    assert len(frames) == epochs_for(len(SHEET)) + 1
    assert_array_equal(shown, frames)
    assert neighbor_recall(graph.neighbors.indices, frames[-1]) > 0.7


def test_the_graph_tells_a_sheet_from_a_solid_and_a_cloud():
    rng = np.random.default_rng(0)
    graphs = [build_graph(rng.random((4100, dimensions)), 15).union for dimensions in (1, 2, 3, 8, 50)]
    shares = [closed_share(union) for union in graphs]
    assert shares == sorted(shares, reverse=True)
    assert [schedule_for(union).steps for union in graphs] == [2, 2, 1, 1, 1]
    assert schedule_for(graphs[-1]).strength > 5 > schedule_for(graphs[2]).strength


def test_a_large_graph_of_lone_pairs_gives_a_map():
    pairs = np.repeat(np.arange(2050.0), 2)[:, None] + np.tile([0, 0.1], 2050)[:, None]
    assert np.isfinite(embed(pairs, 2)).all()


def test_raising_from_progress_cancels_the_search():
    def give_up(done):
        if done > 0.2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        build_graph(CLUSTERS, 15, progress=give_up)
