"""The built-in data sets, by name."""

import tomllib
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset, numbered
from umap_lab.data.flawed import FLAWED
from umap_lab.data.real_data import COLLECTED
from umap_lab.data.shallow_cells import SHALLOW_CELLS
from umap_lab.data.shapes import SHAPES


class TypedData(BaseModel):
    """A data set typed into a TOML file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    label: str
    note: str = ""
    points: dict[str, list[float]]
    features: list[str] | None = None
    classes: list[str] | None = None
    opens_with: dict[str, Any] = {}

    def make(self, name: str) -> Dataset:
        widths = {len(row) for row in self.points.values()}
        if self.features is not None:
            widths.add(len(self.features))
        if len(widths) != 1:
            raise InputError("Every point needs one number for each feature.")
        if self.classes is not None and len(self.classes) != len(self.points):
            raise InputError(f"There are {len(self.points)} points but {len(self.classes)} classes.")
        return Dataset(
            name,
            self.label,
            np.array(list(self.points.values())),
            tuple(self.points),
            tuple(self.features or numbered(widths.pop(), "F")),
            None if self.classes is None else tuple(self.classes),
            self.note,
            opens_with=self.opens_with,
        )


def _read_small_sets() -> dict[str, Dataset]:
    tables = tomllib.loads((files("umap_lab.assets") / "data" / "small.toml").read_text(encoding="utf-8"))
    sets = {}
    for name, table in tables.items():
        # Groups only color the points. As classes they would bring supervision and findings about labels.
        columns = {"group": np.array(table.pop("groups"))} if "groups" in table else {}
        sets[name] = replace(TypedData(**table).make(name), columns=columns)
    return sets


SMALL_SETS = _read_small_sets()
_LOADED = COLLECTED | {SHALLOW_CELLS.name: SHALLOW_CELLS} | FLAWED
LABELS = {name: entry.label for entries in (SMALL_SETS, _LOADED, SHAPES) for name, entry in entries.items()}
_SIMULATED = ("blobs", "cells")
GROUPS = {
    title: {name: LABELS[name] for name in names}
    for title, names in {
        "Real data": [name for name in COLLECTED if name not in _SIMULATED],
        "Shapes and simulations": [*SHAPES, *_SIMULATED, SHALLOW_CELLS.name],
        "Maps with a hidden flaw": list(FLAWED),
        "Hand-sized": list(SMALL_SETS),
    }.items()
}
# The few sets that a gallery shows first, and what each is good for
FEATURED = {
    "clothes": "3,000 small pictures. See which ones UMAP finds alike.",
    "mammoth": "A skeleton in 3D. See what survives being flattened.",
    "blood-cells": "700 real cells. Name the islands by their genes.",
    "two-groups": "Eight points, few enough to follow every number.",
}
SIZED = {*SHAPES, "mammoth"}  # The sets whose number of points can be chosen


def built_in(name: str, size: int) -> Dataset:
    """The data set of this name. Only those in `SIZED` heed the size."""
    if name in SIZED:
        return _sized(name, size)
    return SMALL_SETS.get(name) or _collected(name)


@cache
def _collected(name: str) -> Dataset:
    return _LOADED[name].make()


@lru_cache(maxsize=16)
def _sized(name: str, size: int) -> Dataset:
    if name in SHAPES:
        return SHAPES[name].make(size)
    whole = _collected(name)  # Its rows are shuffled, so the first ones are a fair sample.
    return whole.take(np.arange(min(size, len(whole))))
