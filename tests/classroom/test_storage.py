"""Nothing that was acknowledged is lost, and nothing that failed is acknowledged."""

import asyncio
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from classroom.pages import COURSE, RIGHT_PREDICTION, Classroom, uploaded
from classroom.school import LESSON, School, exported, reload, sees
from protocol import in_a_loop
from umap_lab.classroom.room import NOT_SAVED
from umap_lab.classroom.store import Store
from umap_lab.classroom.store_file import StoreError
from umap_lab.core.types import InputError
from umap_lab.teaching.course import load_lesson
from umap_lab.teaching.prose import phrase

FORMAT_1, FORMAT_2, FORMAT_3 = (Path(__file__).with_name(f"format-{version}.sqlite") for version in (1, 2, 3))
PREDICTIONS = [choice.id for choice in COURSE[LESSON].experiments["neighbors"].predictions]


@in_a_loop
async def test_a_hard_kill_among_thirty_students_loses_and_doubles_nothing(tmp_path):
    with School(tmp_path / "classes.sqlite") as school:
        students, links = [await school.student(f"S{n}") for n in range(30)], school.links
        acknowledged = [[] for _ in students]

        async def keep_answering(n):
            while sum(map(len, acknowledged)) < 150:
                choice = (n + len(acknowledged[n])) % 4
                await students[n].do("withdraw")
                assert not (await students[n].do("predict", choice=choice)).get("refused")
                acknowledged[n].append(PREDICTIONS[choice])

        tasks = [asyncio.create_task(keep_answering(n)) for n in range(30)]
        done, busy = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        school.kill()  # SIGKILL
        assert not done.pop().exception() and busy
        for task in busy:
            task.cancel()
        school.start()
        assert school.links == links
        rows = await exported(await school.teacher())
        for n, said in enumerate(acknowledged):
            kept = [row for row in rows if row["student"] == f"S{n}"]
            # The one answer in flight may have been committed just before its acknowledgment.
            assert [row["choice"] for row in kept] in (said, [*said, PREDICTIONS[(n + len(said)) % 4]])
            assert [int(row["attempt"]) for row in kept] == list(range(1, len(kept) + 1))
            heading = (await reload(students[n])).region("heading")
            assert f">S{n}<" in heading
            assert f"✓ {len(kept)} answer" in heading or not kept


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a running process's files.")
@in_a_loop
async def test_a_disk_that_fills_is_reported_live_and_the_class_carries_on_once_there_is_room(school):
    teacher, ana = await school.teacher(), await school.student("Ana")
    server = psutil.Process(school.process.pid)
    usual = server.rlimit(psutil.RLIMIT_FSIZE)
    server.rlimit(psutil.RLIMIT_FSIZE, (Path(f"{school.store}-wal").stat().st_size, usual[1]))
    await ana.do("predict", choice=0)
    assert ana.message == NOT_SAVED
    assert "saved" not in ana.region("heading").replace('id="saved"', "")
    assert str(school.store) in await sees(teacher, "page", "Answers are not being saved")
    assert await exported(teacher) == []
    server.rlimit(psutil.RLIMIT_FSIZE, usual)
    await ana.do("predict", choice=0)
    assert [row["attempt"] for row in await exported(teacher)] == ["1"]
    assert "not being saved" not in teacher.region("page")


@pytest.mark.parametrize(
    ("pragma", "cause"), [("query_only = ON", "readonly"), ("max_page_count = 1", "disk is full")]
)
def test_a_full_or_read_only_store_is_reported_to_both_and_changes_nothing(classroom, pragma, cause):
    ana, teacher = classroom.student(), classroom.teacher()
    classroom.room.store._db.execute(f"PRAGMA {pragma}")
    with pytest.raises(InputError, match="full or read-only"):
        for _ in range(50):  # The last page of the file has room for a few more.
            ana.do("predict", choice=0)
            ana.do("withdraw")
    shown, kept = ana.look().regions, classroom.exported()
    assert cause in teacher.text()
    assert ana.visit().look().regions == shown
    classroom.restart()
    assert classroom.exported() == kept
    assert classroom.open("", ana.stored).look().regions == shown


def test_a_read_only_file_can_be_read_but_takes_no_class(tmp_path):
    content = bytearray(FORMAT_3.read_bytes())
    content[18] = 3  # A later "write version" makes SQLite treat it as read-only, even for root.
    (path := tmp_path / "locked.sqlite").write_bytes(content)
    with closing(Store(path)) as store:
        assert len(store.students(store.find("Period 3").id)) == 2
    with pytest.raises(StoreError, match="readonly"), closing(Store(path, create=True)) as store:
        store.find_or_add("Period 3")


def test_answers_keep_their_meaning_when_the_lesson_is_reworded_and_reordered(classroom, tmp_path):
    ana, ben = classroom.student(), classroom.student("Ben")
    ana.do("predict", choice=RIGHT_PREDICTION)
    ben.do("predict", choice=PREDICTIONS.index("apart"))
    before, lesson = classroom.exported(), COURSE[LESSON]
    right, dropped = (row["answer"] for row in before)

    head, *experiments = lesson.path.read_text(encoding="utf-8").split("[[steps]]")
    opening, *choices = experiments[0].split("[[steps.predictions]]")
    choices[-1], explanations = choices[-1].split("[[steps.explanations]]", 1)
    choices = [
        choice.replace(right, "One piece, same map.") for choice in choices[::-1] if dropped not in choice
    ]
    changed = "[[steps.predictions]]".join([opening, *choices]) + "[[steps.explanations]]"
    text = "[[steps]]".join([head, experiments[1], changed + explanations, *experiments[2:]])
    (path := tmp_path / lesson.path.name).write_text(text, encoding="utf-8")
    classroom.restart({LESSON: load_lesson(path)})

    assert classroom.exported() == before
    guide = classroom.open("", ana.stored).text("guide")
    assert "Experiment 2" in guide and "You predicted: One piece, same map." in guide
    assert "Make your best guess" in classroom.open("", ben.stored).text("guide")
    (teacher := classroom.teacher()).do("view", page=LESSON, step="neighbors")
    assert "One piece, same map. ✓ Right 1" in teacher.text()
    assert f"{phrase(dropped)} 1" in teacher.text()


def test_a_class_outlasts_the_loss_of_the_lesson_that_it_was_held_in(classroom):
    classroom.restart({"gone": replace(COURSE[LESSON], id="gone"), **COURSE})
    ana = classroom.student()
    classroom.teacher().do("hold", page="gone", step="fitting")
    ana.vote(choice=0)
    classroom.restart()
    assert "Experiment 1" in classroom.open(ana.look().address, ana.stored).text("guide")
    (teacher := classroom.teacher()).do("open_student", student=1)
    assert "Self-paced" in teacher.text() and "<b>fitting</b>" in teacher.html()


def test_a_file_of_format_1_opens(tmp_path):
    classroom = Classroom(Path(shutil.copy(FORMAT_1, tmp_path)))
    fields = ("student", "step", "kind", "choice", "right", "attempt", "vote")
    assert [tuple(row[field] for field in fields) for row in classroom.exported()] == [
        ("Zoë", "neighbors", "prediction", "join", "yes", "1", ""),
        ("Zoë", "neighbors", "explanation", "distances", "no", "1", ""),
        ("Zoë", "neighbors", "explanation", "reach", "yes", "2", ""),
        ("Zoë", "fitting", "prediction", "both", "no", "1", "1"),
        ("Ben", "weight-3", "exercise", "", "no", "1", ""),
    ]
    assert "1 of 2 voted" in classroom.teacher().text()
    zoe, ben = classroom.open(), classroom.open()
    for page, student in zip((zoe, ben), classroom.room.students.values(), strict=True):
        page.do("come_back", code=student.code)
    assert "Your vote is saved" in zoe.text("guide")
    classroom.teacher().do("release")
    assert re.search(r'id="step-neighbors"[^>]*, finished"', zoe.html("guide"))
    assert "You said 77" in ben.visit("?lesson=practice").text("guide")
    classroom.room.store.close()


def test_a_file_of_format_2_opens_and_takes_a_table(tmp_path):
    classroom = Classroom(Path(shutil.copy(FORMAT_2, tmp_path)))
    fields = ("student", "step", "choice", "right", "not_counted")
    assert [tuple(row[field] for field in fields) for row in classroom.exported()] == [
        ("Zoë", "neighbors", "join", "yes", ""),
        ("Zoë", "neighbors", "distances", "no", ""),
        ("Zoë", "neighbors", "reach", "yes", ""),
        ("Zoë", "fitting", "both", "no", ""),
        ("Ben", "weight-3", "", "no", ""),
        ("Ben", "fitting", "both", "no", "after reveal"),
        ("Ben", "write", "", "", ""),
    ]
    assert "The outcome is on the wall" in classroom.teacher().text()
    uploaded(classroom.teacher()).do("send_to_class")
    classroom.restart()
    assert "t.csv" in classroom.student("Cy", student_id="3").text("status")
    classroom.room.store.close()


def test_a_file_of_format_3_opens_with_the_table_that_was_sent(tmp_path):
    classroom = Classroom(Path(shutil.copy(FORMAT_3, tmp_path)))
    lab = classroom.student("Cy", student_id="3").visitor.page
    assert lab.current.dataset.points.tolist() == [[0, 1], [1, 5], [3, 2], [6, 7], [1234567, 8]]
    assert lab.current.dataset.ids == tuple("ABCDE") and [pin["neighbors"] for pin in lab.pins] == [3]
    assert len(classroom.exported()) == 7
    classroom.room.store.close()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 99", "schema version 99"),
        ("PRAGMA application_id = 0", "not a class store"),
        ("UPDATE students SET work = '{'", "damaged"),
        (None, "not a database"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_and_left_alone(tmp_path, change, cause):
    path = Path(shutil.copy(FORMAT_1, tmp_path))
    if change:
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(change)
    else:
        path.write_text("name,grade\n" * 50)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=cause), closing(Store(path, create=True)) as store:
        store.students(1)
    assert path.read_bytes() == before
