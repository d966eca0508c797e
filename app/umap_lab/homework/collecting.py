"""Find the files in a folder or zip of hand-ins. Their content says whose they are, so any naming will do."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from umap_lab.core.types import InputError
from umap_lab.homework.formats import MOST_BYTES

MOST_FILES = 10_000
MOST_UNPACKED = 500 * 2**20  # bytes, in all
MOST_INNER_ZIP = 50 * 2**20
MOST_DEPTH = 3  # A student's zip, in the course site's zip, in the teacher's own
LITTER = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")
UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Found:
    name: str
    content: bytes = b""  # Of a file past the limit, just enough to show that it is
    problem: str = ""


class Collector:
    def __init__(self, place: Path) -> None:
        self.place, self.files, self.unpacked = place, 0, 0

    def __iter__(self) -> Iterator[Found]:
        if self.place.is_dir():
            for path in sorted(self.place.rglob("*")):
                name = path.relative_to(self.place).as_posix()
                if path.is_file() and not _is_litter(name):
                    yield from self._in_file(path, name)
        elif self.place.is_file():
            yield from self._in_file(self.place, self.place.name)
        else:
            raise InputError(f"There is no folder or zip at {self.place}.")

    def _in_file(self, path: Path, name: str) -> Iterator[Found]:
        if _is_zip(name):
            yield from self._in_zip(path, name, depth=1)
            return
        try:
            with path.open("rb") as file:
                content = file.read(MOST_BYTES + 1)
        except OSError as error:
            yield Found(name, problem=f"It cannot be read: {error.strerror}.")
        else:
            self._count(len(content))
            yield Found(name, content)

    def _in_zip(self, source: Path | io.BytesIO, name: str, depth: int) -> Iterator[Found]:
        try:
            archive = zipfile.ZipFile(source)
        except UNREADABLE:
            yield Found(name, problem="It is a damaged zip.")
            return
        with archive:
            for entry in archive.infolist():
                if not entry.is_dir() and not _is_litter(entry.filename):
                    yield from self._in_entry(archive, entry, f"{name}/{entry.filename}", depth)

    def _in_entry(
        self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str, depth: int
    ) -> Iterator[Found]:
        """Nothing is unpacked onto the disk, and no more is read than the limit, whatever the zip claims."""
        limit = MOST_INNER_ZIP if _is_zip(name) else MOST_BYTES
        content, problem = b"", ""
        if entry.file_size > limit:
            problem = "It is too large to be a hand-in."
        elif _is_zip(name) and depth == MOST_DEPTH:
            problem = "It is a zip within too many others."
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = "It is packed in an unusual way. Unpack it, and grade the folder."
        else:
            try:
                with archive.open(entry) as file:
                    content = file.read(limit)
            except UNREADABLE:
                problem = "It cannot be unpacked: it is damaged or has a password."
        self._count(len(content))
        if _is_zip(name) and not problem:
            yield from self._in_zip(io.BytesIO(content), name, depth + 1)
        else:
            yield Found(name, content, problem)

    def _count(self, size: int) -> None:
        self.files += 1
        self.unpacked += size
        if self.files > MOST_FILES or self.unpacked > MOST_UNPACKED:
            raise InputError(
                f"{self.place} holds more than {MOST_FILES:,} files or {MOST_UNPACKED // 2**20} MB unpacked, "
                "which is the limit. Name the folder or zip of this assignment's hand-ins alone."
            )


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_litter(name: str) -> bool:
    """What an operating system leaves in folders and zips is nobody's mistake."""
    return any(part in LITTER or part.startswith("._") for part in PurePosixPath(name).parts)
