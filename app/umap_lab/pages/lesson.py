"""A lesson on the stage, and what a learner can do in it. `guide.py` writes the column beside the stage."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeVar

from pydantic import ValidationError

from umap_lab.core.types import InputError
from umap_lab.lab.expressions import Ref
from umap_lab.lab.links import Link
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.settings import Role, Settings, differences
from umap_lab.pages.guide import guide, picture_pane
from umap_lab.pages.page import PLACE, Outcome, Said, Stored, action, afresh
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, Screen
from umap_lab.pages.stage import draw_stage, rehearse
from umap_lab.pages.stage_page import Looking, StagePage
from umap_lab.teaching.course import Course, Lesson, home_of
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.progress import storage_key, stored_progress

Entry = TypeVar("Entry")


@dataclass(frozen=True, kw_only=True)
class LessonPage(StagePage):
    course: Course
    flow: Flow

    @property
    def settings(self) -> Settings:
        return self.flow.settings

    @property
    def address(self) -> str:
        return f"?lesson={self.flow.lesson.id}"

    @property
    def link(self) -> str:
        """The same settings in the open lab, unless that would give a hidden answer away."""
        if self.flow.step.hide and _is_unanswered(self.flow):
            return f"{self.address}&step={self.flow.place}"
        return Link(self.settings, tab=self.looking.tab).query()

    @property
    def moment(self) -> str:
        flow, explained = self.flow, self.flow.verdict("explanation")
        return f"{flow.lesson.id}/{flow.place}/{flow.phase}/{'answered' if explained else ''}"

    @property
    def slow_to_act(self) -> bool:
        return self.flow.lesson.slow

    @property
    def slow_to_render(self) -> bool:
        return self.flow.lesson.slow

    def progress(self) -> dict[str, str]:
        lesson = self.flow.lesson
        return {PLACE: lesson.id, storage_key(lesson): self.flow.progress().model_dump_json()}

    def changed(self, changes: Mapping[str, object]) -> Outcome:
        page = self.looking_at(has_picked=True) if "point" in changes else self
        return page.moved(self.flow.edit(changes))

    def moved(self, flow: Flow) -> Outcome:
        """This page after a move, with any answers that the move gave."""
        looking = self.looking if flow.place == self.flow.place else Looking(precise=self.looking.precise)
        answers = tuple(Said(part) for part, _ in flow.answers_since(self.flow))
        return Outcome(replace(self, flow=flow, looking=looking), record=answers)

    def offered_scene(self) -> Scene:
        flow, step = self.flow, self.flow.step
        is_unanswered = _is_unanswered(flow)
        hidden = [name if name in QUANTITIES else _ref(flow, name) for name in step.hide if is_unanswered]
        return Scene(
            flow.settings,
            views=tuple(step.views),
            controls=tuple(step.controls),
            readouts=tuple(step.readouts),
            tabs=tuple(step.tabs),
            beside=_beside(flow),
            limits=tuple(flow.limits.items()),
            can_reset=bool(step.drag or set(step.controls) - {"iterations"}),
            gestures=_gestures(flow),
            hidden=frozenset(filter(None, hidden)),
            drawer_open=step.drawer,
            first_card=_ref(flow, step.card),
        )

    def guide(self, scene: Scene) -> Part:
        return guide(self.course, self.flow, scene, self.looking.has_picked)

    def render(self) -> Screen:
        flow, scene = self.flow, self.scene()
        screen = self.stage(scene, flow.lesson.file.title).showing(guide=self.guide(scene))
        if flow.step.image:
            screen = screen.showing(views=picture_pane(flow, scene) + screen.regions["views"])
        return screen

    @property
    def subject(self) -> Lesson:
        return self.flow.lesson

    def look_ahead(self) -> None:
        """The maps and scores of every step, the coming ones first, as they stand once it is answered."""
        lesson = self.flow.lesson
        places = list(lesson.steps)
        here = places.index(self.flow.place)
        for place in places[here:] + places[:here]:
            start = lesson.runs[lesson.steps[place].start]
            rehearse(f"{lesson.id}/{place}", start, partial(self._answered_stage, place))

    def _answered_stage(self, place: str) -> Screen:
        flow = Flow.begin(self.flow.lesson, place)
        scene = LessonPage(course=self.course, flow=flow).scene()
        beside = tuple((other.run, flow.lesson.runs[other.run]) for other in flow.step.beside)
        return draw_stage(replace(scene, beside=beside, hidden=frozenset()))


def stored_flow(lesson: Lesson, stored: Stored) -> Flow | None:
    """The flow that this browser left, a fresh one if it left none, or None if what it left is unreadable."""
    try:
        return Flow.resume(lesson, stored_progress(lesson, stored))
    except ValidationError:
        return None


def open_lesson(course: Course, lesson: Lesson, stored: Stored, fields: dict[str, str]) -> Outcome:
    if "step" in fields:
        lesson = course[home_of(course, lesson.id, fields["step"])]
    kept = stored_flow(lesson, stored)
    flow = kept or Flow.begin(lesson)
    page = LessonPage(course=course, flow=flow.go(fields.get("step", flow.place)))
    return Outcome(page) if kept else afresh(page, stored, storage_key(lesson))


# The page names a choice or button by its position, since an id could give the answer away.


@action
def predict(page: LessonPage, choice: int) -> Outcome:
    return _predicted(page, entry_at(page.flow.step.predictions, choice).id)


@action
def forecast(page: LessonPage, value: str) -> Outcome:
    if page.flow.step.forecast is None:
        raise InputError("This question does not ask for a number.")
    return _predicted(page, value)


@action
def submit(page: LessonPage) -> Outcome:
    """Answer with the points that are picked or lassoed."""
    return page.moved(page.flow.submit())


@action
def explain(page: LessonPage, choice: int) -> Outcome:
    return page.moved(page.flow.explain(entry_at(page.flow.step.explanations, choice).id))


@action
def write(page: LessonPage, text: str) -> Outcome:
    if page.flow.form != "text":
        raise InputError("This step does not ask for your own words now.")
    return page.moved(page.flow.explain(text))


@action
def press(page: LessonPage, button: int) -> Outcome:
    return page.moved(page.flow.press(entry_at(page.flow.step.buttons, button)))


@action
def drag(page: LessonPage, on: Literal["map", "source"], row: int, x: float, y: float) -> Outcome:
    return page.moved(page.flow.drag(on, row, x, y))


@action
def withdraw(page: LessonPage) -> Outcome:
    return page.moved(page.flow.withdraw())


@action
def reset(page: LessonPage) -> Outcome:
    return page.moved(page.flow.reset())


@action
def go(page: LessonPage, step: str) -> Outcome:
    return page.moved(page.flow.go(step))


@action
def start_over(page: LessonPage) -> Outcome:
    return page.moved(page.flow.start_over())


def _predicted(page: LessonPage, raw: str) -> Outcome:
    """A repeated click, or one sent again after a lost connection, is no second answer."""
    return page.moved(page.flow.predict(raw)) if page.flow.phase == "predict" else Outcome(page)


def entry_at(entries: list[Entry], position: int) -> Entry:
    if not 0 <= position < len(entries):
        raise InputError("That is not one of the choices.")
    return entries[position]


def _is_unanswered(flow: Flow) -> bool:
    return flow.asking is not None and flow.asking == next(iter(flow.step.forms))


def _gestures(flow: Flow) -> frozenset[str]:
    step, is_trying = flow.step, flow.has_reached("try")
    shows_selection = any(name.startswith("selection") for name in (*step.views, step.inset))
    offered = {
        "autoplay": step.autoplay and is_trying,
        f"drag-{step.drag}": step.drag and is_trying,
        "lasso": step.lasso or shows_selection,
    }
    return frozenset(gesture for gesture, is_on in offered.items() if is_on)


def _ref(flow: Flow, name: str) -> Ref | None:
    if name:
        with suppress(InputError):  # It may be about a point of other data.
            return flow.evidence.resolve("now", name)
    return None


def _beside(flow: Flow) -> tuple[tuple[str, Settings], ...]:
    """The other runs, by caption. One that could give a prediction away waits for it."""
    shown = []
    for other in flow.step.beside:
        if flow.has_reached(other.appears or ("predict" if other.run == flow.step.start else "try")):
            caption = flow.evidence.fill(other.caption) or _caption(flow, other.run)
            shown.append((caption, flow.lesson.runs[other.run]))
    return tuple(shown)


def _caption(flow: Flow, run: str) -> str:
    """A run in the words of the settings that tell it from the others shown."""
    settings, runs = flow.lesson.runs[run], flow.lesson.runs
    others = [runs[flow.step.start], *(runs[other.run] for other in flow.step.beside)]
    varying = {name: None for other in others for name in differences(other, settings)}
    names = [name for name in varying if settings.role(name) is not Role.VIEW]
    if "method" in names:
        return settings.method.title
    if len(names) > 1 and "iterations" in names:
        names.remove("iterations")
    return " · ".join(f"{settings.declared(name).label} {settings.shown(name)}" for name in names) or "Before"
