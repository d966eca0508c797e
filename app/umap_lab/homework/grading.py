"""Grade a pile of hand-ins. A file that is not right is named, and stops nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from umap_lab.classroom.gradebook import Gradebook, gradebook_of
from umap_lab.classroom.names import id_key
from umap_lab.classroom.records import Student
from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted
from umap_lab.homework import formats
from umap_lab.homework.assignment import Assignment
from umap_lab.homework.collecting import Found
from umap_lab.homework.formats import HandIn, Said
from umap_lab.homework.marking import all_marked


@dataclass(frozen=True)
class Entry:
    file: str
    hand_in: HandIn
    student: Student
    total: int

    @property
    def merit(self) -> tuple[int, int]:
        return self.total, len(self.hand_in.answers)


@dataclass(frozen=True)
class Graded:
    gradebook: Gradebook
    remarks: list[str]  # About files that were set aside, and work that two students share


def graded(assignment: Assignment, files: Iterable[Found]) -> Graded:
    remarks: list[str] = []
    accepted: list[tuple[str, HandIn]] = []
    for found in files:
        name = "".join(filter(str.isprintable, found.name))
        try:
            accepted.append((name, _hand_in(assignment, found)))
        except InputError as error:
            remarks.append(f"Set aside {name}: {error}")

    by_id: dict[str, list[Entry]] = {}
    marked = all_marked(assignment, [hand_in for _, hand_in in accepted])
    for (name, hand_in), student in zip(accepted, marked, strict=True):
        total = sum(part.points(student) for part in assignment.parts)
        by_id.setdefault(id_key(hand_in.student_id), []).append(Entry(name, hand_in, student, total))

    best: list[Entry] = []
    notes: dict[Student, list[str]] = {}
    for entries in by_id.values():
        entry, *doubles = sorted(entries, key=lambda entry: entry.merit, reverse=True)
        best.append(entry)
        for double in doubles:
            remarks.append(f"Set aside {double.file}: {_why_doubled(double, entry)}")
            notes.setdefault(entry.student, []).append(f"Also under this id: {double.file}.")
    for group in _shared_work(best):
        remarks.append(
            f"The same work is under {len(group)} ids: {listed([_who(entry) for entry in group], 50)}."
        )
        for entry in group:
            others = [other.hand_in.student_id for other in group if other is not entry]
            notes.setdefault(entry.student, []).append(f"Same work as {listed(others)}.")

    students = [entry.student for entry in best]
    joined = {student: " ".join(lines) for student, lines in notes.items()}
    return Graded(gradebook_of(assignment.task.title, assignment.parts, students, joined), remarks)


def _hand_in(assignment: Assignment, found: Found) -> HandIn:
    if found.problem:
        raise InputError(found.problem)
    file = formats.read(found.content)
    if not isinstance(file, HandIn):
        raise InputError("It is an assignment, not the file that Hand in saves.")
    if file.task != assignment.task:
        which = "another version of" if file.task.title == assignment.task.title else "another assignment,"
        raise InputError(f"It is {quoted(file.name)}'s work on {which} {quoted(file.task.title)}.")
    return file.model_copy(update={"progress": {}, "own_lessons": None})


def _why_doubled(double: Entry, best: Entry) -> str:
    why = f"It has the same id as {best.file}, which counts, with {best.total} points against {double.total}."
    if double.hand_in.name.casefold() == best.hand_in.name.casefold():
        return why
    return f"{why} The names differ: {quoted(double.hand_in.name)} and {quoted(best.hand_in.name)}."


def _shared_work(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Two people may well give the same answer, but not in the same microsecond."""
    givers: dict[Said, set[int]] = {}
    for position, entry in enumerate(entries):
        for said in entry.hand_in.answers:
            givers.setdefault(said, set()).add(position)
    groups = {frozenset(positions) for positions in givers.values() if len(positions) > 1}
    for group in sorted(groups, key=sorted):
        if not any(group < other for other in groups):
            yield [entries[position] for position in sorted(group)]


def _who(entry: Entry) -> str:
    return f"{quoted(entry.hand_in.student_id)} ({quoted(entry.hand_in.name)})"
