"""A lecture: every kind of step in a class, the wall, the teacher's lab, and nobody's work lost to either."""

from html import unescape
from pathlib import Path

import pytest

from classroom.pages import COURSE, RIGHT_PREDICTION, Classroom, uploaded
from classroom.school import LESSON, rows_of, sees
from protocol import Client, in_a_loop
from umap_lab.classroom.splits import follow_splits
from umap_lab.cli import main
from umap_lab.core.types import InputError
from umap_lab.teaching.course import load_lesson, read_lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.solving import right_moves

OWN = "every-kind"
FILES = load_lesson(Path(__file__).parents[1] / "homework" / f"{OWN}.toml").files
MORE_STEPS = b"""
[[steps]]
id = "guess"
title = "Guess"
start = "few"
goal = "many"
question = "Which point of the other group will A keep first?"
pick = { points = ["D"] }
task = "Take Neighbors to 4."

[[steps]]
id = "goal"
title = "Goal"
start = "few"
goal = "many"
text = "Two groups of three."
task = "Join them."
"""


@pytest.fixture
def hall(tmp_path):
    lesson = read_lesson(OWN, {**FILES, f"{OWN}.toml": FILES[f"{OWN}.toml"] + MORE_STEPS})
    made = Classroom(tmp_path / "classes.sqlite", {OWN: lesson, **COURSE})
    yield made
    made.room.store.close()


def held_at(hall, step):
    teacher, students = hall.teacher(), [hall.student(name) for name in ("Ana", "Ben", "Cy")]
    teacher.do("hold", page=OWN, step=step)
    for student in students:
        student.look()
    return teacher, hall.projector(), *students


def counts_on(wall):
    return sorted(label.text for label in wall.look().plots["source"].labels if label.text.endswith("×"))


def test_reveal_plays_the_outcome_and_nothing_shows_it_sooner(classroom):
    teacher, wall = classroom.teacher(), classroom.projector()
    teacher.do("hold", page=LESSON, step="fitting")
    for stage in ("try", "revealed"):
        before = wall.look().plots["map"]
        assert before.settings["iterations"] == 0 and not before.autoplay
        teacher.do("advance", stage=stage)
    after = wall.look().plots["map"]
    assert after.settings["iterations"] == 200 and after.autoplay
    assert wall.do("film", plot="map")["film"]


def test_the_wall_tells_the_story_behind_a_question_and_names_a_solution_only_at_reveal(hall):
    teacher, wall, *_ = held_at(hall, "goal")
    assert "Two groups of three. Join them." in wall.text("guide")
    assert "right answer" not in wall.text("guide")
    teacher.do("advance", stage="revealed")
    assert "One right answer: Neighbors 4" in wall.text("guide")
    teacher.do("hold", page=OWN, step="pick")
    teacher.do("advance", stage="revealed")
    assert "One right answer: F" in wall.text("guide")


def test_a_vote_by_picking_is_drawn_without_names_and_counts_the_last_pick(hall):
    teacher, wall, ana, ben, cy = held_at(hall, "guess")
    for student, row in ((ana, 5), (ana, 3), (ben, 3), (cy, 4)):
        student.do("pick", row=row)
        student.vote()
    assert "Your vote for D is saved" in ana.text("guide")
    assert counts_on(wall) == ["1×", "2×"]
    teacher.do("switch", name="bars", on=False)
    assert counts_on(wall) == []
    teacher.do("advance", stage="revealed")
    assert "D ✓ Right 2 of you E 1 of you" in wall.text("guide")
    assert "Ana" not in repr(wall.frames)


def test_lassos_are_judged_counted_and_drawn(hall):
    teacher, wall, ana, ben, _ = held_at(hall, "lasso")
    for student, rows in ((ana, [0, 1, 2]), (ben, [2, 3]), (ben, [0, 1, 2])):
        student.do("select", rows=rows)
        student.do("submit")
    assert counts_on(wall) == ["1×", "1×", "1×", "2×"]
    assert "The points asked for ✓ Right 1 2 Other points 1 0" in teacher.text()
    assert [(row["kind"], row["right"]) for row in hall.exported()][1:] == [
        ("attempt", "no"),
        ("attempt", "yes"),
    ]


def test_dragged_layouts_lie_under_the_walls_map(hall):
    teacher, wall, ana, *_ = held_at(hall, "drag")
    for move in right_moves(Flow.begin(hall.site.course[OWN], "drag")):
        ana.do("drag", **dict(zip(("on", "row", "x", "y"), move.arguments, strict=True)))
    dots = wall.look().plots["map"].dots
    rows = [dot.row for dot in dots]
    assert rows.count(None) == 6 and rows[:6] == [None] * 6 and rows[-6:] == list(range(6))
    assert "Reached the goal 1" in teacher.text()


def test_a_free_answer_reaches_the_wall_only_when_chosen_and_stays_text(hall):
    teacher, wall, ana, ben, _ = held_at(hall, "write")
    ana.do("write", text="<i>Near</i> *stays* {few.loss}")
    ben.do("write", text="Something rude")
    assert "2 of 3 answered" in wall.text("guide") and "Near" not in repr(wall.frames)
    teacher.do("show_note", student=1, attempt=1, on=True)
    ana.do("withdraw")
    ana.do("write", text="Swapped for something rude")
    for page in (wall.html("guide"), teacher.html()):
        assert "&lt;i&gt;Near&lt;/i&gt; *stays* {few.loss}" in page
    assert "rude" not in repr(wall.frames) and "Ana" not in repr(wall.frames)
    teacher.do("remove", student=1)
    assert "Near" not in wall.text("guide")


@pytest.mark.parametrize(("length", "room_for"), [(20, 6), (600, 3)])
def test_the_wall_takes_no_more_free_answers_than_it_can_show(hall, length, room_for):
    teacher, wall, *students = held_at(hall, "write")
    students += [hall.student(name) for name in "DEFG"]
    for student in students:
        student.do("write", text="x" * length)
    for number in range(1, room_for + 1):
        teacher.do("show_note", student=number, attempt=1, on=True)
    with pytest.raises(InputError, match="no room"):
        teacher.do("show_note", student=7, attempt=1, on=True)
    teacher.do("remove", student=1)
    teacher.do("show_note", student=7, attempt=1, on=True)
    assert wall.html("guide").count("<blockquote>") == room_for


def test_a_clicker_takes_the_class_through_stages_and_steps_from_the_teachers_browser_only(hall):
    teacher, stranger, ana, *_ = held_at(hall, "look")
    wall = teacher.visit(f"?class=projector&key={hall.room.info.projector}")
    assert "Your teacher will move the class on" in ana.text("guide")
    with pytest.raises(InputError, match="together"):
        ana.do("step_through", by=1)
    seen = []
    for page, by in ((stranger, 1), (wall, 1), (wall, 1), (teacher, 1), (wall, 1), (wall, -1)):
        page.do("step_through", by=by)
        seen.append(f"{hall.room.pace.hold.step} {hall.room.pace.hold.stage}")
    assert seen == [
        "look try",
        "forecast vote",
        "forecast try",
        "forecast revealed",
        "pick try",
        "forecast vote",
    ]


def test_the_wall_mirrors_the_teachers_lab_until_the_next_hold(classroom):
    teacher, wall = classroom.teacher(), classroom.projector()
    lab = teacher.visit("?lesson=explore&data=bridge")
    assert "Class code" in wall.text()
    lab.do("mirror", on=True)
    lab.do("edit", name="neighbors", value=5)
    assert wall.text("status") == lab.text("status") and "Neighbors 5" in wall.text("guide")
    teacher.do("hold", page=LESSON, step="neighbors")
    lab.do("edit", name="neighbors", value=6)
    assert "Predict" in wall.text("guide") and "Show on the wall" in lab.text("heading")


def test_only_the_lab_on_the_wall_aims_it(classroom):
    teacher, wall = classroom.teacher(), classroom.projector()
    idle, lab = teacher.visit("?lesson=explore"), teacher.visit("?lesson=explore&data=bridge")
    lab.do("mirror", on=True)
    for page, zoom in ((lab, 3), (idle, 5)):
        page.do(
            "aim", aims={"map": {"turn": {"yaw": 0, "pitch": 0}, "focus": {"x": 1, "y": 2, "zoom": zoom}}}
        )
    lab.do("edit", name="neighbors", value=5)
    assert wall.text("status") == lab.text("status") and '"zoom":3.0' in unescape(wall.html("guide"))


def test_an_upload_with_its_pins_and_every_steps_progress_outlast_a_hold_and_a_sent_lab(classroom):
    ana, ben, teacher = uploaded(classroom.student()), classroom.student("Ben"), classroom.teacher()
    ben.do("predict", choice=0)
    ben.do("edit", name="neighbors", value=5)
    ben.do("go", step="min-distance")
    ben.do("predict", choice=1)
    ben.do("edit", name="min_dist", value=0.4)
    before = [
        (page.look().regions["guide"], page.look().regions["status"], page.look().moment)
        for page in (ana, ben)
    ]
    for step in ("fitting", "neighbors"):
        teacher.do("hold", page=LESSON, step=step)
        assert all("Class vote" in page.text("guide") for page in (ana, ben))
    teacher.visit("?lesson=explore&data=bridge").do("send_to_class", closes_vote=True)
    assert all("From your teacher" in page.text("heading") for page in (ana, ben))
    teacher.do("take_back")
    teacher.do("release")
    after = [
        (page.look().regions["guide"], page.look().regions["status"], page.look().moment)
        for page in (ana, ben)
    ]
    assert after == before and len(ana.visitor.page.pins) == 1
    ben.do("go", step="neighbors")
    assert "You predicted" in ben.text("guide") and "Neighbors 5" in ben.text("status")


def test_a_lab_from_before_the_vote_cannot_close_it_unwarned(classroom):
    teacher = classroom.teacher()
    lab = teacher.visit("?lesson=explore")
    unwarned = lab.visitor.news()
    teacher.do("hold", page=LESSON, step="neighbors")
    with pytest.raises(InputError, match="would close it"):
        lab.visitor.act("send_to_class", {})
    assert classroom.room.pace.voting
    assert lab.visitor.news() != unwarned and "data-confirm" in lab.html("heading")


def test_signing_out_ends_every_tab_of_the_teacher(classroom):
    teacher = classroom.teacher()
    second, lab = teacher.visit(), teacher.visit("?lesson=explore")
    teacher.do("sign_out")
    for page, action in ((second, "release"), (lab, "send_to_class")):
        with pytest.raises(InputError, match="signed out"):
            page.do(action)
        assert "signed out" in page.text() and classroom.room.info.secret not in page.stored.values()
    assert "Self-paced" in classroom.teacher().text()


@in_a_loop
async def test_a_second_tap_from_the_same_screen_does_nothing(school):
    async def twice(client, first, second):
        moment = client.parts["moment"]
        await client.do(first.pop("do"), moment=moment, **first)
        assert (await client.do(second.pop("do"), moment=moment, **second))["stale"]

    ana, teacher = (
        await Client(school.url).open(f"{school.join_query}&lesson={LESSON}"),
        await school.teacher(),
    )
    await twice(ana, {"do": "join", "name": "Ana"}, {"do": "predict", "choice": 0})
    for steps in (("neighbors", "min-distance"), ("min-distance", "fitting")):
        await twice(teacher, *({"do": "hold", "page": LESSON, "step": step} for step in steps))
    assert "Experiment 2" in await sees(ana, "guide", "ballot-min-distance")
    assert "saved" not in ana.region("heading").replace('id="saved"', "")


def test_student_ids_are_asked_of_everyone_and_reach_the_gradebook(classroom, tmp_path):
    ana, teacher = classroom.student(), classroom.teacher()
    ana.do("predict", choice=RIGHT_PREDICTION)
    guide = ana.html("guide")
    teacher.do("switch", name="asks_id", on=True)
    assert "asks for your student id" in ana.text()
    ana.do("identify", student_id=" 00123 ")
    assert ana.html("guide") == guide
    with pytest.raises(InputError, match="student id"):
        classroom.student("Ben")
    classroom.student("Ben", student_id="789")
    classroom.restart()
    text = classroom.teacher().do("download", kind="gradebook", lessons=[LESSON])["download"]["text"]
    assert [(row["id"], row["total"], row["maximum"]) for row in rows_of(text)] == [
        ("00123", "1", "8"),
        ("789", "0", "8"),
    ]
    words = [
        "export",
        "Period 3",
        "--store",
        str(classroom.path),
        "--gradebook",
        str(tmp_path / "points.csv"),
    ]
    assert main(words) == 0 and (tmp_path / "points.csv").read_text(encoding="utf-8") == text


def test_a_class_of_format_1_earns_its_points(tmp_path):
    store = Path(__file__).with_name("format-1.sqlite")
    assert (
        main(["export", "Period 3", "--store", str(store), "--gradebook", str(tmp_path / "points.csv")]) == 0
    )
    rows = rows_of((tmp_path / "points.csv").read_text(encoding="utf-8"))
    assert [(row["name"], row["total"]) for row in rows] == [("Ben", "0"), ("Zoë", "3")]


def test_answers_follow_a_step_into_the_lesson_that_was_split_off(hall):
    _, _, ana, *_ = held_at(hall, "write")
    ana.do("write", text="Words")
    text = FILES[f"{OWN}.toml"].replace(b"format = 2", b'format = 2\nsplit_from = ["every-kind"]')
    follow_splits({"part-two": read_lesson("part-two", {**FILES, "part-two.toml": text})}, [ana.student])
    assert ana.student.said("part-two", "write", "note") and ana.student.work.finished >= {
        ("part-two", "write")
    }
