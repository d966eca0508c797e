"""Takes a lesson in a real browser, with wrong answers before right ones, and stops to look at each phase.

As a command it saves a screenshot of every stop, and lists what breaks the stage's rules:

    python tests/lesson_walk.py LESSON FOLDER [--steps ID ...] [--phone] [--whole] [--dark] [--lessons DIR]
"""

import argparse
import re
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright

from learner import LAPTOP, PHONE, Learner, launch
from serving import Server
from umap_lab.lab.allowed import Range
from umap_lab.teaching.course import load_course
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.solving import Move, after, right_moves

MOST_DECIMALS, LEAST_PLOT_SHARE = 12, 0.45
PLOT_SHARE = """() => [...lab.root.querySelectorAll('#stage :is(.plot, .lesson-image, .pixels)')]
    .map(plot => plot.clientWidth * plot.clientHeight).reduce((sum, area) => sum + area, 0)
    / (innerWidth * innerHeight)"""
WORDS_IN_SIGHT = """() => ['guide', 'scene'].map(id => lab.root.querySelector(`#${id}`).innerText)
    .concat([...lab.root.querySelectorAll('#scene [type=number]')].map(field => field.value)).join(' ')"""


def faults(learner, step):
    """What this moment of a step breaks. A step that opens the drawer is about a table, and may be full."""
    found = [f"{box} overflows by {wider}×{taller} px" for box, wider, taller in learner.clipped()]
    if learner.message:
        found.append(f"the page says: {learner.message}")
    if step.drawer or learner.page.viewport_size["width"] != LAPTOP[0]:
        return found
    decimals = re.findall(r"\d\.\d+", learner.page.evaluate(WORDS_IN_SIGHT))
    if len(decimals) > MOST_DECIMALS:
        found.append(f"{len(decimals)} decimal numbers")
    if (share := learner.page.evaluate(PLOT_SHARE)) < LEAST_PLOT_SHARE:
        found.append(f"plots fill only {share:.0%}")
    return found


def make(learner, flow, move):
    """Make a move on the page. Gestures on a plot are sent as the plot sends them."""
    page, now = learner.page, flow.evidence.snapshot("now")
    match move.name, move.arguments:
        case "answer", (part, raw) if flow.form == "choice":
            learner.choose([choice.id for choice in flow.step.choices(part)].index(raw))
        case "answer", (_, raw):
            page.locator("#guide form :is(input, textarea)").fill(raw)
            page.locator("#guide form .primary").click()
        case "submit", ():
            page.locator("#submit").click()
        case "press", (button,):
            page.locator(f"#button-{flow.step.buttons.index(button) + 1}").click()
        case "drag", (on, row, x, y):
            send(learner, "drag", on=on, row=row, x=x, y=y)
        case "edit", ({"point": point},):
            send(learner, "pick", row=now.ids.index(point))
        case "edit", ({"selection": rows},):
            send(learner, "select", rows=list(rows))
        case "edit", (changes,):
            turn(learner, flow, *dict(changes).popitem())
    learner.settle()
    return move.made(flow)


def send(learner, action, **arguments):
    learner.page.evaluate("action => void lab.send(action)", {"do": action, **arguments})


def turn(learner, flow, name, value):
    page = learner.page
    if isinstance(flow.limits.get(name) or flow.settings.allowed(name), Range):
        learner.set(flow.settings.declared(name).label, value)
    elif (menu := page.locator(f"select[data-edit={name}]")).count():
        menu.first.select_option(str(value))
    elif (option := page.locator(f'[type=radio][data-edit={name}][value="{value}"]')).count():
        option.first.check()
    else:
        page.locator(f"[data-edit={name}]").first.fill(str(value))
        page.keyboard.press("Enter")


def wrong_answers(flow):
    """Ways to answer wrongly, each as a list of moves."""
    if flow.form == "choice":
        tries = [[Move("answer", (flow.asking, choice.id))] for choice in flow.step.choices(flow.asking)]
    elif flow.form == "number":
        slips = [flow.evidence.value(slip.value) for slip in flow.step.forecast.slips]
        tries = [[Move("answer", ("prediction", f"{value:.6g}"))] for value in (*slips, -7.5)]
    elif flow.form in ("pick", "lasso"):
        ids = flow.evidence.snapshot("now").ids
        changes = [{"point": ids[row]} if flow.form == "pick" else {"selection": (row,)} for row in range(3)]
        tries = [[Move("edit", (change,)), Move("submit")] for change in changes]
    else:
        return []
    wrong = [moves for moves in tries if not after(flow, moves).verdict(flow.asking).right]
    return wrong if flow.asking == "explanation" else wrong[:1]


def complete_step(learner, flow, look):
    look(flow, flow.phase)
    while asked := flow.asking:
        for number, moves in enumerate(wrong_answers(flow), 1):
            for move in moves:
                flow = make(learner, flow, move)
            if flow.asking == asked:
                assert "✗" in learner.text("feedback"), flow.place
                look(flow, f"{flow.phase}-wrong-{number}")
        for move in right_moves(flow) if flow.asking == asked else ():
            flow = make(learner, flow, move)
        assert learner.page.locator("#guide .phase strong").text_content().lower() == flow.phase, flow.place
        look(flow, flow.phase)
    return flow


def complete(learner, lesson, look, places=()):
    """`look(flow, moment)` is called at each stop."""
    flow = Flow.begin(lesson)
    learner.open(f"?lesson={lesson.id}")
    for place in places or lesson.steps:
        if place != flow.place:
            learner.page.locator(f"#step-{place}" if places else "#next").click()
            flow = flow.go(place)
        flow = complete_step(learner.settle(), flow, look)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lesson")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", nargs="+", default=())
    parser.add_argument("--phone", action="store_true")
    parser.add_argument("--whole", action="store_true", help="the whole page, not just the window")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--lessons", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    lesson, shots = load_course(options.lessons)[options.lesson], count(1)

    def look(flow, moment):
        path = options.folder / f"{next(shots):02}-{flow.place}-{moment}.png"
        learner.page.screenshot(path=path, full_page=options.whole)
        print(path, *faults(learner, flow.step), sep="  ! ")

    own = ["--lessons", options.lessons] if options.lessons else []
    with Server("serve", *own) as server, sync_playwright() as playwright:
        size, scheme = PHONE if options.phone else LAPTOP, "dark" if options.dark else "light"
        learner = Learner(launch(playwright), server.url, size, color_scheme=scheme, reduced_motion="reduce")
        try:
            complete(learner, lesson, look, options.steps)
        finally:
            print(*learner.complaints, server.log(), sep="\n")


if __name__ == "__main__":
    main()
