"""The command, as typed."""

import asyncio
import csv
import json
import signal
import socket
import subprocess
import sys
import urllib.request

import numpy as np
import pytest

import umap_lab
from protocol import Client
from serving import COMMAND, Server
from umap_lab.cli import main

TABLE = "Measured in March\n\nName;Width;Height\n=a;0,5;1\nb;1,5;2\nc;3,25;2\nd;6;7\ne;10;1\n"


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(TABLE)
    return lambda line: (main(line.split()), *capfd.readouterr())


def test_inspect_defaults(run):
    code, out, _ = run("inspect")
    status = "Two groups · Neighbors 3 · Min distance 0.2 · Iterations 0 · Inspect P1"
    status += " · Components 2 · Loss 19.979075"
    assert (code, out.splitlines()[0]) == (0, status)
    assert "2 separate components" in out


def test_inspect_json(run):
    found = json.loads(run("inspect bridge --neighbors 4 --iterations 200 --json")[1])
    assert (round(found["loss"], 6), found["edges"], found["components"]) == (1.335431, 19, 1)
    assert {np.shape(found[name]) for name in ("directed", "union", "q")} == {(8, 8)}


def test_inspect_point_prints_the_chain_from_the_features_on(run):
    out = run("inspect bridge --neighbors 4 --point P1")[1]
    steps = [
        "F1 of P1 − F1 of P2",
        "\nρ(P1) = 1.529706",
        "\nσ(P1) = 1.586386",
        "\nu(P1→P3) = 0.537035",
        "\nLoss(P1, P3)",
    ]
    assert sorted(steps, key=out.index) == steps


def test_inspect_reads_a_table_and_says_how(run):
    code, out, err = run("inspect table.csv --convention umap-learn --neighbors 5 --json")
    assert (code, json.loads(out)["points"][2]) == (0, [3.25, 2])
    assert "Ids come from" in err


def test_embed_writes_the_map_that_python_gives(run, tmp_path):
    assert run("embed table.csv --neighbors 3 --seed 4 -o map.csv")[0] == 0
    header, *rows = csv.reader((tmp_path / "map.csv").read_text().splitlines())
    expected = umap_lab.embed([[0.5, 1], [1.5, 2], [3.25, 2], [6, 7], [10, 1]], neighbors=3, seed=4)
    assert (header, [row[0] for row in rows]) == (["id", "x", "y"], ["'=a", "b", "c", "d", "e"])
    np.testing.assert_array_equal(np.array(rows)[:, 1:].astype(float), expected)


@pytest.mark.parametrize("data", ["two-groups", "bridge"])
def test_embed_fits_its_default_to_few_rows_and_says_so(run, data):
    assert run(f"embed {data} -o map.csv") == (0, "", "Wrote 8 points to map.csv, with 8 neighbors.\n")


def test_check_fails_on_a_broken_lesson(run, tmp_path):
    (tmp_path / "mine.toml").write_text("title = 3")
    code, _, err = run("check .")
    assert code == 1 and err.startswith("mine.toml: title: ")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect nothing", "neither a file nor one of two-groups"),
        ("inspect --neighbors 9", "from 2 to 7"),
        ("inspect --min-dist x", "Min distance must be"),
        ("inspect --point P0", "Inspect point must be"),
        ("inspect digits", "up to 400 points"),
        ("inspect five-points --metric cosine", "all zeros"),
        ("inspect --label x", "is built in"),
        ("inspect .", "Cannot read"),
        ("embed table.csv -o table.csv", "Name another file"),
        ("embed blobs -o nowhere/map.csv", "folder that exists"),
        ("embed blobs", "required"),
        ("embed blobs -o map.npy", "written as CSV"),
        ("embed digits --size 100 -o map.csv", "no use for --size"),
        ("worksheet --seed A -o a.pdf", "is an HTML file"),
        ("check nowhere", "no folder with lesson files"),
        ("--lessons nowhere", "no folder with lesson files"),
        ("--port 70000", "port"),
        ("--prefix a?b", "prefix"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_a_mistake_gets_one_line(run, line, cause):
    code, out, err = run(line)
    assert code != 0 and out == "" and len(err.splitlines()) == 1 and cause in err


def test_a_busy_port_gets_one_line(run, server):
    assert run(f"--port {server.port}") == (
        2,
        "",
        f"umap-lab: Port {server.port} is already in use. Choose another with --port.\n",
    )


def test_a_busy_default_port_moves_to_a_free_one(monkeypatch):
    from umap_lab.web import sockets

    with socket.create_server(("127.0.0.1", 0)) as busy:
        monkeypatch.setattr(sockets, "DEFAULT_PORT", busy.getsockname()[1])
        [taken] = sockets.listen(None, share=False)
        with taken:
            assert taken.getsockname() != busy.getsockname() and taken.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_with_a_page_open_and_a_fit_under_way(stop):
    async def interrupt(running):
        _, fitter = await Client(running.url).open(), await Client(running.url).open("?data=noise")
        fitter.post(json.dumps({"do": "edit", "name": "size", "value": 20_000}))
        while "busy" not in await fitter.frame():
            pass
        running.process.send_signal(stop)
        return await asyncio.to_thread(running.process.wait, 60)

    with Server(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as running:
        assert urllib.request.urlopen(running.url + "health").status == 200
        assert asyncio.run(interrupt(running)) == 0


def test_the_engine_and_inspect_load_neither_panel_nor_bokeh():
    program = "import sys, umap_lab.cli; umap_lab.embed; umap_lab.cli.main(['inspect']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], encoding="utf-8").split()
    assert not {"panel", "bokeh"} & set(loaded)


def test_help_lists_every_command():
    words = subprocess.check_output([COMMAND, "--help"], encoding="utf-8").split()
    assert {"serve", "inspect", "check", "worksheet", "embed", "class", "export"} <= set(words)


def test_inspect_says_when_units_decide_and_when_they_are_taken_out(run):
    assert "One feature dominates: body_mass_g holds 100.0%" in run("inspect penguins")[1]
    out = run("inspect penguins --standardize --metric cosine")[1]
    assert (
        out.splitlines()[1].startswith("Standardize Yes · Metric Cosine · Neighbors counts other")
        and "dominates" not in out
    )
