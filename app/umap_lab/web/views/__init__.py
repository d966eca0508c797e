"""Every view that a lesson can name. To add one, write a function under `@view`."""

from umap_lab.web.views import comparison, instruments, optimizer, pictures, tables
from umap_lab.web.views.instruments import control_for
from umap_lab.web.views.registry import VIEWS

__all__ = ["VIEWS", "comparison", "control_for", "instruments", "optimizer", "pictures", "tables"]
