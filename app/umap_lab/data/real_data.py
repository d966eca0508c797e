"""Data sets of a fixed size. assets/data/README.md credits the tables."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

import numpy as np
from numpy.random import RandomState

from umap_lab.core.types import Floats, Indices
from umap_lab.data.dataset import Dataset, numbered

Loaded = tuple[Floats, Sequence[str], Sequence[str]]  # Points, feature names and classes


@dataclass(frozen=True)
class Collected:
    name: str
    label: str
    note: str
    load: Callable[[], Loaded]
    picture: tuple[int, int] | None = None

    def make(self) -> Dataset:
        points, features, classes = self.load()
        ids = numbered(len(points))
        return Dataset(
            self.name, self.label, points, ids, tuple(features), tuple(classes), self.note, self.picture
        )


def held_out_rows(n: int) -> Indices:
    """The fifth of n rows that a fit leaves out, to be placed afterwards as new points."""
    return RandomState(7).permutation(n)[: n // 5]


def _blobs() -> Loaded:
    random = RandomState(17)
    blobs = [("Tight", (-6, 0), 0.3, 60), ("Medium", (0, 6), 0.8, 90), ("Wide", (6, 0), 1.3, 120)]
    points = np.vstack([random.normal(np.pad(centre, (0, 6)), sd, (n, 8)) for _, centre, sd, n in blobs])
    classes = [name for name, _, _, n in blobs for _ in range(n)]
    order = random.permutation(len(points))
    return points[order], numbered(8, "x"), [classes[row] for row in order]


def _shipped(file: str) -> Loaded:
    """A table with the class in its first column and features in the rest."""
    text = (files("umap_lab.assets") / "data" / file).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    return np.array([row[1:] for row in rows], dtype=float), header[1:], [row[0] for row in rows]


COLLECTED = {
    entry.name: entry
    for entry in (
        Collected(
            "blobs",
            "Three blobs",
            "Blobs of 60, 90 and 120 points in 8 dimensions, with standard deviations 0.3, 0.8 and 1.3.",
            _blobs,
        ),
        Collected(
            "penguins",
            "Penguins",
            "Bill, flipper and body mass of 342 penguins, in millimeters and grams, so mass decides the "
            "distances until you standardize. Two rows without measurements are left out. "
            "From Palmer Station LTER (Horst, Hill and Gorman 2020), CC0.",
            partial(_shipped, "penguins.csv"),
        ),
        Collected(
            "digits",
            "Handwritten digits",
            "1,797 handwritten digits, each 8 × 8 pixels with ink from 0 to 16. "
            "From the UCI Machine Learning Repository (Alpaydin and Kaynak 1998), reported as CC BY 4.0.",
            partial(_shipped, "digits.csv"),
            picture=(8, 8),
        ),
        Collected(
            "cells",
            "Simulated cells",
            "700 simulated cells of six types that differ in number and spread, as the first 50 "
            "principal-component scores of their gene counts. No real cell was measured.",
            partial(_shipped, "cells.csv"),
        ),
    )
}
