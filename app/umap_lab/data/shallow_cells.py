"""The blood cells again, as if every second one had been read far less deeply."""

import numpy as np
from numpy.random import RandomState

from umap_lab.core.types import dense
from umap_lab.data.dataset import Measured
from umap_lab.data.real_data import COLLECTED, Collected, Fields

KEPT = 0.15  # The chance that a shallow reading catches a molecule that the real one caught
PER_CELL = 10_000  # Each cell's counts are scaled to this total before their logarithm is taken.


def _read_shallowly() -> Fields:
    cells = COLLECTED["blood-cells"].make()
    assert cells.measured
    depth = cells.values("sequencing depth")[:, None]
    counts = np.rint(np.expm1(dense(cells.measured.values)) * depth / PER_CELL).astype(int)
    chance = np.where(np.arange(len(cells)) % 2 == 1, KEPT, 1.0)[:, None]
    caught = RandomState(0).binomial(counts, chance)
    activity = np.log1p(PER_CELL * caught / (chance * depth))
    return {
        "points": activity,
        "measured": Measured(cells.measured.names, activity),
        "features": cells.measured.names,
        "classes": cells.classes,
        "class_column": cells.class_column,
        "columns": {"sequencing depth": np.rint(chance * depth).ravel()},
        "opens_with": {"standardize": "yes", "principal_components": 50},
    }


SHALLOW_CELLS = Collected(
    "shallow-cells",
    "Blood cells, half read shallowly",
    "The 700 blood cells as their 765 genes. Every second cell has lost 85% of its counted molecules, "
    "at random. The loss is simulated; the cells are those of Zheng et al. 2017.",
    _read_shallowly,
)
