"""The teacher's numbers, and the files that carry them."""

import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from classroom.school import rows_of
from umap_lab.classroom import export, summaries
from umap_lab.classroom.questions import Option, Question
from umap_lab.classroom.records import Answer, Student
from umap_lab.classroom.room import Room
from umap_lab.classroom.schema import VERSION
from umap_lab.classroom.store import Store

FORMAT_1 = Path(__file__).with_name("format-1.sqlite")
QUESTION = Question(
    "l", "s", "prediction", "choice", "?", {"yes": Option("Yes", True), "no": Option("No", False)}, "Yes"
)


@pytest.fixture
def room(tmp_path):
    with closing(Store(tmp_path / "classes.sqlite", create=True)) as store:
        yield Room(store, "Period 3")


def say(room, student, choice, kind="prediction", vote=0):
    room.save(student, student.work, Answer("l", "s", kind, "?", choice, choice, choice == "yes", vote=vote))


@pytest.mark.parametrize(("taps", "right_first"), [(("no", "yes"), 1), (("yes", "no"), 0)])
def test_a_changed_vote_counts_as_its_last_tap(room, taps, right_first):
    ana = room.join("Ana")
    for tap in taps:
        say(room, ana, tap, vote=1)
    say(room, ana, "yes", vote=2)
    assert summaries.tally(ana, "prediction").right_first == right_first
    assert [answer.choice for answer in summaries.first_answers(QUESTION, [ana])] == [taps[-1]]
    assert [row["not_counted"] for row in rows_of(export.answers_csv([ana]))] == ["vote changed", "", ""]


def test_an_answer_after_reveal_is_not_right_first_time_even_after_release_and_restart(room):
    early = room.join("Early")
    room.hold("l", "s")
    room.advance("revealed")
    say(room, early, "yes", "explanation")
    room.advance("explained")
    room.set_pace(hold=None)
    room = Room(room.store, "Period 3")
    late = room.join("Late")
    say(room, late, "yes")
    say(room, late, "yes", "explanation")
    early, late = room.store.students(room.info.id)
    assert summaries.tally(early, "explanation") == (1, 1, 1)
    assert summaries.tally(late, "prediction") == summaries.tally(late, "explanation") == (1, 0, 0)
    assert summaries.first_answers(QUESTION, [late]) == []


@pytest.mark.parametrize(("released", "right_first"), [(True, 1), (False, 0)])
def test_a_rehearsal_tells_the_class_only_what_is_still_on_the_wall(room, released, right_first):
    stand_in = room.join("Me")
    room.hold("l", "s")
    room.advance("revealed")
    if released:
        room.set_pace(hold=None)
    room.remove(stand_in)
    room.join("Ana")
    room = Room(room.store, "Period 3")
    ben = room.join("Ben")
    say(room, ben, "yes")
    assert summaries.tally(ben, "prediction").right_first == right_first


def test_the_teacher_learns_that_a_step_was_revealed_before(room):
    room.join("Ana")
    room.hold("l", "s")
    room.advance("revealed")
    assert not room.pace.asks_what_was_told
    room.hold("l", "other")
    assert not room.pace.asks_what_was_told
    room.hold("l", "s")
    assert room.pace.asks_what_was_told


def test_exports_hold_no_markdown_and_leave_a_students_own_words_alone(room):
    ana, prompt = room.join("Ana"), "Is **w** the `sum` of\n*both*, [here](x)?\n\n- If $a_1 < b$ & so"
    room.save(ana, ana.work, Answer("l", "s", "prediction", prompt, "yes", "**Yes**", True))
    room.save(ana, ana.work, Answer("l", "s", "explanation", "?", "", "2*a*b", True))
    chosen, typed = rows_of(export.answers_csv([ana]))
    assert chosen["question"] == "Is w the sum of both, here? If a_1 < b & so"
    assert (chosen["answer"], typed["answer"]) == ("Yes", "2*a*b")


@pytest.mark.parametrize("can_write", [True, False])
def test_those_who_wait_share_one_commit_and_its_outcome(room, can_write):
    students, statements = [room.join(f"S{n}") for n in range(8)], []
    room.store._db.execute(f"PRAGMA query_only = {not can_write}")
    room.store._db.set_trace_callback(statements.append)
    with ThreadPoolExecutor(len(students)) as threads:
        with room.store._saving:
            saves = [threads.submit(say, room, student, "yes") for student in students]
            while len(room.store._waiting) < len(students):
                time.sleep(0.001)
        assert [save.exception() is None for save in saves] == [can_write] * 8
    assert statements.count("BEGIN IMMEDIATE") == 1
    for kept in (students, room.store.students(room.info.id)):
        assert [len(student.answers) for student in kept] == [can_write] * 8


def test_format_1_is_read_untouched_and_upgraded_whole_when_the_class_runs(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    with closing(Store(path)) as store:
        assert [len(student.answers) for student in store.students(1)] == [4, 1]
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [FORMAT_1.read_bytes()]
    with closing(Store(path, create=True)) as store:
        assert store._pragma("fullfsync") == 1
        assert [answer.raw for answer in store.students(1)[0].answers] == [
            "join",
            "distances",
            "reach",
            "both",
        ]
    old = sqlite3.connect(f"{FORMAT_1.as_uri()}?immutable=1", uri=True)
    with closing(old), closing(sqlite3.connect(path)) as new:
        assert new.execute("PRAGMA user_version").fetchone() == (VERSION,)
        for table in ("classes", "students", "answers"):
            before, after = (db.execute(f"SELECT * FROM {table}").fetchall() for db in (old, new))
            assert [row[: len(before[0])] for row in after] == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit the size of a process's files.")
@pytest.mark.parametrize("state", ["stopped", "running", "crashed"])
def test_a_store_can_be_read_when_its_disk_takes_no_byte(room, tmp_path, state):
    say(room, room.join("Ana"), "yes")
    path = room.store.path
    if state == "stopped":
        room.store.close()
    if state == "crashed":
        left_behind = list(tmp_path.iterdir())
        (tmp_path / "after").mkdir()
        for file in left_behind:
            shutil.copy(file, tmp_path / "after")
        path = tmp_path / "after" / path.name
    script = (
        "import pathlib, resource, sys; from umap_lab.classroom.store import Store;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0));"
        "print(Store(pathlib.Path(sys.argv[1])).students(1)[0].answers[0].choice)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "yes\n"


def test_a_student_who_changes_their_vote_endlessly_costs_the_teachers_page_little():
    student = Student(1, "Ana")
    for attempt in range(1, 20_001):
        student.add(
            Answer("l", "s", "prediction", "?", "no", "No", False, vote=1 + attempt % 2, attempt=attempt)
        )
    began = time.process_time()
    assert [answer.attempt for answer in student.counted("l", "s", "prediction")] == [19_999, 20_000]
    assert time.process_time() - began < 1  # Comparing each vote with every other takes ten times as long.
