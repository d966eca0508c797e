import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist

from umap_lab import embed
from umap_lab.core import tsne
from umap_lab.core.distances import distances_between
from umap_lab.core.embedding import tsne_fit, tsne_steps
from umap_lab.core.fast.tsne import sparse_affinities
from umap_lab.core.quality import label_agreement
from umap_lab.core.types import no_progress

LABELS = np.arange(120) % 3
POINTS = np.random.default_rng(0).normal(size=(120, 6)) + 8 * np.eye(6)[LABELS]
FEW = POINTS[:9]
P = tsne.affinities(distances_between(FEW, FEW), 3)
POSITIONS = np.random.default_rng(1).normal(size=(9, 2))


def test_each_bandwidth_gives_its_row_and_the_perplexity():
    gaussian = np.exp(-(distances_between(FEW, FEW) ** 2) / (2 * P.bandwidths[:, None] ** 2)) - np.eye(9)
    assert_allclose(P.conditional, gaussian / gaussian.sum(axis=1, keepdims=True))
    assert_allclose([tsne.perplexity_of(row) for row in P.conditional], 3)
    assert_array_equal(P.joint, P.joint.T)
    assert P.joint.sum() == pytest.approx(1)
    assert tsne.map_affinities(POSITIONS).sum() == pytest.approx(1)


@pytest.mark.parametrize("exaggeration", [1, 4])
def test_the_forces_go_down_the_loss(exaggeration):
    divergence = tsne.Divergence(P.joint, exaggeration)
    slope = approx_fprime(POSITIONS.ravel(), lambda y: divergence.loss(y.reshape(-1, 2)))
    assert_allclose(tsne.forces(P.joint, POSITIONS, exaggeration).sum(axis=1).ravel(), -slope, atol=1e-6)


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_the_library_has_the_same_p_in_any_units(scale):
    exact = tsne.affinities(distances_between(POINTS, POINTS), 40).joint
    assert_allclose(
        sparse_affinities(POINTS * scale, 40, "euclidean", no_progress).toarray(), exact, atol=1e-6
    )


@pytest.mark.parametrize("start", ["pca", "spectral", "random"])
@pytest.mark.parametrize(("n", "perplexity"), [(15, 3), (120, 15)], ids=["exact", "library"])
def test_a_fit_lowers_the_divergence_and_finds_the_clusters(n, perplexity, start):
    reports = []
    frames = list(tsne_fit(POINTS[:n], perplexity, start, progress=lambda done, *_: reports.append(done)))
    assert len(frames) == len(tsne_steps(n))
    assert np.diff(reports).min() > -1e-12
    assert reports[-1] == pytest.approx(1)
    end = frames[-1]
    p = tsne.affinities(distances_between(POINTS[:n], POINTS[:n]), perplexity).joint
    assert end.loss == pytest.approx(tsne.Divergence(p).loss(end.positions), abs=0.03)
    assert end.loss < frames[0].loss
    assert label_agreement(end.positions, LABELS[:n], 2) > 0.95


@pytest.mark.parametrize("n", [9, 60])
def test_one_seed_gives_one_map(n):
    first, again, other = (embed(POINTS[:n], seed=seed, method="tsne", start="random") for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_exaggeration_tightens_the_clusters():
    def cluster_width(exaggeration):
        positions = embed(POINTS, method="tsne", perplexity=8, exaggeration=exaggeration)
        return pdist(positions[LABELS == 0]).mean() / pdist(positions).mean()

    assert cluster_width(4) < cluster_width(1) / 2


@pytest.mark.parametrize("points", [FEW[:3], np.tile(FEW[:3], (4, 1)), np.tile(FEW[:2], (50, 1))])
@pytest.mark.parametrize("perplexity", [1, 2])
def test_duplicates_and_the_ends_of_the_range_give_a_map(points, perplexity):
    positions = embed(points, method="tsne", perplexity=perplexity)
    assert np.isfinite(positions).all()
    assert np.ptp(positions) > 0
