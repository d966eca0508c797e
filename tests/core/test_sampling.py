import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime, minimize
from scipy.spatial.distance import pdist, squareform

from umap_lab.core.curve import fit_curve
from umap_lab.core.descent import Objective
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.fast import sampling
from umap_lab.core.fast.sampling import SampledGradient, pull, push, sampled_fit
from umap_lab.core.fast.schedule import epochs_for
from umap_lab.core.graph import build_graph
from umap_lab.core.sampled_loss import estimate_losses, ideal_q, repulsion_weights

rng = np.random.default_rng
CURVE = fit_curve(0.1)
FIVE = np.array([[0.0], [1], [3], [6], [10]])


def cloud(n):
    points = rng(0).normal(size=(n, 4))
    return points, build_graph(points, 10).union


def full_loss(union, curve, positions):
    return Objective(union.toarray(), curve).loss(positions)


def sampled_loss(union, curve, positions):
    """Straight from its formula, over all pairs."""
    degree = union.sum(axis=1)
    r = squareform(5 * (degree[:, None] + degree) / (2 * len(degree)), checks=False)
    w, q = squareform(union.toarray()), curve.q(pdist(positions, "sqeuclidean"))
    best = w / (w + r)
    return (w * np.log(np.where(w > 0, best, 1) / q) + r * np.log((1 - best) / (1 - q))).sum()


def test_the_sampled_gradient_is_on_average_that_of_the_sampled_loss(monkeypatch):
    monkeypatch.setattr(sampling, "CUSHION", 0.0)
    _, union = cloud(40)
    positions = np.indices((8, 5)).reshape(2, -1) + rng(1).uniform(0, 0.3, (2, 40))
    estimate = SampledGradient(union, CURVE, rng(2))
    mean = np.mean([estimate(positions, done=1) for _ in range(3000)], axis=0)
    exact = approx_fprime(positions.ravel(), lambda y: sampled_loss(union, CURVE, y.reshape(2, -1).T), 1e-6)
    assert_allclose(mean.ravel(), exact, atol=0.06)


@pytest.mark.parametrize(("w", "r"), [(1, 0.01), (0.2, 0.1), (1, 2.6)])
def test_pull_and_push_balance_at_the_ideal_q(w, r):
    s = np.array((r / w / CURVE.a) ** (1 / CURVE.b))
    assert CURVE.q(s) == pytest.approx(ideal_q(w, r))
    assert pull(w, s, CURVE) == pytest.approx(-push(r, s, CURVE))


@pytest.mark.parametrize("start", ["spectral", "pca", "random"])
def test_five_points_end_at_a_minimum_of_the_sampled_loss(start):
    union = build_graph(FIVE, 4, "umap-learn").union
    *_, positions = seeded_fit(union, FIVE, CURVE, start)
    best = minimize(lambda y: sampled_loss(union, CURVE, y.reshape(-1, 2)), positions.ravel()).fun
    assert sampled_loss(union, CURVE, positions) < best + 0.01
    assert ideal_q(union[0, 1], repulsion_weights(union, 0, 1)) == pytest.approx(0.28, abs=0.005)


def test_a_large_fit_serves_the_sampled_loss_and_not_the_full_one():
    points, union = cloud(300)
    start, *_, end = seeded_fit(union, points, CURVE)
    assert sampled_loss(union, CURVE, end) < 0.8 * sampled_loss(union, CURVE, start)
    assert all(sampled_loss(union, CURVE, end) < sampled_loss(union, CURVE, end * by) for by in (0.5, 1.5))
    assert full_loss(union, CURVE, end * 1.5) < full_loss(union, CURVE, end)


@pytest.mark.parametrize(("epochs", "frames"), [(0, 1), (1, 2), (None, epochs_for(50) + 1)])
def test_frames_are_the_start_and_one_for_each_epoch(epochs, frames):
    _, union = cloud(50)
    start = rng(0).normal(size=(50, 2))
    run = list(sampled_fit(union, CURVE, start.copy(), rng(0), epochs))
    assert len({frame.tobytes() for frame in run}) == len(run) == frames
    assert_array_equal(run[0], start)


@pytest.mark.parametrize(("n", "exact", "tolerance"), [(100, True, 1e-9), (1000, False, 0.05)])
def test_estimated_losses_follow_the_exact_ones(n, exact, tolerance):
    points, union = cloud(n)
    frames = list(seeded_fit(union, points, CURVE))[::75]
    losses = estimate_losses(union, CURVE, frames)
    assert losses.exact == exact
    assert_allclose(losses.full, [full_loss(union, CURVE, frame) for frame in frames], rtol=tolerance)
    assert_allclose(losses.sampled, [sampled_loss(union, CURVE, frame) for frame in frames], rtol=tolerance)
