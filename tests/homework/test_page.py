"""The homework page, without a server."""

import json
from pathlib import Path

import pytest

from classroom.pages import COURSE, Page
from homework.making import as_sent, assigned, rows_in, run
from umap_lab.core.types import InputError
from umap_lab.homework import marking, work
from umap_lab.pages.site import Site

HERE = Path(__file__).parent
ASSIGNMENT = (HERE / "assignment-1.json").read_text(encoding="utf-8")


def browser(text=None):
    page = Page(Site(COURSE), "?lesson=homework")
    if text:
        page.do("open_file", name="file.json", text=text)
    return page


def begun(student_id="a1", page=None):
    page = page or browser(ASSIGNMENT)
    page.do("begin", name="Ana", student_id=student_id)
    return page


def solve(page):
    exercise = page.visitor.page.drill.exercise
    if page.visitor.page.picking:
        for name in exercise.answer:
            page.do("pick", row=exercise.settings.dataset.row(name))
    page.do("answer", value=as_sent(exercise, exercise.answer))


def forecast(page):
    page.do("open_part", part="every-kind", step="forecast")
    page.do("forecast", value="7")


def handed_in(page):
    page.do("open_part")
    return page.do("hand_in")["download"]["text"]


def test_the_page_says_what_is_left_and_grade_agrees_with_it(tmp_path):
    page = begun()
    assert "5 steps to answer" in page.text() and "Union × 2 · Neighbors" in page.text()
    forecast(page)
    page.do("edit", name="neighbors", value=4)
    page.do("withdraw")  # Doing it again costs no point.
    assert "2 of 5 points here" in page.text("guide")
    page.do("open_part", part="practice")
    solve(page)
    (tmp_path / "in.json").write_text(handed_in(page), encoding="utf-8")
    assert "Left to do: Pick · Lasso · Drag · Write" in page.text() and "3 of 8 points" in page.text()
    assert run("grade", HERE / "assignment-1.json", tmp_path / "in.json", "-o", tmp_path / "out.csv") == 0
    assert rows_in(tmp_path / "out.csv")[0]["total"] == "3"


def test_exercises_keep_to_what_is_left_and_one_given_up_is_replaced():
    page, kinds = begun(), []
    page.do("open_part", part="practice")
    for _ in range(3):
        page.do("hint")
    while "3 of 3 points here" not in page.text("guide"):
        page.do("next_exercise")
        kinds.append(page.visitor.page.drill.kind.id)
        solve(page)
    assert kinds == ["neighbors", "union", "union"]
    with pytest.raises(InputError, match="fixed"):
        page.do("reseed", seed="1")


def test_a_reload_and_the_hand_in_alone_both_lead_back_to_the_same_place():
    page = begun()
    forecast(page)
    page.do("edit", name="neighbors", value=3)
    regions = page.look().regions
    assert page.visit().look().regions == regions
    assert all(key.startswith("homework:") for key in page.stored)
    elsewhere = browser(handed_in(page))
    elsewhere.do("open_part", part="every-kind")
    assert elsewhere.look().regions == regions


def test_an_older_file_or_the_assignment_again_loses_nothing():
    page = begun()
    early = handed_in(page)
    forecast(page)
    page.do("open_file", name="early.json", text=early)
    assert "1 of 8 points" in page.text()
    page.do("open_file", name="week.json", text=ASSIGNMENT)
    assert "1 of 8 points" in begun("A1", page).text()


def test_two_students_share_a_browser_and_each_can_leave_it():
    page = begun()
    forecast(page)
    page.do("open_file", name="week.json", text=ASSIGNMENT)
    assert "0 of 8 points" in begun("b2", page).text()
    page.do("open_kept")
    first, second = page.visitor.page.kept
    page.do("remove_kept", work=second)
    page.do("open_kept", work=first)
    assert "1 of 8 points" in page.text()
    page.do("remove_kept", work=first)
    assert not any(page.stored.values())


def test_a_corrected_id_keeps_the_lessons_and_gets_its_own_exercises():
    page = begun("typo")
    forecast(page)
    page.do("open_part", part="practice")
    solve(page)
    page.do("correct_name")
    assert "1 of 8 points" in begun("a1", page).text()
    assert json.loads(handed_in(page))["student_id"] == "a1"


def test_a_new_answer_has_no_earlier_one_judged_again(monkeypatch):
    page, judged = begun(), []
    page.do("open_part", part="practice")
    solve(page)
    monkeypatch.setattr(marking, "exercise_answer", lambda *question: judged.append(question))
    forecast(page)
    assert page.visitor.work.points == 2 and judged == []


def test_a_lesson_from_a_file_is_drawn_off_the_event_loop_however_small():
    forecast(page := begun())
    assert page.visitor.slow_to_render and not page.visitor.page.slow_to_render


def test_a_hand_in_stays_small(monkeypatch):
    monkeypatch.setattr(work, "SMALL", 0)
    page = begun()
    page.do("open_part", part="practice")
    for number in range(20):
        page.do("answer", value=str(50 + number))
    solve(page)
    text = handed_in(page)
    assert len(json.loads(text)["answers"]) == work.MOST_KEPT + 1
    with pytest.raises(InputError, match="Open the assignment “Week 3” first"):
        browser(text)
    (elsewhere := browser(ASSIGNMENT)).do("open_file", name="mine.json", text=text)
    assert "1 of 8 points" in elsewhere.text()


def test_a_teachers_lesson_is_audited_like_any_lesson_file(tmp_path):
    file = assigned(tmp_path / "week.json", "--lesson", HERE / "every-kind.toml").file
    files = file.own_lessons["every-kind"]
    files["every-kind.toml"] = files["every-kind.toml"].replace(b"0.9 * few.loss", b"0 * few.loss")
    with pytest.raises(InputError, match=r"tell your teacher.*does not meet the goal"):
        browser(file.model_dump_json())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,x\nA,1", "not an assignment"),
        (ASSIGNMENT[:300], "damaged"),
        (ASSIGNMENT.replace('["every-kind"]', '["../../pyproject"]'), "Unknown lesson"),
        (ASSIGNMENT.replace('"union"', '"onion"'), "Unknown kind"),
    ],
    ids=range(4),
)
def test_a_wrong_file_is_refused_and_nothing_is_lost(text, cause):
    page = begun()
    before = page.look()
    with pytest.raises(InputError, match=f"“x.json” cannot be opened.*{cause}"):
        page.do("open_file", name="x.json", text=text)
    assert page.look() == before


def test_a_name_stays_text():
    page = browser(ASSIGNMENT.replace("Week 3", "<i>Week"))
    page.do("begin", name="<i>Ana", student_id="<i>1")
    forecast(page)
    page.do("open_kept")
    assert not any("<i>" in html for frame in page.frames for html in frame.regions.values())
