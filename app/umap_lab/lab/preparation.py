"""Which rows are fitted, which are held back, and in what units."""

from dataclasses import dataclass, replace

import numpy as np

from umap_lab.core.distances import standardize
from umap_lab.core.types import Points
from umap_lab.data.dataset import Dataset
from umap_lab.data.real_data import held_out_rows

OUTLIER = "Outlier"
OUTLIER_REACH = 100  # times the data's own width


@dataclass(frozen=True)
class Prepared:
    fitted: Dataset
    features: Points  # The fitted rows, standardized if that is asked
    new_ids: tuple[str, ...]  # The rows to place on the finished map
    new_classes: tuple[str, ...]
    new_points: Points
    new_features: Points  # In the units of `features`


def prepare(dataset: Dataset, new_points: str, shuffled: bool, standardized: bool) -> Prepared:
    if shuffled and dataset.classes:
        classes = np.random.RandomState(0).permutation(np.array(dataset.classes))
        dataset = replace(dataset, classes=tuple(classes.tolist()))
    fitted, placed = dataset, np.arange(0)
    if new_points != "none":
        held = np.sort(held_out_rows(len(dataset)))
        fitted = dataset.take(np.setdiff1d(np.arange(len(dataset)), held))
        if new_points != "held-back":
            placed = held

    ids = [dataset.ids[row] for row in placed]
    labels = [dataset.classes[row] if dataset.classes else "" for row in placed]
    new = dataset.points[placed]
    if new_points == "outlier":
        far = fitted.points.mean(axis=0) + OUTLIER_REACH * np.ptp(fitted.points, axis=0)
        ids, labels, new = [*ids, OUTLIER], [*labels, OUTLIER], np.vstack([new, far])
    features, new_features = fitted.points, new
    if standardized:
        features = standardize(fitted.points)
        new_features = standardize(new, like=fitted.points) if ids else new
    return Prepared(fitted, features, tuple(ids), tuple(labels), new, new_features)
