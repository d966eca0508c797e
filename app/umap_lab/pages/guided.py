"""A lesson on the bench, with its guide."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from markupsafe import Markup
from pydantic import ValidationError

from umap_lab.core.types import InputError
from umap_lab.lab.allowed import Allowed
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES, WHOLES, look_up, resolve
from umap_lab.lab.settings import FIELDS, Role, Settings, differences
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.activity import PLACE, Visit, action, set_aside
from umap_lab.pages.bench import Arrangement, Bench
from umap_lab.pages.frame import Frame
from umap_lab.pages.scene import Scene
from umap_lab.teaching.claims import QUOTED_DECIMALS, compare
from umap_lab.teaching.course import Course, Lesson
from umap_lab.teaching.flow import Flow, Progress
from umap_lab.teaching.glossary import terms_in
from umap_lab.teaching.lesson import Choice
from umap_lab.teaching.templates import render


def storage_key(lesson: Lesson) -> str:
    return f"lesson:{lesson.id}"


def stored_flow(lesson: Lesson, visit: Visit) -> Flow | None:
    """The flow that this browser left, a fresh one if it left none, or None if what it left is unreadable."""
    if (stored := visit.stored.get(storage_key(lesson))) is None:
        return Flow.begin(lesson)
    try:
        return Flow.resume(lesson, Progress.model_validate_json(stored))
    except ValidationError:
        return None


@dataclass(frozen=True)
class Watched:
    label: str
    before: str
    now: str


class Guided(Bench):
    def __init__(self, course: Course, flow: Flow) -> None:
        self.course, self.flow = course, flow
        self.slow_to_act = self.slow_to_render = flow.lesson.slow
        self.kept_aside: dict[str, str] = {}

    @classmethod
    def open(cls, course: Course, lesson: Lesson, visit: Visit, fields: dict[str, str]) -> Self:
        flow = stored_flow(lesson, visit)
        guided = cls(course, flow or Flow.begin(lesson))
        if flow is None:
            guided.message, guided.kept_aside = set_aside(visit, storage_key(lesson))
        if fields.get("step", guided.flow.place) != guided.flow.place:
            guided.go(fields["step"])
        return guided

    @property
    def settings(self) -> Settings:
        return self.flow.settings

    def allowed(self, name: str) -> Allowed:
        return self.flow.limits.get(name) or self.settings.allowed(name)

    def change(self, changes: dict[str, object]) -> None:
        self.flow = self.flow.edit(changes)

    def first_card(self, s: Snapshot) -> Ref:
        if named := self.flow.step.card:
            with suppress(InputError):  # It may be about a point of other data.
                return resolve(s, named)
        return super().first_card(s)

    # The page names a choice by its position, since an id could give the answer away.
    @action
    def predict(self, choice: int) -> None:
        self.flow = self.flow.predict(_at(self.flow.experiment.predictions, choice))

    @action
    def forecast(self, value: str) -> None:
        if self.flow.experiment.forecast is None:
            raise InputError("This question asks for a choice, not a number.")
        self.flow = self.flow.predict(value)

    @action
    def withdraw(self) -> None:
        self.flow = self.flow.withdraw() if self.flow.phase != "free" else self.flow

    @action
    def explain(self, choice: int) -> None:
        self.flow = self.flow.explain(_at(self.flow.experiment.explanations, choice))

    @action
    def reset(self) -> None:
        self.flow = self.flow.reset()

    @action
    def go(self, step: str) -> None:
        self.flow, self.tab, self.trail = self.flow.go(step), "", ()

    def scene(self) -> Scene:
        flow, now = self.flow, self.flow.evidence.snapshot("now")
        predicting = flow.phase == "predict"
        hidden = flow.experiment.hide if predicting else []
        runs = [name for name in flow.step.beside if not predicting or name == flow.step.start]
        return Scene(
            now,
            flow.step.controls,
            flow.limits,
            hidden=frozenset(name if name in QUANTITIES else resolve(now, name) for name in hidden),
            beside={self._caption(name): flow.evidence.snapshot(name) for name in runs},
        )

    def render(self) -> Frame:
        flow, lesson, scene = self.flow, self.flow.lesson, self.scene()
        frame = self.compose(scene, Arrangement(flow.step.views, flow.step.tabs), lesson.file.title)
        frame.regions["heading"] = Markup("Lesson {} · {}").format(
            list(self.course).index(lesson.id) + 1, lesson.file.title
        )
        frame.regions["guide"] = self.guide(scene)
        frame.stored = {
            PLACE: lesson.id,
            storage_key(lesson): flow.progress().model_dump_json(),
            **self.kept_aside,
        }
        frame.address = f"?lesson={lesson.id}"
        frame.link = frame.link or f"{frame.address}&step={flow.place}"
        return frame

    def guide(self, scene: Scene) -> Markup:
        flow, later = self.flow, list(self.course)[list(self.course).index(self.flow.lesson.id) + 1 :]
        return render(
            "guide",
            flow=flow,
            fill=flow.evidence.fill,
            terms_in=terms_in,
            watched=self._watched(scene) if flow.phase in ("try", "explain", "done") else [],
            next_lesson=self.course[later[0]] if later else None,
        )

    def _watched(self, scene: Scene) -> list[Watched]:
        before, now = self.flow.evidence.snapshot(self.flow.step.start), scene.snapshot
        rows = []
        for name in self.flow.experiment.watch:
            if name in WHOLES:
                label, whole = WHOLES[name]
                rows.append(
                    Watched(label, "", "same" if compare(whole(before), "=", whole(now)) else "changed")
                )
            else:
                rows += _watched_number(scene, before, name)
        return rows

    def _caption(self, run: str) -> str:
        """A run in the words of the settings that tell it from the others shown."""
        runs = [self.flow.lesson.runs[name] for name in (*self.flow.step.beside, self.flow.step.start)]
        varying = {name for other in runs for name in differences(runs[0], other)}
        settings = self.flow.lesson.runs[run]
        varying -= {"iterations"} if len(varying) > 1 else set()
        names = [name for name in FIELDS if name in varying and FIELDS[name].role is not Role.EVIDENCE]
        return " · ".join(f"{FIELDS[name].label} {settings.shown(name)}" for name in names) or "Before"


def _watched_number(scene: Scene, before: Snapshot, name: str) -> list[Watched]:
    try:
        then, now = resolve(before, name), resolve(scene.snapshot, name)
    except InputError:  # The learner has chosen data without this point.
        return []
    quantity = QUANTITIES[now.name]
    decimals = quantity.decimals and min(quantity.decimals, QUOTED_DECIMALS)
    label, value = look_up(before, then)
    return [
        Watched(label, quantity.format(value, decimals), scene.number(now.name, *now.args, decimals=decimals))
    ]


def _at(choices: list[Choice], position: int) -> str:
    if not 0 <= position < len(choices):
        raise InputError("That is not one of the choices.")
    return choices[position].id
