"""Rosters as course sites export them, the filled copy, and a class's worksheets."""

import csv
import io
import re
from pathlib import Path

import pytest

from umap_lab.classroom.filling import filled
from umap_lab.classroom.gradebook import ExercisePart, Gradebook, Row
from umap_lab.classroom.records import Student
from umap_lab.classroom.roster import read_roster
from umap_lab.cli import main
from umap_lab.core.types import InputError
from umap_lab.practice import sets

CANVAS, MOODLE = (Path(__file__).with_name(name) for name in ("canvas.csv", "moodle.csv"))


def gradebook(title="Week 3", **points):
    rows = [Row(Student(0, "Someone", school_id=given.lstrip("_")), [n], "") for given, n in points.items()]
    return Gradebook(title, [ExercisePart({"rho": 8})], rows)


def roster_of(tmp_path, text, heading=None):
    (path := tmp_path / "roster.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_roster(path, heading)


def table(content):
    return list(csv.reader(io.StringIO(content.decode())))


def test_canvas_is_filled_in_its_own_column_and_on_its_own_scale():
    copy = filled(read_roster(CANVAS), gradebook(_123=8, ZMUELLER=3, _7003=5, _00789x=1))
    expected = table(CANVAS.read_bytes())
    expected[3][6], expected[4][6] = "20", "7.5"  # 7003 is Canvas's own number for Ben, and no student id.
    assert table(copy.content) == expected
    said = "\n".join(copy.remarks)
    assert "scaled from 8 to that column's maximum, 20" in said
    assert "Missing: 1 of 3 students.\n  “Okafor, Ben”" in said
    assert said.count("Not filled in") == 2


def test_an_assignment_that_canvas_lacks_gets_a_new_column():
    copy = filled(read_roster(CANVAS), gradebook("=Week 4", _00456=2))
    rows = table(copy.content)
    assert "one is added" in copy.remarks[0]
    assert [row[:-1] for row in rows] == table(CANVAS.read_bytes())
    assert [row[-1] for row in rows] == ["'=Week 4", "", "8", "", "2", "", ""]


def test_moodle_is_filled_by_id_or_email():
    rows = table(filled(read_roster(MOODLE), gradebook(**{"456": 7, "Ben@example.org": 0})).content)
    assert [row[6:8] for row in rows[1:]] == [["-", "-"], ["7", "-"], ["0", "-"]]


def test_a_copy_keeps_the_mark_the_separator_and_the_line_ends(tmp_path):
    text = "\ufeffFull name;ID number;Grade;Maximum Grade\r\nZoë;1;;10,00\r\n=Ben;2;-;10,00\r\n"
    copy = filled(roster_of(tmp_path, text), gradebook(_1=3))
    assert copy.content.decode() == text.replace(";1;;", ";1;3,75;")


def test_a_heading_is_found_however_its_characters_are_composed(tmp_path):
    roster = roster_of(tmp_path, "Name,ID,U\u0308bung 3 \uff08502\uff09\nAna,1,\n")
    assert table(filled(roster, gradebook("Übung 3", _1=3)).content)[1] == ["Ana", "1", "3"]


def test_a_maximum_that_is_no_number_is_not_guessed(tmp_path):
    roster = roster_of(tmp_path, CANVAS.read_bytes().replace(b"20.00", b"about 20"))
    with pytest.raises(InputError, match="“about 20” as the maximum of “Week 3"):
        filled(roster, gradebook(_123=8))


def test_homework_of_free_answers_alone_fills_no_roster():
    with pytest.raises(InputError, match="gives no points"):
        filled(
            read_roster(CANVAS), Gradebook("Week 3", [], [Row(Student(0, "Ana", school_id="123"), [], "")])
        )


def test_an_id_that_two_rows_share_fills_neither(tmp_path):
    copy = filled(roster_of(tmp_path, "Name,ID\nAna,1\nBen,01\n"), gradebook(_1=3))
    assert [row[2] for row in table(copy.content)] == ["Week 3", "", ""]


@pytest.mark.parametrize(
    ("text", "heading", "people"),
    [
        ("BIO 101\n\nName\tStudent ID\nAna\t12.0\nTotal\t\n", None, [("Ana", "12")]),
        ("Name\nLopez, Ana\nBen\n", None, [("Lopez, Ana", ""), ("Ben", "")]),
        ("Vorname;Matrikel\nAna;#12\n", "matrikel", [("", "12")]),
    ],
)
def test_other_forms_of_roster(tmp_path, text, heading, people):
    assert [(person.name, person.id) for person in roster_of(tmp_path, text, heading).people] == people


@pytest.mark.parametrize(
    ("text", "heading", "cause"),
    [
        ("Ana\nBen\n", None, "no heading"),
        ("Name,ID\n", None, "no students"),
        ("Name,ID\nAna,1\n", "SIS", "no column “SIS”"),
        ('Name,ID\n"Ana,1\nBen,2\n', None, "not CSV"),
        (b"PK\x03\x04\xff", None, "not CSV"),
    ],
)
def test_a_roster_that_cannot_be_read_says_why(tmp_path, text, heading, cause):
    with pytest.raises(InputError, match=cause):
        roster_of(tmp_path, text, heading)


def test_a_roster_gives_each_student_a_sheet_and_the_teacher_one_key(tmp_path):
    sheets, key = tmp_path / "sheets.html", tmp_path / "key.html"
    assert (
        main(list(map(str, ["worksheet", "--roster", CANVAS, "--count", 3, "-o", sheets, "--key", key]))) == 0
    )
    pages = re.findall(r"(?s)<article>.*?</article>", sheets.read_text(encoding="utf-8"))
    lines = re.findall(r'(?s)<div class="answers">.*?</div>', key.read_text(encoding="utf-8"))
    students = {"00123": "Lopez, Ana", "00456": "Müller, Zoë", "00789": "Okafor, Ben"}
    for (seed, name), page, line in zip(students.items(), pages, lines, strict=True):
        exercise = sets.exercise(seed, *sets.place_of(3))
        assert name in page and name in line and page.count("<section>") == 3
        assert all(f"<dd>{given.text}</dd>" in page for given in exercise.givens)
        assert f"3.</small>&nbsp;<b>{exercise.written(exercise.answer)}</b>" in line
