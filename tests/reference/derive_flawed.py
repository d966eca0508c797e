"""Write assets/data/flawed-maps.npz: umap-learn 0.6.1's maps of the data in data/flawed.py.

pip install -e ".[benchmark]" && python tests/reference/derive_flawed.py
"""

from pathlib import Path

import numpy as np
from umap import UMAP

from umap_lab.data.flawed import DRAWS

# n_neighbors and min_dist, chosen so that the islands are few and easy to lasso
SETTINGS = {
    "apples": (30, 0.9),
    "tissue": (15, 0.6),
    "hormones": (8, 0.3),
    "survey": (4, 0.05),
    "soils": (8, 0.3),
}

maps = {}
for name, (k, min_dist) in SETTINGS.items():
    points = DRAWS[name](np.random.RandomState(0))["points"]
    maps[name] = UMAP(n_neighbors=k, min_dist=min_dist, random_state=0, n_jobs=1).fit_transform(points)
np.savez_compressed(Path(__file__).parents[2] / "assets" / "data" / "flawed-maps.npz", **maps)
