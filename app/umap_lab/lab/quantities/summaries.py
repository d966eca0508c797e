"""Counts that describe a whole graph, and the gaps and widths of its classes."""

from collections.abc import Callable

import numpy as np

from umap_lab.core.types import Floats
from umap_lab.data.notation import listed
from umap_lab.lab.expressions import Expression, Value, expression, root
from umap_lab.lab.quantities.graph import edges, row_sum, u
from umap_lab.lab.quantities.layout import x, y
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity
from umap_lab.lab.quantities.source import distance, feature, standardized
from umap_lab.lab.snapshot import Snapshot

STRAIGHT_LINE = r"\sqrt{\text{sum of squared differences}}"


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


def same_class(s: Snapshot) -> Floats:
    return s.class_of[s.graph.neighbors.indices] == s.class_of[:, None]


@quantity("Same-label neighbors", lambda s: same_class(s).mean(), "source", decimals=3)
def same_class_share(s: Snapshot) -> Derivation:
    same = same_class(s)
    return Derivation(
        "Of all kept neighbors, the share that carry the label of the point that keeps them."
        if same.any()
        else "It is 0 because no point keeps a neighbor with its own label.",
        expression(int(same.sum())) / same.size,
        see=[distance(s, s.inspected, s.row(s.inspected).kept[0])],
    )


def _center(s: Snapshot, points: Floats, c: int) -> Floats:
    return points[s.class_of == c].mean(axis=0)


def _gap(s: Snapshot, points: Floats, c: int, e: int) -> float:
    return float(np.linalg.norm(_center(s, points, c) - _center(s, points, e)))


def _radii(s: Snapshot, points: Floats, c: int) -> Floats:
    """How far every point lies from the center of this class."""
    return np.linalg.norm(points - _center(s, points, c), axis=1)


def _class_mean(s: Snapshot, c: int, part: Callable[[int], Expression], values: Floats) -> Expression:
    members = np.flatnonzero(s.class_of == c).tolist()
    return long_sum(part, values, members) / len(members)


def _used(s: Snapshot, i: int, f: int) -> Value:
    return (feature if s.settings.standardize == "no" else standardized)(s, i, f)


def _mean_of(s: Snapshot, c: int, what: str, part: Callable[[int], Value], values: Floats) -> Derivation:
    return Derivation(
        f"The center of {s.class_names[c]} lies at the mean {what} of its points.",
        _class_mean(s, c, part, values),
        r"\frac{\text{sum of values}}{\text{points}}",
    )


@quantity("Mean {1} of {0}", lambda s, c, f: _center(s, s.features, c)[f], "source", decimals=3)
def source_center(s: Snapshot, c: int, f: int) -> Derivation:
    return _mean_of(s, c, s.dataset.features[f], lambda i: _used(s, i, f), s.features[:, f])


@quantity("Mean x of {}", lambda s, c: _center(s, s.positions, c)[0], "map", decimals=3)
def center_x(s: Snapshot, c: int) -> Derivation:
    return _mean_of(s, c, "x", lambda i: x(s, i), s.positions[:, 0])


@quantity("Mean y of {}", lambda s, c: _center(s, s.positions, c)[1], "map", decimals=3)
def center_y(s: Snapshot, c: int) -> Derivation:
    return _mean_of(s, c, "y", lambda i: y(s, i), s.positions[:, 1])


def _between_centers(s: Snapshot, c: int, e: int, where: str, squared: Expression) -> Derivation:
    if c == e:
        return Derivation("It is 0 because a group is no distance from itself.")
    return Derivation(
        f"The straight line {where} from the center of {s.class_names[c]} to that of {s.class_names[e]}.",
        root(squared),
        STRAIGHT_LINE,
    )


@quantity("Source gap, {} to {}", lambda s, c, e: _gap(s, s.features, c, e), "source", decimals=3)
def source_gap(s: Snapshot, c: int, e: int) -> Derivation:
    apart = _center(s, s.features, c) - _center(s, s.features, e)
    squared = long_sum(lambda f: (source_center(s, c, f) - source_center(s, e, f)) ** 2, apart**2)
    return _between_centers(s, c, e, "in the source", squared)


@quantity("Map gap, {} to {}", lambda s, c, e: _gap(s, s.positions, c, e), "map", decimals=3)
def map_gap(s: Snapshot, c: int, e: int) -> Derivation:
    squared = (center_x(s, c) - center_x(s, e)) ** 2 + (center_y(s, c) - center_y(s, e)) ** 2
    return _between_centers(s, c, e, "on the map", squared)


def _to_center(s: Snapshot, i: int, where: str, squared: Expression) -> Derivation:
    group = s.dataset.classes[i] if s.dataset.classes else "all points"
    return Derivation(
        f"The straight line {where} from {s.ids[i]} to the center of {group}.",
        root(squared),
        STRAIGHT_LINE,
    )


def _own_center(s: Snapshot, i: int, center: Callable[..., Value], column: Floats, *f: int) -> Value:
    """Without classes, all points form one group that has no name and so no card."""
    return center(s, s.class_of[i], *f) if s.class_names else given(column.mean(), "mean")


@quantity("Source radius of {}", lambda s, i: _radii(s, s.features, s.class_of[i])[i], "source", decimals=3)
def source_radius(s: Snapshot, i: int) -> Derivation:
    apart = s.features[i] - _center(s, s.features, s.class_of[i])
    squared = long_sum(
        lambda f: (_used(s, i, f) - _own_center(s, i, source_center, s.features[:, f], f)) ** 2, apart**2
    )
    return _to_center(s, i, "in the source", squared)


@quantity("Map radius of {}", lambda s, i: _radii(s, s.positions, s.class_of[i])[i], "map", decimals=3)
def map_radius(s: Snapshot, i: int) -> Derivation:
    across = x(s, i) - _own_center(s, i, center_x, s.positions[:, 0])
    up = y(s, i) - _own_center(s, i, center_y, s.positions[:, 1])
    return _to_center(s, i, "on the map", across**2 + up**2)


def _width(s: Snapshot, points: Floats, c: int) -> float:
    return float(_radii(s, points, c)[s.class_of == c].mean())


def _mean_radius(s: Snapshot, c: int, where: str, radius: Callable[..., Value], points: Floats) -> Derivation:
    return Derivation(
        f"The mean distance {where} from the points of {s.class_names[c]} to their center.",
        _class_mean(s, c, lambda i: radius(s, i), _radii(s, points, c)),
        r"\frac{\text{sum of distances}}{\text{points}}",
    )


@quantity("Source width of {}", lambda s, c: _width(s, s.features, c), "source", decimals=3)
def source_width(s: Snapshot, c: int) -> Derivation:
    return _mean_radius(s, c, "in the source", source_radius, s.features)


@quantity("Map width of {}", lambda s, c: _width(s, s.positions, c), "map", decimals=3)
def map_width(s: Snapshot, c: int) -> Derivation:
    return _mean_radius(s, c, "on the map", map_radius, s.positions)
