"""Counts that describe a whole graph, and the gaps and widths of its classes."""

import numpy as np

from umap_lab.core.types import Floats
from umap_lab.lab.expressions import expression
from umap_lab.lab.notation import listed
from umap_lab.lab.quantities.graph import edges, row_sum, u
from umap_lab.lab.quantities.registry import Derivation, quantity
from umap_lab.lab.quantities.source import distance
from umap_lab.lab.snapshot import Snapshot


def one_way(s: Snapshot) -> list[tuple[int, int]]:
    """The pairs in which the first gives the second weight and gets none back."""
    chosen = (s.graph.directed > 0).astype(np.int8)
    first, second = ((chosen - chosen.T) > 0).nonzero()
    return list(zip(first.tolist(), second.tolist(), strict=True))


@quantity("One-way edges", lambda s: len(one_way(s)), "source", decimals=0)
def one_way_edges(s: Snapshot) -> Derivation:
    pairs = one_way(s)
    if not pairs:
        return Derivation("It is 0 because every choice of a neighbor is returned.", see=[edges(s)])
    arrows = listed([f"{s.ids[i]}→{s.ids[j]}" for i, j in pairs])
    return Derivation(f"Only one end gives weight in {arrows}.", see=[u(s, *pairs[0]), u(s, *pairs[0][::-1])])


@quantity("Rows on the σ floor", lambda s: s.graph.calibration.floored.sum(), "source", decimals=0)
def floored_rows(s: Snapshot) -> Derivation:
    rows = np.flatnonzero(s.graph.calibration.floored)
    if not len(rows):
        return Derivation("It is 0 because the search met the target in every row.")
    names = listed([s.ids[i] for i in rows])
    return Derivation(
        f"No σ above the floor meets log₂ k for {names}.", see=[row_sum(s, i) for i in rows[:4]]
    )


def _same_class(s: Snapshot) -> Floats:
    return s.class_of[s.graph.neighbors.indices] == s.class_of[:, None]


@quantity("Neighbors of one's own class", lambda s: _same_class(s).mean(), "source", decimals=3)
def same_class_share(s: Snapshot) -> Derivation:
    same = _same_class(s)
    return Derivation(
        "Of all kept neighbors, the share that carry the label of the point that keeps them."
        if same.any()
        else "It is 0 because no point keeps a neighbor with its own label.",
        expression(int(same.sum())) / same.size,
        see=[distance(s, s.inspected, s.row(s.inspected).kept[0])],
    )


def _centre(s: Snapshot, points: Floats, c: int) -> Floats:
    return points[s.class_of == c].mean(axis=0)


def _gap(s: Snapshot, points: Floats, c: int, e: int) -> float:
    return float(np.linalg.norm(_centre(s, points, c) - _centre(s, points, e)))


def _width(s: Snapshot, points: Floats, c: int) -> float:
    return float(np.linalg.norm(points[s.class_of == c] - _centre(s, points, c), axis=1).mean())


def _between_centres(s: Snapshot, c: int, e: int, where: str) -> Derivation:
    if c == e:
        return Derivation("It is 0 because a group is no distance from itself.")
    return Derivation(
        f"The distance {where} from the centre of {s.class_names[c]} to the centre of {s.class_names[e]}.",
        formula=r"\| \bar{p}_1 - \bar{p}_2 \|",
    )


def _from_centre(s: Snapshot, c: int, where: str) -> Derivation:
    return Derivation(
        f"The mean distance {where} from the points of {s.class_names[c]} to their centre.",
        formula=r"\frac{1}{n} \sum_i \| p_i - \bar{p} \|",
    )


@quantity("Source gap, {} to {}", lambda s, c, e: _gap(s, s.features, c, e), "source", decimals=3)
def source_gap(s: Snapshot, c: int, e: int) -> Derivation:
    return _between_centres(s, c, e, "in the source")


@quantity("Map gap, {} to {}", lambda s, c, e: _gap(s, s.positions, c, e), "map", decimals=3)
def map_gap(s: Snapshot, c: int, e: int) -> Derivation:
    return _between_centres(s, c, e, "on the map")


@quantity("Source width of {}", lambda s, c: _width(s, s.features, c), "source", decimals=3)
def source_width(s: Snapshot, c: int) -> Derivation:
    return _from_centre(s, c, "in the source")


@quantity("Map width of {}", lambda s, c: _width(s, s.positions, c), "map", decimals=3)
def map_width(s: Snapshot, c: int) -> Derivation:
    return _from_centre(s, c, "on the map")
