"""Every view that a lesson can name. To add one, write a function under `@view` in any module here."""

import importlib
import pkgutil

from umap_lab.pages.views.registry import VIEWS

__all__ = ["VIEWS"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
