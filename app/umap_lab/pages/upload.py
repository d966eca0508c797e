"""A learner's own files. Their browser keeps them; the server keeps what it has read, for one open page."""

import gc
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Literal, get_args
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field

from umap_lab.core.types import InputError
from umap_lab.data.choices import AUTOMATIC, Choices
from umap_lab.data.dataset import Dataset
from umap_lab.data.limits import MEGABYTE, check_bytes
from umap_lab.data.reading import Examined, File, Files
from umap_lab.lab.links import write_settings
from umap_lab.lab.settings import Settings

Slot = Literal["data", "map", "columns"]

KEPT = "tab:upload"  # Only this tab sees it, and it ends with the tab.
INTERRUPTED = "The upload was interrupted. Choose the file again."
MOST_ARRIVING = 15  # Three files each for the reading on offer, the current run and three pins

BUDGET = 1500 * MEGABYTE  # For the files under way and the data read from them, of all learners together
SMALL = 5 * MEGABYTE
RESERVE = 250 * MEGABYTE  # Small uploads may use this too, so that a few large ones do not shut out a class.

_charged: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_charging = Lock()


def charge(holder: object, size: int) -> None:
    """Count so many bytes against the budget for as long as `holder` lives, or refuse them."""
    room = BUDGET + (RESERVE if size <= SMALL else 0) - size
    with _charging:
        if sum(_charged.values()) > room:
            gc.collect()  # Data that no page uses may still be waiting to be freed.
        if sum(_charged.values()) > room:
            raise InputError(
                "The server has no room for this data beside the uploads that are open now. "
                "Close data that you no longer need, choose a smaller file, or try again later."
            )
        _charged[holder] = size


@dataclass(frozen=True, eq=False)
class Announced:
    slot: str  # "kept" for a file that the browser sends again
    name: str
    size: int

    def __post_init__(self) -> None:
        check_bytes(self.name, self.size)
        charge(self, self.size)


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
        return replace(self, arriving=(*whole, Arriving(announced))[-MOST_ARRIVING:])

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
    runs: list[KeptRun] = Field(
        max_length=4
    )  # The current run and the pins; none while no run uses an upload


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
