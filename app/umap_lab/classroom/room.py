"""A class in progress. Each change is committed to the store first, and only then made here."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Lock

import psutil

from umap_lab.classroom.codes import LETTERS, PERSONAL_CODE, matches, new_code, read_code
from umap_lab.classroom.limits import MOST_STUDENTS, RateLimit
from umap_lab.classroom.names import checked_id, checked_name
from umap_lab.classroom.pacing import Hold, Sent, Stage
from umap_lab.classroom.records import Answer, Student, Work
from umap_lab.classroom.store import Store
from umap_lab.classroom.store_file import StoreError
from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted

Refresh = Callable[[], None]
DELETED = "This class has been deleted."
REMOVED = "Your teacher has removed you from this class."
NOT_SAVED = "Not saved: the teacher's computer cannot write to its disk, which may be full or read-only."
TOO_MANY_TRIES = "Too many tries. Wait a minute, then try again."


class Room:
    """Readers need no lock: `students`, `pace` and each student's work are replaced, never changed."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self.info = store, store.find_or_add(checked_name(name))
        if _runs_elsewhere(self.info.process):
            raise InputError(f"The class {quoted(name)} is running already, on port {self.info.port}.")
        self.served_on(self.info.port)
        self.students = {student.id: student for student in store.students(self.info.id)}
        self.pace = self.info.pace.model_copy(deep=True)  # Or `info` would keep a sent table in memory.
        self.paced = time.time()  # When the class was opened, or the teacher last moved it
        self.changes = 0  # Goes up whenever the teacher has something new to see
        self.fault = ""  # Why the store last refused a write, until it takes an answer again
        self.deleted = False
        self._lock, self._screens_lock = Lock(), Lock()
        self._screens: dict[int, frozenset[Refresh]] = {}
        self._answers = RateLimit(60, 0.5, "That was too many answers at once. Wait a moment.")
        self._tries = RateLimit(5, 60, TOO_MANY_TRIES)

    def served_on(self, port: int) -> None:
        self.store.note_server(self.info.id, port, _name_of(psutil.Process()))

    def join(self, name: str, school_id: str = "") -> Student:
        name = checked_name(name)
        school_id = checked_id(school_id) if self.pace.asks_id else ""
        with self._changing():
            if not self.pace.joinable:
                raise InputError("Your teacher has closed this class to new students.")
            if len(self.students) >= MOST_STUDENTS:
                raise InputError(f"This class is full: it has {MOST_STUDENTS:,} students.")
            if not self.students:
                self._forget_reveals()
            taken = {student.code for student in self.students.values()}
            while (code := new_code(PERSONAL_CODE)) in taken:
                pass
            student = self.store.add_student(self.info.id, name, code, school_id)
            self.students = {**self.students, student.id: student}
        return student

    def _forget_reveals(self) -> None:
        """What was revealed in a rehearsal told this class nothing, unless it is still on the wall."""
        told = self.pace.hold.told if self.pace.hold else frozenset()
        if told != self.pace.told:
            pace = self.pace.model_copy(update={"told": told})
            self.store.set_pace(self.info.id, pace)
            self.pace = pace

    def identify(self, student: Student, school_id: str) -> None:
        """Note a student id that was asked for after they joined, or that they mistyped."""
        school_id = checked_id(school_id)
        with student.lock, self._committing():
            self.store.set_school_id(student.id, school_id)
            student.school_id = school_id

    def with_token(self, token: str) -> Student | None:
        return next((student for student in self.students.values() if matches(token, student.token)), None)

    def with_code(self, typed: str) -> Student:
        code = read_code(typed)
        if len(code) != PERSONAL_CODE or not set(code) <= set(LETTERS):
            raise InputError(
                f"A personal code has {PERSONAL_CODE} letters and digits, with no 0, O, 1, I or L."
            )
        # Wrong tries count against the codes that begin alike. So guessing is slow from any number of
        # pages and addresses, and yet one student's mistakes shut nobody else out.
        self._tries.spend(code[:2])
        for student in self.students.values():
            if matches(code, student.code):
                self._tries.refund(code[:2])
                return student
        raise InputError("Nobody in this class has that personal code. Your teacher can look yours up.")

    def save(self, student: Student, work: Work, answer: Answer | None = None) -> None:
        with student.lock, self._committing():
            if student.id not in self.students:
                raise InputError(REMOVED)
            if answer:
                self._answers.spend(student.id)
                attempt = len(student.said(answer.lesson, answer.step, answer.kind)) + 1
                told = (answer.lesson, answer.step, answer.kind) in self.pace.told
                answer = answer._replace(attempt=attempt, time=time.time(), told=told)
            if work.spot != student.work.spot:
                work = work.model_copy(update={"since": time.time()})
            self.store.save(student.id, work, answer)
            student.work = work
            if answer:
                student.add(answer)
                self.fault = ""

    def remove(self, student: Student) -> None:
        with student.lock, self._changing():
            self.store.remove_student(student.id)
            self.students = {number: other for number, other in self.students.items() if other is not student}
        self.refresh(student)

    def delete(self) -> None:
        with self._changing():
            self.store.delete_class(self.info.id)
            self.deleted, students, self.students = True, self.students, {}
        self.refresh(*students.values())

    def hold(self, lesson: str, step: str, stage: Stage = "vote") -> None:
        """Bring everyone to a step, with a new round of voting."""
        hold = Hold(lesson=lesson, step=step, vote=self.last_vote(lesson, step) + 1, stage=stage)
        self.set_pace(hold=hold, sent=None, notes=frozenset())

    def last_vote(self, lesson: str, step: str) -> int:
        """The last round at a step in which anyone voted."""
        answers = (answer for s in self.students.values() for answer in s.said(lesson, step, "prediction"))
        return max((answer.vote for answer in answers), default=0)

    def advance(self, stage: Stage) -> None:
        if (hold := self.pace.hold) is None:
            raise InputError("Hold the class at a step first.")
        hold = hold.model_copy(update={"stage": stage})
        self.set_pace(hold=hold, told=self.pace.told | hold.told)

    def send(self, sent: Sent, packed_runs: bytes = b"") -> None:
        """An open lab can give any outcome away, so sending one ends a vote."""
        hold = self.pace.hold
        if hold and hold.stage == "vote":
            hold = hold.model_copy(update={"stage": "try"})
        self._change_pace({"hold": hold, "sent": sent}, packed_runs)

    def set_pace(self, **changes: object) -> None:
        self._change_pace(changes)

    def _change_pace(self, changes: Mapping[str, object], packed_runs: bytes = b"") -> None:
        with self._changing():
            pace = self.pace.model_copy(update=changes)
            self.store.set_pace(self.info.id, pace, packed_runs)
            self.pace = pace
        if changes.keys() & {"hold", "sent", "asks_id"}:
            self.paced = time.time()
            self.refresh(*self.students.values())

    def connect(self, student: Student, refresh: Refresh) -> None:
        with self._screens_lock:
            self._screens[student.id] = self._screens.get(student.id, frozenset()) | {refresh}
        self.changes += 1

    def disconnect(self, student: Student, refresh: Refresh) -> None:
        with self._screens_lock:
            self._screens[student.id] = self._screens.get(student.id, frozenset()) - {refresh}
        self.changes += 1

    def is_online(self, student: Student) -> bool:
        return bool(self._screens.get(student.id))

    def refresh(self, *students: Student, but: Refresh | None = None) -> None:
        for student in students:
            for refresh in self._screens.get(student.id, frozenset()) - {but}:
                refresh()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock, self._committing():
            yield

    @contextmanager
    def _committing(self) -> Iterator[None]:
        if self.deleted:
            raise InputError(DELETED)
        try:
            yield
        except StoreError as error:
            self.fault = str(error)  # It names a path, which is for the teacher alone.
            raise InputError(NOT_SAVED) from error
        finally:
            self.changes += 1


def _name_of(process: psutil.Process) -> str:
    """An id alone will not do: the system gives it out again."""
    return f"{process.pid} {process.create_time():.0f}"


def _runs_elsewhere(name: str) -> bool:
    with suppress(psutil.Error, ValueError):
        process = psutil.Process(int(name.partition(" ")[0]))
        alive = process.status() != psutil.STATUS_ZOMBIE
        return alive and process != psutil.Process() and _name_of(process) == name
    return False
