"""Reads and writes a teacher's classes, their students and their answers."""

import secrets
from collections import deque
from concurrent.futures import Future
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from platformdirs import user_data_path

from umap_lab.classroom.codes import CLASS_CODE, new_code
from umap_lab.classroom.pacing import Pace, Sent
from umap_lab.classroom.records import Answer, Student, Work
from umap_lab.classroom.store_file import StoreFile
from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted


class Class(NamedTuple):
    id: int
    name: str
    code: str  # Lets a student join
    secret: str  # Opens the teacher's page
    projector: str  # Opens the projector's view, and no more
    port: int  # Where it was last served,
    process: str  # by what,
    lessons: str  # and with which folder of the teacher's own lessons
    pace: Pace

    @property
    def lessons_folder(self) -> Path | None:
        """None if the teacher named none, or if it has gone."""
        return Path(self.lessons) if self.lessons and Path(self.lessons).exists() else None


class Saving(NamedTuple):
    student_id: int
    work: str
    answer: Answer | None
    outcome: Future[None]


def default_path() -> Path:
    return user_data_path("umap-lab", appauthor=False) / "classes.sqlite"


class Store(StoreFile):
    def __init__(self, path: Path, create: bool = False) -> None:
        super().__init__(path, create)
        self._waiting: deque[Saving] = deque()
        self._saving = Lock()  # Held by the thread that commits for those who wait

    def find(self, name: str) -> Class:
        with self._reading() as db:
            columns = "id, name, code, secret, projector, port, process, lessons, pace"
            if row := db.execute(f"SELECT {columns} FROM classes WHERE name = ?", (name,)).fetchone():
                *fields, pace = row
                return Class._make([*fields, Pace.model_validate_json(pace)])
            others = [quoted(other) for (other,) in db.execute("SELECT name FROM classes ORDER BY id")]
        raise InputError(
            f"There is no class {quoted(name)} in {self.path}. It holds {listed(others) or 'none'}."
        )

    def find_or_add(self, name: str) -> Class:
        keys = (new_code(CLASS_CODE), secrets.token_hex(16), secrets.token_hex(8))
        with self._writing() as db:
            db.execute(
                "INSERT OR IGNORE INTO classes (name, code, secret, projector, pace) VALUES (?, ?, ?, ?, ?)",
                (name, *keys, Pace().model_dump_json()),
            )
        return self.find(name)

    def students(self, class_id: int) -> list[Student]:
        with self._reading() as db:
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
        with self._reading() as db:
            row = db.execute("SELECT content FROM sent_runs WHERE sent = ?", (sent.id,)).fetchone()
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
