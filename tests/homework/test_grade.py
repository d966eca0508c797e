"""`umap-lab assign` and `umap-lab grade`."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from homework.making import assigned, exercise_answer, hand_in, rows_in, run, said
from umap_lab.core.types import InputError
from umap_lab.homework import collecting, marking
from umap_lab.homework.assignment import opened
from umap_lab.practice import sets

HERE = Path(__file__).parent
OWN = HERE / "every-kind.toml"


@pytest.fixture
def week(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    return assigned(
        Path("week.json"), "--lesson", OWN, "--exercises", 3, "--kind", "union", "--kind", "neighbors"
    )


def grade(files, *words, source="in"):
    for name, text in files.items():
        Path("in", name).write_text(text, encoding="utf-8")
    assert run("grade", "week.json", source, "-o", "out.csv", *words) == 0
    return rows_in(Path("out.csv"))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, inner in files.items():
            archive.writestr(name, inner)
    return content.getvalue()


def test_a_row_has_points_for_each_part_and_a_wrong_prediction_earns_its_point(week, capsys):
    some = [
        said("every-kind", "forecast", "prediction", "99"),
        said("every-kind", "pick", "attempt", '{"point":"B"}'),
        said("every-kind", "write", "explanation", "=It *moved*."),
        exercise_answer(week, "b2", "union", slip=0),
        exercise_answer(week, "b2", "union"),
    ]
    files = {"a": hand_in(week, "Zoë", "a1"), "b": hand_in(week, "=Ben", "b2", some)}
    assert [list(row.values()) for row in grade(files, "--answers", "all.csv")] == [
        ["b2", "'=Ben", "1", "1", "2", "8", ""],
        ["a1", "Zoë", "5", "3", "8", "8", ""],
    ]
    assert list(rows_in(Path("out.csv"))[0])[:6] == [
        "id",
        "name",
        "Every kind of step",
        "Exercises",
        "total",
        "maximum",
    ]
    assert f"1  {sets.exercise(week.seed_for('b2'), 'union').slips[0].name}" in capsys.readouterr().out
    note = next(row for row in rows_in(Path("all.csv")) if row["kind"] == "note")
    assert (note["answer"], note["right"]) == ("'=It *moved*.", "")


def test_a_choice_that_has_since_been_replaced_stays_on_record_as_wrong(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    week = assigned(Path("week.json"), "--lesson", "eight-points", "--exercises", 0)
    step = next(iter(week.course["eight-points"].experiments))
    answers = [said("eight-points", step, part, "gone") for part in ("prediction", "explanation")]
    assert grade({"a": hand_in(week, "Al", "a", answers)}, "--answers", "all.csv")[0]["total"] == "1"
    assert [(row["choice"], row["right"]) for row in rows_in(Path("all.csv"))] == 2 * [("gone", "no")]


def test_nothing_but_a_right_raw_answer_earns_a_point(week):
    right = exercise_answer(week, "c", "union")
    answers = [
        right.model_copy(update={"raw": ""}),
        right,  # After the worked answer was shown
        exercise_answer(week, "c", "rho"),  # A kind that was not set
        *(exercise_answer(week, "c", "neighbors", round_) for round_ in (0, 0, 1, 2)),  # One was set.
        said("every-kind", "drag", "attempt", "{}"),
        said("every-kind", "lasso", "attempt", "["),
        said("every-kind", "no-step", "prediction", "1"),
        said("practice", "union-0", "exercise", "1"),
    ]
    progress = {"lesson:every-kind": '{"format":2,"step":"free","records":{"drag":{"finished":true}}}'}
    assert grade({"c": hand_in(week, "Cy", "c", answers, progress=progress)})[0]["total"] == "1"


def test_a_zip_is_read_however_canvas_and_moodle_name_and_nest_it(week, capsys):
    files = {
        "lopezana_LATE_7001_88_week-3-1.json": hand_in(week, "Ana", "1"),
        "Zoë Müller_12_assignsubmission_file_/week-3.txt": "\ufeff" + hand_in(week, "Zoë", "2"),
        "Ben Okafor_13_assignsubmission_file/work.ZIP": zipped({"a/b.json": hand_in(week, "Ben", "3")}),
        "__MACOSX/._lopezana.json": "litter",
    }
    Path("all.zip").write_bytes(zipped(files))
    assert [(row["id"], row["total"]) for row in grade({}, source="all.zip")] == [
        ("1", "8"),
        ("3", "8"),
        ("2", "8"),
    ]
    assert "Set aside" not in capsys.readouterr().out


def test_a_stray_damaged_doubled_or_other_file_is_named_and_stops_nothing(week, capsys):
    good, other = hand_in(week, "Ana", "007"), assigned(Path("other.json"), "--exercises", 1, title="Week 4")
    wrong = {
        "essay.pdf": ("%PDF", "not an assignment or a hand-in"),
        "cut.json": (good[:200], "damaged"),
        "edited.json": (good.replace('"time":', '"right":true,"time":'), "damaged at “answers.0.right”"),
        "later.json": (good.replace('"format":1', '"format":2'), "Upgrade"),
        "week.json": (Path("week.json").read_text(), "It is an assignment"),
        "other.json": (hand_in(other, "Ben", "8"), "another assignment, “Week 4”"),
        "early.json": (hand_in(week, "Anna", "7", []), "8 points against 0. The names differ"),
        "broken.zip": ("PK", "damaged zip"),
        "deep.json": ("[" * 100_000, "not an assignment"),
        "huge.json": (" " * 2**21, "larger than 1 MB"),
    }
    (row,) = grade({"good.json": good} | {name: text for name, (text, _) in wrong.items()})
    assert (row["total"], row["note"]) == ("8", "Also under this id: early.json.")
    lines = capsys.readouterr().out.splitlines()
    for name, (_, cause) in wrong.items():
        assert any(line.startswith(f"Set aside {name}: ") and cause in line for line in lines), name


def test_copied_work_is_pointed_out_and_equal_answers_are_not(week, capsys):
    original = hand_in(week, "Ana", "a1")
    copy = original.replace('"Ana"', '"Ben"').replace('"a1"', '"b2"')
    rows = grade({"a": original, "b": copy, "c": hand_in(week, "Cy", "c3")})
    assert [row["note"] for row in rows] == ["Same work as b2.", "Same work as a1.", ""]
    assert "The same work is under 2 ids: “a1” (“Ana”) and “b2” (“Ben”)." in capsys.readouterr().out


def test_several_processes_grade_as_one_does(week, monkeypatch):
    answers = {
        name: [exercise_answer(week, name, "union", round_) for round_ in range(int(name))] for name in "012"
    }
    alone = grade({name: hand_in(week, name, name, given) for name, given in answers.items()})
    monkeypatch.setattr(marking, "QUICK_EXERCISES", 0)
    assert grade({}) == alone and [row["total"] for row in alone] == ["0", "1", "2"]


def test_zips_are_bounded(week, monkeypatch, capsys):
    nested = zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d": ""})})})})
    Path("in/nested.zip").write_bytes(nested)
    Path("in/large.zip").write_bytes(zipped({"zeros.json": bytes(2**22)}))
    grade({"a": hand_in(week, "Ana", "1", [])})
    out = capsys.readouterr().out
    assert "c.zip: It is a zip within too many" in out and "zeros.json: It is too large" in out
    monkeypatch.setattr(collecting, "MOST_FILES", 3)
    assert run("grade", "week.json", "in", "-o", "out.csv") == 2
    assert "more than 3 files" in capsys.readouterr().err


def test_the_roster_is_filled_and_the_missing_are_listed(week, capsys):
    rows = grade({"a": hand_in(week, "Ana", "123")}, "--roster", HERE / "moodle.csv")
    assert [row["Assignment: Week 3 (Real)"] for row in rows] == ["8", "-", "-"]
    assert "Missing: 2 of 3 students.\n  “Zoë Müller”, id “00456”" in capsys.readouterr().out


def test_an_assignment_holds_its_lessons_and_can_name_no_file_on_the_disk(week):
    shutil.copy(HERE / "every-kind.csv", ".")
    for name in ("every-kind.csv", str(HERE / "every-kind.csv")):
        text = (
            OWN.read_text().replace("format = 2", "format = 1").replace('"every-kind.csv"', json.dumps(name))
        )
        file = week.file.model_copy(
            update={"own_lessons": {"every-kind": {"every-kind.toml": text.encode()}}}
        )
        with pytest.raises(InputError, match="Cannot read"):
            opened(file)


def test_ids_and_assignments_each_get_their_own_exercises(week):
    other = assigned(Path("other.json"), "--exercises", 3, title="Week 4")
    assert week.seed_for("007 A") == week.seed_for("7a")
    assert len({week.seed_for("7"), week.seed_for("8"), other.seed_for("7")}) == 3
    assert all(
        "for learning, not for exams" in text
        for text in (Path("week.json").read_text(), hand_in(week, "A", "1", []))
    )


def test_files_of_format_1_are_graded(tmp_path):
    assert run("grade", HERE / "assignment-1.json", HERE / "hand-in-1.json", "-o", tmp_path / "out.csv") == 0
    assert [row["total"] for row in rows_in(tmp_path / "out.csv")] == ["8"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["assign", "T"], "needs a lesson or some exercises"),
        (["assign", "T", "--lesson", "eight-pionts"], "Did you mean eight-points?"),
        (["assign", "T", "--lesson", "mine.toml"], "no lesson file at mine.toml"),
        (["assign", "T", "--kind", "onion"], "Did you mean union?"),
        (["assign", "T", "--exercises", 101], "from 0 to 100"),
        (["assign", "T", "--exercises", 1, "--kind", "rho", "--kind", "union"], "too few"),
        (["assign", " ", "--exercises", 1], "title"),
        (["grade", "week.json", "nowhere"], "no folder or zip"),
        (["grade", "week.json", "in"], "holds no hand-in"),
        (["grade", HERE / "hand-in-1.json", "in"], "Name the assignment first"),
        (["grade", "week.json", "in", "--roster", "new"], "in use"),
        (["grade", "week.json", "in", "--column", "Week 3"], "with --roster"),
        (["worksheet", "--seed", "a", "--id", "SIS"], "with --roster"),
    ],
)
def test_a_mistake_names_its_cause_and_writes_nothing(week, capsys, words, cause):
    assert run(*words, "-o", "new") == 2
    assert cause in capsys.readouterr().err and not Path("new").exists()
