"""Reads a user's files as a data set. pandas and the other readers are loaded only when that happens."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.core.types import InputError, Progress, no_progress, stage
from umap_lab.data.choices import AUTOMATIC, Choices, NeedsChoice, Role
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.data.limits import MAX_BYTES, MAX_H5AD_BYTES, check_bytes

if TYPE_CHECKING:
    from umap_lab.data.table.table import Table


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes

    @staticmethod
    def at(path: Path) -> "File":
        limit = MAX_H5AD_BYTES if path.suffix == ".h5ad" else MAX_BYTES
        try:
            check_bytes(path.name, path.stat().st_size, limit)
            with path.open("rb") as file:
                content = file.read(limit + 1)  # A pipe does not tell its size.
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        check_bytes(path.name, len(content), limit)
        return File(path.name, content)


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    report: tuple[str, ...]  # What was read as what, in sentences


Files = Mapping[str, File]  # The "data", and perhaps a "map" and further "columns"


@dataclass(frozen=True)
class FoundColumn:
    name: str
    role: str
    example: str


@dataclass(frozen=True)
class Examined:
    """A reading, or what stopped it, with the columns as far as they were found."""

    columns: tuple[FoundColumn, ...] = ()
    reading: Reading | None = None
    cause: str = ""
    remedies: tuple[str, ...] = ()
    dominant_feature: str = ""
    has_sheets: bool = False

    @property
    def problem(self) -> str:
        return self.worded({})

    def worded(self, names: Mapping[str, str]) -> str:
        return NeedsChoice(self.cause, *self.remedies).worded(names) if self.remedies else self.cause


def examine(files: Files, choices: Choices, progress: Progress = no_progress) -> Examined:
    """Like `read`, for a page that shows a problem beside the choices that can mend it."""
    from umap_lab.data.advice import dominance_in
    from umap_lab.data.table.roles import find_roles

    found = Examined(has_sheets=files["data"].content.startswith(b"PK"))
    try:
        table, choices = joined_table(
            files["data"], choices, files.get("map"), files.get("columns"), progress
        )
        roles = find_roles(table, choices)
        columns = tuple(FoundColumn(name, role, table.example(name)) for name, role in roles.items())
        found = replace(found, columns=columns)
        progress(0.95)
        reading = _reading(table, choices, roles)
    except NeedsChoice as error:
        return replace(found, cause=error.cause, remedies=error.remedies)
    except InputError as error:
        return replace(found, cause=str(error))
    return replace(found, reading=reading, dominant_feature=dominance_in(reading.dataset))


def read(
    data: File, choices: Choices = AUTOMATIC, own_map: File | None = None, columns: File | None = None
) -> Reading:
    return _reading(*joined_table(data, choices, own_map, columns))


def _reading(table: "Table", choices: Choices, roles: Mapping[str, Role] | None = None) -> Reading:
    from umap_lab.data.assembly import assemble, check_limits
    from umap_lab.data.doubts import ask_about_strangers
    from umap_lab.data.table.roles import find_roles, picked_roles

    roles = roles or find_roles(table, choices)
    check_limits(table, roles)
    dataset, report = assemble(table, choices, roles)
    ask_about_strangers(dataset, picked_roles(table, choices), choices)
    return Reading(dataset, tuple(report))


def joined_table(
    data: File, choices: Choices, own_map: File | None, columns: File | None, progress: Progress = no_progress
) -> "tuple[Table, Choices]":
    """The columns of all the files, and the choices with the map among them."""
    from umap_lab.data import joining

    table = table_in(data, choices, stage(progress, 0, 0.9))
    if columns:
        ids = joining.own_ids(table, choices)
        second = table_in(columns, Choices(header=True))
        if len(second.lines) == len(ids) - 1:  # TensorBoard writes a single column without a heading.
            second = table_in(columns, Choices(header=False))
        table = joining.with_columns(table, ids, second)
    if own_map:
        return joining.with_map(table, joining.own_ids(table, choices), table_in(own_map), choices)
    return table, choices


def table_in(file: File, choices: Choices = AUTOMATIC, progress: Progress = no_progress) -> "Table":
    from umap_lab.data.formats import open_table
    from umap_lab.data.table.cells import tidy

    return open_table(file.content, tidy(file.name[:100]) or "The table", choices, progress)


def with_map_file(data: Dataset, own_map: File) -> Reading:
    """A built-in data set with a map that was made elsewhere."""
    from umap_lab.data.arrays import with_positions
    from umap_lab.data.joining import matched_map

    positions, report = matched_map(data.ids, table_in(own_map))
    return Reading(replace(with_positions(data, positions, own_map.name), name=OWN, opens_with={}), (report,))
