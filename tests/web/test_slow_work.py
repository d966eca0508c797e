"""What becomes of a fit when another action comes. The jobs here run in threads, and end when told to."""

import asyncio
import base64
import gc
import weakref
from contextlib import closing
from functools import partial
from threading import Event

import pytest

from pages.visiting import do, visit
from protocol import in_a_loop
from umap_lab.data.results import Results
from umap_lab.lab.progress import long_job
from umap_lab.web import slow_work, workers
from umap_lab.web.session import Session
from umap_lab.web.worker import Report


class Page:
    def __init__(self):
        self.results, self.may_end, self.log, self.has_waiting = Results(), Event(), [], False
        self.shown = []
        self.work = slow_work.SlowWork(lambda rows: self, lambda: self.has_waiting, self.shown.append)

    def prepare(self, wanted):
        """A lane of threads has no workers to start."""

    def run(self, job, watch, since):
        """As a lane of workers does"""
        return job(progress=watch)

    def fit(self, name, progress):
        self.log.append(f"began {name}")
        try:
            while not self.may_end.wait(0.005):
                progress(Report(0.5))
        except slow_work.Superseded:
            self.log.append(f"stopped {name}")
            raise
        return name

    def drawing(self, name):
        return partial(self.results.remember, name, lambda: long_job("Fitting", 1000, self.fit, name))

    def render(self, name):
        return asyncio.create_task(self.work.run(self.drawing(name), 0, gives_way=True))

    async def overtake(self, render):
        self.has_waiting = True
        with pytest.raises(slow_work.Superseded):
            await asyncio.wait_for(render, 30)
        self.has_waiting = False

    async def until(self, entry):
        async with asyncio.timeout(30):
            while entry not in self.log:
                await asyncio.sleep(0.005)


@pytest.fixture
def page():
    page = Page()
    yield page
    page.may_end.set()
    with slow_work.looking_ahead:
        pass  # Only now has any looking ahead ended.


@in_a_loop
async def test_a_fit_that_is_still_needed_is_not_begun_again(page):
    first = page.render("a")
    await page.until("began a")
    await page.overtake(first)
    await page.overtake(page.render("a"))
    last = page.render("a")
    page.may_end.set()
    assert await last == "a" and page.log == ["began a"]


@in_a_loop
async def test_a_fit_is_stopped_when_another_takes_its_place(page):
    first = page.render("a")
    await page.until("began a")
    await page.overtake(first)
    second = page.render("b")
    await page.until("stopped a")
    page.may_end.set()
    assert await second == "b"


@in_a_loop
async def test_a_flood_of_actions_holds_only_a_few_threads(page):
    render = page.render("a")
    await page.until("began a")
    for _ in range(30):
        await page.overtake(render)
        assert len(page.work.unfinished) <= slow_work.MOST_LEFT_BEHIND + 1
        render = page.render("a")
    page.may_end.set()
    assert await render == "a"


@in_a_loop
async def test_what_was_begun_ahead_serves_the_render_that_needs_it(page):
    page.work.look_ahead(page.drawing("a"))
    await page.until("began a")
    page.work.stop(sparing=page.work.ahead)
    render = page.render("a")
    page.may_end.set()
    assert await render == "a" and page.log == ["began a"]


@in_a_loop
async def test_looking_ahead_shows_nothing_and_stops_for_a_real_job(page):
    page.work.look_ahead(page.drawing("a"))
    await page.until("began a")
    await asyncio.sleep(2 * slow_work.PROGRESS_EVERY)
    assert not page.shown
    render = page.render("b")
    await page.until("stopped a")
    page.may_end.set()
    assert await render == "b"


@in_a_loop
async def test_nobody_looks_ahead_on_a_busy_server(page, monkeypatch):
    other = Page()
    page.work.look_ahead(page.drawing("a"))
    other.work.look_ahead(other.drawing("b"))
    assert page.work.unfinished and not other.work.unfinished
    page.may_end.set()
    while page.work.unfinished:
        await asyncio.sleep(0.005)
    monkeypatch.setattr(workers.SLOW_LANE, "free_places", workers.PLACES - 1)
    other.work.look_ahead(other.drawing("b"))
    assert not other.work.unfinished


@in_a_loop
async def test_looking_ahead_outlasts_an_action_but_not_the_closing_of_its_data(page):
    table = "\n".join(["a,b,UMAP1,UMAP2", *(f"{n % 7}.5,{n % 5}.5,{n}.5,{n % 3}.5" for n in range(30))])
    visitor, piece = visit("?lesson=explore"), base64.b64encode(table.encode()).decode()
    do(visitor, "send_piece", slot="data", name="t.csv", size=len(table), offset=0, piece=piece)
    do(visitor, "open_file", slot="data")
    visitor.render()
    data = weakref.ref(visitor.page.current.original)
    frames = asyncio.Queue()
    session = Session(lambda _: visitor, lambda frame, sliders: frames.put_nowait(frame))
    session.slow_work.lane_for = lambda rows: page
    page.run = lambda job, watch, since: page.fit("ahead", watch)

    async def act(action, **arguments):
        session.perform(action, **arguments)
        while "settled" not in await asyncio.wait_for(frames.get(), 30):
            pass

    await session.start()
    await act("open", query="", stored={})
    await page.until("began ahead")
    await act("show_tool", tool="data")
    assert not session.slow_work.ahead.stopped
    await act("forget_upload")
    await page.until("stopped ahead")
    while session.slow_work.unfinished:
        await asyncio.sleep(0.005)
    gc.collect()
    assert data() is None


def test_work_ends_with_the_loop_of_its_page(page):
    async def begin():
        page.work.look_ahead(page.drawing("a"))
        await page.until("began a")

    with closing(asyncio.new_event_loop()) as loop:
        loop.run_until_complete(begin())
        asyncio.run(page.until("stopped a"))
