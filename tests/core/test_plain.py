"""The fast code against its slow twin, and the twin against umap-learn."""

import json
from copy import deepcopy
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import subspace_angles

from umap_lab import embed
from umap_lab.core import plain
from umap_lab.core.curve import fit_curve
from umap_lab.core.fast import sampling
from umap_lab.core.graph import build_graph
from umap_lab.core.quality import neighbor_recall, trustworthiness
from umap_lab.core.start import eigenmap
from umap_lab.core.types import no_progress

PEERS = json.loads((Path(__file__).parents[1] / "reference" / "peers.json").read_text())
CLOUD = np.random.RandomState(0).normal(size=(400, 6))[:250]
CURVE = fit_curve(0.1)
rng = np.random.default_rng


@pytest.mark.parametrize("k", [2, 3, 10])
@pytest.mark.parametrize(
    "points", [CLOUD[:40], CLOUD[:40] * 1e100, CLOUD[np.arange(40) % 30], np.indices((6, 6)).reshape(2, -1).T]
)
def test_the_fast_graph_is_the_plain_one(points, k):
    weights = np.zeros((len(points), len(points)))
    for edge, w in plain.fuzzy_graph(points.tolist(), k).items():
        weights[edge] = w
    assert_allclose(build_graph(points, k, "umap-learn").union.toarray(), weights, atol=1e-8)


def test_the_fast_start_is_the_plain_one():
    points = rng(1).random((200, 2)) * [1.3, 1]
    layout = np.array(plain.spectral_layout(plain.fuzzy_graph(points.tolist(), 10), 200))
    fast = eigenmap(build_graph(points, 10, "umap-learn").union, rng(0), no_progress)
    assert subspace_angles(layout, fast).max() < 0.05


def test_a_plain_epoch_moves_on_average_against_the_fast_gradient(monkeypatch):
    monkeypatch.setattr(sampling, "CUSHION", 0.0)
    start = 1.5 * np.indices((4, 3)).reshape(2, -1).T + rng(1).uniform(0, 0.3, (12, 2))
    edges, epochs = plain.fuzzy_graph(CLOUD[:12].tolist(), 5), 1500
    # Every visit starts from the same map and barely moves it, so the moves add up to a gradient.
    monkeypatch.setattr(plain, "clip", lambda move: 1e-9 * move)
    positions, random = start.tolist(), Random(0)
    for _ in range(epochs):
        list(plain.optimize(edges, positions, CURVE, 1, random))
    moves = (positions - start) / 1e-9 / epochs

    union = build_graph(CLOUD[:12], 5, "umap-learn").union
    attraction = sampling.SampledGradient(union, CURVE, rng(0)).attraction(start.T).T
    offsets = start[:, None] - start
    r = plain.NEGATIVE_SAMPLES * union.sum(axis=1)[:, None] / 12
    repulsion = (sampling.push(r, (offsets**2).sum(axis=2), CURVE, 0.001)[:, :, None] * offsets).sum(axis=1)
    # Each edge is listed in both directions, and each visit pulls both of its ends.
    assert_allclose(moves, -(2 * attraction + repulsion), atol=0.2)


def test_a_visit_moves_only_the_ends_of_its_edge():
    edges, positions = plain.fuzzy_graph(CLOUD[:8].tolist(), 3), CLOUD[:8, :2].tolist()
    before = deepcopy(positions)
    for visit in islice(plain.optimize(edges, positions, CURVE, 10, Random(0)), 50):
        assert {i for i in range(8) if visit.positions[i] != before[i]} == set(visit.edge)
        assert len(visit.strangers) == 5
        before = deepcopy(visit.positions)


def test_plain_maps_are_as_good_as_umap_learns_and_fast_ones_no_worse():
    neighbors, theirs = build_graph(CLOUD, 15).neighbors.indices, PEERS["default_on_250"]
    slow, fast = np.array(plain.umap(CLOUD.tolist(), epochs=200)), embed(CLOUD)
    assert trustworthiness(CLOUD, slow) == pytest.approx(theirs["trustworthiness"], abs=0.015)
    assert neighbor_recall(neighbors, slow) == pytest.approx(theirs["recall"], abs=0.025)
    assert trustworthiness(CLOUD, fast) > trustworthiness(CLOUD, slow) - 0.005
