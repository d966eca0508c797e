"""Put a gradebook's totals into a copy of the course site's own export, ready to import."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from umap_lab.classroom.gradebook import Gradebook, Row
from umap_lab.classroom.roster import POINTS_POSSIBLE, Roster
from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted, read_number, short
from umap_lab.data.spreadsheet import inert

# Canvas writes "Week 3 (1234)", Moodle "Assignment: Week 3 (Real)", and Blackboard "Week 3 [Total Pts: 10]".
DECORATED = r"(\w[\w ]*: )?{title}( \((\d+|Real)\)| \[.*)?"
MAXIMUM_IN_HEADING = re.compile(r"\[Total Pts: ([\d.,]+)")
MOODLE_WORKSHEET = ("Grade", "Maximum Grade")  # It is about one assignment, and has these columns.


@dataclass(frozen=True)
class Filled:
    content: bytes
    remarks: list[str]  # What the teacher should know before importing it


def filled(roster: Roster, gradebook: Gradebook, heading: str | None = None) -> Filled:
    """A student with no work keeps the cell that they had."""
    if not gradebook.maximum:
        raise InputError(
            f"{quoted(gradebook.title)} gives no points, so there are none to put into a roster."
        )
    rows = [list(cells) for cells in roster.rows]
    column = _column_for(roster, gradebook.title, heading)
    if column is None:
        column, maximum = len(roster.headings), float(gradebook.maximum)
        _add_column(roster, rows, gradebook)
        remarks = [f"The roster had no column for {quoted(gradebook.title)}, so one is added for the points."]
    else:
        maximum = _maximum_of(roster, column) or gradebook.maximum
        remarks = [f"The points are in the column {quoted(roster.headings[column])}."]
    if maximum == gradebook.maximum:
        remarks.append(f"They are out of {gradebook.maximum}.")
    else:
        remarks.append(
            f"They are scaled from {gradebook.maximum} to that column's maximum, {short(maximum)}."
        )

    totals, strangers = _totals_by_row(roster, gradebook)
    for row in strangers:
        who = f"{quoted(row.student.name)}, id {quoted(row.student.school_id)}"
        remarks.append(
            f"Not filled in, since the id fits no single row of the roster: {who}, {row.total} points."
        )
    decimal_mark = "," if roster.separator == ";" else "."
    for number, total in totals.items():
        points = short(round(total * maximum / gradebook.maximum, 2))
        _put(rows[number], column, points.replace(".", decimal_mark))

    missing = [person for person in roster.people if person.row not in totals]
    remarks.append(f"Missing: {len(missing):,} of {len(roster.people):,} students.")
    remarks += [f"  {quoted(person.name)}, id {quoted(person.id)}" for person in missing]
    return Filled(roster.written(rows), remarks)


def _totals_by_row(roster: Roster, gradebook: Gradebook) -> tuple[dict[int, int], list[Row]]:
    """The best total for each row of the roster, and the students who have no row."""
    people = roster.find([row.student.school_id for row in gradebook.rows])
    totals: dict[int, int] = {}
    strangers = []
    for row in gradebook.rows:
        if person := people.get(row.student.school_id):
            totals[person.row] = max(row.total, totals.get(person.row, 0))
        else:
            strangers.append(row)
    return totals, strangers


def _column_for(roster: Roster, title: str, heading: str | None) -> int | None:
    """None if the assignment has no column yet."""
    wanted = re.escape(normalize("NFKC", heading or title))
    pattern = re.compile(DECORATED.format(title=wanted), re.IGNORECASE)
    headings = [roster.cell(roster.header, column) for column in range(len(roster.headings))]
    fitting = [column for column, text in enumerate(headings) if pattern.fullmatch(normalize("NFKC", text))]
    if len(fitting) > 1:
        names = listed([quoted(headings[column]) for column in fitting])
        raise InputError(f"The roster has the columns {names}. Choose one with --column.")
    if fitting:
        return fitting[0]
    if heading:
        raise InputError(f"The roster has no column {quoted(heading)}.")
    worksheet = roster.columns(MOODLE_WORKSHEET)
    return worksheet[0] if len(worksheet) == len(MOODLE_WORKSHEET) else None


def _maximum_of(roster: Roster, column: int) -> float | None:
    """What the course site says that the column is out of, if it says."""
    stated = MAXIMUM_IN_HEADING.findall(roster.headings[column])
    stated += [roster.cell(row, column) for row in _rows_of_maxima(roster)]
    stated += [roster.cell(roster.people[0].row, other) for other in roster.columns(MOODLE_WORKSHEET[1:])]
    if not stated or not stated[0]:
        return None
    try:
        return read_number(stated[0], comma="decimal") or None
    except InputError:
        raise InputError(
            f"The roster gives {quoted(stated[0])} as the maximum of {quoted(roster.headings[column])}. "
            "Put a number there, or choose another column with --column."
        ) from None


def _rows_of_maxima(roster: Roster) -> list[int]:
    return [row for row in range(roster.header, len(roster.rows)) if roster.name_in(row) == POINTS_POSSIBLE]


def _add_column(roster: Roster, rows: list[list[str]], gradebook: Gradebook) -> None:
    column = len(roster.headings)
    for cells in filter(any, rows[roster.header :]):
        _put(cells, column, "")
    _put(rows[roster.header], column, inert(gradebook.title))
    for row in _rows_of_maxima(roster):
        _put(rows[row], column, str(gradebook.maximum))


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column + 1 - len(cells))
    cells[column] = text
