"""From features to distances."""

import numpy as np

from umap_lab.lab.expressions import Call, Expression, root
from umap_lab.lab.quantities.registry import Derivation, given, long_sum, quantity
from umap_lab.lab.snapshot import Snapshot


@quantity("Points", lambda s: len(s.ids), "source", decimals=0)
def point_count(s: Snapshot) -> Derivation:
    return Derivation(f"The map of {s.dataset.label} is fitted to this many rows.")


@quantity("{1} of {0}", lambda s, i, f: s.dataset.points[i, f], "feature", decimals=None)
def feature(s: Snapshot, i: int, f: int) -> Derivation:
    return Derivation(f"This is raw data: {s.dataset.features[f]} of {s.ids[i]}. The trail ends here.")


@quantity("Standardized {1} of {0}", lambda s, i, f: s.features[i, f], "feature")
def standardized(s: Snapshot, i: int, f: int) -> Derivation:
    column, raw = s.dataset.points[:, f], feature(s, i, f)
    if s.settings.standardize == "no":
        return Derivation("Standardize is off, so the feature is used as it is.", raw)
    if not np.ptp(column):
        return Derivation("It is 0 because every point has the same value of this feature.", see=[raw])
    return Derivation(
        "Standardizing measures a feature from its mean, in its own standard deviations.",
        (raw - given(column.mean(), "mean")) / given(column.std(), "sd"),
        r"z = \frac{x - \text{mean}}{\text{sd}}",
    )


@quantity("d({}, {})", lambda s, i, j: s.row(i).distance[j], "gaps")
def distance(s: Snapshot, i: int, j: int) -> Derivation:
    used = feature if s.settings.standardize == "no" else standardized
    first, second = s.features[i], s.features[j]

    def gap(f: int) -> Expression:
        return used(s, i, f) - used(s, j, f)

    def length(point: int) -> Expression:
        return root(long_sum(lambda f: used(s, point, f) ** 2, s.features[point] ** 2))

    if s.settings.metric == "manhattan":
        sentence = f"Add up how far {s.ids[i]} and {s.ids[j]} differ in each feature."
        worked = long_sum(lambda f: Call("abs", abs, gap(f)), np.abs(first - second))
        formula = r"d = \sum_f |x_{if} - x_{jf}|"
    elif s.settings.metric == "cosine":
        sentence = f"Only the angle between {s.ids[i]} and {s.ids[j]} counts, not their lengths."
        worked = 1 - long_sum(lambda f: used(s, i, f) * used(s, j, f), first * second) / (
            length(i) * length(j)
        )
        formula = r"d = 1 - \frac{x_i \cdot x_j}{\|x_i\| \|x_j\|}"
    else:
        sentence = f"This is the straight line from {s.ids[i]} to {s.ids[j]}, through all features."
        worked = root(long_sum(lambda f: gap(f) ** 2, (first - second) ** 2))
        formula = r"d = \sqrt{\textstyle\sum_f (x_{if} - x_{jf})^2}"
    if s.row(i).distance[j] == 0:
        alike = "point the same way" if s.settings.metric == "cosine" else "agree in every feature"
        cause = "a point is no distance from itself" if i == j else f"{s.ids[i]} and {s.ids[j]} {alike}"
        sentence = f"It is 0 because {cause}."
    return Derivation(sentence, worked, formula)
