"""Data sets that are shipped as files, and the blobs. assets/data/README.md credits each file."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy.sparse import csr_array

from umap_lab.core.types import Indices
from umap_lab.data.dataset import Dataset, Measured, OwnMap, numbered

FOLDER = files("umap_lab.assets") / "data"

Fields = dict[str, Any]  # Those of a Dataset, but for its name, label, note and ids


@dataclass(frozen=True)
class Collected:
    name: str
    label: str
    note: str
    load: Callable[[], Fields]

    def make(self) -> Dataset:
        fields = self.load()
        return Dataset(self.name, self.label, ids=numbered(len(fields["points"])), note=self.note, **fields)


def held_out_rows(n: int) -> Indices:
    """The fifth of n rows that a fit leaves out, to be placed afterwards as new points."""
    return RandomState(7).permutation(n)[: n // 5]


def _blobs() -> Fields:
    random = RandomState(17)
    blobs = [("Tight", (-6, 0), 0.3, 60), ("Medium", (0, 6), 0.8, 90), ("Wide", (6, 0), 1.3, 120)]
    points, classes = [], []
    for name, centre, spread, count in blobs:
        points.append(random.normal(np.pad(centre, (0, 6)), spread, (count, 8)))
        classes += [name] * count
    order = random.permutation(len(classes))
    return {
        "points": np.vstack(points)[order],
        "features": numbered(8, "x"),
        "classes": tuple(classes[row] for row in order),
    }


def _table(file: str, **more: object) -> Fields:
    """A table with the class in its first column and features in the rest."""
    header, *rows = csv.reader((FOLDER / file).read_text(encoding="utf-8").splitlines())
    return {
        "points": np.array([row[1:] for row in rows], dtype=float),
        "features": tuple(header[1:]),
        "classes": tuple(row[0] for row in rows),
        "class_column": header[0],
        **more,
    }


def _arrays(file: str) -> dict[str, Any]:
    with (FOLDER / file).open("rb") as stream:
        return dict(np.load(stream))


def _clothes() -> Fields:
    arrays = _arrays("clothes.npz")
    return {
        "points": arrays["pixels"].astype(float),
        "features": tuple(f"r{row}c{column}" for row in range(1, 29) for column in range(1, 29)),
        "classes": tuple(arrays["kinds"].tolist()),
        "class_column": "kind",
        "columns": {"brightness": arrays["pixels"].mean(axis=1)},
        "picture": (28, 28),
        "sprites": "data/clothes.webp",
    }


def _blood_cells() -> Fields:
    arrays = _arrays("blood-cells.npz")
    return {
        "points": arrays["components"].astype(float),
        "features": numbered(50, "PC"),
        "classes": tuple(arrays["bulk_labels"].tolist()),
        "class_column": "cell type",
        "columns": {
            "sequencing depth": arrays["n_counts"],
            "genes found": arrays["n_genes"],
            "mitochondrial share": arrays["percent_mito"],
            "Louvain cluster": arrays["louvain"],
            "cell cycle phase": arrays["phase"],
        },
        "measured": Measured(tuple(arrays["genes"].tolist()), csr_array(arrays["expression"])),
        "own_map": OwnMap("scanpy’s map", arrays["map"]),
    }


COLLECTED = {
    entry.name: entry
    for entry in (
        Collected(
            "clothes",
            "Clothes",
            "3,000 pictures of clothes, each 28 × 28 pixels with brightness from 0 to 255. "
            "From Fashion-MNIST (Xiao, Rasul and Vollgraf 2017), © Zalando SE, MIT license.",
            _clothes,
        ),
        Collected(
            "mammoth",
            "Mammoth",
            "Points on the skeleton of a mammoth, in 3 dimensions. The body parts are model-labelled, by "
            "flat cuts. Scanned by the Smithsonian Institution, and sampled by Coenen and Pearce after an "
            "idea of Max Noichl.",
            partial(_table, "mammoth.csv", opens_with={"size": 4000}),
        ),
        Collected(
            "blood-cells",
            "Blood cells",
            "700 human blood cells, as 50 principal components of the activity of 765 genes. "
            "From Zheng et al. 2017 and 10x Genomics, as reduced by scanpy; reported as CC BY 4.0.",
            _blood_cells,
        ),
        Collected(
            "penguins",
            "Penguins",
            "Bill, flipper and body mass of 342 penguins, in millimeters and grams, so mass decides the "
            "distances until you standardize. Two rows without measurements are left out. "
            "From Palmer Station LTER (Horst, Hill and Gorman 2020), CC0.",
            partial(_table, "penguins.csv"),
        ),
        Collected(
            "digits",
            "Handwritten digits",
            "1,797 handwritten digits, each 8 × 8 pixels with ink from 0 to 16. "
            "From the UCI Machine Learning Repository (Alpaydin and Kaynak 1998), reported as CC BY 4.0.",
            partial(_table, "digits.csv", picture=(8, 8)),
        ),
        Collected(
            "blobs",
            "Three blobs",
            "Blobs of 60, 90 and 120 points in 8 dimensions, with standard deviations 0.3, 0.8 and 1.3.",
            _blobs,
        ),
        Collected(
            "cells",
            "Simulated cells",
            "700 simulated cells of six types that differ in number and spread, as the first 50 "
            "principal-component scores of their gene counts. No real cell was measured.",
            partial(_table, "cells.csv"),
        ),
    )
}
