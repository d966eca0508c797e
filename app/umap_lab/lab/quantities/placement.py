"""How a new point finds its place. The newest, the last one placed, is worked through."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from umap_lab.core.descent import squared_length
from umap_lab.core.distances import distances_between
from umap_lab.core.transform import Placement
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Value, exp, root
from umap_lab.lab.preparation import OUTLIER_REACH
from umap_lab.lab.quantities.graph import target
from umap_lab.lab.quantities.layout import x, y
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity
from umap_lab.lab.quantities.source import used_feature
from umap_lab.lab.snapshot import Snapshot

NO_NEW_POINTS = Derivation("It is 0 because no new point is placed on this map.")


def once_placed(
    label: str, value: Callable[..., Any], picture: str = "map", decimals: int = 3
) -> Callable[[Callable[..., Derivation]], Callable[..., Value]]:
    """Define a quantity that is 0 until there are new points."""

    def value_or_zero(s: Snapshot, *about: int) -> Any:
        return value(s, *about) if s.placement else 0

    def register(derivation: Callable[..., Derivation]) -> Callable[..., Value]:
        @wraps(derivation)
        def derive(s: Snapshot, *about: int) -> Derivation:
            return derivation(s, *about) if s.placement else NO_NEW_POINTS

        return quantity(label, value_or_zero, picture, decimals)(derive)

    return register


def placed(s: Snapshot) -> Placement:
    assert s.placement
    return s.placement


def newest_name(s: Snapshot) -> str:
    return s.settings.prepared.new_ids[-1]


def newest_neighbors(s: Snapshot) -> list[int]:
    return placed(s).neighbors.indices[-1].tolist()


def _source_distances(s: Snapshot) -> Floats:
    return distances_between(s.new_features[-1:], s.features, s.settings.source.metric)[0]


def _map_distances(s: Snapshot) -> Floats:
    return np.sqrt(squared_length(s.positions - placed(s).positions[-1]))


def _weights(s: Snapshot) -> Floats:
    weights = np.zeros(len(s.ids))
    weights[newest_neighbors(s)] = placed(s).weights[-1]
    return weights


@once_placed("New points placed", lambda s: len(s.settings.prepared.new_ids), decimals=0)
def new_count(s: Snapshot) -> Derivation:
    return Derivation("These rows took no part in the fit, and were placed afterward.")


@once_placed("{} of the newest point", lambda s, f: s.settings.prepared.new_features[-1, f], "")
def newest_feature(s: Snapshot, f: int) -> Derivation:
    column, raw = s.dataset.points[:, f], s.settings.prepared.new_points[-1, f]
    mean = given(column.mean(), "mean")
    if s.settings.source.standardize == "yes":
        if not np.ptp(column):
            return Derivation("It is 0 because every fitted point has the same value of this feature.")
        return Derivation(
            "A new point is standardized with the mean and deviation of the fitted rows.",
            (given(raw, "raw value") - mean) / given(column.std(), "sd"),
        )
    if s.settings.source.new_points == "outlier":
        return Derivation(
            f"The outlier is made up: it lies {OUTLIER_REACH} times the fitted rows' range past their mean.",
            mean + OUTLIER_REACH * given(float(np.ptp(column)), "range"),
        )
    return Derivation(f"This is {s.dataset.features[f]} of {newest_name(s)}, straight from the data.")


@once_placed("d(newest, {})", lambda s, j: _source_distances(s)[j])
def newest_distance(s: Snapshot, j: int) -> Derivation:
    sentence = f"This is how far {newest_name(s)} is from {s.ids[j]} in the data."
    if s.settings.source.principal_components:
        return Derivation(f"{sentence} It is measured on the principal components of the fitted points.")
    squares = (s.new_features[-1] - s.features[j]) ** 2
    if s.settings.source.metric != "euclidean":
        widest = int(squares.argmax())
        return Derivation(sentence, see=[newest_feature(s, widest), used_feature(s, j, widest)])
    return Derivation(
        sentence, root(long_sum(lambda f: (newest_feature(s, f) - used_feature(s, j, f)) ** 2, squares))
    )


@once_placed("σ of the newest point", lambda s: placed(s).sigma[-1])
def newest_sigma(s: Snapshot) -> Derivation:
    nearest, *_, farthest = newest_neighbors(s)
    return Derivation(
        f"{newest_name(s)} gets a σ of its own, and its ρ is 0. As in umap-learn, σ is tuned until "
        "the weights of all its neighbors but the nearest add up to log₂ k.",
        formula=r"\sum_{j > 1} \exp(-d_j / \sigma) = \log_2 k",
        see=[newest_distance(s, nearest), newest_distance(s, farthest), target(s)],
    )


@once_placed("u(newest→{})", lambda s, j: _weights(s)[j])
def newest_weight(s: Snapshot, j: int) -> Derivation:
    if j not in newest_neighbors(s):
        return Derivation(
            f"It is 0 because {s.ids[j]} is not among the fitted points nearest to {newest_name(s)}.",
            see=[newest_distance(s, j)],
        )
    return Derivation(
        f"{newest_name(s)} is pulled this strongly toward {s.ids[j]}, which itself stays where it is.",
        exp(-newest_distance(s, j) / newest_sigma(s)),
        r"u = \exp(-d / \sigma)",
    )


@once_placed("Newest point's row sum", lambda s: _weights(s).sum())
def newest_row_sum(s: Snapshot) -> Derivation:
    return Derivation(
        f"Add up the weights that {newest_name(s)} gives to its neighbors. Those past the nearest "
        "aim at log₂ k, so the whole row comes to a little more.",
        long_sum(lambda j: newest_weight(s, j), _weights(s), newest_neighbors(s)),
    )


@once_placed("D(newest, {})", lambda s, j: _map_distances(s)[j])
def newest_map_distance(s: Snapshot, j: int) -> Derivation:
    across, up = placed(s).positions[-1]
    return Derivation(
        f"The pulls of its neighbors left {newest_name(s)} this far from {s.ids[j]} on the map.",
        root((given(across, "x(newest)") - x(s, j)) ** 2 + (given(up, "y(newest)") - y(s, j)) ** 2),
        see=[newest_weight(s, neighbor) for neighbor in newest_neighbors(s)[:2]],
    )


@once_placed("Newest point's gap in the data", lambda s: placed(s).neighbors.distances[-1, 0])
def newest_source_gap(s: Snapshot) -> Derivation:
    j = newest_neighbors(s)[0]
    return Derivation(
        f"In the data, the nearest fitted point is {s.ids[j]}, and it is this far away.",
        newest_distance(s, j),
    )


@once_placed("Newest point's gap on the map", lambda s: _map_distances(s).min())
def newest_map_gap(s: Snapshot) -> Derivation:
    j = int(_map_distances(s).argmin())
    return Derivation(
        f"On the map, the nearest fitted point is {s.ids[j]}, and it is this far away.",
        newest_map_distance(s, j),
    )
