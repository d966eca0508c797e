"""A teacher, a projector and three students, through a paced experiment."""

import pytest
from playwright.sync_api import expect

from classroom.pages import RIGHT_EXPLANATION, RIGHT_PREDICTION, WRONG_PREDICTION
from classroom.school import LESSON, School, rows_of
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
    learner.page.get_by_role("button", name="Join").dblclick()
    expect(learner.page.locator(".class-me")).to_be_visible()
    return learner.settle()


def test_a_teacher_and_three_students_go_through_a_paced_experiment(school, new_learner):
    teacher = new_learner(school.url).open(school.teacher_link)
    expect(teacher.page).to_have_url(f"{school.url}?class=teacher")
    wall_link = teacher.page.get_by_role("link", name="Projector view").get_attribute("href")
    wall, ana = (
        new_learner(school.url).open(wall_link),
        new_learner(school.url, size=PHONE).open(f"?lesson={LESSON}"),
    )
    is_sound(teacher, wall, ana)
    ana.page.get_by_label("Class code").fill(wall.page.locator(".class-code").inner_text())
    join(ana, "Ana")
    ben, cy = (
        join(new_learner(school.url).open(f"{school.join_query}&lesson={LESSON}"), name)
        for name in ("Ben", MARKUP)
    )
    students = (ana, ben, cy)
    shows(teacher, "class-grid", MARKUP)

    ana.page.get_by_role("status").scroll_into_view_if_needed()
    teacher.click("Eight points").page.get_by_role("button", name="Hold the class").dblclick()
    expect(ana.page.locator("[data-calls]")).to_be_in_viewport()
    for student, choice in zip(students, (RIGHT_PREDICTION, WRONG_PREDICTION, WRONG_PREDICTION), strict=True):
        shows(student, "guide", "Class vote")
        expect(student.page.get_by_role("slider", name="Neighbors", include_hidden=True)).to_be_disabled()
        shows(student.choose(choice), "guide", "Your vote is saved")
    shows(wall, "guide", "3 of 3 voted")
    shows(teacher, "pace", "3 of 3 voted")
    is_sound(teacher, wall, ana, ben)

    teacher.click("Vote again")
    for student in students:
        shows(student, "guide", "Class vote 2")
        student.choose(RIGHT_PREDICTION)
    teacher.page.keyboard.press("PageDown")  # A clicker closes the vote.
    shows(wall, "guide", "Your turn")
    assert not any(
        word in wall.page.evaluate("lab.root.innerHTML")
        for word in ("✓ Right", ">Ana<", ">Ben<", school.secret)
    )
    for student in (ana, ben):
        shows(student, "guide", "Still to do")
        shows(student.set("Neighbors", 6).choose(RIGHT_EXPLANATION), "guide", "Your teacher will move")
    teacher.click("Reveal the answer")
    expect(wall.page.locator("li.right")).to_contain_text("was 1")
    shows(cy, "guide", "Your teacher reveals")
    is_sound(wall, cy)
    teacher.click("Reveal why")
    shows(wall, "guide", "2 of 3 answered")

    shows(teacher.click("Ben"), "class-side", "Neighbors 6")
    is_sound(teacher)
    with teacher.page.expect_download() as download:
        teacher.click("Export…").click("Export answers")
    rows = rows_of(download.value.path().read_text(encoding="utf-8"))
    assert [(row["kind"], row["right"], row["vote"]) for row in rows if row["student"] == "Ben"] == [
        ("prediction", "no", "1"),
        ("prediction", "yes", "2"),
        ("attempt", "yes", ""),
        ("explanation", "yes", ""),
    ]
    is_sound(teacher)
    teacher.page.keyboard.press("Escape")
    is_sound(teacher.click("Release").click("Practice").click("Manage"))

    teacher.open("?lesson=explore&data=bridge&neighbors=5&class=lab").click("Send to every screen")
    for student in students:
        expect(student.page.get_by_role("status")).to_have_text(teacher.status)
    assert teacher.axe() == []
    is_sound(ana)
    shows(ana.click("Back to my work"), "guide", "✓ Yes")


def test_the_wall_follows_the_zoom_and_turning_of_the_teachers_lab(school, new_learner):
    teacher = new_learner(school.url).open(school.teacher_link)
    wall_link = teacher.page.get_by_role("link", name="Projector view").get_attribute("href")
    teacher.open("?lesson=explore&data=mammoth&method=pca&class=lab").click("Show on the wall")
    teacher.page.evaluate("lab.plots.get('source').turnBy(1, 0.2)")
    teacher.page.evaluate("lab.plots.get('map').lookAt({x: 1, y: 2}, 4)")

    wall = new_learner(school.url, size=(1024, 768)).open(wall_link)
    yaw = teacher.page.evaluate("lab.plots.get('source').turn.yaw")
    wall.page.wait_for_function(f"() => Math.abs(lab.plots.get('source').turn.yaw - {yaw}) < 1e-9")
    wall.page.wait_for_function("() => Math.abs(lab.plots.get('map').zoom - 4) < 1e-6")
    assert wall.page.evaluate("[lab.plots.get('map').eye.x, lab.plots.get('map').eye.y]") == [1, 2]

    teacher.click("Show all points")
    wall.page.wait_for_function("() => lab.plots.get('map').zoom === 1")
    teacher.open("?class=teacher").click("Eight points").click("Hold the class")
    shows(wall, "guide", "Predict")
    assert wall.settle().page.evaluate("lab.plots.get('source').turn.yaw") == pytest.approx(yaw - 1)


def test_a_half_typed_answer_outlasts_a_hold_and_a_sent_lab(school, new_learner):
    teacher = new_learner(school.url).open(school.teacher_link)
    ana = join(new_learner(school.url).open(f"{school.join_query}&lesson=practice"), "Ana")
    ana.page.evaluate("lab.send({do: 'choose_kind', kind: 'weight'})")
    ana.page.locator("form.answer input").fill("0.4")
    teacher.click("Eight points").click("Hold the class")
    teacher.page.on("dialog", lambda dialog: dialog.accept())
    expect(ana.page.locator("form.answer")).to_have_count(0)
    teacher.open("?lesson=explore&data=bridge&class=lab").click("Send to every screen")
    shows(ana, "heading", "From your teacher")
    teacher.open("?class=teacher").click("Release").click("Send them back")
    expect(ana.page.locator("form.answer input")).to_have_value("0.4")


def test_a_student_carries_on_after_a_restart_and_on_another_device(school, new_learner):
    ana = (
        join(new_learner(school.url).open(f"{school.join_query}&lesson={LESSON}"), "Ana")
        .choose(0)
        .set("Neighbors", 5)
    )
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
