"""What the teacher sees and does."""

import re
import time

import pytest
from markupsafe import escape

from classroom.pages import COURSE, RIGHT_EXPLANATION, RIGHT_PREDICTION, WRONG_EXPLANATIONS, WRONG_PREDICTION
from classroom.school import LESSON
from umap_lab.classroom import summaries
from umap_lab.classroom.questions import Question
from umap_lab.classroom.records import Answer
from umap_lab.core.types import InputError
from umap_lab.practice.drill import Drill


def counts(teacher, kind):
    """A row for each choice, with its count in each series."""
    table = re.search(rf'(?s)id="spread-{kind}".*?<tbody>(.*?)</tbody>', teacher.html())[1]
    return [list(map(int, re.findall(r'%">(\d+)<', row))) for row in table.split("</tr>")[:-1]]


def explain(page, *choices):
    page.do("predict", choice=WRONG_PREDICTION)
    page.do("edit", name="neighbors", value=6)
    for choice in choices:
        page.do("explain", choice=choice)


def practice_weights(student):
    """The page, and the exercise on it."""
    page = student.visit("?lesson=practice")
    page.do("choose_kind", kind="weight")
    return page, Drill.begin(student.student.seed).choose("weight").exercise


def test_the_spread_counts_first_predictions_and_final_explanations(classroom):
    ana, ben = classroom.student(), classroom.student("Ben")
    ana.do("predict", choice=RIGHT_PREDICTION)
    ana.do("withdraw")
    explain(ana, WRONG_EXPLANATIONS[0], RIGHT_EXPLANATION)
    explain(ben, *WRONG_EXPLANATIONS)
    teacher = classroom.teacher()
    assert counts(teacher, "prediction") == [
        [int(n in (RIGHT_PREDICTION, WRONG_PREDICTION))] for n in range(4)
    ]
    explanations = counts(teacher, "explanation")
    assert [explanations[n] for n in (*WRONG_EXPLANATIONS, RIGHT_EXPLANATION)] == [[2, 0], [0, 1], [0, 1]]
    assert "1 stuck: Ben (2 wrong explanations)" in teacher.text()
    teacher.do("open_student", student=ben.student.id)
    assert "Neighbors 6" in teacher.text()
    assert [teacher.text().count(mark) for mark in ("✗ Wrong:", "✓ Right: Neighbors 6")] == [3, 1]


def test_the_page_opens_on_the_lesson_that_most_students_are_in(classroom):
    last = list(COURSE)[-1]
    classroom.student().visit(f"?lesson={last}")
    assert f'data-page="{last}" aria-pressed="true"' in classroom.teacher().html()


def test_a_student_who_stands_still_is_stuck_unless_the_teacher_just_moved_the_class(classroom):
    student, now = classroom.student().student, time.time()
    assert summaries.why_stuck(student, now + 100, paced=0) == ""
    assert summaries.why_stuck(student, now + 250, paced=0) == "4 minutes here"
    assert summaries.why_stuck(student, now + 250, paced=now + 200) == ""


def test_rare_forecasts_share_a_bar_and_right_ones_do_only_once_revealed():
    numbers = ["1", "1", "1", "2", "2", "2.01", "3", "4", "5", "6"]
    answers = [Answer("l", "s", "prediction", "?", "", text, text[0] == "2") for text in numbers]

    def bars(revealed):
        spread = summaries.spread(
            Question("l", "s", "prediction", "number", "?", {}, "2"), {"": answers}, revealed
        )
        return {bar.text + "✓" * bar.right: bar.counts[""] for bar in spread.bars}

    assert bars(revealed=False) == {"1": 3, "2": 2, "2.01": 1, "3": 1, "Other answers": 3}
    assert bars(revealed=True) == {"2 or near✓": 3, "1": 3, "3": 1, "4": 1, "5": 1, "Other answers": 1}


def test_practice_is_graded_kept_and_its_slips_counted(classroom):
    ana = classroom.student()
    page, exercise = practice_weights(ana)
    slip = exercise.slips[0]
    page.do("answer", value=exercise.written(slip.answer))
    page.do("hint")
    classroom.restart()
    page = classroom.open("", ana.stored)
    assert "Hint 1" in page.text("guide")
    page.do("answer", value=exercise.written(exercise.answer))
    with pytest.raises(InputError, match="fixed"):
        page.do("reseed", seed="1")
    kept = [(row["right"], row["attempt"], row["slip"], row["hints"]) for row in classroom.exported()]
    assert kept == [("no", "1", slip.name, "0"), ("yes", "2", "", "1")]
    (summary,) = classroom.exported("summary")
    assert [summary[f"exercises{part}"] for part in ("", "_right_first", "_right")] == ["1", "0", "1"]
    assert summary["commonest_slip"] == slip.name
    (teacher := classroom.teacher()).do("view", page="practice")
    assert f"{slip.name} 1 1" in teacher.text()


def test_given_up_exercises_are_tried_and_a_hinted_one_is_no_first_try(classroom):
    ana = classroom.student()
    page = ana.visit("?lesson=practice")
    for action in ("hint", "hint", "hint", "next_exercise", "hint", "hint", "hint"):
        page.do(action)
    page, exercise = practice_weights(ana)
    page.do("hint")
    page.do("answer", value=exercise.written(exercise.answer))
    (teacher := classroom.teacher()).do("view", page="practice")
    assert "Tried First try Solved Status Ana 3 0 1" in teacher.text()


def test_a_held_vote_locks_everything_that_could_show_the_outcome(classroom):
    ana = classroom.student().visit("?lesson=explore")
    classroom.teacher().do("hold", page=LESSON, step="fitting")
    assert "Class vote" in ana.text("guide")
    tries = {
        "edit": {"name": "iterations", "value": 200},
        "choose": {"ref": "loss@200"},
        "go": {"step": "free"},
        "predict": {"choice": 0},
        "film": {},
    }
    for action, arguments in tries.items():
        with pytest.raises(InputError, match="closes the vote"):
            ana.do(action, **arguments)
    for query in (
        "?lesson=explore&data=bridge",
        "?lesson=practice",
        "?class=sent",
        f"?lesson={LESSON}&step=free",
    ):
        assert "Class vote" in ana.visit(query).text("guide")
    assert "Class vote" in classroom.student("Latecomer").text("guide")


def test_vote_discuss_vote_again_and_reveal(classroom):
    teacher, wall = classroom.teacher(), classroom.projector()
    ana, ben, silent = map(classroom.student, ("Ana", "Ben", "Cy"))
    teacher.do("hold", page=LESSON, step="neighbors")
    for page, choice in ((ana, WRONG_PREDICTION), (ben, WRONG_PREDICTION), (ben, RIGHT_PREDICTION)):
        page.vote(choice=choice)
    assert "2 of 3 voted" in wall.text("guide")
    teacher.do("hold", page=LESSON, step="neighbors")
    ben.look()
    with pytest.raises(InputError, match="moved on"):
        ben.do("vote", ballot=f"{LESSON}/neighbors/1", choice=0)
    for page in (ana, ana, ben):
        page.vote(choice=RIGHT_PREDICTION)
    spread = counts(teacher, "prediction")
    assert (spread[WRONG_PREDICTION], spread[RIGHT_PREDICTION]) == ([1, 0], [1, 2])
    teacher.do("advance", stage="try")
    assert "Still to do" in ana.text("guide")
    assert not any(
        re.search('✓|class="right"', frame.regions.get("guide", "")) for frame in [*wall.frames, wall.look()]
    )
    teacher.do("advance", stage="revealed")
    assert "✓ Right 2 (was 1)" in wall.text("guide")
    assert ["reveals" in page.text("guide") for page in (ana, silent)] == [True, False]
    with pytest.raises(InputError, match="together"):
        ana.do("go", step="fitting")
    teacher.do("release")
    ana.look()
    ana.do("go", step="fitting")
    assert [row["vote"] for row in classroom.exported() if row["student"] == "Ana"] == ["1", "2"]


def test_the_wall_can_keep_the_counts_back_while_a_vote_is_open(classroom):
    teacher, wall, ana = classroom.teacher(), classroom.projector(), classroom.student()
    teacher.do("hold", page=LESSON, step="neighbors")
    teacher.do("switch", name="bars", on=False)
    ana.vote(choice=0)
    assert "100%" not in wall.html("guide")
    teacher.do("advance", stage="try")
    assert "100%" in wall.html("guide")


def test_a_hold_and_its_votes_outlast_a_restart(classroom):
    ana = classroom.student()
    classroom.teacher().do("hold", page=LESSON, step="fitting")
    ana.vote(choice=0)
    classroom.restart()
    assert "Your vote is saved" in classroom.open("", ana.stored).text("guide")
    assert "1 of 1 voted" in classroom.teacher().text()


def test_a_sent_lab_reaches_every_screen_and_costs_nobody_their_place(classroom):
    ana, teacher = classroom.student(), classroom.teacher()
    ana.do("predict", choice=0)
    own = ana.html("guide")
    lab = teacher.visit("?lesson=explore&data=bridge&neighbors=5&class=lab")
    lab.do("send_to_class")
    for page in (ana, classroom.student("Latecomer")):
        assert page.text("status") == lab.text("status")
    ana.do("edit", name="neighbors", value=4)
    assert "Neighbors 4" in ana.visit().text("status")
    assert ana.visit(f"?lesson={LESSON}").html("guide") == own
    teacher.do("take_back")
    assert ana.html("guide") == own


@pytest.mark.parametrize("action", [{"student": 1}, {}], ids=["remove", "delete_class"])
def test_removing_erases_from_the_disk_and_shuts_the_door(classroom, action):
    zelda = classroom.student("Zelda Quux")
    zelda.do("predict", choice=0)
    classroom.teacher().do("remove" if action else "delete_class", **action)
    assert re.search("removed you|deleted", zelda.text())
    with pytest.raises(InputError):
        zelda.do("withdraw")
    left = b"".join(path.read_bytes() for path in classroom.path.parent.iterdir())
    assert b"Zelda" not in left
    assert b"The pieces" not in left
    classroom.restart()
    assert "Join Period 3" in classroom.open("", zelda.stored).text()


@pytest.mark.parametrize(
    "name", ["=1+2", "+A1", "-A1", "@SUM(A1)", "<img src=x onerror=f()>", '"><i>$x$ *a*']
)
def test_a_name_stays_text(classroom, name):
    student, teacher = classroom.student(name), classroom.teacher()
    explain(student, *WRONG_EXPLANATIONS)
    teacher.do("open_student", student=1)
    for html in (teacher.html(), student.html("heading"), student.visit("?class=me").html()):
        assert f"<bdi>{escape(name)}</bdi>" in html
        assert not re.search("<img|<i>", html)
    for kind in ("answers", "summary"):
        assert classroom.exported(kind)[0]["student"] == "'" * (name[0] in "=+-@") + name


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("hold", {"page": LESSON, "step": "free"}),
        ("hold", {"page": "practice", "step": ""}),
        ("view", {"page": "nothing"}),
        ("advance", {"stage": "revealed"}),
        ("show_note", {"student": 1, "attempt": 1, "on": True}),
        ("download", {"kind": "gradebook", "lessons": ["nothing"]}),
        ("switch", {"name": "hold", "on": True}),
        ("remove", {"student": 99}),
        ("download", {"kind": "secrets"}),
    ],
)
def test_nonsense_from_the_teachers_page_changes_nothing(classroom, action, arguments):
    teacher = classroom.teacher()
    before = teacher.html()
    with pytest.raises(InputError):
        teacher.do(action, **arguments)
    assert teacher.html() == before
