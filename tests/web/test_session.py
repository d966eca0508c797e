"""The server over its real protocol, with whatever a browser might send."""

import base64
import gc
import json
import weakref

import psutil
import pytest
from bokeh.document import Document
from panel.io.state import state
from tornado.httpclient import AsyncHTTPClient, HTTPClientError
from tornado.ioloop import IOLoop

from protocol import Client, in_a_loop
from serving import Server
from umap_lab.data.catalogue import LABELS
from umap_lab.data.table import MAX_BYTES
from umap_lab.pages.open_lab.state import TABS
from umap_lab.pages.page import NOT_UNDERSTOOD, Visit
from umap_lab.pages.site import Site
from umap_lab.teaching.course import load_course
from umap_lab.web.connection import Connection
from umap_lab.web.server import application

TABLE = b"name,<i>x</i>,y,kind\n<b>a</b>,0,1,<u>p</u>\nb,1,5,q\nc,3,2,q\nd,6,7,q\n"
SITE = Site(load_course())


def whole(content, name="mine.csv"):
    return {"name": name, "size": len(content), "offset": 0, "piece": base64.b64encode(content).decode()}


@in_a_loop
async def test_nonsense_gets_a_message_and_changes_nothing(server):
    learner = await Client(server.url).open()
    await learner.do("predict", choice=1)
    before = dict(learner.parts)
    actions = [
        *(
            {"do": "edit", "name": "neighbors", "value": value}
            for value in (99, -1, 3.5, "x", "", None, [4], True)
        ),
        *({"do": "edit", "name": name, "value": "digits"} for name in ("data", "shelf", "points", "solver")),
        *({"do": "choose", "ref": ref} for ref in ("w:0:99", "w:0", "nothing", "x:0@999", "<b>")),
        *({"do": name, "choice": choice} for name in ("predict", "explain") for choice in (-1, 9, "a")),
        *({"do": name} for name in ("render", "__init__", "act", "edit", "open", "")),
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
    learner = await Client(server.url).open(query)
    assert learner.status.startswith(
        "Two groups · Neighbors 3 · Min distance 0.2 · Iterations 0 · Inspect P1"
    )
    assert "This link does not work" in learner.message


@in_a_loop
async def test_a_bad_link_costs_no_stored_work(server):
    learner = await Client(server.url).open("?lesson=explore&points=A:1,2,3;B:2,3,4;C:9,9,9")
    for query in ("?lesson=explore&neighbors=99", "?lesson=eight-points&step=nowhere"):
        assert (await Client(server.url, learner.stored).open(query)).stored["explore"] == learner.stored[
            "explore"
        ]


@pytest.mark.parametrize("stored", ["{", "null", '{"format": 2}', '{"format": 1, "step": 3}'])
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
async def test_an_upload_stays_text_and_stays_private(server):
    owner = await Client(server.url).open("?lesson=explore")
    await owner.do("send_table", **whole(TABLE, "<s>mine.csv"))
    for action, arguments in [
        *(("show_panel", {"panel": panel}) for panel in ("own", "what-if", "findings")),
        *(("show_tab", {"tab": tab}) for tab in TABS),
        ("choose", {"ref": "distance:0:1"}),
        ("pin", {}),
    ]:
        await owner.do(action, **arguments)
        html = "".join(part for name, part in owner.parts.items() if name.startswith("region:"))
        assert "&lt;b&gt;a" in html and not any(tag in html for tag in ("<b>", "<i>", "<u>", "<s>"))
    assert "mine" not in json.dumps([owner.stored, owner.parts["link"], owner.parts["address"]])
    other = await Client(server.url, owner.stored).open("?lesson=explore&data=own")
    assert "This link does not work" in other.message and "mine.csv" not in "".join(other.heard)


@in_a_loop
async def test_a_table_that_cannot_be_read_leaves_the_last_one_in_use(server):
    learner = await Client(server.url).open("?lesson=explore")
    await learner.do("show_panel", panel="own")
    await learner.do("send_table", **whole(TABLE))
    await learner.do("send_table", **whole(TABLE) | {"size": MAX_BYTES + 1})
    assert "the limit is 50 MB" in learner.message
    await learner.do("send_table", **whole(TABLE + b"e,,4,q\n", "gaps.csv"))
    assert "missing on line 6" in learner.region("guide") and learner.status.startswith("mine.csv")
    await learner.do("read_columns", roles=["auto", "auto", "ignored", "auto"], drop_missing="on")
    assert "Dropped 1 row" in learner.region("guide") and learner.status.startswith("gaps.csv")


def test_an_upload_goes_with_its_page():
    lab = SITE.open(Visit("?lesson=explore", {}))
    lab.act("send_table", whole(TABLE))
    lab.render()
    table = weakref.ref(lab.settings.dataset)
    del lab
    gc.collect()
    assert table() is None


@in_a_loop
async def test_a_closed_page_leaves_nothing_in_panel():
    document, views = Document(), len(state._views)
    session = weakref.ref(Connection(SITE.open, document).session)
    assert len(state._views) == views + 1
    document.destroy(None)
    del document
    gc.collect()
    assert len(state._views) == views and session() is None


@in_a_loop
async def test_a_long_fit_shows_progress_gives_way_and_stalls_no_one():
    with Server() as own:
        fitter, other = await Client(own.url).open("?data=noise"), await Client(own.url).open()
        fitter.post(json.dumps({"do": "edit", "name": "size", "value": 20_000}))
        while "busy" not in await fitter.frame():
            pass
        await other.edit("neighbors", 5)
        await fitter.edit("size", 300)
        assert "Neighbors 5" in other.status and len(fitter.parts["cloud:map"]["x"]) == 300
        assert all(len(text) < 200_000 for text in fitter.heard), "The overtaken map was sent."
        workers = psutil.Process(own.process.pid).children()
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in psutil.wait_procs(workers, 3)[1])


@pytest.mark.parametrize("data", LABELS)
def test_every_data_set_opens_with_every_tab(data):
    lab = SITE.open(Visit(f"?data={data}&size=100", {}))
    lab.act("pin", {})
    lab.act("edit", {"name": "neighbors", "value": 2})
    for tab in TABS:
        lab.act("show_tab", {"tab": tab})
        assert "nan" not in str(lab.render().regions["tabs"]).split()
    assert (
        lab.act("download", {"kind": "csv"})["download"]["text"].count("\n") == len(lab.settings.dataset) + 1
    )


@in_a_loop
async def test_only_tornado_pings_so_a_silent_page_is_dropped_once():
    app = application(SITE, "")
    app.initialize(IOLoop.current())
    assert app.settings["websocket_ping_interval"] and app._ping_job is None
