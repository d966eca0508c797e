"""Many learners on one server, over the real protocol on loopback.

python tests/benchmarks/load.py [PART ...]

The hall of 1,000 students is `working_1000` in whole_class.py.
"""

import asyncio
import io
import json
import multiprocessing
import random
import re
import time
from contextlib import suppress

import numpy as np
import psutil
from measuring import run_parts, show, spread, timed
from tornado.httpclient import AsyncHTTPClient

from protocol import Client
from serving import Server
from umap_lab.core.curve import fit_curve
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

SECONDS = 15
SETTLING = 15  # seconds in which closed pages are collected, or workers are started
LESSON = "?lesson=eight-points"
EDITS = {
    "neighbors": [3, 4, 5, 6],
    "min_dist": [0, 0.2, 0.4, 0.6, 0.8],
    "iterations": [0, 50, 100, 150, 200],
    "point": [f"P{n}" for n in range(1, 9)],
}


async def room(server, size):
    learners = [await Client(server.url).open(LESSON) for _ in range(size)]
    await asyncio.gather(*(learner.do("predict", choice=0) for learner in learners))
    return learners


async def keep_editing(learners, pause, edits=EDITS, seconds=SECONDS):
    trips, end = [], time.perf_counter() + seconds

    async def one(learner, chance):
        await asyncio.sleep(pause * chance.random())
        last = {}
        while time.perf_counter() < end:
            name = chance.choice(list(edits))
            last[name] = chance.choice([value for value in edits[name] if value != last.get(name)])
            began = time.perf_counter()
            edit = learner.slide if name in learner.sliders else learner.edit
            assert not (await edit(name, last[name])).get("refused"), learner.message
            trips.append(time.perf_counter() - began)
            await asyncio.sleep(pause * chance.uniform(0.5, 1.5) - trips[-1])

    await asyncio.gather(*(one(learner, random.Random(n)) for n, learner in enumerate(learners)))
    for learner in learners:
        learner.close()
    return trips


def cpu(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def cpu_of_workers(server):
    return sum(sum(worker.cpu_times()[:2]) for worker in psutil.Process(server.process.pid).children())


def show_cpu(what, server, before):
    show(what, f"server {cpu(server) - before[0]:.1f} s, workers {cpu_of_workers(server) - before[1]:.1f} s")


def megabytes(server):
    """Of the server's own process, and of its workers"""
    process = psutil.Process(server.process.pid)
    workers = sum(worker.memory_info().rss for worker in process.children())
    return np.array([process.memory_info().rss, workers]) / 2**20


def more_memory(server, before):
    own, workers = megabytes(server) - before
    return f"server {own:.0f} MB, workers {workers:.0f} MB"


async def baseline(server):
    """What the machine and the loopback cost by themselves."""
    trips = []
    for _ in range(300):
        with timed(trips):
            await AsyncHTTPClient().fetch(server.url + "health")
    show("Baseline: GET /health", spread(trips))
    runs, bridge = [], Settings().edited_to_suit({"data": "bridge"})
    for n in range(100):
        fit_curve.cache_clear()
        with timed(runs):
            assert Snapshot(bridge.replaced(neighbors=2 + n % 6, connectivity=1 + n / 1000)).run
    show("An uncached 200-step run, graph and curve included", spread(runs), "15 ms")


async def editing(server, size=100):
    learners = await room(server, size)
    before = cpu(server)
    trips = await keep_editing(learners, pause=1)
    show(f"{size} learners, an edit a second, round trip", spread(trips), "p95 50 ms" if size == 100 else "")
    show("  server CPU for an edit", f"{1000 * (cpu(server) - before) / len(trips):.1f} ms")


async def editing_300(server):
    await editing(server, 300)


async def editing_1000(server):
    await editing(server, 1000)


async def dragging(server):
    trips = await keep_editing(await room(server, 30), pause=0, edits={"min_dist": EDITS["min_dist"]})
    show("30 learners dragging without pause, round trip", spread(trips), "p95 150 ms")


async def beside_a_fit(server):
    learners, fitter = await room(server, 100), await Client(server.url).open("?lesson=explore")
    await fitter.edit("data", "nested-clusters")
    await fitter.edit("size", 5000)
    fits, crowd = [], asyncio.create_task(keep_editing(learners, pause=1))
    while not crowd.done():
        with timed(fits):
            await fitter.edit("neighbors", 16 + len(fits))
    show("100 learners editing while one fits 5,000 × 50, round trip", spread(crowd.result()), "p95 50 ms")
    show("  each of those fits", spread(fits))


async def opening(server):
    async def visit():
        learner = await Client(server.url).open(LESSON)
        fonts = re.search(r'"(static/\w+/)', learner.html)[1] + "fonts/stix-two-math.woff2"
        for file in {*re.findall(r'"(static/.+?)"', learner.html), fonts}:
            gzip = {"Accept-Encoding": "gzip"}
            await AsyncHTTPClient().fetch(server.url + file, headers=gzip, decompress_response=False)
        return learner

    with timed(waited := []):
        await asyncio.gather(*(visit() for _ in range(30)))
    show("30 learners open the page and fetch its files at once", f"{waited[0]:.2f} s", "4 s")


async def lesson_maps(server):
    """A class moves together to steps whose maps nobody on this server has seen yet."""
    for lesson, step in [
        ("three-methods", "three-ways"),
        ("three-methods", "attraction"),
        ("real-umap", "grid"),
    ]:
        learners = [await Client(server.url).open(f"?lesson={lesson}") for _ in range(30)]
        await asyncio.sleep(3)
        with timed(waited := []):
            await asyncio.gather(*(learner.do("go", step=step) for learner in learners))
        assert not any(learner.message for learner in learners)
        show(f"30 learners go to {lesson}, {step}, until the last has its maps", f"{waited[0]:.2f} s", "1 s")
        for learner in learners:
            learner.close()


async def memory(server):
    async def level():
        await asyncio.sleep(SETTLING)
        return megabytes(server)[0]

    async def visits(count):
        for _ in range(count):
            learner = await Client(server.url).open(LESSON)
            await learner.edit("neighbors", 4)
            learner.close()
        return await level()

    before, learners = await visits(1), await room(server, 100)
    show("Memory for each open page", f"{(await level() - before) / 100:.2f} MB", "2 MB")
    for learner in learners:
        learner.close()
    levels = [await visits(250) for _ in range(4)]
    show(
        "Memory after 250, 500, 750 and 1,000 visits", ", ".join(f"{mb:.0f}" for mb in levels) + " MB", "flat"
    )


def table(rows, columns, seed):
    np.savetxt(file := io.BytesIO(), np.random.default_rng(seed).normal(size=(rows, columns)), "%.6f", ",")
    return file.getvalue()


async def map_of_upload(learner, content):
    await learner.upload("mine.csv", content)
    if not learner.status.startswith("mine.csv"):  # A large table waits for a click.
        await learner.do("read_columns", then="map")
    assert learner.status.startswith("mine.csv"), learner.message


def stand_by(url, pipe):
    """Between two messages on the pipe, move a slider of the first lesson again and again.

    It has a process of its own, or it would also wait while the other learners encode their files.
    """

    async def slide():
        learner = await Client(url).open(LESSON)
        await learner.do("predict", choice=0)
        while await asyncio.to_thread(pipe.recv):
            trips = []
            while not (trips and pipe.poll()):
                with timed(trips):
                    await learner.slide("neighbors", 4 + len(trips) % 2)
                await asyncio.sleep(0.05)
            pipe.recv()
            pipe.send(trips)

    with suppress(EOFError):
        asyncio.run(slide())


def new_bystander(server):
    ours, its = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=stand_by, args=(server.url, its)).start()
    return ours


def worst_wait(bystander):
    bystander.send("end")
    return f"{1000 * max(bystander.recv()):.0f} ms"


async def uploads(server):
    bystander = new_bystander(server)
    learners = [await Client(server.url).open("?lesson=explore&data=bridge") for _ in range(30)]
    tables, waited = [table(2000, 50, seed) for seed in range(30)], []

    await asyncio.sleep(SETTLING)  # As a class finds its files, the server starts its workers.

    async def upload(learner, content):
        with timed(waited):
            await map_of_upload(learner, content)

    before = cpu(server), cpu_of_workers(server)
    bystander.send("begin")
    await asyncio.gather(*map(upload, learners, tables))
    show("30 uploads of 2,000 × 50 at once, each to its map", spread(waited), "p95 5 s")
    show("  a bystander's worst wait", worst_wait(bystander), "250 ms")
    show_cpu("  CPU for all", server, before)


async def beside_the_largest(server):
    """One learner does every costly thing to a table of 100,000 × 50."""
    bystander, learner = new_bystander(server), await Client(server.url).open("?lesson=explore&data=bridge")
    rng = np.random.default_rng(0)
    points = rng.normal(size=(100_000, 6)) @ rng.normal(size=(6, 50))
    np.savetxt(file := io.BytesIO(), points, "%.3f", ",")
    seen = {"name": "map", "title": "", "shown": [-50, 50, -50, 50], "width": 900, "height": 600}
    picture = {"plots": [seen | {"yaw": 0, "pitch": 0}], "caption": True, "marks": True}
    await asyncio.sleep(SETTLING)
    for what, work in {
        "An upload of 100,000 × 50, to its map": lambda: map_of_upload(learner, file.getvalue()),
        "  Standardize": lambda: learner.edit("standardize", "yes"),
        "  a lasso of half": lambda: learner.do("select", rows=list(range(0, len(points), 2))),
        "  Play": lambda: learner.do("film", plot="map"),
        "  the map as SVG": lambda: learner.do("save_plot", **picture),
        "  Save all rows": lambda: learner.do("save_rows", which="all"),
        "  Write a report": lambda: learner.do("write_report"),
        "  Diagnostics": lambda: learner.do("show_tab", tab="diagnostics"),
        "  Scores": lambda: learner.do("show_tab", tab="scores"),
    }.items():
        bystander.send("begin")
        with timed(waited := []):
            answer = await work()
        assert not (answer or {}).get("refused"), learner.message
        show(f"{what}; a bystander's worst wait", f"{waited[0]:.1f} s; {worst_wait(bystander)}", "250 ms")
    show("  memory", more_memory(server, 0))


async def memory_after_uploads(server):
    before, content = megabytes(server), table(20_000, 270, 0)
    learners = [await Client(server.url).open("?lesson=explore&data=bridge") for _ in range(5)]
    for learner in learners:
        await map_of_upload(learner, content)
    show(f"Memory for five open uploads of {len(content) / 2**20:.0f} MB", more_memory(server, before))
    for learner in learners:
        learner.close()
    await asyncio.sleep(SETTLING)
    show("  still held after they have left", more_memory(server, before), "150 MB in all")


async def digits_with_a_pin(server):
    learners = [await Client(server.url).open("?data=digits") for _ in range(30)]
    await asyncio.gather(*(learner.do("pin") for learner in learners))
    await asyncio.sleep(SETTLING)
    before = cpu(server), cpu_of_workers(server)
    edits = {"neighbors": range(5, 51), "min_dist": [step / 20 for step in range(20)]}
    trips = await keep_editing(learners, pause=5, edits=edits, seconds=30)
    show("30 learners on digits with a pin, an edit every 5 s", spread(trips), "p95 1 s")
    show_cpu(f"  CPU for all {len(trips)} edits", server, before)


async def large_pin(server):
    learner = await Client(server.url).open("?data=nested-clusters&size=20000&neighbors=200")
    await learner.slide("min_dist", 0.3)
    before = megabytes(server)
    with timed(waited := []):
        await learner.do("pin")
    show("Pin at 20,000 points and 200 neighbors", f"{waited[0]:.2f} s", "2 s")
    show("  more memory", more_memory(server, before), "200 MB")
    await learner.slide("min_dist", 0.1)
    picks = []
    for row in range(20):
        with timed(picks):
            await learner.do("pick", row=997 * row)
    show("  then a pick, beside another run", spread(picks), "200 ms")


async def moving_picture(server):
    learner = await Client(server.url).open("?data=nested-clusters")
    await asyncio.sleep(SETTLING)
    began, graph, first = time.perf_counter(), None, None
    learner.post(json.dumps({"do": "edit", "name": "size", "value": 20_000}))
    while not (frame := await learner.frame()).get("settled"):
        busy, waited = frame.get("busy", {}), time.perf_counter() - began
        if busy.get("stage") == "Finding neighbors":
            graph = waited
        if "positions" in busy:
            first = first or waited
    times = f"{graph:.2f} s; {first:.2f} s; {time.perf_counter() - began:.2f} s"
    show("A fit of 20,000 × 50: last word of its graph; first picture; end", times)


if __name__ == "__main__":
    AsyncHTTPClient.configure(None, max_clients=200)
    first_lesson = [baseline, editing, dragging, opening, beside_a_fit, memory, editing_300, editing_1000]
    real_sizes = [lesson_maps, digits_with_a_pin, large_pin, moving_picture]
    own_data = [uploads, beside_the_largest, memory_after_uploads]
    for part in run_parts(first_lesson + real_sizes + own_data):
        with Server() as fresh:
            asyncio.run(part(fresh))
