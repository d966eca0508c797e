"""A learner's own files. The server holds them for one open page; that tab's browser can send them again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from umap_lab.core.types import InputError
from umap_lab.data.choices import AUTOMATIC, Choices
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.data.limits import check_bytes
from umap_lab.data.reading import Examined, File, Files
from umap_lab.lab.links import write_settings
from umap_lab.lab.settings import Settings

KEPT = "tab:upload"  # Only this tab sees it, and it ends with the tab.
INTERRUPTED = "The upload was interrupted. Choose the file again."


@dataclass(frozen=True)
class Arriving:
    """A file that comes in pieces."""

    name: str
    size: int
    pieces: tuple[bytes, ...] = ()

    def __post_init__(self) -> None:
        check_bytes(self.name, self.size)

    def with_piece(self, offset: int, piece: bytes) -> "Arriving":
        if offset != sum(map(len, self.pieces)) or offset + len(piece) > self.size:
            raise InputError(INTERRUPTED)
        return Arriving(self.name, self.size, (*self.pieces, piece) if piece else self.pieces)

    def file(self) -> File:
        content = b"".join(self.pieces)
        if len(content) != self.size:
            raise InputError(INTERRUPTED)
        return File(self.name, content)


@dataclass(frozen=True, eq=False)
class Upload:
    files: Files = field(default_factory=dict)
    choices: Choices = AUTOMATIC
    examined: Examined | None = None
    readings: Mapping[Dataset, Choices] = field(
        default_factory=dict
    )  # Of these files; a pin may use an old one.
    arriving: Mapping[str, Arriving] = field(default_factory=dict)

    @property
    def dataset(self) -> Dataset | None:
        return self.examined.reading.dataset if self.examined and self.examined.reading else None


class KeptRun(BaseModel):
    settings: dict[str, str]
    choices: Choices | None  # How the upload was read for this run; None for other data


class Kept(BaseModel):
    """All that brings an upload back, but for the files themselves."""

    format: Literal[1]
    name: str
    choices: Choices
    current: KeptRun | None  # None while no run uses the upload
    pins: list[KeptRun] = Field(max_length=3)


def kept_in_tab(upload: Upload | None, current: Settings, pins: tuple[Settings, ...]) -> dict[str, str]:
    """For a screen's `stored`. It is no part of a page's progress, which a class would keep."""
    if upload is None or not upload.files:
        return {}

    def kept(run: Settings) -> KeptRun | None:
        choices = upload.readings.get(run.original)
        is_former_upload = run["data"] == OWN and choices is None
        return None if is_former_upload else KeptRun(settings=write_settings(run), choices=choices)

    in_use = any(run.original in upload.readings for run in (current, *pins))
    entry = Kept(
        format=1,
        name=upload.files["data"].name,
        choices=upload.choices,
        current=kept(current) if in_use else None,
        pins=[run for pin in pins if in_use and (run := kept(pin))],
    )
    return {KEPT: entry.model_dump_json()}
