"""PCA: how much of the data's variance each axis keeps, and how much each feature counts toward it."""

from collections.abc import Callable

import numpy as np

from umap_lab.lab.expressions import Value
from umap_lab.lab.needs import PCA, VARIANCES
from umap_lab.lab.quantities.layout import x, y
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity
from umap_lab.lab.quantities.source import (
    column_of,
    feature_variance,
    feature_variances,
)
from umap_lab.lab.snapshot import Snapshot

NEEDS = (PCA, VARIANCES)


@quantity("Total variance", lambda s: feature_variances(s).sum(), "source", needs=(VARIANCES,))
def total_variance(s: Snapshot) -> Derivation:
    return Derivation(
        "Add up the variance of every feature. This is all the spread that a map could keep.",
        long_sum(lambda f: feature_variance(s, f), feature_variances(s)),
    )


def _variance(s: Snapshot, axis: int, coordinate: Callable[..., Value], sentence: str) -> Derivation:
    squares = long_sum(lambda i: coordinate(s, i) ** 2, s.positions[:, axis] ** 2)
    return Derivation(sentence, squares / len(s.ids), r"\frac{\sum \text{score}^2}{n}")


@quantity("Variance along PC1", lambda s: s.pca().variances[0], "map", needs=NEEDS)
def variance_1(s: Snapshot) -> Derivation:
    return _variance(s, 0, x, "PCA's first axis is the direction in which the points spread out the most.")


@quantity("Variance along PC2", lambda s: s.pca().variances[1], "map", needs=NEEDS)
def variance_2(s: Snapshot) -> Derivation:
    return _variance(s, 1, y, "Of all directions at right angles to the first, this one has the most spread.")


@quantity("Share of PC1", lambda s: s.pca().shares[0], "map", decimals=3, needs=NEEDS)
def share_1(s: Snapshot) -> Derivation:
    return Derivation(
        "The map's x keeps this share of the data's variance.", variance_1(s) / total_variance(s)
    )


@quantity("Share of PC2", lambda s: s.pca().shares[1], "map", decimals=3, needs=NEEDS)
def share_2(s: Snapshot) -> Derivation:
    return Derivation(
        "The map's y keeps this share of the data's variance.", variance_2(s) / total_variance(s)
    )


@quantity("Variance kept", lambda s: s.pca().shares.sum(), "map", decimals=3, needs=NEEDS)
def variance_kept(s: Snapshot) -> Derivation:
    return Derivation(
        "The map shows this share of the data's variance. The rest lies in directions that it flattens, so "
        "points that differ only there land on top of each other.",
        share_1(s) + share_2(s),
    )


def _loading(s: Snapshot, f: int, axis: int, spread: Value) -> Derivation:
    name, which = s.dataset.features[f], "xy"[axis]
    if s.pca().shares[axis] < 1e-12:
        return Derivation(
            f"The data has no spread left for the map's {which}, so this loading means nothing."
        )
    unit = "standard deviation" if s.settings.source.standardize == "yes" else "unit"
    covariance = ((column_of(s, f) - s.pca().mean[f]) * s.positions[:, axis]).mean()
    return Derivation(
        f"When {name} rises by one {unit}, a point's {which} on the map changes by this much. "
        "The axes of a UMAP or t-SNE map have no such meaning.",
        given(covariance, "covariance") / spread,
        r"\frac{\text{covariance of feature and axis}}{\text{variance along axis}}",
        see=[feature_variance(s, f)],
    )


@quantity("Loading of {} on PC1", lambda s, f: s.pca().loadings[0, f], "map", needs=NEEDS)
def loading_1(s: Snapshot, f: int) -> Derivation:
    return _loading(s, f, 0, variance_1(s))


@quantity("Loading of {} on PC2", lambda s, f: s.pca().loadings[1, f], "map", needs=NEEDS)
def loading_2(s: Snapshot, f: int) -> Derivation:
    return _loading(s, f, 1, variance_2(s))


def heaviest_features(s: Snapshot, count: int) -> list[int]:
    """The features that count most toward the two axes."""
    return np.argsort(-np.hypot(*s.pca().loadings), kind="stable")[:count].tolist()
