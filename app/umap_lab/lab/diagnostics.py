"""What is unusual about a graph, which points it concerns, and what follows from it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from umap_lab.core.neighbors import TIE, nearest_neighbors
from umap_lab.core.supervision import UNLABELLED
from umap_lab.core.types import Indices
from umap_lab.data import advice
from umap_lab.data.notation import fixed
from umap_lab.lab.progress import long_job
from umap_lab.lab.quantities.registry import few_listed, points_listed
from umap_lab.lab.quantities.summaries import one_way, one_way_listed, same_class
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

MOST_CASES = 6  # are named
FEW_CROSSINGS = 0.2  # Neighbors with another label, as a share of those that chance would give


@dataclass(frozen=True)
class Finding:
    title: str
    evidence: str
    consequence: str

    def __str__(self) -> str:
        return f"{self.title}: {self.evidence} {self.consequence}"


def diagnose(s: Snapshot) -> list[Finding]:
    checks = (_approximate, _duplicates, _ties, _floors, _one_way_edges, _components, _labels, _units)
    return s.remember("findings", Role.GRAPH, lambda: [finding for check in checks for finding in check(s)])


def _groups(group_of: Indices, least: int = 1) -> tuple[list[Indices], int]:
    """The rows of the first few groups that have at least so many, and how many such groups there are."""
    groups = np.flatnonzero(np.bincount(group_of) >= least)
    return [np.flatnonzero(group_of == group) for group in groups[:MOST_CASES]], len(groups)


def _approximate(s: Snapshot) -> Iterator[Finding]:
    if s.graph.approximate:
        yield Finding(
            "Neighbors are approximate",
            "With so many points, we use a quicker search that finds about 98 in 100 of the true neighbors.",
            "The few that it misses are replaced by points that are almost as near.",
        )


def _duplicates(s: Snapshot) -> Iterator[Finding]:
    neighbors, rows = s.graph.neighbors, np.arange(len(s.ids))
    # Ties go to the earlier row, so every copy names the first copy as its nearest.
    first_copy = np.where(neighbors.distances[:, 0] == 0, np.minimum(rows, neighbors.indices[:, 0]), rows)
    groups, count = _groups(first_copy, least=2)
    if count:
        copies = [
            " = ".join([s.ids[row] for row in group[:5]] + ["…" for _ in group[5:6]]) for group in groups
        ]
        yield Finding(
            "Duplicates",
            f"Some points are exact copies: {few_listed(copies, count)}.",
            "Each copy uses up one of the neighbor places, with the full weight of 1. ρ looks past it.",
        )


def _ties(s: Snapshot) -> Iterator[Finding]:
    kept = s.graph.neighbors.indices.shape[1]
    if kept + 1 >= len(s.ids) or s.graph.approximate:
        return
    wider = long_job(
        "Looking for ties", len(s.ids), nearest_neighbors, s.features, kept + 1, s.settings.source.metric
    )
    tied = np.flatnonzero(wider.distances[:, -1] <= wider.distances[:, -2] * (1 + TIE))
    if len(tied):
        point, (first, second) = s.ids[tied[0]], (s.ids[j] for j in wider.indices[tied[0], -2:])
        evidence = (
            f"Points {first} and {second} are equally far from point {point}. "
            "There was room for only one, so it kept the first."
        )
        if len(tied) > 1:
            evidence += f" The same happened to {points_listed(s, tied[1:], MOST_CASES)}."
        yield Finding(
            "Tie at the last neighbor",
            evidence,
            "The order of the rows settles a tie, so the same rows in another order can give another graph.",
        )


def _floors(s: Snapshot) -> Iterator[Finding]:
    calibration = s.graph.calibration
    rows = np.flatnonzero(calibration.floored)
    if len(rows):
        sums = [f"{fixed(calibration.weights[i].sum(), 3)} for {s.ids[i]}" for i in rows[:MOST_CASES]]
        target = fixed(np.log2(s.settings.method.neighbors), 3)
        yield Finding(
            "σ on its floor",
            f"Even with the smallest σ, the weights add up to {few_listed(sums, len(rows))}. "
            f"The target is {target}.",
            "The neighbors within ρ fill the target by themselves, so farther ones get almost no weight.",
        )


def _one_way_edges(s: Snapshot) -> Iterator[Finding]:
    if len(one_way(s)):
        yield Finding(
            "One-way edges",
            f"Some points keep a neighbor that does not keep them: {one_way_listed(s)}.",
            "One direction is enough for an edge, so a point can end up with more edges than neighbors.",
        )


def _components(s: Snapshot) -> Iterator[Finding]:
    groups, count = _groups(s.graph.component)
    if count > 1:
        pieces = [f"{{{points_listed(s, rows, 4)}}}" for rows in groups[:4]]
        yield Finding(
            f"{count} separate components",
            f"The graph falls into these pieces: {few_listed(pieces, count)}.",
            "No edge ties them together, so the gaps between them on a UMAP map tell you nothing.",
        )


def _labels(s: Snapshot) -> Iterator[Finding]:
    sizes, (keeper, same) = np.bincount(s.class_of[s.class_of != UNLABELLED]), same_class(s)
    if len(sizes) < 2 or not len(same):
        return
    chance = sizes @ (sizes - 1) / (sizes.sum() * (sizes.sum() - 1))
    if 1 - same.mean() < FEW_CROSSINGS * (1 - chance):
        classes = np.unique(keeper)
        shares = [f"{same[keeper == c].mean():.0%} for {s.class_names[c]}" for c in classes[:MOST_CASES]]
        yield Finding(
            "Neighbors follow the labels",
            f"Most neighbors share their point's label: {few_listed(shares, len(classes))}. "
            f"By chance alone, {chance:.0%} would.",
            "If the labels are batches or instruments, the graph shows how the points were measured.",
        )


def _units(s: Snapshot) -> Iterator[Finding]:
    if finding := dominant_feature(s):
        yield finding


def dominant_feature(s: Snapshot) -> Finding | None:
    """A feature that decides nearly all distances by itself. This needs no graph and no map."""
    if s.dataset.is_distances or s.dataset.measured:  # Principal components are meant to differ in spread.
        return None
    recipe = (s.settings.prepared.features, s.dataset.features)
    key = ("dominant feature", s.settings.source.standardize)
    evidence = s.dataset.remember(key, lambda: advice.dominant_feature(*recipe))
    if not evidence:
        return None
    return Finding(
        "One feature dominates",
        evidence,
        "So it decides nearly all distances by itself. If that is only due to its units, choose Standardize.",
    )
