"""Counts that describe a whole graph, and the gaps and widths of its classes."""

from collections.abc import Callable

import numpy as np

from umap_lab.core.supervision import UNLABELLED
from umap_lab.core.types import Flags, Floats, Indices
from umap_lab.lab.expressions import Expression, Value, expression, root
from umap_lab.lab.needs import DENSE
from umap_lab.lab.quantities.graph import edges, row_sum, u
from umap_lab.lab.quantities.layout import x, y
from umap_lab.lab.quantities.registry import Derivation, few_listed, given, long_sum, points_listed, quantity
from umap_lab.lab.quantities.source import distance, used_feature
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

STRAIGHT_LINE = r"\sqrt{\text{sum of squared differences}}"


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


def _mean_of(s: Snapshot, c: int, what: str, part: Callable[[int], Value], values: Floats) -> Derivation:
    return Derivation(
        f"The center of {s.class_names[c]} lies at the mean {what} of its points.",
        _class_mean(s, c, part, values),
        r"\frac{\text{sum of values}}{\text{points}}",
    )


@quantity(
    "Mean {1} of {0}",
    lambda s, c, f: _center(s, s.settings.prepared.features, c)[f],
    "source",
    decimals=3,
    needs=(DENSE,),
)
def source_center(s: Snapshot, c: int, f: int) -> Derivation:
    return _mean_of(
        s, c, s.dataset.features[f], lambda i: used_feature(s, i, f), s.settings.prepared.features[:, f]
    )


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
        f"The centers of {s.class_names[c]} and {s.class_names[e]} are this far apart {where}.",
        root(squared),
        STRAIGHT_LINE,
    )


@quantity(
    "Gap in the data, {} to {}",
    lambda s, c, e: _gap(s, s.settings.prepared.features, c, e),
    "source",
    decimals=3,
    needs=(DENSE,),
)
def source_gap(s: Snapshot, c: int, e: int) -> Derivation:
    apart = _center(s, s.settings.prepared.features, c) - _center(s, s.settings.prepared.features, e)
    squared = long_sum(lambda f: (source_center(s, c, f) - source_center(s, e, f)) ** 2, apart**2)
    return _between_centers(s, c, e, "in the data", squared)


@quantity("Gap on the map, {} to {}", lambda s, c, e: _gap(s, s.positions, c, e), "map", decimals=3)
def map_gap(s: Snapshot, c: int, e: int) -> Derivation:
    squared = (center_x(s, c) - center_x(s, e)) ** 2 + (center_y(s, c) - center_y(s, e)) ** 2
    return _between_centers(s, c, e, "on the map", squared)


def _to_center(s: Snapshot, i: int, where: str, squared: Expression) -> Derivation:
    group = (s.dataset.classes[i] or "the points without a label") if s.dataset.classes else "all points"
    return Derivation(
        f"{s.ids[i]} is this far from the center of {group} {where}.",
        root(squared),
        STRAIGHT_LINE,
    )


def _own_center(s: Snapshot, i: int, center: Callable[..., Value], column: Floats, *f: int) -> Value:
    """The points without a label form one group, which has no name and so no card."""
    if s.class_names and s.class_of[i] != UNLABELLED:
        return center(s, s.class_of[i], *f)
    return given(column[s.class_of == s.class_of[i]].mean(), "mean")


@quantity(
    "Radius of {} in the data",
    lambda s, i: _radii(s, s.settings.prepared.features, s.class_of[i])[i],
    "source",
    decimals=3,
    needs=(DENSE,),
)
def source_radius(s: Snapshot, i: int) -> Derivation:
    apart = s.settings.prepared.features[i] - _center(s, s.settings.prepared.features, s.class_of[i])
    squared = long_sum(
        lambda f: (
            (used_feature(s, i, f) - _own_center(s, i, source_center, s.settings.prepared.features[:, f], f))
            ** 2
        ),
        apart**2,
    )
    return _to_center(s, i, "in the data", squared)


@quantity("Radius of {} on the map", lambda s, i: _radii(s, s.positions, s.class_of[i])[i], "map", decimals=3)
def map_radius(s: Snapshot, i: int) -> Derivation:
    across = x(s, i) - _own_center(s, i, center_x, s.positions[:, 0])
    up = y(s, i) - _own_center(s, i, center_y, s.positions[:, 1])
    return _to_center(s, i, "on the map", across**2 + up**2)


def _width(s: Snapshot, points: Floats, c: int) -> float:
    return float(_radii(s, points, c)[s.class_of == c].mean())


def _mean_radius(s: Snapshot, c: int, where: str, radius: Callable[..., Value], points: Floats) -> Derivation:
    return Derivation(
        f"On average, the points of {s.class_names[c]} lie this far from their center {where}.",
        _class_mean(s, c, lambda i: radius(s, i), _radii(s, points, c)),
        r"\frac{\text{sum of distances}}{\text{points}}",
    )


@quantity(
    "Width of {} in the data",
    lambda s, c: _width(s, s.settings.prepared.features, c),
    "source",
    decimals=3,
    needs=(DENSE,),
)
def source_width(s: Snapshot, c: int) -> Derivation:
    return _mean_radius(s, c, "in the data", source_radius, s.settings.prepared.features)


@quantity("Width of {} on the map", lambda s, c: _width(s, s.positions, c), "map", decimals=3)
def map_width(s: Snapshot, c: int) -> Derivation:
    return _mean_radius(s, c, "on the map", map_radius, s.positions)
