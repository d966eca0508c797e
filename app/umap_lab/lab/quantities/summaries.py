"""Counts that describe a whole graph."""

import numpy as np

from umap_lab.core.supervision import UNLABELLED
from umap_lab.core.types import Flags, Indices
from umap_lab.lab.expressions import expression
from umap_lab.lab.quantities.graph import edges, row_sum, u
from umap_lab.lab.quantities.registry import Derivation, few_listed, points_listed, quantity
from umap_lab.lab.quantities.source import distance
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot


def one_way(s: Snapshot) -> Indices:
    """The pairs in which the first gives the second weight and gets none back, one pair to a row."""

    def find() -> Indices:
        chosen = (s.graph.directed > 0).astype(np.int8)
        return np.column_stack(((chosen - chosen.T) > 0).nonzero())

    return s.remember("one-way edges", Role.GRAPH, find)


def one_way_listed(s: Snapshot) -> str:
    return few_listed([f"{s.ids[i]}→{s.ids[j]}" for i, j in one_way(s)[:8]], len(one_way(s)))


@quantity("One-way edges", lambda s: len(one_way(s)), "source", decimals=0)
def one_way_edges(s: Snapshot) -> Derivation:
    if not len(one_way(s)):
        return Derivation("It is 0 because every point is kept by all those that it keeps.", see=[edges(s)])
    i, j = one_way(s)[0]
    return Derivation(
        f"In {one_way_listed(s)}, the first point keeps the second but is not kept in return.",
        see=[u(s, i, j), u(s, j, i)],
    )


@quantity("Rows on the σ floor", lambda s: s.graph.calibration.floored.sum(), "source", decimals=0)
def floored_rows(s: Snapshot) -> Derivation:
    rows = np.flatnonzero(s.graph.calibration.floored)
    if not len(rows):
        return Derivation("It is 0 because the search met the target in every row.")
    names = points_listed(s, rows)
    return Derivation(
        f"For {names}, the weights reach log₂ k however small σ gets.", see=[row_sum(s, i) for i in rows[:4]]
    )


def same_class(s: Snapshot) -> tuple[Indices, Flags]:
    """For each kept neighbor where both points have a label: the keeper's class, and whether they agree."""
    theirs = s.class_of[s.graph.neighbors.indices]
    ours = np.broadcast_to(s.class_of[:, None], theirs.shape)
    labelled = (ours != UNLABELLED) & (theirs != UNLABELLED)
    return ours[labelled], (ours == theirs)[labelled]


def _same_share(s: Snapshot) -> float:
    _, same = same_class(s)
    return same.sum() / max(1, same.size)


@quantity("Same-label neighbors", _same_share, "source", decimals=3)
def same_class_share(s: Snapshot) -> Derivation:
    _, same = same_class(s)
    return Derivation(
        "This share of the neighbors has the same label as the point that keeps them."
        if same.any()
        else "It is 0 because no point keeps a neighbor with its own label.",
        expression(int(same.sum())) / max(1, same.size),
        see=[distance(s, s.inspected, s.row(s.inspected).kept[0])],
    )
