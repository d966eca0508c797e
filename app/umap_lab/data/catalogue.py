"""The built-in data sets, by name."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset, numbered
from umap_lab.data.real_data import COLLECTED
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
    return {name: TypedData(**table).make(name) for name, table in tables.items()}


SMALL_SETS = _read_small_sets()
GROUPS = {
    "Hand-sized": {name: entry.label for name, entry in SMALL_SETS.items()},
    "Larger sets": {name: entry.label for name, entry in COLLECTED.items()},
    "Shapes": {name: entry.label for name, entry in SHAPES.items()},
}
LABELS = {name: label for group in GROUPS.values() for name, label in group.items()}


def built_in(name: str, size: int) -> Dataset:
    """The data set of this name. Only a shape heeds the size."""
    return _shape(name, size) if name in SHAPES else SMALL_SETS.get(name) or _collected(name)


@cache
def _collected(name: str) -> Dataset:
    return COLLECTED[name].make()


@lru_cache(maxsize=16)
def _shape(name: str, size: int) -> Dataset:
    return SHAPES[name].make(size)
