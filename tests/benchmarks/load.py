"""Many learners on one server, over the real protocol on loopback.

python tests/benchmarks/load.py [PART ...]
"""

import asyncio
import random
import re
import time

import psutil
from measuring import run_parts, show, spread, timed
from tornado.httpclient import AsyncHTTPClient

from protocol import Client
from serving import Server
from umap_lab.core.curve import fit_curve
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

SECONDS = 15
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


async def keep_editing(learners, pause, names=tuple(EDITS)):
    trips, end = [], time.perf_counter() + SECONDS

    async def one(learner, chance):
        await asyncio.sleep(pause * chance.random())
        last = {}
        while time.perf_counter() < end:
            name = chance.choice(names)
            last[name] = chance.choice([value for value in EDITS[name] if value != last.get(name)])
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
    show(f"{size} learners, an edit a second, round trip", spread(trips), "p95 50 ms" * (size == 100))
    show("  server CPU for an edit", f"{1000 * (cpu(server) - before) / len(trips):.1f} ms")


async def editing_300(server):
    await editing(server, 300)


async def editing_1000(server):
    await editing(server, 1000)


async def dragging(server):
    trips = await keep_editing(await room(server, 30), pause=0, names=["min_dist"])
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


async def memory(server):
    async def megabytes():
        await asyncio.sleep(9)  # Closed pages are collected a few seconds later.
        return psutil.Process(server.process.pid).memory_info().rss / 2**20

    async def visits(count):
        for _ in range(count):
            learner = await Client(server.url).open(LESSON)
            await learner.edit("neighbors", 4)
            learner.close()
        return await megabytes()

    before, learners = await visits(1), await room(server, 100)
    show("Memory for each open page", f"{(await megabytes() - before) / 100:.2f} MB", "2 MB")
    for learner in learners:
        learner.close()
    levels = [await visits(250) for _ in range(4)]
    show(
        "Memory after 250, 500, 750 and 1,000 visits", ", ".join(f"{mb:.0f}" for mb in levels) + " MB", "flat"
    )


if __name__ == "__main__":
    AsyncHTTPClient.configure(None, max_clients=200)
    for part in run_parts(
        [baseline, editing, dragging, opening, beside_a_fit, memory, editing_300, editing_1000]
    ):
        with Server() as fresh:
            asyncio.run(part(fresh))
