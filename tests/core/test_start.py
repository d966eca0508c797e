from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import subspace_angles
from scipy.sparse.csgraph import laplacian
from scipy.spatial.distance import pdist

from umap_lab.core.graph import build_graph
from umap_lab.core.start import REACH, eigenmap, pca_start, random_start, spectral_start
from umap_lab.core.types import no_progress

rng = np.random.default_rng
AWKWARD = {
    "three points": np.array([[0.0], [1], [3]]),
    "one feature": rng(0).normal(size=(100, 1)),
    "duplicates": np.repeat(rng(0).normal(size=(3, 4)), 80, axis=0),
    "wide": rng(0).normal(size=(6, 50)),
    "huge": rng(0).normal(size=(90, 3)) * 1e200,
    "tiny": rng(0).normal(size=(90, 3)) * 1e-200,
}
STARTS = {
    "spectral": lambda points: spectral_start(build_graph(points, 2).union, points, rng(0)),
    "pca": pca_start,
    "random": lambda points: random_start(len(points), rng(0)),
}


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("kind", AWKWARD)
def test_a_start_is_repeatable_and_parts_all_points(kind, start):
    positions = STARTS[start](AWKWARD[kind])
    assert positions.shape == (len(AWKWARD[kind]), 2)
    assert 1 < np.abs(positions).max() < REACH + 0.1
    assert pdist(positions).min() > 0
    assert_array_equal(positions, STARTS[start](AWKWARD[kind]))


@pytest.mark.parametrize("n", [40, 500])
def test_the_eigenmap_spans_the_laplacians_eigenvectors(n):
    union = build_graph(rng(1).random((n, 2)) * [1.3, 1], 10).union
    exact = np.linalg.eigh(laplacian(union.toarray(), normed=True))[1][:, 1:3]
    assert subspace_angles(eigenmap(union, rng(0), no_progress), exact).max() < 0.05


def test_a_ring_starts_as_a_ring_though_its_eigenvalues_repeat():
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    radii = np.linalg.norm(spectral_start(build_graph(points, 6).union, points, rng(0)), axis=1)
    assert radii.min() > 0.9 * radii.max()


def test_components_start_apart_even_with_one_centre():
    angles = np.linspace(0, 2 * np.pi, 80, endpoint=False)
    points = np.vstack([np.column_stack([np.cos(angles), np.sin(angles)]) * 3**size for size in range(5)])
    graph = build_graph(points, 4)
    positions = spectral_start(graph.union, points, rng(0))
    assert graph.components == 5
    for one, other in combinations([positions[graph.component == c] for c in range(5)], 2):
        assert (one.max(axis=0) < other.min(axis=0)).any() or (other.max(axis=0) < one.min(axis=0)).any()


@pytest.mark.parametrize("features", [5, 80])
def test_pca_keeps_the_shape_of_flat_data(features):
    flat = rng(2).normal(size=(30, 2)) * [3, 1]
    points = flat @ np.linalg.qr(rng(3).normal(size=(features, 2))).Q.T + 100
    on_map = pdist(pca_start(points))
    assert_allclose(on_map / on_map.max(), pdist(flat) / pdist(flat).max(), atol=1e-3)
