"""The homework page: open an assignment, work through it, and hand it in. The browser keeps everything."""

from umap_lab.pages.homework.visitor import is_homework, open_homework

__all__ = ["is_homework", "open_homework"]
