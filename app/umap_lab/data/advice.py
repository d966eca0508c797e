"""What to tell whoever makes a map of these features."""

from collections.abc import Sequence

import numpy as np

from umap_lab.core.types import Points
from umap_lab.data.dataset import Dataset

MOST_VARIANCE = 0.95
WIDE = 500  # For more features than this, principal components are offered.
USUAL_COMPONENTS = 50


def dominance_in(data: Dataset) -> str:
    """Distances have no features, and principal components are meant to differ in spread."""
    return "" if data.is_distances or data.measured else dominant_feature(data.points, data.features)


def dominant_feature(points: Points, names: Sequence[str]) -> str:
    """A sentence on the feature that holds nearly all the variance, if there is one."""
    scaled = points / max(points.max(), -points.min())  # Squares of huge values would overflow.
    if isinstance(scaled, np.ndarray):
        variances = scaled.var(axis=0)
    else:
        variances = np.maximum(scaled.power(2).mean(axis=0) - scaled.mean(axis=0) ** 2, 0)
    if np.count_nonzero(variances) < 2 or (share := variances.max() / variances.sum()) <= MOST_VARIANCE:
        return ""
    return f"{names[variances.argmax()]} holds {share:.1%} of the variance."
