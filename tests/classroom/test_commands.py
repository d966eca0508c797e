"""`umap-lab class` and `umap-lab export`."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

import psutil
import pytest
import segno

from classroom.pages import COURSE
from classroom.school import NAME, School, exported, rows_of, sees
from protocol import Client, in_a_loop
from serving import COMMAND, Server
from umap_lab.cli import main
from umap_lab.cli.classroom import _invite
from umap_lab.teaching.course import BUILT_IN

FORMAT_1 = Path(__file__).with_name("format-1.sqlite")


def run(*arguments):
    return main(list(map(str, arguments)))


def test_without_share_it_stays_on_loopback_and_says_how_to_let_students_in(school):
    assert "--share" in school.said
    listening = [
        c.laddr.ip for c in psutil.Process(school.process.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert len(school.secret) == 32
    assert sys.platform == "win32" or stat.S_IMODE(school.store.stat().st_mode) == 0o600


def test_a_shared_link_comes_with_its_qr_code(capsys):
    links = ["http://192.0.2.7:5006/?join=ABCDEF", "http://192.0.2.8:5006/?join=ABCDEF"]
    segno.make_qr(links[0]).terminal(compact=True, border=2)
    code = capsys.readouterr().out
    _invite(links, asked_to_share=True, shared=True)
    assert f"{links[0]}\n{code}If that does not open, try {links[1]}" in capsys.readouterr().out


def test_a_class_cannot_run_twice_at_once(school, capsys):
    assert run("class", NAME, "--store", school.store, "--no-browser") == 2
    assert f"running already, on port {school.port}" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_DATA_HOME names the data folder on Linux.")
@in_a_loop
async def test_the_same_command_gives_the_same_links_and_only_a_class_stores_anything(tmp_path):
    home = {"env": os.environ | {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}, "cwd": tmp_path}
    with Server(**home) as plain:
        await (await Client(plain.url).open()).do("predict", choice=0)
    assert list(tmp_path.iterdir()) == []
    with Server("class", NAME, "--prefix", "umap", **home) as first:
        assert first.links[0].startswith(f"http://127.0.0.1:{first.port}/umap/?join=")
    words = [COMMAND, "class", NAME, "--prefix", "umap", "--no-browser"]  # With no port named
    with subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8", **home) as second:
        said = "".join(takewhile(lambda line: "Ctrl-C" not in line, second.stdout))
        second.terminate()
    assert first.said.startswith(said) and first.links[-1] in said
    assert [path.name for path in (tmp_path / "umap-lab").iterdir()] == ["classes.sqlite"]


@in_a_loop
async def test_the_command_exports_what_the_page_does_while_the_class_runs(school, tmp_path):
    await (await school.student("Zoë, Jr.")).do("predict", choice=0)
    answers, summary, teacher = tmp_path / "a.csv", tmp_path / "s.csv", await school.teacher()
    assert run("export", NAME, "--store", school.store, "-o", answers, "--summary", summary) == 0
    (row,) = rows_of(answers.read_text(encoding="utf-8"))
    assert [row] == await exported(teacher)
    assert rows_of(summary.read_text(encoding="utf-8")) == await exported(teacher, "summary")
    assert [row[field] for field in ("student", "lesson", "step", "attempt")] == [
        *("Zoë, Jr.", "eight-points", "neighbors", "1")
    ]
    assert datetime.fromisoformat(row["time"]) <= datetime.now(UTC)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["export", "Period 9", "--store", "kept", "-o", "a.csv"], "It holds “Period 3”"),
        (["export", NAME, "--store", "missing", "-o", "a.csv"], "no class store"),
        (["export", NAME, "--store", "kept", "-o", "kept"], "in use"),
        (["export", NAME, "--store", "kept", "-o", "a.csv", "--summary", "a.csv"], "in use"),
        (["export", NAME, "--store", "kept", "-o", "no/a.csv"], "cannot be written"),
        (["class", " ", "--store", "new"], "Type a name"),
        (["class", NAME, "--store", "."], "no class store"),
        (["class", NAME, "--store", "kept/below"], "kept"),
    ],
)
def test_a_mistake_gets_one_line_and_touches_no_file(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FORMAT_1, "kept")
    assert run(*words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [FORMAT_1.read_bytes()]


def test_exported_answers_follow_a_split_lesson_with_or_without_a_gradebook(tmp_path):
    store, answers = shutil.copy(FORMAT_1, tmp_path), tmp_path / "a.csv"
    step = next(iter(COURSE["finish-the-graph"].experiments))
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE answers SET lesson = 'build-the-graph', step = ? WHERE vote = 1", [step])
    for more in ([], ["--gradebook", tmp_path / "points.csv"]):
        assert run("export", NAME, "--store", store, "-o", answers, *more) == 0
        (row,) = (row for row in rows_of(answers.read_text(encoding="utf-8")) if row["vote"])
        assert row["lesson"] == "finish-the-graph"


def test_a_lost_lesson_is_named_and_a_broken_one_stops_only_the_gradebook(tmp_path, capsys):
    store = shutil.copy(FORMAT_1.with_name("format-2.sqlite"), tmp_path)
    words = ["export", NAME, "--store", store]
    assert run(*words, "--gradebook", tmp_path / "points.csv") == 0
    assert "“own”, but its lesson file is gone" in capsys.readouterr().out
    (tmp_path / "own.toml").write_text("title = ")
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE classes SET lessons = ?", [str(tmp_path)])
    assert run(*words, "--gradebook", tmp_path / "points.csv") == 2
    assert run(*words, "-o", tmp_path / "a.csv") == 0
    assert len(rows_of((tmp_path / "a.csv").read_text(encoding="utf-8"))) == 7


@in_a_loop
async def test_a_class_remembers_its_own_lessons(tmp_path):
    shutil.copy(BUILT_IN / "eight-points.toml", tmp_path / "mine.toml")
    with School(tmp_path / "classes.sqlite", "--lessons", ".", cwd=tmp_path):
        pass
    with School(tmp_path / "classes.sqlite") as reopened:
        assert await sees(await reopened.teacher(), "page", 'data-page="mine"')
