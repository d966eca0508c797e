"""The server over its real protocol, with whatever a browser might send."""

import asyncio
import base64
import gc
import json
import subprocess
import sys
import weakref

import numpy as np
import psutil
import pytest
from tornado.httpclient import AsyncHTTPClient, HTTPClientError
from tornado.ioloop import IOLoop

from protocol import Client, in_a_loop
from serving import Server
from umap_lab.pages.page import NOT_UNDERSTOOD, _actions
from umap_lab.pages.site import Site
from umap_lab.teaching.course import load_course
from umap_lab.web.server import application
from umap_lab.web.session import OWN_REQUESTS, Session
from umap_lab.web.sockets import BoundedServer, Connections, listen

SITE = Site(load_course())
LESSON = "?lesson=eight-points"


async def trying(server):
    learner = await Client(server.url).open(LESSON)
    await learner.do("predict", choice=1)
    return learner


@in_a_loop
async def test_nonsense_gets_a_message_and_changes_nothing(server):
    learner = await trying(server)
    before = dict(learner.parts)
    actions = [
        *(
            {"do": "edit", "name": "neighbors", "value": value}
            for value in (99, -1, 3.5, "x", "", None, [4], True)
        ),
        *({"do": "edit", "name": name, "value": "digits"} for name in ("data", "shelf", "points", "solver")),
        *({"do": "choose", "ref": ref} for ref in ("w:0:99", "w:0", "nothing", "x:0@999", "<b>")),
        *({"do": name, "choice": choice} for name in ("predict", "explain") for choice in (-1, 9, "a")),
        *(
            {"do": name}
            for name in ("render", "__init__", "act", "edit", "open", "fetch", "load_progress", "")
        ),
        *({"do": "fetch", "name": name} for name in ("glossary.toml", "../README.md", 7)),
        {"do": "pick", "row": -1},
        {"do": "go", "step": "nowhere"},
        {"do": "reset", "self": 1},
        {"do": "show_tab", "tab": "nothing"},
        [],
    ]
    for sent in [*map(json.dumps, actions), "{", 7, None]:
        answer = await learner.send(sent)
        assert answer["refused"] and answer["message"], sent
    assert learner.parts == before


@in_a_loop
async def test_an_action_before_the_page_is_open_is_refused(server):
    learner = Client(server.url)
    learner.do = lambda *args, **named: Client.do(learner, "reset")
    assert (await learner.open()).message == NOT_UNDERSTOOD


def test_no_action_of_a_page_is_hidden_by_the_sessions_own():
    assert not {name for _, name in _actions} & set(OWN_REQUESTS)


@in_a_loop
async def test_a_slider_keeps_only_a_value_that_the_page_accepts(server):
    learner = await trying(server)
    await learner.slide("neighbors", 5)
    assert "Neighbors 5" in learner.status and learner.sliders["neighbors"] == 5
    for value in (99, 4.5, None):
        assert (await learner.slide("neighbors", value))["refused"]
        assert "Neighbors 5" in learner.status and learner.sliders["neighbors"] == 5
    await learner.press("reset")
    assert learner.sliders["neighbors"] == 3


@in_a_loop
async def test_a_tap_applies_only_to_the_screen_that_it_was_made_on(server):
    learner = await Client(server.url).open("?lesson=practice&seed=1")
    while "next_exercise" not in learner.region("guide"):
        await learner.press("hint")
    tap = {"moment": learner.parts["moment"]}
    await learner.do("next_exercise", **tap)
    shown = learner.region("guide")
    for action in ("next_exercise", "hint"):
        assert (await learner.do(action, **tap))["stale"]
    assert "Exercise 2" in shown and learner.region("guide") == shown


@in_a_loop
async def test_a_second_tap_is_dropped_even_before_a_slow_screen_is_drawn(server):
    learner = await Client(server.url).open("?data=noise&size=300")
    tap = json.dumps({"do": "pin", "moment": learner.parts["moment"]})
    learner.post(tap)
    learner.post(tap)
    answers = []
    while len(answers) < 2:
        if (frame := await learner.frame()).get("answered"):
            answers.append(frame)
    assert [answer.get("stale", False) for answer in answers] == [False, True]


@pytest.mark.parametrize(
    "query",
    [
        "?lesson=explore&data=bridge&neighbors=99",
        "?data=<b>",
        "?lesson=explore&point=P2&point=P3",
        "?lesson=x",
    ],
)
@in_a_loop
async def test_a_bad_link_gives_the_defaults_and_a_message(server, query):
    learner = await Client(server.url, {"place": "eight-points"}).open(query)
    assert learner.status.startswith(
        "Two groups · Neighbors 3 · Min distance 0.2 · Iterations 0 · Inspect P1"
    )
    assert "This link does not work" in learner.message


@in_a_loop
async def test_a_bad_link_costs_no_stored_work(server):
    learner = await Client(server.url).open("?lesson=explore&points=A:1,2,3;B:2,3,4;C:9,9,9")
    for query in ("?lesson=explore&neighbors=99", "?lesson=eight-points&step=nowhere"):
        later = await Client(server.url, learner.stored).open(query)
        assert later.stored["explore"] == learner.stored["explore"]


@pytest.mark.parametrize("stored", ["{", "null", '{"format": 99}', '{"format": 1, "step": 3}'])
@pytest.mark.parametrize(("page", "key"), [("eight-points", "lesson:eight-points"), ("explore", "explore")])
@in_a_loop
async def test_unreadable_progress_is_set_aside_not_lost(server, stored, page, key):
    learner = await Client(server.url, {key: stored}).open(f"?lesson={page}")
    assert "could not be read" in learner.message
    assert learner.stored[f"unreadable:{key}"] == stored


@in_a_loop
async def test_a_foreign_page_cannot_connect():
    with Server() as own:
        with pytest.raises(HTTPClientError, match="403"):
            await Client(own.url).open(origin="http://localhost:1")
        own.errors.truncate(0)


@in_a_loop
async def test_unknown_paths_are_not_found(server):
    for path in ("autoload.js", "metadata", "static/x/../../cli.py", "static/js/bokeh.min.js"):
        assert (await AsyncHTTPClient().fetch(server.url + path, raise_error=False)).code == 404


@in_a_loop
async def test_a_closed_page_leaves_nothing_behind():
    app = application(SITE, "", connections := Connections(100))
    http = BoundedServer(app, connections)
    http.add_sockets(sockets := listen(0, share=False))
    app.initialize(IOLoop.current())
    app.start()
    assert app.settings["websocket_ping_interval"] and app._ping_job is None, "Only Tornado should ping."
    others = set(Session.live)
    learner = await Client(f"http://127.0.0.1:{sockets[0].getsockname()[1]}/").open("?lesson=explore")
    await learner.slide("neighbors", 4)
    [visitor] = (weakref.ref(session.visitor) for session in set(Session.live) - others)
    learner.close()
    async with asyncio.timeout(30):
        while visitor() is not None:
            await asyncio.sleep(0.5)
            gc.collect()
    app.stop()
    http.stop()


@in_a_loop
async def test_a_long_fit_moves_gives_way_and_stalls_no_one():
    with Server() as own:
        fitter, other = await Client(own.url).open("?data=noise"), await trying(own)
        await fitter.edit("method", "tsne")
        fitter.post(json.dumps({"do": "edit", "name": "size", "value": 3000}))
        while "positions" not in (busy := (await fitter.frame()).get("busy", {})):
            pass
        assert np.frombuffer(base64.b64decode(busy["positions"]), "<f4").shape == (6000,)
        assert "size=3000" in fitter.parts["link"], "Copy link has the new settings during the fit."
        await other.edit("neighbors", 5)
        fitter.heard.clear()
        await fitter.edit("size", 100)
        assert "Neighbors 5" in other.status and "size=100" in fitter.parts["link"]
        assert sum('"settled"' in text for text in fitter.heard) == 1, "The overtaken map was sent."
        workers = psutil.Process(own.process.pid).children()
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in psutil.wait_procs(workers, 10)[1])


def test_importing_the_package_loads_nothing_heavy():
    program = "import sys, umap_lab; print({'panel', 'bokeh', 'numpy'} & set(sys.modules), dir(umap_lab))"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    assert printed.startswith("set() ['Lab',")
