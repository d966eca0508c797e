"""The view for the wall: how to join, the held step's pictures with its vote, or the teacher's lab.

It shows no names, and its key opens nothing else.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from pydantic_core import to_json

from umap_lab.classroom.codes import spaced
from umap_lab.classroom.questions import Question, questions_of
from umap_lab.classroom.records import Answer
from umap_lab.classroom.summaries import first_answers, spread, votes
from umap_lab.figures.drawing import Drawing
from umap_lab.lab.settings import differences
from umap_lab.pages.classroom.gathered import with_answers
from umap_lab.pages.classroom.hall import Hall
from umap_lab.pages.classroom.live import ClassPage, Live
from umap_lab.pages.classroom.pacing import Held, held_in, move_on, notes_of
from umap_lab.pages.guide import picture_pane
from umap_lab.pages.lesson import LessonPage
from umap_lab.pages.page import Outcome, action, action_of, perform
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Screen
from umap_lab.pages.stage import draw_stage
from umap_lab.pages.views.pictures import key
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.solving import solved
from umap_lab.teaching.templates import render


class Projector(ClassPage):
    def render(self) -> Screen:
        hall = self.hall
        if mirror := hall.mirrored:
            scene, aims = mirror.page.scene(), to_json(mirror.aims).decode()
            screen = _pictures(scene).showing(guide=render("classroom/wall_lab", scene=scene, aims=aims))
        elif held := held_in(hall):
            screen = self._held_step(held)
        else:
            screen = Screen("").showing(page=render("classroom/wall_waiting", **self._joining()))
        return replace(screen, title=f"Projector · {hall.room.info.name}")

    def _joining(self) -> dict[str, object]:
        address = self.link.partition("?")[0].removeprefix("http://").rstrip("/")
        return {"hall": self.hall, "address": address, "code": spaced(self.hall.room.info.code)}

    def _held_step(self, held: Held) -> Screen:
        hold = held.hold
        flow = solved(held.lesson, hold.step) if hold.revealed else Flow.begin(held.lesson, hold.step)
        screen = self._held_pictures(held, flow)
        questions = list(questions_of(held.lesson, hold.step).values())
        # Counts can sway those who have yet to answer, so the teacher may hold them back.
        counted = self.hall.room.pace.bars or not held.takes_first_answers
        notes = notes_of(self.hall.room, hold, self.hall.room.pace.notes)
        asked, bars, overlaid = None, None, {}
        if questions:
            asked = questions[-1] if hold.stage == "explained" or notes else questions[0]
            bars = spread(asked, self._series(asked, held), hold.revealed)
        if questions and counted:
            overlaid = self._overlaid(screen, questions[0], held)
        guide = render(
            "classroom/wall_step",
            held=held,
            fill=flow.outcome.fill,
            words=flow.outcome.fill(held.step.write) if notes else _words(held, flow, asked),
            solution=_solution(flow, asked) if asked and hold.revealed else "",
            spread=bars,
            counted=counted,
            key=next((key(name, drawing) for name, drawing in overlaid.items()), ""),
            notes=notes,
            **self._joining(),
        )
        return replace(screen, plots={**screen.plots, **overlaid}).showing(guide=guide)

    def _held_pictures(self, held: Held, flow: Flow) -> Screen:
        scene = LessonPage(course=self.hall.course, flow=flow).offered_scene()
        scene = replace(scene, drawer_open=False, locked=held.hold.stage == "vote")
        if flow.settings["iterations"] > held.lesson.runs[held.step.start]["iterations"]:
            scene = replace(scene, gestures=scene.gestures | {"autoplay"})  # The outcome is a fit: play it.
        screen = _pictures(scene)
        if held.step.image:
            return screen.showing(views=picture_pane(flow, scene) + screen.regions["views"])
        return screen

    def _overlaid(self, screen: Screen, question: Question, held: Held) -> dict[str, Drawing]:
        """The plots that show the class's answers."""
        if held.hold.revealed and question.form == "lasso":
            return {}  # Lassos recolor a whole crowd of points, and so would cover the outcome.
        *_, latest = self._series(question, held).values()
        return with_answers(screen.plots, held.lesson, question, latest)

    def _series(self, question: Question, held: Held) -> dict[str, list[Answer]]:
        students = self.hall.room.students.values()
        if question.kind == "prediction":
            return votes(question, students, held.hold.vote)
        return {"First": first_answers(question, students)}


def _words(held: Held, flow: Flow, asked: Question | None) -> str:
    """After the vote, the wall says what to do. At Reveal it keeps the question beside its answer."""
    step, fill = held.step, flow.outcome.fill
    if asked is None:
        return fill(step.text)
    if held.takes_first_answers:
        return f"{fill(step.text)}\n\n{asked.prompt}"  # The question may lean on the step's text.
    return fill(step.task) if held.hold.stage == "try" and step.task else asked.prompt


def _solution(solved_flow: Flow, asked: Question) -> str:
    """The settings or the point that answer a question, which no bar names."""
    names_point = asked.form == "pick" and not asked.on_a_crowd
    step = solved_flow.step
    moved = differences(solved_flow.lesson.runs[step.start], solved_flow.settings)
    names_settings = asked.form == "sliders" and any(name in step.controls for name in moved)
    verdict = solved_flow.verdict(asked.part) if names_point or names_settings else None
    return verdict.answer if verdict else ""


def _pictures(scene: Scene) -> Screen:
    """The stage with nothing to work: the wall takes no gesture."""
    screen = draw_stage(replace(scene, controls=(), can_reset=False))
    plots = {
        name: replace(drawing, pickable=False, tap="", lasso=False, drag="", hover=False)
        for name, drawing in screen.plots.items()
    }
    return replace(screen, plots=plots)


class Wall(Live):
    """In a browser that has the teacher's secret too, a clicker moves the class on."""

    def __init__(self, hall: Hall, takes_clicker: bool) -> None:
        super().__init__(hall, Outcome(Projector(hall=hall)))
        self.takes_clicker = takes_clicker

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        return perform(self, name, arguments) if action_of(self, name) else super().act(name, arguments)


@action
def step_through(wall: Wall, by: Literal[-1, 1]) -> Outcome:
    if wall.takes_clicker and not wall.is_signed_out:
        move_on(wall.hall, by)
    return Outcome(wall.page)
