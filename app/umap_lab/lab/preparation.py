"""Which rows are fitted, which are held back, and in what units."""

from dataclasses import dataclass, replace

import numpy as np

from umap_lab.core.distances import standardize
from umap_lab.core.types import Floats
from umap_lab.data.dataset import Dataset
from umap_lab.data.real_data import held_out_rows

OUTLIER = "Outlier"
OUTLIER_REACH = 100  # times the data's own width


@dataclass(frozen=True)
class Prepared:
    fitted: Dataset
    features: Floats  # The fitted rows as distances see them
    new_ids: tuple[str, ...]  # The rows to place on the finished map
    new_classes: tuple[str, ...]
    new_points: Floats
    new_features: Floats  # In the units of `features`


def prepare(dataset: Dataset, new_points: str, shuffled: bool, standardized: bool) -> Prepared:
    rows = np.arange(len(dataset))
    classes = np.array(dataset.classes or [""] * len(dataset))
    if shuffled:
        classes = np.random.RandomState(0).permutation(classes)
    held = rows[:0] if new_points == "none" else np.sort(held_out_rows(len(dataset)))
    kept = np.setdiff1d(rows, held)
    fitted = dataset
    if shuffled or len(held):
        fitted = replace(
            dataset,
            points=dataset.points[kept],
            ids=tuple(dataset.ids[row] for row in kept),
            classes=dataset.classes and tuple(classes[kept].tolist()),
        )

    placed = held[:0] if new_points == "held-back" else held
    ids, labels, new = [dataset.ids[row] for row in placed], classes[placed].tolist(), dataset.points[placed]
    if new_points == "outlier":
        far = fitted.points.mean(axis=0) + OUTLIER_REACH * np.ptp(fitted.points, axis=0)
        ids, labels, new = [*ids, OUTLIER], [*labels, OUTLIER], np.vstack([new, far])
    features, new_features = (
        standardize(points, like=fitted.points) if standardized else points for points in (fitted.points, new)
    )
    return Prepared(fitted, features, tuple(ids), tuple(labels), new, new_features)
