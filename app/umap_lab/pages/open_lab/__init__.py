"""The open lab. Each module beside `state.py` adds one tool to its left column, with that tool's actions."""

import importlib
import pkgutil

from umap_lab.pages.open_lab.state import OpenLab, open_lab

__all__ = ["OpenLab", "open_lab"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
