"""Place new points on a finished map, which stays as it is."""

from dataclasses import dataclass

import numpy as np

from umap_lab.core.calibration import calibrate, decay
from umap_lab.core.curve import Curve
from umap_lab.core.distances import Metric
from umap_lab.core.fast.sampling import NEGATIVE_SAMPLES, adam, pull, push
from umap_lab.core.fast.schedule import PARTNERS
from umap_lab.core.graph import check_table
from umap_lab.core.neighbors import Neighbors, neighbors_among
from umap_lab.core.types import Floats, InputError, Points, Progress, last, no_progress, stage

EPOCHS = 100
FIRST_RATE = 0.5


@dataclass(frozen=True)
class Placement:
    """Row i is about new point i."""

    neighbors: Neighbors  # among the training points
    sigma: Floats  # makes the weights of all but the nearest neighbor add up to log₂ k
    weights: Floats  # u = exp(−d/σ) for each neighbor
    start: Floats  # the weighted mean of the neighbors' positions
    positions: Floats


def transform(
    new: Points,
    training: Points,
    training_map: Floats,
    k: int,
    curve: Curve,
    rng: np.random.Generator,
    metric: Metric = "euclidean",
    progress: Progress = no_progress,
) -> Placement:
    """Start each new point among its k nearest training points, then fit it. New points ignore each other.

    A new point is not among the training points, so it keeps k of them in either convention.
    """
    check_table(new)
    rows, features = training.shape
    if new.shape[1] != features:
        raise InputError(f"The new points have {new.shape[1]} features; the map's have {features}.")
    if not new.shape[0]:
        raise InputError("There are no new points to place.")
    if not 2 <= k <= rows:
        raise InputError(f"Neighbors must be from 2 to {rows} for this map, not {k}.")
    neighbors = neighbors_among(new, training, k, metric, stage(progress, 0, 0.5))
    # As in umap-learn, ρ is 0: a new point is promised no neighbor of weight 1.
    # The library's search for σ also skips the first neighbor, which in a fit is the point itself.
    sigma = calibrate(neighbors.distances[:, 1:], k, connectivity=0).sigma
    weights, anchors = decay(neighbors.distances, 0, sigma[:, None]), training_map[neighbors.indices]
    degrees = weights.sum(axis=1, keepdims=True)
    start = np.einsum("ij,ijk->ik", weights, anchors) / degrees
    r = NEGATIVE_SAMPLES * degrees / PARTNERS  # The weight of each stranger's push
    anchors = np.ascontiguousarray(anchors.transpose(2, 0, 1))  # The optimizer's maps have x and y first.

    def gradient_at(positions: Floats, done: float) -> Floats:
        # All new points meet the same strangers, so none depends on which others are placed with it.
        strangers = training_map[rng.integers(rows, size=PARTNERS)]
        near, far = positions[:, :, None] - anchors, positions[:, :, None] - strangers.T[:, None]
        attraction = pull(weights, (near**2).sum(axis=0), curve) * near
        repulsion = push(r, (far**2).sum(axis=0), curve) * far
        return attraction.sum(axis=2) + repulsion.sum(axis=2)

    positions = last(adam(gradient_at, start, EPOCHS, FIRST_RATE, stage(progress, 0.5, 1)))
    return Placement(neighbors, sigma, weights, start, positions)
