"""Every view that a lesson can name. To add one, write a function under `@view`."""

from umap_lab.web.views import comparison, new_points, one_pair, optimizer, pictures, tables, weights
from umap_lab.web.views.knobs import control_for
from umap_lab.web.views.registry import VIEWS

__all__ = [
    "VIEWS",
    "comparison",
    "control_for",
    "new_points",
    "one_pair",
    "optimizer",
    "pictures",
    "tables",
    "weights",
]
