"""UMAP Lab: an interactive course on how UMAP works."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from umap_lab.core.embedding import embed

__all__ = ["embed"]


def __getattr__(name: str) -> object:
    """Load NumPy and SciPy only when `embed` is asked for, so that importing the package is instant."""
    if name != "embed":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from umap_lab.core.embedding import embed

    return embed
