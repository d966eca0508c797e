"""What is unusual about a graph, which points it concerns, and what follows from it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import issparse

from umap_lab.core.distances import unit_of
from umap_lab.core.neighbors import TIE, nearest_neighbors
from umap_lab.core.types import Floats, Indices, Points
from umap_lab.data.notation import fixed, listed
from umap_lab.lab.progress import long_job
from umap_lab.lab.quantities.summaries import one_way, same_class
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

MOST_VARIANCE = 0.95
FEW_CROSSINGS = 0.2  # Neighbors with another label, as a share of those that chance would give


@dataclass(frozen=True)
class Finding:
    title: str
    evidence: str
    consequence: str

    def __str__(self) -> str:
        return f"{self.title}: {self.evidence} {self.consequence}"


def diagnose(s: Snapshot) -> list[Finding]:
    checks = (_duplicates, _ties, _floors, _one_way_edges, _components, _labels, _units)
    return s.remember("findings", Role.GRAPH, lambda: [finding for check in checks for finding in check(s)])


def _groups(s: Snapshot, group_of: Indices, least: int = 1) -> list[list[str]]:
    members: dict[int, list[str]] = {}
    for name, group in zip(s.ids, group_of.tolist(), strict=True):
        members.setdefault(group, []).append(name)
    return [names for names in members.values() if len(names) >= least]


def _duplicates(s: Snapshot) -> Iterator[Finding]:
    neighbors, rows = s.graph.neighbors, np.arange(len(s.ids))
    # Ties go to the earlier row, so every copy names the first copy as its nearest.
    first_copy = np.where(neighbors.distances[:, 0] == 0, np.minimum(rows, neighbors.indices[:, 0]), rows)
    if groups := _groups(s, first_copy, least=2):
        yield Finding(
            "Duplicates",
            listed([" = ".join(names[:5]) + " = …" * (len(names) > 5) for names in groups]) + ".",
            "Each copy fills a neighbor place at weight 1, and ρ skips the zero distance.",
        )


def _ties(s: Snapshot) -> Iterator[Finding]:
    kept = s.graph.neighbors.indices.shape[1]
    if kept + 1 >= len(s.ids):
        return
    wider = long_job(
        "Looking for ties", len(s.ids), nearest_neighbors, s.features, kept + 1, s.settings.metric
    )
    tied = np.flatnonzero(wider.distances[:, -1] <= wider.distances[:, -2] * (1 + TIE))
    cases = [
        f"{s.ids[i]} keeps {s.ids[wider.indices[i, -2]]} over {s.ids[wider.indices[i, -1]]}" for i in tied
    ]
    if cases:
        yield Finding(
            "Tie at the last neighbor",
            f"{listed(cases, 5)}, at equal distance.",
            "Row order decides, so reordering the rows can change the graph.",
        )


def _floors(s: Snapshot) -> Iterator[Finding]:
    calibration = s.graph.calibration
    sums = [
        f"{s.ids[i]} {fixed(calibration.weights[i].sum(), 3)}" for i in np.flatnonzero(calibration.floored)
    ]
    if sums:
        yield Finding(
            "σ on its floor",
            f"Row sums reached: {listed(sums)}. The target is {fixed(np.log2(s.settings.neighbors), 3)}.",
            "The neighbors within ρ fill the target alone, so farther ones get almost no weight.",
        )


def _one_way_edges(s: Snapshot) -> Iterator[Finding]:
    if arrows := [f"{s.ids[i]}→{s.ids[j]}" for i, j in one_way(s)]:
        yield Finding(
            "One-way edges",
            f"{listed(arrows)}.",
            "The union keeps them, so a point can end with more edges than it has neighbors.",
        )


def _components(s: Snapshot) -> Iterator[Finding]:
    if s.graph.components > 1:
        pieces = [f"{{{listed(names, 4)}}}" for names in _groups(s, s.graph.component)]
        yield Finding(
            f"{len(pieces)} separate components",
            f"{listed(pieces, 4)}.",
            "No edge ties them together, so the gaps between them on the map mean nothing.",
        )


def _labels(s: Snapshot) -> Iterator[Finding]:
    sizes, n, same = np.bincount(s.class_of), len(s.ids), same_class(s)
    chance = sizes @ (sizes - 1) / (n * (n - 1))
    if 1 - same.mean() < FEW_CROSSINGS * (1 - chance):
        shares = [f"{name} {same[s.class_of == c].mean():.0%}" for c, name in enumerate(s.class_names)]
        yield Finding(
            "Neighbors follow the labels",
            f"Neighbors with the same label: {listed(shares, 6)}. Chance gives {chance:.0%}.",
            "If the labels are batches or instruments, the graph shows how the points were measured.",
        )


def _units(s: Snapshot) -> Iterator[Finding]:
    if finding := dominant_feature(s):
        yield finding


def dominant_feature(s: Snapshot) -> Finding | None:
    """A feature that decides nearly all distances by itself. This needs no graph and no map."""
    if s.dataset.is_distances or s.dataset.measured:  # Principal components are meant to differ in spread.
        return None
    features = s.settings.prepared.features
    shares = s.dataset.remember(("variance shares", s.settings.source.standardize), lambda: _shares(features))
    if np.count_nonzero(shares) < 2 or shares.max() <= MOST_VARIANCE:
        return None
    return Finding(
        "One feature dominates",
        f"{s.dataset.features[shares.argmax()]} holds {shares.max():.1%} of the variance.",
        "So it decides nearly all distances by itself. If that is only due to its units, choose Standardize.",
    )


def _shares(features: Points) -> Floats:
    """Each feature's share of the total variance."""
    scaled = features / unit_of(features)
    if issparse(scaled):
        variances = np.maximum(0, (scaled * scaled).mean(axis=0) - scaled.mean(axis=0) ** 2)
    else:
        variances = scaled.var(axis=0)
    return variances / variances.sum()
