"""Homework's whole round trip: assign, two students work, hand in, grade."""

import zipfile

from playwright.sync_api import expect

from classroom.pages import RIGHT_EXPLANATION, WRONG_PREDICTION
from homework.making import assigned, rows_in, run
from learner import PHONE
from umap_lab.practice import sets


def opened(learner, file):
    learner.open("?lesson=homework").page.get_by_label("Assignment or hand-in file").set_input_files(file)
    expect(learner.page.locator("#homework-file")).to_have_count(0)
    return learner.settle()


def begun(learner, name, student_id):
    learner.page.get_by_label("Your name").fill(name)
    learner.page.get_by_label("Your student id").fill(student_id)
    return learner.click("Start")


def answer(learner, number):
    learner.page.locator("form.answer input").fill(f"{number:.3f}")
    return learner.click("Check")


def handed_in(learner):
    with learner.page.expect_download() as download:
        learner.click("Back to Week 3").click("Hand in")
    assert "upload it to your course site" in learner.message
    return download.value


def is_sound(learner):
    assert learner.axe() == [] and learner.clipped() == []
    return learner


def test_two_students_work_and_hand_in_and_the_teacher_grades(new_learner, tmp_path, capsys):
    file = tmp_path / "week.json"
    week = assigned(file, "--lesson", "eight-points", "--exercises", 1, "--kind", "union")

    zoe = is_sound(begun(is_sound(opened(new_learner(), file)), "Zoë", "00456"))
    zoe.click("Start Eight points").choose(WRONG_PREDICTION).set("Neighbors", 6)
    zoe.page.reload()
    is_sound(zoe.settle()).choose(RIGHT_EXPLANATION)
    assert "2 of 8 points here" in zoe.text("guide")
    first = handed_in(zoe)
    assert first.suggested_filename == "week-3-00456.json"

    zoe = opened(new_learner(), first.path())  # On another computer
    assert "2 of 9 points" in zoe.text("page")
    answer(zoe.click("Start Exercises"), sets.exercise(week.seed_for("00456"), "union").answer)

    ben = is_sound(begun(opened(new_learner(size=PHONE), file), "Ben", "789"))
    exercise = sets.exercise(week.seed_for("789"), "union")
    is_sound(answer(answer(ben.click("Start Exercises"), exercise.slips[0].answer), exercise.answer))

    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.write(handed_in(zoe).path(), "mullerzoe_7002_91_week-3-00456.json")
        archive.write(handed_in(ben).path(), "Ben Okafor_13_assignsubmission_file/week-3-789.json")
    assert run("grade", file, tmp_path / "submissions.zip", "-o", tmp_path / "points.csv") == 0
    assert [list(row.values()) for row in rows_in(tmp_path / "points.csv")] == [
        ["789", "Ben", "0", "1", "1", "9", ""],
        ["00456", "Zoë", "2", "1", "3", "9", ""],
    ]
    assert exercise.slips[0].name in capsys.readouterr().out
