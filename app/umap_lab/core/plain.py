"""UMAP on one page: the algorithm of McInnes, Healy and Melville (2018), in plain loops.

It is slow on purpose. The rest of `core` does the same work on whole arrays, and is tested against this.
"""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from umap_lab.core.calibration import decay
from umap_lab.core.curve import Curve, fit_curve
from umap_lab.core.graph import fuzzy_union

Point = list[float]
Edges = dict[tuple[int, int], float]  # The weight of each edge (i, j)

NEGATIVE_SAMPLES = 5  # So many random points push for each edge that pulls.
LARGEST_MOVE = 4.0  # along one axis, at the full rate


class Visit(NamedTuple):
    """One turn of the sampling loop, for those who watch it."""

    epoch: int
    rate: float
    edge: tuple[int, int]  # Both ends were pulled; then the first was pushed.
    strangers: list[int]  # The points that pushed it. It may draw itself, which does nothing.
    positions: list[Point]  # The live map: copy it to keep it.


def umap(
    points: list[Point], k: int = 15, min_dist: float = 0.1, epochs: int = 500, seed: int = 0
) -> list[Point]:
    """Build a graph of who is near whom, then move points on a plane until they agree with it."""
    edges = fuzzy_graph(points, k)
    positions = spectral_layout(edges, len(points))
    for _ in optimize(edges, positions, fit_curve(min_dist), epochs, Random(seed)):
        pass
    return positions


def fuzzy_graph(points: list[Point], k: int) -> Edges:
    """Each point weighs its nearest neighbors. As in umap-learn, k counts the point itself."""
    directed: Edges = {}
    for i, point in enumerate(points):
        others = [(math.dist(point, other), j) for j, other in enumerate(points) if j != i]
        nearest = sorted(others)[: k - 1]
        distances = [distance for distance, _ in nearest]
        rho = min((distance for distance in distances if distance > 0), default=0.0)
        sigma = find_sigma(distances, rho, k)
        for distance, j in nearest:
            directed[i, j] = float(decay(distance, rho, sigma))

    # Two points may disagree about each other. An edge holds if either direction does.
    edges: Edges = {}
    for (i, j), u in directed.items():
        edges[i, j] = edges[j, i] = fuzzy_union(u, directed.get((j, i), 0.0))
    return edges


def find_sigma(distances: list[float], rho: float, k: int) -> float:
    """Bisect for the σ at which a point's weights add up to log₂ k."""
    scale = sum(distances) / k or 1.0
    low, high = scale / 1000, scale * 1000
    for _ in range(50):
        sigma = (low + high) / 2
        if sum(decay(distance, rho, sigma) for distance in distances) > math.log2(k):
            high = sigma
        else:
            low = sigma
    return sigma


def spectral_layout(edges: Edges, n: int) -> list[Point]:
    """Start from the two eigenvectors of the graph's Laplacian that vary least along its edges."""
    # A faint link between all points keeps each separate island from claiming an eigenvector of its own.
    weights = np.full((n, n), 0.01 / n)
    for (i, j), w in edges.items():
        weights[i, j] += w
    degrees = weights.sum(axis=1)
    laplacian = np.eye(n) - weights / np.sqrt(np.outer(degrees, degrees))
    layout = np.linalg.eigh(laplacian).eigenvectors[:, 1:3]  # The very first tells only the degrees.
    return (10 * layout / np.abs(layout).max()).tolist()


def optimize(
    edges: Edges, positions: list[Point], curve: Curve, epochs: int, random: Random
) -> Iterator[Visit]:
    """Move `positions`, one edge at a time: the edge pulls, then a few random points push."""
    for epoch in range(epochs):
        rate = 1 - epoch / epochs
        for (i, j), w in edges.items():
            # Edge sampling: a weak edge pulls as hard as a strong one, but less often.
            if random.random() >= w:
                continue
            pull(positions[i], positions[j], curve, rate)
            # Negative sampling: a few strangers stand in for all the points that are not neighbors.
            strangers = random.choices(range(len(positions)), k=NEGATIVE_SAMPLES)
            for stranger in strangers:
                push(positions[i], positions[stranger], curve, rate)
            yield Visit(epoch, rate, (i, j), strangers, positions)


def pull(point: Point, neighbor: Point, curve: Curve, rate: float) -> None:
    """Move both ends of an edge together, down the slope of −ln q."""
    squared = math.dist(point, neighbor) ** 2
    strength = 2 * curve.b * (1 - curve.q(squared)) / squared if squared else 0.0
    for axis in (0, 1):
        move = rate * clip(strength * (neighbor[axis] - point[axis]))
        point[axis] += move
        neighbor[axis] -= move


def push(point: Point, stranger: Point, curve: Curve, rate: float) -> None:
    """Move a point away from a stranger, down the slope of −ln(1 − q). The stranger stays."""
    squared = math.dist(point, stranger) ** 2
    strength = 2 * curve.b * curve.q(squared) / (squared + 0.001)
    for axis in (0, 1):
        point[axis] += rate * clip(strength * (point[axis] - stranger[axis]))


def clip(move: float) -> float:
    return max(-LARGEST_MOVE, min(LARGEST_MOVE, move))
