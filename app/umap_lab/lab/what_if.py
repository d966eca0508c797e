"""A learner's edits to a hand-sized data set."""

from dataclasses import replace
from itertools import count

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.data.dataset import HAND_SIZED, Dataset
from umap_lab.data.notation import quoted, read_number

Rows = tuple[tuple[str, tuple[float, ...]], ...]  # Each point's id and features


def rows_of(dataset: Dataset) -> Rows:
    return tuple(zip(dataset.ids, map(tuple, dataset.points.tolist()), strict=True))


def with_rows(original: Dataset, rows: Rows) -> Dataset:
    """The original with these points in place of its own."""
    if not original.hand_sized or len(rows) > HAND_SIZED:
        raise InputError(f"Points can be edited in data of up to {HAND_SIZED} points.")
    if any(len(values) != len(original.features) for _, values in rows):
        raise InputError(f"Each point of {original.label} needs {len(original.features)} features.")
    known = dict(zip(original.ids, original.classes or (), strict=False))
    return replace(
        original,
        label=f"{original.label}, edited",
        note="",
        points=np.array([values for _, values in rows]).reshape(len(rows), len(original.features)),
        ids=tuple(name for name, _ in rows),
        classes=tuple(known.get(name, "Added") for name, _ in rows) if known else None,
    )


def move(dataset: Dataset, point: str, values: tuple[float, ...]) -> Rows:
    dataset.row(point)
    return tuple((name, values if name == point else old) for name, old in rows_of(dataset))


def add(dataset: Dataset, values: tuple[float, ...]) -> Rows:
    prefix = "P" if dataset.ids[0].startswith("P") else "N"
    name = next(name for number in count(1) if (name := f"{prefix}{number}") not in dataset.ids)
    return (*rows_of(dataset), (name, values))


def duplicate(dataset: Dataset, point: str) -> Rows:
    return add(dataset, rows_of(dataset)[dataset.row(point)][1])


def remove(dataset: Dataset, point: str) -> Rows:
    rows, gone = rows_of(dataset), dataset.row(point)
    return rows[:gone] + rows[gone + 1 :]


def rescale(dataset: Dataset, feature: int, factor: float) -> Rows:
    """Change one feature's units."""
    if not 0 <= feature < len(dataset.features):
        raise InputError(f"{dataset.label} has no feature {feature + 1}.")
    return tuple(
        (name, (*values[:feature], float(f"{values[feature] * factor:.15g}"), *values[feature + 1 :]))
        for name, values in rows_of(dataset)
    )


def write_rows(rows: Rows) -> str:
    """Rows as a link holds them: `A:0,1;B:2,3`."""
    return ";".join(f"{name}:{write_numbers(values)}" for name, values in rows)


def write_numbers(values: tuple[float, ...]) -> str:
    return ",".join(repr(value).removesuffix(".0") for value in values)


def read_rows(text: str) -> Rows:
    rows = []
    for entry in text.split(";", HAND_SIZED):
        name, _, values = entry.rpartition(":")
        if not 0 < len(name.strip()) <= 40 or not name.isprintable():
            raise InputError(f"{quoted(entry)} is not a point such as P1:0,1,2.")
        rows.append((name.strip(), tuple(map(read_number, values.split(",")))))
    return tuple(rows)
