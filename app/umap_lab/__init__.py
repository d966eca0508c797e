"""UMAP Lab: an interactive course on how UMAP works."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from umap_lab.lab.assessment import assess
    from umap_lab.lab.embedding import embed
    from umap_lab.web.viewer import Lab

__all__ = ["Lab", "assess", "embed"]

_HOMES = {"Lab": "web.viewer", "assess": "lab.assessment", "embed": "lab.embedding"}


def __getattr__(name: str) -> object:
    """Load NumPy, SciPy and Panel only when they are needed, so that importing the package is instant."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
