"""Where the source points are drawn, however many features they have."""

import numpy as np

from umap_lab.core.distances import unit_of
from umap_lab.core.types import Floats, Points, dense
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

UPRIGHT = "height"  # A feature of this name is drawn upward.
MOST_MEASURED = 2000  # points decide from which side many features are seen


def source_coordinates(s: Snapshot) -> Floats:
    """Up to three columns, of which the third is upward: the features, or principal components of more."""
    if s.features.shape[1] > 3:
        return s.remember("projection", Role.GRAPH, lambda: _projected(s.features))
    if s.features.shape[1] == 3 and s.feature_names[1] == UPRIGHT:
        return dense(s.features)[:, [0, 2, 1]]
    return dense(s.features)


def _projected(features: Points) -> Floats:
    """The two widest directions face the viewer. A few rounds of power iteration find them closely enough."""
    sample = features[:: -(-features.shape[0] // MOST_MEASURED)]
    sample = sample / unit_of(sample)
    mean = np.asarray(sample.mean(axis=0)).ravel()
    axes = np.random.default_rng(0).normal(size=(features.shape[1], 3))
    for _ in range(12):
        scores = sample @ axes - mean @ axes
        axes, _ = np.linalg.qr(sample.T @ scores)
    places = features @ axes
    return (places - places.mean(axis=0))[:, [0, 2, 1]]
