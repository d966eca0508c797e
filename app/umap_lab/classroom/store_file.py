"""The SQLite file that holds a teacher's classes: opening it, upgrading it, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from urllib.parse import quote

from pydantic import ValidationError

from umap_lab.classroom.pacing import Pace
from umap_lab.classroom.records import Work
from umap_lab.classroom.schema import APPLICATION, VERSION, upgrade
from umap_lab.core.types import InputError


class StoreError(InputError):
    """The file could not be read or written, and nothing in it has changed."""


def _address(path: Path, writes: bool) -> str:
    """SQLite makes files beside a store even to read it, unless told not to. A full disk has no room."""
    path = path.resolve()
    if writes:
        options = ""
    elif not Path(f"{path}-wal").exists():  # Without a log, nobody has the store open.
        options = "?immutable=1"
    elif Path(f"{path}-shm").exists():
        options = "?mode=ro&readonly_shm=1"
    else:
        options = "?mode=ro"
    # Not `as_uri`: SQLite refuses the host that it makes of a Windows network path.
    return f"file:{quote(str(path))}{options}"


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(address, isolation_level=None, check_same_thread=False, uri=True)


class StoreFile:
    """Any thread may call any method. A method that writes has committed when it returns.

    Without `create`, it is a copy in memory. Reading then needs no room on the disk and changes no file.
    """

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path, self._lock = path, Lock()
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # It holds names and secrets.
        if not path.is_file():
            raise StoreError(f"There is no class store at {path}.")
        with self._reporting():
            self._db = _connect(_address(path, writes=True) if create else ":memory:")
            try:
                if not create:
                    with closing(_connect(_address(path, writes=False))) as file:
                        file.backup(self._db)
                self._prepare(create)
            except BaseException:
                self._db.close()
                raise

    def _prepare(self, create: bool) -> None:
        # On macOS, a plain sync stops at the drive's cache.
        self._db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")
        version = self._pragma("user_version")
        if create and not self._pragma("schema_version"):
            self._db.execute("PRAGMA journal_mode = WAL")
        elif self._pragma("application_id") != APPLICATION:
            raise StoreError(f"{self.path} is not a class store of UMAP Lab.")
        elif not 1 <= version <= VERSION:
            raise StoreError(
                f"{self.path} has schema version {version}, and this release reads up to {VERSION}. "
                "Upgrade UMAP Lab."
            )
        if version < VERSION:
            with self._writing() as db:
                upgrade(db, self._pragma("user_version"))  # Another class may have just done it.
                self._read_all()  # A damaged store stays as it was.

    def _read_all(self) -> None:
        for (pace,) in self._db.execute("SELECT pace FROM classes"):
            Pace.model_validate_json(pace)
        for (work,) in self._db.execute("SELECT work FROM students"):
            Work.model_validate_json(work)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _empty_log(self) -> None:
        """The write-ahead log still holds what was deleted. If it cannot be emptied now, closing does it."""
        with self._lock, suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _pragma(self, name: str) -> int:
        return self._db.execute(f"PRAGMA {name}").fetchone()[0]

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """All queries within it see the same moment."""
        with self._lock, self._reporting(), self._db as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def _writing(self, sync: bool = True) -> Iterator[sqlite3.Connection]:
        with self._lock, self._reporting(), self._db as db:
            db.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: {error}.") from error
        except ValidationError as error:
            raise StoreError(f"{self.path} is damaged: it holds a record that cannot be read.") from error
