"""A learner's own files. Their browser keeps them; the server keeps what it has read, for one open page."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from pydantic import BaseModel, Field

from umap_lab.core.types import InputError
from umap_lab.data.choices import AUTOMATIC, Choices
from umap_lab.data.dataset import Dataset
from umap_lab.data.limits import check_bytes
from umap_lab.data.reading import Examined, File, Files
from umap_lab.lab.links import write_settings
from umap_lab.lab.settings import Settings
from umap_lab.pages.upload_budget import charge

Slot = Literal["data", "map", "columns"]

KEPT = "tab:upload"  # Only this tab sees it, and it ends with the tab.
INTERRUPTED = "The upload was interrupted. Choose the file again."
MOST_ARRIVING = 15  # Three files each for the reading on offer, the current run and three pins


@dataclass(frozen=True, eq=False)
class Announced:
    slot: str  # "kept" for a file that the browser sends again
    name: str
    size: int
    browser: str

    def __post_init__(self) -> None:
        check_bytes(self.name, self.size)
        charge(self, self.browser, self.size)


@dataclass(frozen=True)
class Arriving:
    """A file that comes in pieces."""

    announced: Announced
    pieces: tuple[bytes, ...] = ()

    @property
    def is_whole(self) -> bool:
        return sum(map(len, self.pieces)) == self.announced.size

    def with_piece(self, offset: int, piece: bytes) -> "Arriving":
        if offset != sum(map(len, self.pieces)) or offset + len(piece) > self.announced.size:
            raise InputError(INTERRUPTED)
        return Arriving(self.announced, (*self.pieces, piece) if piece else self.pieces)

    def file(self) -> File:
        return File(self.announced.name, b"".join(self.pieces))


def key_of(file: File) -> str:
    """What the server and the browser call a file."""
    digest = hashlib.sha256(file.content)
    digest.update(file.name.encode(errors="replace"))
    return digest.hexdigest()[:20]


@dataclass(frozen=True)
class Recipe:
    """How to make one reading again: the key of each file, and the choices."""

    data: str = ""
    map: str = ""
    columns: str = ""
    choices: Choices = AUTOMATIC

    @property
    def keys(self) -> dict[str, str]:
        return {slot: key for slot in get_args(Slot) if (key := getattr(self, slot))}

    def lacks(self, files: Mapping[str, File]) -> list[str]:
        return [key for key in self.keys.values() if key not in files]


@dataclass(frozen=True, eq=False)
class Upload:
    name: str = ""
    recipe: Recipe = Recipe()
    examined: Examined | None = None
    readings: Mapping[Dataset, Recipe] = field(default_factory=dict)  # A run may use an earlier one.
    arriving: tuple[Arriving, ...] = ()  # They are let go as soon as they have been read.
    opened: Mapping[str, File] = field(default_factory=dict)  # Files from the command line, by key
    browser: str = ""  # Whose share of the budget it uses
    sought: str = ""  # What the names of the listed columns contain

    @staticmethod
    def of_command(files: Files, choices: Choices, examined: Examined) -> "Upload":
        """No browser has these files, so the server keeps them. All visitors share the one copy."""
        keys = {slot: f"{slot}: {file.name}" for slot, file in files.items()}
        opened = {keys[slot]: file for slot, file in files.items()}
        return Upload(files["data"].name, Recipe(**keys, choices=choices), examined, opened=opened)

    @property
    def dataset(self) -> Dataset | None:
        return self.examined.reading.dataset if self.examined and self.examined.reading else None

    def awaiting(self, announced: Announced) -> "Upload":
        """Files come one at a time, so one that is not whole by now never will be."""
        whole = [each for each in self.arriving if each.is_whole]
        arriving = (*whole, Arriving(announced))[-MOST_ARRIVING:]
        return replace(self, arriving=arriving, browser=announced.browser)

    def files_at_hand(self) -> dict[str, File]:
        sent_again = [
            each.file() for each in self.arriving if each.announced.slot == "kept" and each.is_whole
        ]
        return {**self.opened, **{key_of(file): file for file in sent_again}}


class KeptRun(BaseModel):
    settings: dict[str, str]
    recipe: Recipe | None  # None for data that is no upload


class Kept(BaseModel):
    """All that brings an upload back, but for the files themselves."""

    format: Literal[1]
    recipe: Recipe
    runs: list[KeptRun] = Field(max_length=4)  # The current run and the pins, if any uses an upload


def kept_in_tab(upload: Upload | None, current: Settings, pins: tuple[Settings, ...]) -> dict[str, str]:
    """For a screen's `stored`. It is no part of a page's progress, which a class would keep."""
    if upload is None or upload.examined is None:
        return {}
    runs = [
        KeptRun(settings=write_settings(run), recipe=upload.readings.get(run.original))
        for run in (current, *pins)
    ]
    in_use = any(run.recipe for run in runs)
    return {KEPT: Kept(format=1, recipe=upload.recipe, runs=runs if in_use else []).model_dump_json()}
