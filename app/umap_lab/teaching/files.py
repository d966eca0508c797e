"""The files of a lesson: its text, and the tables and images beside it. Only `gather` reads the disk."""

import base64
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from umap_lab.core.types import InputError
from umap_lab.data.choices import Choices, NeedsChoice
from umap_lab.data.dataset import Dataset
from umap_lab.data.limits import MAX_BYTES
from umap_lab.data.notation import listed, quoted
from umap_lab.data.reading import File, read
from umap_lab.teaching.lesson import TableFile, is_format_1
from umap_lab.teaching.parsing import read_toml

Files = Mapping[str, bytes]  # By the name that the lesson gives; its own text is under ID.toml.

LARGEST_IMAGE = 1_000_000  # bytes; it travels to each learner inside the page
IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
TABLE_KEYS = {  # The table reader's choices, and the keys that make them
    "id": "id_column",
    "label": "label_column",
    "color": "color_columns",
    "map": "map_columns",
    "features": "feature_columns",
    "drop_missing": "drop_missing = true",
    **{key: key for key in ("ignore", "decimal", "header", "transpose", "distances", "sheet")},
}


def gather(path: Path) -> dict[str, bytes]:
    """A lesson file and the files that it names. One that may not or cannot be read is left out."""
    try:
        files = {f"{path.stem}.toml": _read(path)}
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None
    table, folder = read_toml(files[f"{path.stem}.toml"]), path.parent.resolve()
    # Format 1 let a table lie anywhere.
    anywhere = set(_names(table.get("data"))) if is_format_1(table) else set()
    for name in _names(table):
        with suppress(OSError, ValueError):
            file = (folder / name).resolve()
            if file.is_file() and (file.is_relative_to(folder) or name in anywhere):
                files[name] = _read(file)
    return files


def read_dataset(name: str, entry: TableFile, files: Files) -> tuple[Dataset, list[str]]:
    """A table as a data set, and a report of what was read as what."""
    choices = Choices(
        id=entry.id_column,
        label=entry.label_column,
        ignore=tuple(entry.ignore),
        features=tuple(entry.feature_columns),
        drop_missing=entry.drop_missing,
        decimal=entry.decimal,
        header=entry.header,
        color=tuple(entry.color_columns),
        map=None if entry.map_columns is None else tuple(entry.map_columns),
        transpose=entry.transpose,
        distances=entry.distances,
        sheet=entry.sheet,
    )
    try:
        reading = read(File(PurePosixPath(entry.file).name, _content(entry.file, files)), choices)
    except NeedsChoice as error:
        raise InputError(error.worded(TABLE_KEYS)) from None
    dataset = replace(reading.dataset, name=name, label=entry.label, note=entry.note)
    return dataset, [f"{entry.file}: {line}" for line in reading.report]


def image_address(name: str, files: Files) -> str:
    """An image as a data: address. In an <img>, even an SVG runs no script and fetches nothing."""
    kind = IMAGE_TYPES.get(PurePosixPath(name).suffix.lower())
    if kind is None:
        raise InputError(f"An image's name ends in {listed(list(IMAGE_TYPES), joint='or')}.")
    content = _content(name, files)
    if len(content) > LARGEST_IMAGE:
        raise InputError(f"{quoted(name)} is larger than 1 MB. Save it smaller.")
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)  # Enough to refuse a larger file


def _content(name: str, files: Files) -> bytes:
    if name not in files:
        raise InputError(f"Cannot read {quoted(name)}. It must lie in the lesson's folder.")
    return files[name]


def _names(value: Any) -> Iterator[str]:
    """The value of each `file` key, however deep."""
    if isinstance(value, dict) and isinstance(value.get("file"), str):
        yield value["file"]
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _names(inner)
