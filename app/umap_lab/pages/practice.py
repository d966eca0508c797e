"""Practice on the bench: one exercise at a time, with its hints and the learner's mastery."""

from dataclasses import replace
from typing import Self
from urllib.parse import urlencode

from markupsafe import Markup
from pydantic import ValidationError

from umap_lab.core.types import InputError
from umap_lab.figures.drawing import ACCENT, Dot, Drawing, Line
from umap_lab.lab.allowed import Allowed, Options
from umap_lab.lab.settings import FIELDS, Role, Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.activity import PLACE, Reply, Visit, action, set_aside
from umap_lab.pages.bench import Arrangement, Bench
from umap_lab.pages.frame import Frame
from umap_lab.pages.scene import Scene
from umap_lab.practice.answers import Points
from umap_lab.practice.drill import MASTERY, Attempt, Drill, Progress
from umap_lab.practice.kinds import KINDS
from umap_lab.practice.sets import LONGEST_SEED
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render

PRACTICE = "practice"  # The page's id, and the key of its stored progress
NOT_YET = "That opens once you have answered."


class Practice(Bench):
    """To keep progress elsewhere, override `record` and `stored`."""

    slow_to_act = False
    seed_is_fixed = False

    def __init__(self, state: Drill) -> None:
        self.state = state
        self.kept_aside: dict[str, str] = {}
        self._lay_out()

    @classmethod
    def open(cls, course: Course, visit: Visit, fields: dict[str, str]) -> Self:
        state, message, kept_aside = Drill.begin(), "", dict[str, str]()
        try:
            if PRACTICE in visit.stored:
                state = Drill(Progress.model_validate_json(visit.stored[PRACTICE]))
        except ValidationError:
            message, kept_aside = set_aside(visit, PRACTICE)
        try:
            state = state.with_seed(fields.get("seed", state.seed))
        except InputError as error:
            message = f"The seed in this link does not work. {error} {message}".strip()
        practice = cls(state)
        practice.message, practice.kept_aside = message, kept_aside
        return practice

    def record(self, state: Drill, attempt: Attempt | None) -> None:
        """Hear of each move before it takes effect. Raising `InputError` refuses it."""

    def stored(self) -> dict[str, str]:
        """What the browser keeps."""
        return {PLACE: PRACTICE, PRACTICE: self.state.progress.model_dump_json(), **self.kept_aside}

    def move(self, state: Drill, attempt: Attempt | None = None) -> None:
        self.record(state, attempt)
        before, self.state = self.state, state
        if (before.seed, before.number, before.is_open) != (state.seed, state.number, state.is_open):
            self._lay_out()

    def _lay_out(self) -> None:
        """Set the bench for the exercise: bare while it is open, and on its derivation afterward."""
        exercise, is_open = self.state.exercise, self.state.is_open
        self._settings = exercise.settings if is_open else exercise.solved
        self.picked: frozenset[str] = frozenset()
        self.tab, self.trail = ("", ()) if is_open else (exercise.tab, (exercise.card,))
        self.trail_data = self._settings.dataset.ids

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def picking(self) -> Points | None:
        form = self.state.exercise.form
        return form if self.state.is_open and isinstance(form, Points) else None

    @property
    def limits(self) -> dict[str, Allowed]:
        """While a click picks an answer, the ring stays on the point that is asked about."""
        return {"point": Options({self.settings.point: self.settings.point})} if self.picking else {}

    def change(self, changes: dict[str, object]) -> None:
        if any(name not in FIELDS or FIELDS[name].role is not Role.EVIDENCE for name in changes):
            raise InputError("An exercise keeps its points and settings. Explore lets you change them.")
        if self.state.is_open and changes.keys() != {"point"}:
            raise InputError(NOT_YET)
        self._settings = self.settings.edited(changes, self.limits)

    @action
    def pick(self, row: int) -> None:
        ids = self.settings.dataset.ids
        if not (form := self.picking) or not 0 <= row < len(ids):
            return super().pick(row)
        if ids[row] not in form.options:
            raise InputError(f"The question is about {ids[row]}. Pick among the other points.")
        self.picked = frozenset([ids[row]]) - self.picked if form.single else self.picked ^ {ids[row]}

    @action
    def film(self) -> Reply:
        if self.state.is_open:
            raise InputError(NOT_YET)
        return super().film()

    @action
    def answer(self, value: str = "") -> None:
        self.move(*self.state.answer(" ".join(self.picked) if self.picking else value))

    @action
    def hint(self) -> None:
        self.move(self.state.hint())

    @action
    def next(self) -> None:
        self.move(self.state.next())

    @action
    def drill(self, kind: str) -> None:
        self.move(self.state.choose(kind))

    @action
    def reseed(self, seed: str) -> None:
        if self.seed_is_fixed:
            raise InputError("Your set of exercises is fixed here.")
        self.move(self.state.with_seed(seed))

    def render(self) -> Frame:
        state, exercise = self.state, self.state.exercise
        scene = Scene(Snapshot(self.settings), limits=self.limits)
        tabs = ["point" if "map" in exercise.views else "graph-table", "all-points"]
        if state.is_open:
            scene = replace(scene, hidden=exercise.hidden, locked=True)
            scene.marked = list(exercise.pair)
        else:
            tabs += ["calibration", *(["forces"] if "map" in exercise.views else []), "matrices", "formulas"]
        frame = self.compose(scene, Arrangement(exercise.views, tabs, can_reset=False), "Practice")
        if self.picked:
            frame.plots["source"] = self._with_picks(frame.plots["source"])
        values = {"state": state, "page": self, "mastery": MASTERY}
        frame.regions |= {
            "heading": Markup("Practice"),
            "controls": render("practice_mastery", kinds=KINDS.values(), **values),
            "guide": render("practice", longest_seed=LONGEST_SEED, **values),
        }
        frame.stored = self.stored()
        seed = {} if self.seed_is_fixed else {"seed": state.seed}
        frame.address = frame.link = "?" + urlencode({"lesson": PRACTICE, **seed})
        return frame

    def _with_picks(self, shared: Drawing) -> Drawing:
        data, drawing = self.settings.dataset, replace(shared, dots=[*shared.dots], lines=[*shared.lines])
        x0, y0 = data.points[data.row(self.settings.point)].tolist()
        for name in sorted(self.picked):
            x, y = data.points[data.row(name)].tolist()
            drawing.lines.append(Line([x0, x], [y0, y], color=ACCENT, width=2, dashed=True))
            drawing.dots.append(Dot(x, y, 0, ACCENT, 18, "square", hollow=True, row=data.row(name)))
        return drawing
