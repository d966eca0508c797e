import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

from umap_lab.core import pca
from umap_lab.core.distances import distances_between
from umap_lab.core.pca import classical_scaling, principal_components


def table(rows, features):
    rng = np.random.default_rng(0)
    return rng.poisson(0.5, (rows, features)) * np.linspace(1, 3, features)


@pytest.mark.parametrize("direct_up_to", [5, 1000], ids=["iterative", "direct"])
@pytest.mark.parametrize("kind", [np.asarray, np.float32, csr_array])
@pytest.mark.parametrize("shape", [(60, 12), (12, 60)])
def test_components_are_the_eigenvectors_of_the_covariance(shape, kind, direct_up_to, monkeypatch):
    monkeypatch.setattr(pca, "DIRECT_UP_TO", direct_up_to)
    points = table(*shape)
    values, vectors = np.linalg.eigh(np.cov(points.T, bias=True))
    found = principal_components(kind(points), 3)
    assert_allclose(found.variances, values[:-4:-1], rtol=1e-6)
    assert_allclose(found.shares, values[:-4:-1] / values.sum(), rtol=1e-6)
    assert_allclose(abs(found.loadings @ vectors[:, :-4:-1]), np.eye(3), atol=1e-5)
    assert_allclose(found.scores, (points - found.mean) @ found.loadings.T, atol=1e-5)
    assert_allclose(found.place(kind(points[:4])), found.scores[:4], atol=1e-5)
    assert_allclose(classical_scaling(distances_between(points, points)), found.scores[:, :2], atol=1e-4)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_one_feature_has_one_component(scale):
    found = principal_components(np.array([[0.0], [1], [5]]) * scale)
    assert_allclose(found.scores / scale, [[-2, 0], [-1, 0], [3, 0]])
    assert_allclose(found.shares, [1, 0])


def test_a_sparse_table_far_from_the_origin_keeps_its_digits():
    points = table(60, 12)
    points[:, 3] += 1e9
    found, expected = principal_components(csr_array(points)), principal_components(points)
    assert_allclose(found.scores, expected.scores, atol=1e-5)
    assert_allclose(found.shares, expected.shares, atol=1e-6)


def test_a_table_with_too_few_directions_gives_the_same_scores_every_time():
    points = csr_array(np.outer(np.arange(80) % 4, np.arange(30) % 3))
    assert len({principal_components(points).scores.tobytes() for _ in range(5)}) == 1


def test_raising_from_progress_cancels():
    def give_up(done):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        principal_components(csr_array(table(60, 12)), progress=give_up)
