"""A class on one server, on loopback. Students speak the real protocol, and the teacher has a real browser.

python tests/benchmarks/whole_class.py [PART ...]
"""

import asyncio
import itertools
import random
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
from measuring import run_parts, show, spread, timed
from playwright.async_api import async_playwright
from tornado.httpclient import AsyncHTTPClient

from classroom.pages import COURSE, WRONG_EXPLANATIONS, Classroom
from classroom.school import LESSON, NAME, School, exported, sees, vote
from homework.making import assigned, hand_in
from learner import FIND_LAB, LAPTOP, launch
from serving import COMMAND
from umap_lab.classroom.answers import lesson_answer
from umap_lab.classroom.limits import MOST_STUDENTS

SECONDS = 20
ANSWERS_EACH = 100
SHOWN = "(word) => lab.root.querySelector('#student-1').textContent.includes(word)"


def moves(chance):
    """Four in seven are answers."""
    while True:
        yield "predict", {"choice": chance.randrange(4)}
        yield "edit", {"name": "point", "value": f"P{chance.randint(2, 8)}"}
        yield "edit", {"name": "neighbors", "value": chance.choice([4, 5])}
        yield "edit", {"name": "neighbors", "value": 6}
        yield from (("explain", {"choice": choice}) for choice in WRONG_EXPLANATIONS)
        yield "withdraw", {}


async def work(student, chance, pause, end, trips):
    """Returns how many answers were acknowledged."""
    answers = 0
    await asyncio.sleep(pause * chance.random())
    for action, arguments in itertools.takewhile(lambda _: time.perf_counter() < end, moves(chance)):
        with timed(trips):
            assert not (await student.do(action, **arguments)).get("refused"), student.message
        answers += action in ("predict", "explain") or arguments.get("value") == 6
        await asyncio.sleep(pause * chance.uniform(0.5, 1.5) - trips[-1])
    return answers


async def watch(student, page, end, lags):
    """From the first student's click until the teacher's grid shows it."""
    answers = 0
    while time.perf_counter() < end:
        for action, arguments, word in (("predict", {"choice": 0}, "Try"), ("withdraw", {}, "Predict")):
            await asyncio.sleep(random.uniform(0.3, 0.8))
            with timed(lags):
                await student.do(action, **arguments)
                await page.wait_for_function(SHOWN, arg=word, polling=10, timeout=60_000)
        answers += 1
    return answers


async def working(store, size=100, pause=1):
    with School(store) as school:
        async with async_playwright() as playwright:
            first, *others = [await school.student(f"Student {n}") for n in range(size)]
            page = await (await launch(playwright)).new_page(
                viewport={"width": LAPTOP[0], "height": LAPTOP[1]}
            )
            await page.add_init_script(FIND_LAB)
            await page.goto(school.teacher_link)
            await page.wait_for_selector("#student-1")
            trips, lags, end = [], [], time.perf_counter() + SECONDS
            server = psutil.Process(school.process.pid)
            before = sum(server.cpu_times()[:2])
            answers = await asyncio.gather(
                watch(first, page, end, lags),
                *(work(student, random.Random(n), pause, end, trips) for n, student in enumerate(others)),
            )
            targets = ("p95 75 ms", "1 s", "") if size == 100 else ("p95 300 ms", "", "3 s")
            show(
                f"{size:,} students, an answer or edit every {pause} s, round trip", spread(trips), targets[0]
            )
            show("  actions a second", f"{len(trips) / SECONDS:.0f}")
            spent = sum(server.cpu_times()[:2]) - before
            show("  server CPU for each, with the teacher's page", f"{1000 * spent / len(trips):.1f} ms")
            show("  the teacher's page is behind by", spread(lags))
            show("  and at worst", f"{max(lags):.2f} s", targets[1])
            teacher = await school.teacher()
            lost = sum(answers) - len(await exported(teacher))
            show(f"  lost or doubled, of {sum(answers):,} answers", str(abs(lost)), "0")
            before = sum(server.cpu_times()[:2])
            with timed(waited := []):
                await teacher.do("hold", page=LESSON, step="fitting")
                await asyncio.gather(*(sees(student, "guide", "Class vote") for student in others))
            show("  a held question reaches every screen in", f"{waited[0]:.2f} s", targets[2])
            show("  server CPU for that", f"{sum(server.cpu_times()[:2]) - before:.2f} s")
            with timed(waited := []):
                await asyncio.gather(*(vote(student, choice=0) for student in others))
            show("  everyone votes in the same instant; all are saved in", f"{waited[0]:.2f} s")


async def working_1000(store):
    """The largest class that may join, at a lecture hall's pace."""
    await working(store, MOST_STUDENTS, pause=10)


async def exporting(store, size=100):
    room = Classroom(store).room
    answer = lesson_answer(COURSE[LESSON], "neighbors", "prediction", "join")
    with closing(room.store):
        for student in [room.join(f"Student {n}") for n in range(size)]:
            for attempt in range(ANSWERS_EACH):
                room.store.save(student.id, student.work, answer._replace(attempt=attempt + 1))
        room.store.note_server(room.info.id, 0, "")
    with timed(waited := []):
        subprocess.run(
            [COMMAND, "export", NAME, "--store", store, "-o", store.with_suffix(".csv")],
            check=True,
            capture_output=True,
        )
    show(f"Export {size * ANSWERS_EACH:,} answers of {size:,} students, by command", f"{waited[0]:.2f} s")
    with School(store) as school:
        teacher = await school.teacher()
        with timed(waited):
            await teacher.do("download", kind="answers")
    show("  from the teacher's page", f"{waited[1]:.2f} s")
    show("  size of the store", f"{store.stat().st_size / 2**20:.1f} MB")


async def exporting_1000(store):
    await exporting(store, MOST_STUDENTS)


async def grading(store, size=300):
    """A long week's homework: three lessons, one of them on real data, and an exercise of every kind."""
    file, folder = store.with_name("week.json"), store.with_name("hand-ins")
    lessons = [f"--lesson={name}" for name in (LESSON, "be-the-optimizer", "real-umap") if name in COURSE]
    week = assigned(file, *lessons, "--exercises", 12)
    folder.mkdir()
    for n in range(size):
        (folder / f"{n}.json").write_text(hand_in(week, f"Student {n}", f"s{n}"), encoding="utf-8")
    command = [COMMAND, "grade", file, folder, "-o", store.with_suffix(".csv")]
    before = sum(psutil.Process().cpu_times()[2:4])
    with timed(waited := []):
        subprocess.run(command, check=True, capture_output=True)
    show(f"Grade {size} hand-ins of {len(lessons)} lessons and 12 exercises", f"{waited[0]:.1f} s", "20 s")
    show("  CPU for that", f"{sum(psutil.Process().cpu_times()[2:4]) - before:.1f} s")


if __name__ == "__main__":
    AsyncHTTPClient.configure(None, max_clients=200)
    for part in run_parts([working, exporting, grading, working_1000, exporting_1000]):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(part(Path(folder) / "classes.sqlite"))
