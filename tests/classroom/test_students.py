"""Joining, coming back, and the bounds on both."""

import pytest
from markupsafe import escape

from classroom.pages import COURSE, RIGHT_EXPLANATION, WRONG_PREDICTION, Classroom
from umap_lab.classroom import limits, room
from umap_lab.classroom.codes import spaced
from umap_lab.classroom.names import LONGEST_NAME
from umap_lab.classroom.pacing import stages_of
from umap_lab.core.types import InputError


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    return now


def test_the_door_says_what_the_teacher_sees_and_needs_the_class_code(classroom):
    door = classroom.open("?lesson=explore")
    assert "Your teacher will see" in door.text()
    assert classroom.room.info.code not in repr(door.frames)
    with pytest.raises(InputError, match="not this class's code"):
        door.do("join", name="Ana", code="222222")
    door.do("join", name="Ana", code=f" {spaced(classroom.room.info.code).lower()}")
    assert "Open lab" in door.text("heading")
    assert spaced(door.student.code) in door.message


def test_a_reload_a_restart_and_a_personal_code_all_lead_to_the_same_place(classroom):
    ana = classroom.student()
    ana.do("go", step="min-distance")
    ana.do("predict", choice=0)
    ana.do("edit", name="min_dist", value=0.4)
    assert ana.visit().look().regions == ana.look().regions
    classroom.restart()
    assert classroom.open("", ana.stored).look().regions == ana.look().regions
    phone = classroom.open()
    phone.do("come_back", code=spaced(ana.student.code).lower())
    assert phone.look().regions == ana.look().regions
    assert len(classroom.room.students) == 1


def test_a_namesake_is_another_student_with_other_exercises(classroom):
    first = classroom.student("Sam")
    first.do("predict", choice=0)
    second = classroom.student("Sam")
    assert "You predicted" not in second.text("guide")
    assert first.student.seed != second.student.seed
    exercises = [page.visit("?lesson=practice&seed=1").look().plots["source"] for page in (first, second)]
    assert repr(exercises[0]) != repr(exercises[1])
    assert "Sam #1" in classroom.teacher().text()
    assert [row["student_id"] for row in classroom.exported("summary")] == ["1", "2"]


def test_two_classes_in_one_store_share_nothing(classroom):
    ana, other = classroom.student(), Classroom(classroom.path, name="Period 4")
    assert "Join Period 4" in other.open("", ana.stored).text()
    assert "private link" in other.open(f"?class=teacher&key={classroom.room.info.secret}").text()
    with pytest.raises(InputError, match="Nobody in this class"):
        other.open().do("come_back", code=ana.student.code)
    other.teacher().do("delete_class")
    other.room.store.close()
    classroom.restart()
    assert len(classroom.room.students) == 1


def test_two_windows_follow_each_other_and_never_answer_twice(classroom):
    laptop = classroom.student()
    phone = laptop.visit()
    laptop.do("predict", choice=0)
    with pytest.raises(InputError, match="moved on"):
        phone.visitor.act("predict", {"choice": 1})
    assert "You predicted" in phone.text("guide")
    phone.do("predict", choice=0)
    assert len(classroom.exported()) == 1


def test_leaving_frees_the_device_and_keeps_the_work(classroom):
    ana = classroom.student()
    ana.do("predict", choice=0)
    me = ana.visit("?class=me")
    assert spaced(ana.student.code) in me.text()
    me.do("leave")
    assert "Join Period 3" in me.visit().text()
    assert len(classroom.exported()) == 1


@pytest.mark.parametrize(
    "query", ["?lesson=nothing", "?lesson=explore&neighbors=x", "?class=sent", "?step=x"]
)
def test_a_bad_link_leads_to_the_students_own_place(classroom, query):
    ana = classroom.student()
    ana.do("go", step="fitting")
    assert "Experiment 3" in ana.visit(query).text("guide")


@pytest.mark.parametrize("lesson", COURSE.values(), ids=COURSE)
def test_the_first_step_of_every_lesson_can_be_held_revealed_and_sent(classroom, lesson):
    teacher, ana, wall = classroom.teacher(), classroom.student(), classroom.projector()
    step = next(iter(lesson.steps.values()))
    teacher.do("hold", page=lesson.id, step=step.id)
    if step.predictions or step.forecast:
        ana.vote(choice=0, value="1")
    for stage in stages_of(step)[1:]:
        teacher.do("advance", stage=stage)
        assert ("Your teacher reveals" in ana.text("guide")) == (stage != "try" and bool(ana.student.answers))
    assert escape(step.title) in wall.html("guide") and wall.html("views")
    teacher.do("open_student", student=1)
    teacher.visit(f"?lesson={lesson.id}").do("send_to_class")
    assert "From your teacher" in ana.text("heading")


@pytest.mark.parametrize("name", ["", " \t", "x" * (LONGEST_NAME + 1), "a\0b", "\x1b[2J", "\u200b\u202e"])
def test_a_bad_name_is_refused(classroom, name):
    with pytest.raises(InputError, match="name"):
        classroom.student(name)
    assert classroom.room.students == {}


def test_a_full_or_closed_class_takes_nobody_new_but_takes_its_own_back(classroom, monkeypatch):
    monkeypatch.setattr(room, "MOST_STUDENTS", 2)
    ana, _ = classroom.student("x" * LONGEST_NAME), classroom.student()
    with pytest.raises(InputError, match="full"):
        classroom.student()
    classroom.teacher().do("remove", student=2)
    classroom.teacher().do("switch", name="joinable", on=False)
    with pytest.raises(InputError, match="closed"):
        classroom.student()
    classroom.open().do("come_back", code=ana.student.code)
    assert list(classroom.room.students) == [1]


def test_one_page_gets_ten_tries_at_codes(classroom, clock):
    door = classroom.open()
    for letter in "ABCDEFGHJK":
        with pytest.raises(InputError, match="Nobody"):
            door.do("come_back", code=letter * 8)
    with pytest.raises(InputError, match="Too many"):
        door.do("come_back", code="M" * 8)


def test_fresh_pages_get_no_more_tries_and_shut_no_classmate_out(classroom, clock):
    code = classroom.student().student.code
    near, far = code[:7] + "23"[code[7] == "2"], "23"[code[0] == "2"] + code[1:]
    for guess, refusal in [*[(near, "Nobody")] * 5, (near, "Too many"), (code, "Too many")]:
        with pytest.raises(InputError, match=refusal):
            classroom.open().do("come_back", code=guess)
    clock[0] += 60
    for _ in range(10):
        with pytest.raises(InputError):
            classroom.open().do("come_back", code=far)
        classroom.open().do("come_back", code=code)


def test_a_flood_of_answers_is_refused_until_it_pauses(classroom, clock):
    ana, ben = classroom.student(), classroom.student("Ben")
    for _ in range(60):
        ana.visitor.act("predict", {"choice": WRONG_PREDICTION})
        ana.visitor.act("withdraw", {})
    with pytest.raises(InputError, match="too many answers"):
        ana.visit().do("predict", choice=0)
    ben.do("predict", choice=0)
    clock[0] += 1
    ana.do("predict", choice=0)
    assert [len(page.student.answers) for page in (ana, ben)] == [61, 1]


def test_an_explanation_out_of_turn_is_refused_and_not_kept(classroom):
    with pytest.raises(InputError, match="before you explain"):
        classroom.student().do("explain", choice=RIGHT_EXPLANATION)
    assert classroom.exported() == []
