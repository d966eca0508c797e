"""The SQLite file that holds a teacher's classes."""

import secrets
import sqlite3
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from urllib.parse import quote

from platformdirs import user_data_path
from pydantic import ValidationError

from umap_lab.classroom.codes import CLASS_CODE, new_code
from umap_lab.classroom.pacing import Pace, Sent
from umap_lab.classroom.records import Answer, Student, Work
from umap_lab.classroom.schema import APPLICATION, VERSION, upgrade
from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted


class StoreError(InputError):
    """The file could not be read or written, and nothing in it has changed."""


class Class(NamedTuple):
    id: int
    name: str
    code: str  # Lets a student join
    secret: str  # Opens the teacher's page
    projector: str  # Opens the projector's view, and no more
    pace: Pace
    port: int  # Where it was last served,
    process: str  # by what,
    lessons: str  # and with which folder of the teacher's own lessons


class Saving(NamedTuple):
    student_id: int
    work: str
    answer: Answer | None
    outcome: Future[None]


def default_path() -> Path:
    return user_data_path("umap-lab", appauthor=False) / "classes.sqlite"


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


class Store:
    """Any thread may call any method. A method that writes has committed when it returns.

    Without `create`, it is a copy in memory. Reading then needs no room on the disk and changes no file.
    """

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path, self._lock = path, Lock()
        self._waiting: deque[Saving] = deque()
        self._saving = Lock()  # Held by the thread that commits for those who wait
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

    def find(self, name: str) -> Class:
        with self._lock, self._reporting():
            classes = {
                row[1]: Class._make((*row[:5], Pace.model_validate_json(row[5]), *row[6:]))
                for row in self._db.execute("SELECT * FROM classes")
            }
        if name not in classes:
            held = listed([quoted(other) for other in classes]) or "none"
            raise InputError(f"There is no class {quoted(name)} in {self.path}. It holds {held}.")
        return classes[name]

    def find_or_add(self, name: str) -> Class:
        keys = (new_code(CLASS_CODE), secrets.token_hex(16), secrets.token_hex(8))
        with self._writing() as db:
            db.execute(
                "INSERT OR IGNORE INTO classes (name, code, secret, projector, pace) VALUES (?, ?, ?, ?, ?)",
                (name, *keys, Pace().model_dump_json()),
            )
        return self.find(name)

    def students(self, class_id: int) -> list[Student]:
        with self._lock, self._reporting(), self._db as db:
            db.execute("BEGIN")  # Both queries see the same moment.
            columns = "id, name, token, code, seed, school_id, work"
            rows = db.execute(f"SELECT {columns} FROM students WHERE class = ? ORDER BY id", (class_id,))
            students = {
                number: Student(number, name, token, code, seed, school_id, Work.model_validate_json(work))
                for number, name, token, code, seed, school_id, work in rows
            }
            query = (
                "SELECT a.* FROM answers a JOIN students s ON s.id = student WHERE class = ? ORDER BY a.rowid"
            )
            for number, *fields in db.execute(query, (class_id,)):
                answer = Answer(*fields)
                students[number].add(answer._replace(right=bool(answer.right), told=bool(answer.told)))
        return list(students.values())

    def note_server(self, class_id: int, port: int, process: str) -> None:
        with self._writing() as db:
            db.execute("UPDATE classes SET port = ?, process = ? WHERE id = ?", (port, process, class_id))

    def note_lessons(self, class_id: int, folder: Path) -> None:
        with self._writing() as db:
            db.execute("UPDATE classes SET lessons = ? WHERE id = ?", (str(folder.resolve()), class_id))

    def set_pace(self, class_id: int, pace: Pace, packed_runs: bytes = b"") -> None:
        """`packed_runs` go with the lab that this pace sends, and are erased once it is no longer sent."""
        sent = pace.sent.id if pace.sent else ""
        with self._writing() as db:
            db.execute("UPDATE classes SET pace = ? WHERE id = ?", (pace.model_dump_json(), class_id))
            erased = db.execute("DELETE FROM sent_runs WHERE class = ? AND sent != ?", (class_id, sent))
            if packed_runs:
                db.execute("INSERT INTO sent_runs VALUES (?, ?, ?)", (class_id, sent, packed_runs))
        if erased.rowcount:
            self._empty_log()

    def packed_runs(self, sent: Sent) -> bytes:
        """Empty if none are kept."""
        with self._lock, self._reporting():
            row = self._db.execute("SELECT content FROM sent_runs WHERE sent = ?", (sent.id,)).fetchone()
        return row[0] if row else b""

    def add_student(self, class_id: int, name: str, code: str, school_id: str) -> Student:
        token, seed = secrets.token_hex(16), secrets.token_hex(6)
        with self._writing() as db:
            added = db.execute(
                "INSERT INTO students (class, name, token, code, seed, school_id, work) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                (class_id, name, token, code, seed, school_id, Work().model_dump_json()),
            )
        assert added.lastrowid
        return Student(added.lastrowid, name, token, code, seed, school_id)

    def set_school_id(self, student_id: int, school_id: str) -> None:
        with self._writing() as db:
            db.execute("UPDATE students SET school_id = ? WHERE id = ?", (school_id, student_id))

    def save(self, student_id: int, work: Work, answer: Answer | None) -> None:
        """An answer is on the disk itself. A move of a slider outlasts a crash, though not a power cut.

        A disk may take 20 ms to sync, and a hall votes all at once. So all who are waiting share one commit.
        """
        mine = Saving(student_id, work.model_dump_json(), answer, Future())
        self._waiting.append(mine)
        with self._saving:
            if not mine.outcome.done():
                self._save_together([self._waiting.popleft() for _ in range(len(self._waiting))])
        mine.outcome.result()

    def _save_together(self, batch: list[Saving]) -> None:
        try:
            with self._writing(sync=any(saving.answer for saving in batch)) as db:
                for student_id, work, answer, _ in batch:
                    db.execute("UPDATE students SET work = ? WHERE id = ?", (work, student_id))
                    if answer:
                        db.execute(
                            f"INSERT INTO answers VALUES (?{', ?' * len(answer)})", (student_id, *answer)
                        )
        except Exception as error:
            for saving in batch:
                saving.outcome.set_exception(error)
        else:
            for saving in batch:
                saving.outcome.set_result(None)

    def remove_student(self, student_id: int) -> None:
        self._erase("DELETE FROM students WHERE id = ?", student_id)

    def delete_class(self, class_id: int) -> None:
        self._erase("DELETE FROM classes WHERE id = ?", class_id)

    def _erase(self, statement: str, row: int) -> None:
        with self._writing() as db:
            db.execute(statement, (row,))
        self._empty_log()

    def _empty_log(self) -> None:
        """The write-ahead log still holds what was deleted. If it cannot be emptied now, closing does it."""
        with self._lock, suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _pragma(self, name: str) -> int:
        return self._db.execute(f"PRAGMA {name}").fetchone()[0]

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
