"""From features to distances."""

import numpy as np
from scipy.sparse import issparse

from umap_lab.core.types import Floats, dense
from umap_lab.lab.expressions import Call, Expression, Value, root
from umap_lab.lab.needs import DENSE, FEATURES, VARIANCES
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity
from umap_lab.lab.snapshot import Snapshot


@quantity("Points", lambda s: len(s.ids), "source", decimals=0)
def point_count(s: Snapshot) -> Derivation:
    return Derivation(f"The map of {s.dataset.label} shows this many points.")


@quantity("{1} of {0}", lambda s, i, f: s.dataset.points[i, f], "feature", decimals=None)
def feature(s: Snapshot, i: int, f: int) -> Derivation:
    return Derivation(f"This is {s.dataset.features[f]} of {s.ids[i]}, straight from the data.")


@quantity("Standardized {1} of {0}", lambda s, i, f: s.settings.prepared.features[i, f], "feature")
def standardized(s: Snapshot, i: int, f: int) -> Derivation:
    column, raw = dense(s.dataset.points[:, [f]]).astype(float), feature(s, i, f)
    if s.settings.source.standardize == "no":
        return Derivation("Standardize is off, so the feature is used as it is.", raw)
    if not np.ptp(column):
        return Derivation("It is 0 because every point has the same value of this feature.", see=[raw])
    if not DENSE(s.settings):
        return Derivation(
            "Dividing by the standard deviation takes the feature's units away. A sparse table keeps its "
            "mean, which changes no distance.",
            raw / given(column.std(), "sd"),
        )
    return Derivation(
        "To take the feature's units away, we count how many standard deviations it lies from its mean.",
        (raw - given(column.mean(), "mean")) / given(column.std(), "sd"),
        r"z = \frac{x - \text{mean}}{\text{sd}}",
    )


def used_feature(s: Snapshot, i: int, f: int) -> Value:
    """A feature in the units that the map is made from."""
    return (feature if s.settings.source.standardize == "no" else standardized)(s, i, f)


def coordinate(s: Snapshot, i: int, f: int) -> Value:
    """One of the numbers that distances are measured on: a feature, or a principal component."""
    if s.settings.source.principal_components:
        return given(s.features[i, f], f"{s.feature_names[f]} of {s.ids[i]}")
    return used_feature(s, i, f)


def column_of(s: Snapshot, f: int) -> Floats:
    return dense(s.settings.prepared.features[:, [f]]).ravel().astype(float)


def _is_centered(s: Snapshot) -> bool:
    return s.settings.source.standardize == "yes" and DENSE(s.settings)


@quantity("Mean of {}", lambda s, f: 0 if _is_centered(s) else column_of(s, f).mean(), "", needs=(FEATURES,))
def feature_mean(s: Snapshot, f: int) -> Derivation:
    if _is_centered(s):
        return Derivation("It is 0 because standardizing moves every feature's mean there.")
    return Derivation(
        f"This is the average of {s.dataset.features[f]} over all points.",
        long_sum(lambda i: used_feature(s, i, f), column_of(s, f)) / len(s.ids),
    )


def feature_variances(s: Snapshot) -> Floats:
    def measure() -> Floats:
        features = s.settings.prepared.features.astype(float, copy=False)
        if issparse(features):
            return np.maximum(0, (features * features).mean(axis=0) - features.mean(axis=0) ** 2)
        return features.var(axis=0)

    return s.dataset.remember(("variances", s.settings.source.standardize), measure)


@quantity("Variance of {}", lambda s, f: feature_variances(s)[f], "", needs=(VARIANCES,))
def feature_variance(s: Snapshot, f: int) -> Derivation:
    mean = feature_mean(s, f)
    return Derivation(
        f"This says how widely {s.dataset.features[f]} is spread: the average squared gap from its mean.",
        long_sum(lambda i: (used_feature(s, i, f) - mean) ** 2, (column_of(s, f) - mean.value) ** 2)
        / len(s.ids),
        r"\frac{\sum (x - \text{mean})^2}{n}",
    )


@quantity("d({}, {})", lambda s, i, j: s.row(i).distance[j], "gaps")
def distance(s: Snapshot, i: int, j: int) -> Derivation:
    metric, own, other = s.settings.source.metric, s.ids[i], s.ids[j]
    if metric == "precomputed":
        return Derivation(f"Your table gives this distance from {own} to {other}.", feature(s, i, j))
    first, second = dense(s.features[[i, j]]).astype(float)

    def gap(f: int) -> Expression:
        return coordinate(s, i, f) - coordinate(s, j, f)

    def length(point: int, values: Floats) -> Expression:
        return root(long_sum(lambda f: coordinate(s, point, f) ** 2, values**2))

    if metric == "manhattan":
        sentence = f"To see how unlike {own} and {other} are, add up how far they differ in each feature."
        worked = long_sum(lambda f: Call("abs", abs, gap(f)), np.abs(first - second))
        formula = r"d = \sum_f |x_{if} - x_{jf}|"
    elif metric == "cosine":
        sentence = f"Only the angle between {own} and {other} counts here, and their lengths do not."
        product = long_sum(lambda f: coordinate(s, i, f) * coordinate(s, j, f), first * second)
        worked = 1 - product / (length(i, first) * length(j, second))
        formula = r"d = 1 - \frac{x_i \cdot x_j}{\|x_i\| \|x_j\|}"
    else:
        sentence = (
            f"This is how far {own} is from {other} in the data, in a straight line through all features."
        )
        worked = root(long_sum(lambda f: gap(f) ** 2, (first - second) ** 2))
        formula = r"d = \sqrt{\textstyle\sum_f (x_{if} - x_{jf})^2}"
    if s.row(i).distance[j] == 0:
        alike = "point the same way" if metric == "cosine" else "agree in every feature"
        cause = "a point is no distance from itself" if i == j else f"{own} and {other} {alike}"
        sentence = f"It is 0 because {cause}."
    return Derivation(sentence, worked, formula)
