"""The centers, gaps and widths of the classes, in the data and on the map."""

from collections.abc import Callable

import numpy as np

from umap_lab.core.supervision import UNLABELLED
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Expression, Value, root
from umap_lab.lab.needs import DENSE
from umap_lab.lab.quantities.layout import x, y
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity
from umap_lab.lab.quantities.source import used_feature
from umap_lab.lab.snapshot import Snapshot

STRAIGHT_LINE = r"\sqrt{\text{sum of squared differences}}"


def _data(s: Snapshot) -> Floats:
    """The features, standardized if that is asked, but never reduced to principal components."""
    return s.settings.prepared.features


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


@quantity("Mean {1} of {0}", lambda s, c, f: _center(s, _data(s), c)[f], "source", 3, (DENSE,))
def source_center(s: Snapshot, c: int, f: int) -> Derivation:
    return _mean_of(s, c, s.dataset.features[f], lambda i: used_feature(s, i, f), _data(s)[:, f])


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


@quantity("Gap in the data, {} to {}", lambda s, c, e: _gap(s, _data(s), c, e), "source", 3, (DENSE,))
def source_gap(s: Snapshot, c: int, e: int) -> Derivation:
    apart = _center(s, _data(s), c) - _center(s, _data(s), e)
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
    "Radius of {} in the data", lambda s, i: _radii(s, _data(s), s.class_of[i])[i], "source", 3, (DENSE,)
)
def source_radius(s: Snapshot, i: int) -> Derivation:
    def gap(f: int) -> Expression:
        return used_feature(s, i, f) - _own_center(s, i, source_center, _data(s)[:, f], f)

    gaps = _data(s)[i] - _center(s, _data(s), s.class_of[i])
    return _to_center(s, i, "in the data", long_sum(lambda f: gap(f) ** 2, gaps**2))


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


@quantity("Width of {} in the data", lambda s, c: _width(s, _data(s), c), "source", 3, (DENSE,))
def source_width(s: Snapshot, c: int) -> Derivation:
    return _mean_radius(s, c, "in the data", source_radius, _data(s))


@quantity("Width of {} on the map", lambda s, c: _width(s, s.positions, c), "map", decimals=3)
def map_width(s: Snapshot, c: int) -> Derivation:
    return _mean_radius(s, c, "on the map", map_radius, s.positions)
