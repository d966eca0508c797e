"""How quickly the pictures move and answer, in real Chromium without a GPU.

python tests/benchmarks/plots.py [PART ...]

"Busy" is the CPU time of the page's main thread, which other work on the machine does not inflate.
"""

import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from measuring import run_parts, show, spread
from page import BYTES, serving_100_000_points, until_at_rest, visitor
from playwright.sync_api import sync_playwright

from learner import SETTLED, launch
from plotting import Plot
from serving import Server

# From an input event's own time stamp to the end of the first frame that shows its outcome
WATCH = """([type, isDone]) => {
  const done = new Function(`return ${isDone}`);
  window.watched = new Promise((resolve) => addEventListener(type, (event) => {
    const end = () => setTimeout(() => resolve((performance.now() - event.timeStamp) / 1000));
    const look = () => (done() ? requestAnimationFrame(end) : setTimeout(look, 1));
    setTimeout(look);
  }, { capture: true, once: true }));
}"""
# Send Bokeh's canvas one event in every frame, as a hand would.
SWEEP = """async (canvas, type) => {
  const box = canvas.getBoundingClientRect();
  const at = (n) => ({
    clientX: box.x + box.width / 2 + 60 * Math.sin(n / 9), clientY: box.y + box.height / 2,
    deltaY: n < 45 ? -15 : 15, bubbles: true, composed: true, isPrimary: true, pointerId: 1, buttons: 1,
  });
  for (let n = 1; n <= 90; n++) {
    canvas.dispatchEvent(new (type === "wheel" ? WheelEvent : PointerEvent)(type, at(n)));
    await new Promise(requestAnimationFrame);
  }
}"""
COUNT_PAINTS = """() => {
  window.paints = 0;
  window.counter ??= (function count() { window.paints++; return requestAnimationFrame(count); })();
}"""


@contextmanager
def busy(learner, into):
    tools = learner.context.new_cdp_session(learner.page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def so_far():
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    began = so_far()
    yield
    into.append(so_far() - began)
    tools.detach()


def frame_rate(what, learner, move, target=""):
    learner.page.evaluate(COUNT_PAINTS)
    began = time.perf_counter()
    with busy(learner, work := []):
        move()
        frames = learner.page.evaluate("paints")
    rate = frames / (time.perf_counter() - began)
    show(what, f"{rate:.0f} a second, busy {1000 * work[0] / frames:.0f} ms each", target)


def latency(what, learner, event, acts, target="", until=SETTLED):
    laps, work, received = [], [], sum(learner.received)
    for act in acts:
        learner.page.evaluate(WATCH, [event, until])
        with busy(learner, work):
            act()
            laps.append(learner.page.evaluate("watched"))
        learner.settle()
    size = (sum(learner.received) - received) / len(laps) / 1000
    show(what, f"{spread(laps)}; busy {1000 * np.median(work):.0f} ms; {size:.0f} kB", target)


def sweep(plot, event):
    plot.page.mouse.move(*plot.middle)
    if event == "pointermove":
        plot.page.mouse.down()
    plot.surface.locator(".bk-events").evaluate(SWEEP, event)
    if event == "pointermove":
        plot.page.mouse.up()


def lassos(plot, count):
    def draw(n):
        plot.page.keyboard.down("Shift")
        corners = plot.middle + (30 + 6 * n) * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        plot.page.mouse.move(*corners[0])
        plot.page.mouse.down()
        for corner in corners[1:]:
            plot.page.mouse.move(*corner)
        plot.page.mouse.up()
        plot.page.keyboard.up("Shift")

    return [lambda n=n: draw(n) for n in range(count)]


def opening(browser):
    with Server() as server:
        visitor(browser, server, "?lesson=what-umap-is-for").context.close()
        learner = visitor(browser, server, "?lesson=what-umap-is-for")
        size = learner.page.evaluate(BYTES) + sum(learner.received)
        show("The opening: cold load", f"{learner.loaded:.2f} s, {size / 1e6:.2f} MB", "1.5 s, 2 MB")
        ended = "!lab.plots.playback.playing"
        frame_rate("  frames as it gathers", learner, lambda: learner.page.wait_for_function(ended), "50")
        moves = [lambda at=at: learner.page.mouse.move(*at) for at in Plot(learner.settle()).pixels[:20]]
        latency("  pointing at a picture", learner, "pointermove", moves)
        learner.context.close()


def by_hand(browser):
    with Server("serve", "--lessons", Path(__file__).parents[1] / "browser" / "plot_lessons") as server:
        learner = visitor(browser, server, "?lesson=by-hand")
        start = Plot(learner).pixels[0]
        learner.page.mouse.move(*start)
        learner.page.mouse.down()
        moves = [lambda n=n: learner.page.mouse.move(*(start - 6 * n)) for n in range(1, 31)]
        latency("Dragging a dot, until its loss shows", learner, "pointermove", moves, "p95 60 ms")
        learner.context.close()


def linked(browser):
    mammoth = {"data": "mammoth", "size": 10_000}
    pins = [{"method": "pca"}, {"min_dist": 0.5}, {"iterations": 0}]
    link = mammoth | {
        name: urlencode(mammoth | pin)
        for name, pin in zip(("pinned", "pinned2", "pinned3"), pins, strict=True)
    }
    with Server() as server:
        learner = visitor(browser, server, "?lesson=explore&" + urlencode(link))
        plot = Plot(learner)
        moves = [lambda at=at: learner.page.mouse.move(*at) for at in plot.pixels[:20]]
        latency("Four maps of 10,000 points: pointing", learner, "pointermove", moves, "p95 100 ms")
        latency(
            "  a lasso marks all", learner, "pointerup", lassos(plot, 10), "p95 100 ms", "lab.plots.drawn"
        )
        source = Plot(learner.open("?lesson=explore&" + urlencode(mammoth)), "source")
        frame_rate("  frames as the mammoth turns", learner, lambda: sweep(source, "pointermove"))
        learner.context.close()


def large(browser):
    with serving_100_000_points() as (server, link):
        learner = visitor(browser, server, link)
        until_at_rest(server)
        plot = Plot(learner)
        plot.press("Lasso")  # It is on at first, and a drag would not pan.
        frame_rate("100,000 points: frames in a pan", learner, lambda: sweep(plot, "pointermove"), "30")
        frame_rate("  in a zoom", learner, lambda: sweep(plot, "wheel"), "30")
        learner.context.close()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        for part in run_parts([opening, by_hand, linked, large]):
            part(chromium)
