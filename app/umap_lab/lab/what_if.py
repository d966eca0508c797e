"""A learner's edits to the points themselves: a handful of them, or a few hundred that lie in a plane."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from umap_lab.core.types import InputError, dense
from umap_lab.data.dataset import HAND_SIZED, Dataset
from umap_lab.data.notation import quoted, read_number

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings

MOST_PLACED = 400  # points can be moved by hand; the full-pair solver handles as many
ADDED = "Added"  # The label of a new point

Rows = tuple[tuple[str, tuple[float, ...]], ...]  # Each point's id and features


def most_rows(dataset: Dataset) -> int:
    return MOST_PLACED if len(dataset.features) == 2 else HAND_SIZED


def can_be_edited(dataset: Dataset) -> bool:
    return len(dataset) <= most_rows(dataset) and not dataset.is_distances


def rows_of(dataset: Dataset) -> Rows:
    _check_size(dataset, len(dataset))
    return tuple(zip(dataset.ids, map(tuple, dense(dataset.points).tolist()), strict=True))


def _check_size(dataset: Dataset, rows: int) -> None:
    if dataset.is_distances:
        raise InputError("A table of distances has no features to edit.")
    if not can_be_edited(dataset) or rows > most_rows(dataset):
        raise InputError(
            f"Points can be edited in data of up to {HAND_SIZED} points, or {MOST_PLACED} with two features."
        )


def with_rows(original: Dataset, rows: Rows) -> Dataset:
    """The original with these points in place of its own."""
    _check_size(original, len(rows))
    if any(len(values) != len(original.features) for _, values in rows):
        raise InputError(f"Each point of {original.label} needs {len(original.features)} features.")
    points = np.array([values for _, values in rows], dtype=float)
    known = dict(zip(original.ids, original.classes or (), strict=False))
    return replace(
        original,
        label=f"{original.label}, edited",
        note="",
        points=points.reshape(len(rows), len(original.features)),
        ids=tuple(name for name, _ in rows),
        classes=tuple(known.get(name, ADDED) for name, _ in rows) if known else None,
        columns={},
        measured=None,
        own_map=None,
    )


def move(dataset: Dataset, point: str, values: tuple[float, ...]) -> Rows:
    dataset.row(point)
    return tuple((name, values if name == point else old) for name, old in rows_of(dataset))


def _prefix(original: Dataset) -> str:
    return "P" if original.ids[0].startswith("P") else "N"


def highest_number(settings: "Settings") -> int:
    """The highest number in the name of a point that is or was in the data, such as 8 for P8."""
    form = re.compile(rf"{_prefix(settings.original)}([0-9]{{1,9}})")
    matches = (form.fullmatch(name) for name in {*settings.original.ids, *settings.dataset.ids})
    return max([settings.source.retired, *(int(match[1]) for match in matches if match)])


def add(settings: "Settings", *points: tuple[float, ...]) -> Rows:
    """The rows with further points. None of them takes the name of a removed one."""
    rows, prefix = rows_of(settings.dataset), _prefix(settings.original)
    numbered = enumerate(points, highest_number(settings) + 1)
    return (*rows, *((f"{prefix}{number}", values) for number, values in numbered))


def duplicate(settings: "Settings", point: str) -> Rows:
    _, values = rows_of(settings.dataset)[settings.dataset.row(point)]
    return add(settings, values)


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
    if text.count(";") >= MOST_PLACED:
        raise InputError(f"At most {MOST_PLACED} points can be written out.")
    for entry in text.split(";"):
        name, _, values = entry.rpartition(":")
        if not 0 < len(name.strip()) <= 40 or not name.isprintable():
            raise InputError(f"{quoted(entry)} is not a point such as P1:0,1,2.")
        rows.append((name.strip(), tuple(map(read_number, values.split(",")))))
    return tuple(rows)
