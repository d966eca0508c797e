"""What one learner waits for, in real Chromium beside the server.

python tests/benchmarks/page.py [PART ...]
"""

import itertools
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from measuring import run_parts, show, spread, timed
from playwright.sync_api import sync_playwright

from learner import Learner, launch
from plotting import Plot
from serving import Server
from umap_lab.teaching.course import load_course

DEMO = "?lesson=eight-points"
REST = 0.3  # seconds without work
# The dots glide to their new places. The result is on screen from the first frame of that.
SHOWS_RESULT = """lab?.settled && lab.sliders.drawn && [...lab.root.querySelectorAll('[data-slot^="plot:"]')]
    .every((slot) => !lab.plots.get(slot.dataset.slot.slice(5)).outdated)"""
# From the input event's own time stamp to the end of the first frame that shows its result
STOPWATCH = f"""
window.painted = (began) => new Promise((resolve) => {{
  const done = () => setTimeout(() => resolve((performance.now() - began) / 1000));
  const look = () => (({SHOWS_RESULT}) ? requestAnimationFrame(done) : setTimeout(look, 1));
  setTimeout(look);
}});
window.loaded = painted(0);
for (const type of ["keydown", "click", "input"]) {{
  addEventListener(type, (event) => (window.lap ??= painted(event.timeStamp)), true);
}}
"""
BYTES = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
SHOWS = "(name) => lab.root.querySelector('[role=status]').textContent.startsWith(name)"
FRAME_RATE = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  while (!lab.plots.playback.playing) await frame();
  let [count, began] = [0, performance.now()];
  for (; lab.plots.playback.playing; count++) await frame();
  return (1000 * count) / (performance.now() - began);
}"""


def visitor(browser, server, link, slowdown=1):
    learner = Learner(browser, server.url)
    learner.page.add_init_script(STOPWATCH)
    learner.context.new_cdp_session(learner.page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    learner.received = []
    learner.page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda sent: learner.received.append(len(sent))),
    )
    learner.page.goto(server.url + link, wait_until="commit")
    learner.loaded = learner.page.evaluate("loaded")
    return learner


def lap(learner, act):
    learner.settle().page.evaluate("window.lap = null")
    time.sleep(0.05)  # The driver shares the cores, so it keeps still before and while the page works.
    act()
    time.sleep(0.1)
    return learner.page.evaluate("lap")


def presses(learner, labels, count):
    chance, laps = random.Random(0), []
    for _ in range(count):
        slider = learner.page.get_by_role("slider", name=chance.choice(labels))
        at_end = slider.evaluate(
            "s => s.value === s.min ? 'ArrowRight' : s.value === s.max ? 'ArrowLeft' : ''"
        )
        key = at_end or chance.choice(["ArrowLeft", "ArrowRight"])
        slider.focus()
        laps.append(lap(learner, lambda key=key: learner.page.keyboard.press(key)))
    return laps


def clicks(learner, selector, count):
    chance, targets = random.Random(0), learner.page.locator(selector)
    return [lap(learner, targets.nth(chance.randrange(targets.count())).click) for _ in range(count)]


def taps(learner, count):
    places = random.Random(0).choices(Plot(learner).pixels.tolist(), k=count)
    return [lap(learner, lambda at=at: learner.page.mouse.click(*at)) for at in places]


def lassos(learner, count):
    """Each is timed from the release of the button."""
    page, laps = learner.page, []
    for size in np.linspace(30, 220, count):
        first, *others = Plot(learner).middle + size * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        page.keyboard.down("Shift")
        page.mouse.move(*first)
        page.mouse.down()
        for corner in others:
            page.mouse.move(*corner)
        laps.append(lap(learner, page.mouse.up))
        page.keyboard.up("Shift")
    return laps


def colors(learner, count):
    field = learner.page.get_by_label("Color by")
    names = field.evaluate("field => [...(field.list ?? field).options].map((option) => option.value)")
    choose = (
        "(field, name) => { field.value = name; for (const type of ['input', 'change']) "
        "field.dispatchEvent(new Event(type, { bubbles: true, composed: true })); }"
    )
    names = [name for name in names if name.lower() != "stability"]  # That is five fits, timed by themselves.
    chosen = itertools.islice(itertools.cycle(reversed(names)), count)
    return [lap(learner, lambda name=name: field.evaluate(choose, name)) for name in chosen]


def open_numbers(learner):
    if not learner.page.locator("#tabs [role=tab]").count():
        learner.page.locator("#numbers").click()
    learner.settle()


def first_lesson(browser, server, slowdown=1):
    note = f", browser slowed {slowdown}×" if slowdown > 1 else ""

    def aim(target):
        return "" if note else target

    loads = []
    for _ in range(5):
        learner = visitor(browser, server, DEMO, slowdown)
        loads.append(learner.loaded)
        size = learner.page.evaluate(BYTES) + sum(learner.received)
        learner.context.close()
    show(
        f"Cold load to interactive{note}",
        f"{np.median(loads):.2f} s, {size / 1e6:.2f} MB",
        aim("1.2 s, 1.3 MB"),
    )
    learner = visitor(browser, server, DEMO, slowdown).choose(0)
    laps = presses(learner, ["Neighbors", "Min distance", "Iterations"], 100)
    show(f"Key press to paint, uncached settings included{note}", spread(laps), aim("p95 60 ms"))
    open_numbers(learner)
    show(f"Opening a card{note}", spread(clicks(learner, "#tabs [data-ref]", 80)), aim("p95 60 ms"))
    show(f"Changing the tab{note}", spread(clicks(learner, "#tabs [role=tab]", 60)))
    learner.context.close()


def slowed(browser, server):
    first_lesson(browser, server, slowdown=4)


def every_page(browser, server):
    for name in [*load_course(), "explore", "practice", "lessons"]:
        learner = visitor(browser, server, f"?lesson={name}")
        show(f"Cold load of {name}", f"{learner.loaded:.2f} s")
        learner.context.close()


def practice(browser, server):
    learner, hints, fresh = visitor(browser, server, "?lesson=practice&seed=benchmark"), [], []
    learner.page.locator("#mastery summary").click()
    for kind in 2 * learner.page.locator("[data-kind]").all():
        fresh.append(lap(learner, kind.click))
        hints.append(lap(learner, learner.page.locator("[data-do=hint]").click))
    show("Practice: a new exercise", spread(fresh))
    show("  a hint", spread(hints))
    learner.context.close()


def questions(learner, target):
    """The first of each kind counts too."""
    show("  another point", spread(taps(learner, 40)), target)
    show("  a lasso", spread(lassos(learner, 20)), target)
    if learner.page.get_by_label("Color by").count():
        show("  a color", spread(colors(learner, 20)), target)
    open_numbers(learner)
    show("  a card", spread(clicks(learner, "#tabs [data-ref]", 40)), target)
    learner.click("Numbers")


def long_answers(learner):
    learner.context.set_default_timeout(300_000)
    for button in ("Save all rows", "Write a report"):
        with timed(waited := []), learner.page.expect_download():
            learner.page.get_by_role("button", name=button).click()
        show(f"  {button}", f"{waited[0]:.2f} s")
    with timed(waited := []):
        learner.page.locator("#refit").click()
        learner.page.locator("#close-refits").wait_for()
    show("  Refit five times", f"{waited[0]:.2f} s")


def until_at_rest(server):
    """How long the server and its workers stay busy, looking ahead."""
    began, process = time.perf_counter(), psutil.Process(server.process.pid)

    def used():
        return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))

    while True:
        before = used()
        time.sleep(REST)
        if used() - before < REST / 10:
            return time.perf_counter() - began - REST


def question_a_map(browser, server, words, link, target=""):
    learner = visitor(browser, server, link)
    show(f"Open lab, {words}: cold load with its map", f"{learner.loaded:.2f} s")
    show("  then looking ahead", f"{until_at_rest(server):.1f} s")
    questions(learner, target)
    if target:
        long_answers(learner)
    return learner


def open_lab(browser, server):
    for words, link, target in [
        ("8 points", "data=bridge&iterations=100", ""),
        ("digits", "data=digits", "p95 60 ms"),
        ("20,000 points", "data=swiss-roll&size=20000", "p95 100 ms"),
    ]:
        question_a_map(browser, server, words, f"?lesson=explore&{link}", target).context.close()
        learner = visitor(browser, server, f"?lesson=explore&{link}")
        count = 3 if "20000" in link else 20
        show("  a new Min distance", spread(presses(learner, ["Min distance"], count)))
        learner.context.close()


@contextmanager
def serving_100_000_points():
    """Ten groups in 50 dimensions, with a map of their own. It yields the server and the lab's link."""
    rng = np.random.default_rng(0)
    groups = rng.integers(10, size=100_000)
    within = rng.normal(size=(len(groups), 6)) @ rng.normal(0, 0.4, (6, 50))
    points = rng.normal(0, 4, (10, 50))[groups] + within
    names = ",".join([*(f"f{n}" for n in range(50)), "umap_1", "umap_2", "label"])
    with tempfile.TemporaryDirectory() as folder:
        file, table = Path(folder, "large.csv"), np.column_stack([points, points[:, :2], groups])
        np.savetxt(file, table, "%.3f," * 52 + "group %d", header=names, comments="")
        with Server("open", file) as server:
            server.errors.truncate(0)  # So far it has only told how it read the table.
            yield server, server.links[0].removeprefix(server.url)


def largest(browser, _):
    with serving_100_000_points() as (server, link):
        question_a_map(browser, server, "100,000 points", link, "p95 200 ms").context.close()


def playback(browser, server):
    for size in (2000, 20_000):
        learner = visitor(browser, server, f"?lesson=explore&data=swiss-roll&size={size}")
        learner.page.get_by_role("button", name="Play").click()
        show(
            f"Playback of {size:,} points",
            f"{learner.page.evaluate(FRAME_RATE):.0f} frames a second",
            "50" if size == 2000 else "",
        )
        learner.context.close()


def uploads(browser, server):
    learner = visitor(browser, server, "?lesson=explore").click("Your data", "tab")
    learner.context.set_default_timeout(120_000)
    for rows, columns in ((300, 10), (3000, 50), (20_000, 270)):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"{rows}.csv")
            np.savetxt(file, np.random.default_rng(rows).normal(size=(rows, columns)), "%.6f", ",")
            with timed(waited := []):
                learner.page.locator("#table-file").set_input_files(file)
                if rows > 2000:
                    learner.page.locator("#use-upload").click()
                learner.page.wait_for_function(SHOWS, arg=file.name, polling=50)
            size = file.stat().st_size / 2**20
        show(f"Upload of {rows:,} × {columns} ({size:.1f} MB) to its map", f"{waited[0]:.2f} s")
    learner.context.close()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        for part in run_parts(
            [first_lesson, slowed, every_page, practice, open_lab, largest, playback, uploads]
        ):
            with Server() as fresh:
                part(chromium, fresh)
