"""Runs on a teacher's own tables, as bytes for the class store: a zip of arrays, with JSON to name them."""

import io
from collections.abc import Collection, Sequence
from zipfile import BadZipFile, ZipFile

import numpy as np
from scipy.sparse import issparse, load_npz, save_npz

from umap_lab.classroom.records import Stored
from umap_lab.core.types import InputError, Points, dense
from umap_lab.data.dataset import OWN, Dataset, Measured, OwnMap
from umap_lab.data.limits import check_bytes
from umap_lab.lab.links import read_settings, write_settings
from umap_lab.lab.settings import Settings

CONTENTS = "contents.json"
MOST_BYTES = 900 * 2**20  # SQLite holds no value of a gigabyte.


class Table(Stored):
    """A user's data set. In place of each array stands the name of its file in the zip."""

    label: str
    note: str
    points: str
    ids: tuple[str, ...]
    features: tuple[str, ...]
    classes: tuple[str, ...] | None
    class_column: str
    columns: dict[str, str]
    measured: tuple[tuple[str, ...], str] | None
    own_map: tuple[str, str] | None
    opens_with: dict[str, object]
    is_distances: bool


class Run(Stored):
    settings: dict[str, str]
    table: int | None  # Its place among the tables; None for data that the course has


class Contents(Stored):
    tables: list[Table]
    runs: list[Run]


def packed(runs: Sequence[Settings]) -> bytes:
    """A table that several runs use is written once."""
    own = dict.fromkeys(run.original for run in runs if run["data"] == OWN)
    places = {data: place for place, data in enumerate(own)}
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        contents = Contents(
            tables=[_add_table(archive, data) for data in own],
            runs=[Run(settings=write_settings(run), table=places.get(run.original)) for run in runs],
        )
        archive.writestr(CONTENTS, contents.model_dump_json())
    check_bytes("The data of this lab and its pins", content.tell(), MOST_BYTES)
    return content.getvalue()


def unpacked(content: bytes, datasets: Collection[Dataset]) -> list[Settings]:
    """`datasets` are those of the lessons, which a run may use in place of a table."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            contents = Contents.model_validate_json(archive.read(CONTENTS))
            own = [_read_table(archive, table) for table in contents.tables]
    except (BadZipFile, KeyError, ValueError):
        raise InputError("The table that was sent to the class cannot be read.") from None
    return [
        read_settings(run.settings, Settings(), datasets if run.table is None else [own[run.table]])
        for run in contents.runs
    ]


def _add_table(archive: ZipFile, data: Dataset) -> Table:
    measured, own_map = data.measured, data.own_map
    return Table(
        label=data.label,
        note=data.note,
        points=_add_array(archive, data.points),
        ids=data.ids,
        features=data.features,
        classes=data.classes,
        class_column=data.class_column,
        columns={name: _add_array(archive, column) for name, column in data.columns.items()},
        measured=(measured.names, _add_array(archive, measured.values)) if measured else None,
        own_map=(own_map.name, _add_array(archive, own_map.positions)) if own_map else None,
        opens_with=dict(data.opens_with),
        is_distances=data.is_distances,
    )


def _read_table(archive: ZipFile, table: Table) -> Dataset:
    measured, own_map = table.measured, table.own_map
    return Dataset(
        name=OWN,
        label=table.label,
        note=table.note,
        points=_read_array(archive, table.points),
        ids=table.ids,
        features=table.features,
        classes=table.classes,
        class_column=table.class_column,
        columns={name: dense(_read_array(archive, file)) for name, file in table.columns.items()},
        measured=Measured(measured[0], _read_array(archive, measured[1])) if measured else None,
        own_map=OwnMap(own_map[0], dense(_read_array(archive, own_map[1]))) if own_map else None,
        opens_with=table.opens_with,
        is_distances=table.is_distances,
    )


def _add_array(archive: ZipFile, values: Points) -> str:
    """Returns the name of its file."""
    name = f"{len(archive.filelist)}.{'npz' if issparse(values) else 'npy'}"
    with archive.open(name, "w") as file:
        if issparse(values):
            save_npz(file, values, compressed=False)
        else:
            np.save(file, values, allow_pickle=False)
    return name


def _read_array(archive: ZipFile, name: str) -> Points:
    with archive.open(name) as file:
        return load_npz(file) if name.endswith(".npz") else np.load(file)
