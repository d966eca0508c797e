"""Agreement with umap-learn and scikit-learn. tests/reference/derive_peers.py computes their side."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from umap_lab import embed
from umap_lab.core.curve import fit_curve
from umap_lab.core.distances import distances_between, standardize
from umap_lab.core.graph import build_graph
from umap_lab.core.quality import trustworthiness
from umap_lab.core.supervision import supervise
from umap_lab.core.transform import transform
from umap_lab.core.weightings import fixed_gaussian, hard_knn, tsne_row

PEERS = json.loads((Path(__file__).parents[1] / "reference" / "peers.json").read_text())
POINTS, K = np.array(PEERS["points"]), PEERS["k"]
FROM_FIRST = distances_between(POINTS[:1], POINTS[1:])[0]


@pytest.mark.parametrize("connectivity", PEERS["connectivity"])
def test_local_connectivity(connectivity):
    graph = build_graph(POINTS, K, "umap-learn", connectivity=float(connectivity))
    assert_allclose(graph.union.toarray(), PEERS["connectivity"][connectivity], atol=1e-4)


@pytest.mark.parametrize("connectivity", PEERS["connectivity_with_duplicate"])
def test_local_connectivity_skips_a_duplicate(connectivity):
    points = np.vstack([POINTS[:-1], POINTS[:1]])
    graph = build_graph(points, 19, "umap-learn", connectivity=float(connectivity))
    assert_allclose(graph.union.toarray(), PEERS["connectivity_with_duplicate"][connectivity], atol=1e-4)


@pytest.mark.parametrize("metric", PEERS["metric"])
def test_graph_in_each_metric(metric):
    graph = build_graph(POINTS, K, "umap-learn", metric)
    assert_allclose(graph.union.toarray(), PEERS["metric"][metric], atol=1e-4)


def test_supervised_graph_with_unlabelled_points():
    assert -1 in PEERS["labels"]
    union = supervise(build_graph(POINTS, K, "umap-learn").union, np.array(PEERS["labels"]))
    assert_allclose(union.toarray(), PEERS["supervised"], atol=1e-4)


def test_sigma_of_new_points():
    placed = transform(POINTS[15:], POINTS[:15], POINTS[:15, :2], K, fit_curve(0.1), np.random.default_rng(0))
    assert_allclose(placed.sigma, PEERS["new_point_sigma"], rtol=1e-4)


def test_standardize():
    with_constant = np.column_stack([POINTS, np.full(len(POINTS), 7.0)])
    assert_allclose(standardize(with_constant), PEERS["standardized"], atol=1e-12)


def test_hard_knn():
    assert hard_knn(FROM_FIRST, K).tolist() == PEERS["hard_knn"]


@pytest.mark.parametrize("bandwidth", PEERS["gaussian"])
def test_fixed_gaussian(bandwidth):
    assert_allclose(fixed_gaussian(FROM_FIRST, float(bandwidth)), PEERS["gaussian"][bandwidth], rtol=1e-9)


@pytest.mark.parametrize("perplexity", PEERS["tsne"])
def test_tsne_row(perplexity):
    assert_allclose(tsne_row(FROM_FIRST, float(perplexity)), PEERS["tsne"][perplexity], atol=1e-5)


@pytest.mark.parametrize("metric", PEERS["trustworthiness"])
def test_trustworthiness(metric):
    for k, expected in PEERS["trustworthiness"][metric].items():
        score = trustworthiness(POINTS, np.array(PEERS["positions"]), int(k), metric)
        assert score == pytest.approx(expected, abs=1e-12)


def test_maps_are_as_trustworthy_as_the_better_pipeline():
    cloud = np.random.RandomState(0).normal(size=(400, 6))
    scores = [trustworthiness(cloud, embed(cloud, seed=seed)) for seed in range(5)]
    assert np.mean(scores) > PEERS["cloud_trustworthiness"] - 0.005
