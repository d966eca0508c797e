"""What reaches whom: the teacher's secret guards the class, and the server guards the right answers."""

import json
import re
from dataclasses import replace

import pytest

from classroom.pages import COURSE, RIGHT_EXPLANATION, WRONG_EXPLANATIONS, Classroom
from classroom.school import LESSON, exported, reload, sees, vote
from protocol import Client, in_a_loop
from umap_lab.core.types import InputError
from umap_lab.pages import page
from umap_lab.pages.classroom.teacher import TeacherPage
from umap_lab.pages.classroom.teacher_lab import TeacherLab
from umap_lab.practice.drill import Drill
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.prose import phrase

ACTIONS = {
    "view": {"page": "practice"},
    "open_student": {"student": 1},
    "hold": {"page": LESSON, "step": "fitting"},
    "advance": {"stage": "revealed"},
    "release": {},
    "take_back": {},
    "switch": {"name": "joinable", "on": False},
    "download": {"kind": "answers"},
    "remove": {"student": 1},
    "delete_class": {},
    "sign_out": {},
    "send_to_class": {},
    "mirror": {"on": True},
    "aim": {"aims": {}},
    "stop_mirroring": {},
    "show_note": {"student": 1, "attempt": 1, "on": True},
}


async def outsiders(school, teacher):
    """Everyone who lacks the secret, on every page that they can reach."""
    student, wall = await school.student("Eve"), await school.projector(teacher)
    wall_key = re.search(r"projector#key=(\w+)", teacher.region("page"))[1]
    keys = ["", school.secret[:-1], school.secret + "0", wall_key, *student.stored.values(), "%C3%A9"]
    forged = dict.fromkeys(teacher.stored, "0" * len(school.secret))
    visits = [
        *((f"?class=teacher&key={key}", {}) for key in keys),
        *((f"?class={view}", kept) for view in ("teacher", "lab") for kept in ({}, student.stored, forged)),
        *((query, {}) for query in ("?class=projector", "?class=projector&key=0", school.join_query, "")),
        ("?lesson=explore", student.stored),
    ]
    return [student, wall, *[await Client(school.url, kept).open(query) for query, kept in visits]]


@in_a_loop
async def test_the_teachers_page_and_its_live_updates_need_the_secret(school):
    await school.student("Early Bird")
    teacher = await school.teacher()
    others = await outsiders(school, teacher)
    await (await school.student("Late Owl")).do("predict", choice=0)
    assert "Early Bird" in await sees(teacher, "page", "Late Owl")
    for other in others:
        await other.do("look")  # Whatever was pushed comes before the answer to this.
        assert not re.search(
            f"Early Bird|Late Owl|✓ Right|{school.secret}", other.html + "".join(other.heard)
        )


@in_a_loop
async def test_every_action_of_the_teacher_and_the_export_need_the_secret(school):
    assert {*ACTIONS, "step_through"} == {
        name for kind, name in page._actions if kind in (TeacherPage, TeacherLab)
    }
    await (await school.student("Ana")).do("predict", choice=0)
    teacher = await school.teacher()
    others, before = await outsiders(school, teacher), await exported(teacher)
    for other in others:
        for action, arguments in ACTIONS.items():
            answer = await other.do(action, **arguments)
            assert answer.get("refused") and "download" not in answer, action
    assert await exported(teacher) == before != []
    assert "Self-paced" in teacher.region("page")


@in_a_loop
async def test_the_secret_leaves_the_address_and_signing_out_forgets_it(school):
    teacher = await reload(await school.teacher())
    assert school.secret not in teacher.parts["address"] + teacher.parts["link"] + teacher.region("page")
    assert "Export answers" in teacher.region("page")
    await teacher.do("sign_out")
    assert (await teacher.do("download", kind="answers"))["refused"]
    assert "private link" in (await reload(teacher, "?class=teacher")).region("page")


@in_a_loop
async def test_a_students_traffic_has_no_verdict_until_it_is_earned(school):
    flow = Flow.begin(COURSE[LESSON])
    experiment, teacher, ana = flow.step, await school.teacher(), await school.student("Ana")

    def heard(text):
        traffic = re.sub(
            r"<[^>]*>", "", "".join(json.dumps(json.loads(f), ensure_ascii=False) for f in ana.heard)
        )
        return re.sub(r"<[^>]*>", "", phrase(flow.evidence.fill(text)))[:40] in traffic + ana.html

    await teacher.do("hold", page=LESSON, step=flow.place)
    await vote(ana, choice=0)
    await teacher.do("advance", stage="try")
    await sees(ana, "guide", "Still to do")
    await teacher.do("release")
    await ana.do("look")
    assert not any(heard(choice.feedback) for choice in experiment.predictions)
    assert not any(heard(choice.text) for choice in experiment.explanations)
    await ana.edit("neighbors", 6)
    await ana.do("explain", choice=WRONG_EXPLANATIONS[0])
    earned = [experiment.explanations[RIGHT_EXPLANATION].feedback, experiment.takeaway]
    assert heard(experiment.predictions[0].feedback) and not any(map(heard, earned))
    await ana.do("explain", choice=RIGHT_EXPLANATION)
    assert all(map(heard, earned))


def test_until_then_it_is_the_same_whichever_choice_is_right(tmp_path):
    def traffic(right):
        lesson = COURSE[LESSON]
        experiment = lesson.experiments["neighbors"]
        choices = [
            choice.model_copy(update={"id": f"{n == right}{n}", "claim": [], "right": n == right})
            for n, choice in enumerate(experiment.predictions)
        ]
        steps = {**lesson.steps, "neighbors": experiment.model_copy(update={"predictions": choices})}
        classroom = Classroom(tmp_path / str(right), {LESSON: replace(lesson, steps=steps)})
        ana, teacher = classroom.student(), classroom.teacher()
        ana.do("predict", choice=0)
        teacher.do("hold", page=LESSON, step="neighbors")
        ana.vote(choice=0)
        teacher.do("advance", stage="try")
        ana.look()
        ana.do("edit", name="neighbors", value=5)
        classroom.room.store.close()
        assert [answer.right for answer in ana.student.answers] == [right == 0] * 2
        return repr(ana.frames).replace(classroom.room.info.code, "").replace(ana.student.token, "")

    assert traffic(right=0) == traffic(right=1)


def test_an_open_exercise_gives_away_neither_its_working_nor_its_seed(classroom):
    page = classroom.student().visit("?lesson=practice")
    page.do("choose_kind", kind="weight")
    exercise = Drill.begin(page.student.seed).choose("weight").exercise
    page.do("answer", value="77")
    with pytest.raises(InputError):
        page.do("film")
    assert not any(
        'id="done"' in frame.regions["guide"] or "card-title" in frame.regions.get("card", "")
        for frame in page.frames
    )
    assert page.student.seed not in repr(page.frames)
    assert "practice" not in page.stored
    page.do("answer", value=exercise.written(exercise.answer))
    assert "✓ Right" in page.text("guide")
