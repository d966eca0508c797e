"""A course site's list of students, such as the gradebook that Canvas or Moodle exports."""

import codecs
import csv
import io
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from propcache import cached_property

from umap_lab.classroom.names import id_key
from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted

MOST_BYTES = 10 * 2**20
TOP = 20  # The headings lie within so many rows.
SEPARATORS = ",;\t|"
# The id that a student knows best comes first. The bare "ID" of Canvas is its own internal number.
ID_HEADINGS = (
    *("SIS User ID", "ID number", "Student ID", "Student number", "OrgDefinedId", "SID", "ID"),
    *("SIS Login ID", "Username", "Login", "Email address", "Email"),
)
NAME_HEADINGS = ("Student", "Full name", "Student name", "Name")
NAME_PART_HEADINGS = ("First name", "Given name", "Last name", "Surname", "Family name")
POINTS_POSSIBLE = "Points Possible"  # Canvas gives each assignment's maximum in a row of this name.
NOT_STUDENTS = (POINTS_POSSIBLE, "Student, Test", "Test Student", "Total", "Average")


@dataclass(frozen=True)
class Person:
    row: int
    name: str
    id: str


@dataclass(frozen=True)
class Roster:
    """It keeps every cell and how the file was written, so that a copy imports as the original would."""

    rows: list[list[str]]
    header: int  # The row of the headings
    id_headings: tuple[str, ...]
    separator: str
    newline: str
    encoding: str

    @property
    def headings(self) -> list[str]:
        return self.rows[self.header]

    def columns(self, wanted: Iterable[str]) -> list[int]:
        """The columns that have one of these headings, in the order wanted."""
        present = [_bare(heading) for heading in self.headings]
        return [present.index(_bare(heading)) for heading in wanted if _bare(heading) in present]

    def cell(self, row: int, column: int) -> str:
        cells = self.rows[row]
        return " ".join(cells[column].split()) if column < len(cells) else ""

    def name_in(self, row: int) -> str:
        parts, whole = self.columns(NAME_PART_HEADINGS), self.columns(NAME_HEADINGS)
        columns = parts if len(parts) > 1 or not whole else whole[:1]
        return " ".join(self.cell(row, column) for column in columns).strip()

    def id_in(self, row: int, column: int) -> str:
        """Without the marks that course sites and spreadsheets put around a number."""
        return self.cell(row, column).lstrip("#'").removesuffix(".0")

    @cached_property
    def people(self) -> list[Person]:
        id_columns, people = self.columns(self.id_headings), []
        for row in range(self.header + 1, len(self.rows)):
            name = self.name_in(row)
            ids = [given for column in id_columns if (given := self.id_in(row, column))]
            is_student = name not in NOT_STUDENTS and self.rows[row] != self.headings
            if is_student and (_bare(name) or ids):
                people.append(Person(row, name, ids[0] if ids else ""))
        return people

    def find(self, ids: Collection[str]) -> dict[str, Person]:
        """Who has each id. An id that fits nobody, or more than one person, is left out."""
        columns = self.columns(self.id_headings)
        if not columns:
            raise InputError("The roster has no column of student ids. Name that column with --id.")
        best, *others = sorted((self._find_in(column, ids) for column in columns), key=len, reverse=True)
        found: dict[str, Person] = {}
        for other in others:  # A login means one person in any column, but a number may not.
            found |= {given: person for given, person in other.items() if not given.isdigit()}
        return found | best

    def _find_in(self, column: int, ids: Collection[str]) -> dict[str, Person]:
        holders: dict[str, list[Person]] = {}
        for person in self.people:
            holders.setdefault(id_key(self.id_in(person.row, column)), []).append(person)
        fitting = {given: holders.get(id_key(given), []) for given in ids if given}
        return {given: people[0] for given, people in fitting.items() if len(people) == 1}

    def written(self, rows: list[list[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(rows)
        return text.getvalue().encode(self.encoding)


def read_roster(path: Path, id_heading: str | None = None) -> Roster:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} is larger than {MOST_BYTES // 2**20} MB, which is the limit for a roster.")
    encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
    try:
        roster = _parse(content.decode(encoding), encoding, (id_heading,) if id_heading else ID_HEADINGS)
    except (UnicodeDecodeError, csv.Error):
        raise InputError(
            f'{path} is not CSV in UTF-8. Export it as CSV, or save it as "CSV UTF-8".'
        ) from None
    if id_heading and not (roster and roster.columns([id_heading])):
        raise InputError(f"{path} has no column {quoted(id_heading)}.")
    if roster is None:
        raise InputError(
            f"{path} has no heading such as Name or Student ID. "
            "Put one above the students, or name the column of ids with --id."
        )
    if not roster.people:
        raise InputError(f"{path} lists no students below its headings.")
    return roster


def _parse(text: str, encoding: str, id_headings: tuple[str, ...]) -> Roster | None:
    """The separator and the row that give the most known headings are the right ones."""
    known = {_bare(heading) for heading in (*id_headings, *NAME_HEADINGS, *NAME_PART_HEADINGS)}
    most, separator, header = 0, "", 0
    for candidate in SEPARATORS:
        top = islice(csv.reader(io.StringIO(text, newline=None), delimiter=candidate), TOP)
        for row, cells in enumerate(top):
            if (count := len(known.intersection(map(_bare, cells)))) > most:
                most, separator, header = count, candidate, row
    if not most:
        return None
    rows = list(csv.reader(io.StringIO(text, newline=None), delimiter=separator, strict=True))
    if len(rows[header]) == 1:  # In a plain list, the comma of "Lopez, Ana" parts no columns.
        rows = [[separator.join(cells).strip(separator)] for cells in rows]
    return Roster(rows, header, id_headings, separator, "\r\n" if "\r\n" in text else "\n", encoding)


def _bare(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))
