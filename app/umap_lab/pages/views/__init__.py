"""Every view that a lesson can name. To add one, write a function under `@view`."""

from umap_lab.pages.views import comparison, new_points, one_pair, optimizer, pictures, tables, weights
from umap_lab.pages.views.knobs import control_for
from umap_lab.pages.views.registry import VIEWS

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
