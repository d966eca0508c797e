"""Finds the table in a user's text, and gives its columns their roles."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """The former names, until their users have moved."""
    moved = {"OWN": "dataset", "Choices": "choices", "read_file": "reading", "Reading": "reading"}
    moved |= dict.fromkeys(("MAX_BYTES", "MAX_FEATURES", "MAX_ROWS"), "limits")
    if name in moved:
        return getattr(import_module(f"umap_lab.data.{moved[name]}"), name)
    reading = import_module("umap_lab.data.reading")
    former = {
        "Table": reading.File,
        "parse": lambda content, name: reading.File(name, content),
        "column_names": lambda file, choices: tuple(reading.table_in(file, choices).columns),
        "read_table": lambda content, name, choices: reading.read(reading.File(name, content), choices),
        "interpret": reading.read,
    }
    if name in former:
        return former[name]
    raise AttributeError(name)
