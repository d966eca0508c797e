"""A teacher, a projector and three students, through a paced experiment."""

import pytest
from playwright.sync_api import expect

from classroom.pages import RIGHT_EXPLANATION, RIGHT_PREDICTION, WRONG_PREDICTION
from classroom.school import School, rows_of
from learner import PHONE

MARKUP = "<img src=x>Cy"
expect.set_options(timeout=30_000)


@pytest.fixture
def school(tmp_path):
    with School(tmp_path / "classes.sqlite") as running:
        yield running


def shows(learner, region, text):
    expect(learner.page.locator(f"#{region}")).to_contain_text(text)


def is_sound(*learners):
    for learner in learners:
        assert learner.axe() == []
        assert learner.clipped() == []


def join(learner, name):
    learner.page.get_by_label("Your name").fill(name)
    return learner.click("Join")


def test_a_teacher_and_three_students_go_through_a_paced_experiment(school, new_learner):
    teacher = new_learner(school.url).open(school.teacher_link)
    expect(teacher.page).to_have_url(f"{school.url}?class=teacher")
    wall_link = teacher.page.get_by_role("link", name="Projector view").get_attribute("href")
    wall, ana = new_learner(school.url).open(wall_link), new_learner(school.url, size=PHONE).open()
    is_sound(teacher, wall, ana)
    ana.page.get_by_label("Class code").fill(wall.page.locator(".class-code").inner_text())
    join(ana, "Ana")
    ben, cy = (join(new_learner(school.url).open(school.join_query), name) for name in ("Ben", MARKUP))
    students = (ana, ben, cy)
    shows(teacher, "class-grid", MARKUP)

    ana.page.get_by_role("status").scroll_into_view_if_needed()
    teacher.click("Hold the class")
    expect(ana.page.locator("[data-calls]")).to_be_in_viewport()
    for student, choice in zip(students, (RIGHT_PREDICTION, WRONG_PREDICTION, WRONG_PREDICTION), strict=True):
        shows(student, "guide", "Class vote")
        expect(student.page.get_by_role("slider", name="Neighbors")).to_be_disabled()
        shows(student.choose(choice), "guide", "Your vote is saved")
    shows(wall, "page", "3 of 3 voted")
    shows(teacher, "pace", "3 of 3 voted")
    is_sound(teacher, wall, ana, ben)

    teacher.click("Vote again")
    for student in students:
        shows(student, "guide", "Class vote 2")
        student.choose(RIGHT_PREDICTION)
    teacher.click("Close the vote")
    shows(wall, "page", "Now try it")
    assert not any(word in wall.page.content() for word in ("✓ Right", ">Ana<", ">Ben<", school.secret))
    for student in (ana, ben):
        shows(student, "guide", "Try it")
        shows(student.set("Neighbors", 6).choose(RIGHT_EXPLANATION), "guide", "Your teacher will move")
    teacher.click("Reveal the answer")
    expect(wall.page.locator("li.right")).to_contain_text("was 1")
    shows(cy, "guide", "Your teacher reveals")
    is_sound(wall, cy)
    teacher.click("Reveal why")
    shows(wall, "page", "2 of 3 answered")

    shows(teacher.click("Ben"), "class-side", "Neighbors 6")
    is_sound(teacher)
    with teacher.page.expect_download() as download:
        teacher.click("Export answers")
    rows = rows_of(download.value.path().read_text(encoding="utf-8"))
    assert [(row["kind"], row["right"], row["vote"]) for row in rows if row["student"] == "Ben"] == [
        ("prediction", "no", "1"),
        ("prediction", "yes", "2"),
        ("explanation", "yes", ""),
    ]
    is_sound(teacher.click("Release").click("Practice").click("Manage"))

    teacher.open("?lesson=explore&data=bridge&neighbors=5&class=lab").click("Send to every screen")
    for student in students:
        expect(student.page.get_by_role("status")).to_have_text(teacher.status)
    is_sound(teacher, ana)
    shows(ana.click("Back to my work", "link"), "guide", "✓ Yes")


def test_a_student_carries_on_after_a_restart_and_on_another_device(school, new_learner):
    ana = join(new_learner(school.url).open(school.join_query), "Ana").choose(0).set("Neighbors", 5)
    status = ana.status
    with ana.page.expect_event("load"):
        school.kill()
        school.start()
    assert ana.settle().status == status
    ana.complaints[:] = [line for line in ana.complaints if "ERR_CONNECTION" not in line]
    is_sound(ana.click("Ana", "link"))

    phone = new_learner(school.url, size=PHONE).open("?class=teacher")
    shows(phone, "page", "private link")
    is_sound(phone)
    phone.open().page.get_by_label("Personal code").fill(ana.text("personal"))
    assert phone.click("Continue my work").status == status
    is_sound(phone.open("?lesson=practice"))
