"""A sparse table and a table of distances give what the plain points give."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array, random_array
from scipy.spatial.distance import pdist

from umap_lab import embed
from umap_lab.core.curve import fit_curve
from umap_lab.core.distances import Space, distances_between, standardize
from umap_lab.core.graph import build_graph
from umap_lab.core.quality import label_agreement
from umap_lab.core.start import pca_start
from umap_lab.core.transform import transform
from umap_lab.core.types import InputError

rng = np.random.default_rng
METRICS = ["euclidean", "manhattan", "cosine"]
LABELS = np.arange(120) % 3
COUNTS = rng(0).poisson(0.2 + 3 * np.repeat(np.eye(3), 10, axis=1)[LABELS]).astype(float)
DISTANCES = distances_between(COUNTS, COUNTS)
AWKWARD = {
    "counts": COUNTS,
    "signed": COUNTS * rng(1).normal(size=COUNTS.shape),
    "duplicates": (COUNTS * 0.1)[np.arange(120) % 7],
    "one large feature": np.column_stack([COUNTS, np.full(120, 1e3)]),
    "huge": COUNTS * 1e200,
    "tiny": COUNTS * 1e-200,
}


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", AWKWARD)
def test_sparse_points_have_the_same_distances_and_graph(kind, metric):
    points, sparse = AWKWARD[kind], csr_array(AWKWARD[kind])
    expected = distances_between(points, points, metric)
    assert_allclose(distances_between(sparse, sparse, metric), expected, rtol=1e-11)
    assert_allclose(distances_between(points[:2], sparse, metric), expected[:2], rtol=1e-11)
    graph, expected = build_graph(sparse, 8, metric=metric), build_graph(points, 8, metric=metric)
    assert_array_equal(graph.neighbors.indices, expected.neighbors.indices)
    assert_allclose(graph.union.toarray(), expected.union.toarray(), atol=1e-8)


@pytest.mark.parametrize("kind", AWKWARD)
def test_standardizing_keeps_the_zeros_and_gives_the_same_distances(kind):
    points = AWKWARD[kind]
    scaled = standardize(csr_array(points), like=csr_array(points[:90]))
    assert scaled.nnz <= np.count_nonzero(points)
    assert_allclose(pdist(scaled.toarray()), pdist(standardize(points, like=points[:90])))


@pytest.mark.parametrize("method", ["umap", "pca"])
def test_a_sparse_table_is_never_filled_in(method):
    points = random_array((300, 100_000), density=0.002, format="csr", rng=rng(0))
    tracemalloc.start()
    embed(standardize(points), method=method)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 300 * 100_000 * 8 / 4


def test_a_table_of_distances_gives_the_graph_and_the_pca_start_of_its_points():
    graph = build_graph(DISTANCES, 8, metric="precomputed")
    assert_allclose(graph.union.toarray(), build_graph(COUNTS, 8).union.toarray(), atol=1e-9)
    assert_allclose(pca_start(DISTANCES, "precomputed"), pca_start(COUNTS), atol=1e-8)
    space = Space.of(DISTANCES, DISTANCES, "precomputed")
    assert space.pairs(np.array([3]), np.array([5])) == DISTANCES[3, 5]


@pytest.mark.parametrize("method", ["umap", "tsne", "pca"])
@pytest.mark.parametrize(
    ("points", "metric"), [(csr_array(COUNTS), "euclidean"), (DISTANCES, "precomputed")], ids=["csr", "given"]
)
def test_every_method_finds_the_clusters(points, metric, method):
    assert label_agreement(embed(points, metric=metric, method=method), LABELS, 5) > 0.98


def test_new_points_land_in_the_same_places():
    def place(new, training, metric):
        return transform(new, training, positions, 8, fit_curve(0.1), rng(0), metric).start

    positions = rng(0).normal(size=(100, 2))
    expected = place(COUNTS[100:], COUNTS[:100], "euclidean")
    assert_allclose(place(csr_array(COUNTS[100:]), csr_array(COUNTS[:100]), "euclidean"), expected)
    assert_allclose(place(DISTANCES[100:, :100], DISTANCES[:100, :100], "precomputed"), expected)


@pytest.mark.parametrize(
    ("table", "metric", "cause"),
    [
        (COUNTS, "precomputed", "120 rows and 30 columns"),
        (-DISTANCES, "precomputed", "negative"),
        (np.exp(-DISTANCES), "precomputed", "Point 1 is 1 from itself"),
        (csr_array(DISTANCES), "precomputed", "cannot be sparse"),
        (csr_array([[1, 0], [0, 0], [0, np.inf]]), "euclidean", "Row 3, feature 2"),
        (csr_array([[1, 0], [0, 0], [0, 1]]), "cosine", "Row 2 is all zeros"),
        (csr_array((5, 3)), "euclidean", "identical"),
    ],
)
def test_a_bad_table_names_its_cause(table, metric, cause):
    with pytest.raises(InputError, match=cause):
        build_graph(table, 2, metric=metric)
