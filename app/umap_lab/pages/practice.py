"""Practice on the stage: one exercise at a time, with its hints and the learner's mastery."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urlencode

from pydantic import ValidationError

from umap_lab.core.types import InputError
from umap_lab.lab.allowed import Allowed, Options
from umap_lab.lab.settings import SETTINGS, Role, Settings
from umap_lab.pages import stage_page
from umap_lab.pages.page import PLACE, Outcome, Said, Stored, action, afresh
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Screen
from umap_lab.pages.stage_page import Looking, StagePage
from umap_lab.practice.answers import Points
from umap_lab.practice.drill import MASTERY, PRACTICE, Drill, Progress
from umap_lab.practice.kinds import KINDS
from umap_lab.practice.sets import LONGEST_SEED
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render


@dataclass(frozen=True, kw_only=True)
class Practice(StagePage):
    drill: Drill
    seed_is_fixed: bool = False  # As in a class, where the seed would lead to the key
    viewed: Settings | None = None  # The exercise's settings, once the learner has changed the view
    picked: frozenset[str] = frozenset()

    @property
    def settings(self) -> Settings:
        exercise = self.drill.exercise
        return self.viewed or (exercise.settings if self.drill.is_open else exercise.solved)

    @property
    def picking(self) -> Points | None:
        form = self.drill.exercise.form
        return form if self.drill.is_open and isinstance(form, Points) else None

    @property
    def limits(self) -> dict[str, Allowed]:
        """While a click picks an answer, the ring stays on the point that is asked about."""
        return (
            {"point": Options({self.settings.view.point: self.settings.view.point})} if self.picking else {}
        )

    def changed(self, changes: Mapping[str, object]) -> Self:
        if any(name not in SETTINGS or self.settings.role(name) is not Role.VIEW for name in changes):
            raise InputError("An exercise keeps its points and settings. The Lab lets you change them.")
        if self.drill.is_open and changes.keys() != {"point"}:
            raise InputError("That opens once you have answered.")
        return replace(self, viewed=self.settings.edited(changes, self.limits))

    def moved_to(self, drill: Drill) -> Self:
        """Another exercise, or the end of this one, clears the stage."""
        moved = replace(self, drill=drill)
        if moved.moment == self.moment:
            return moved
        return replace(moved, viewed=None, picked=frozenset(), looking=Looking(precise=self.looking.precise))

    def progress(self) -> dict[str, str]:
        return {PLACE: PRACTICE, PRACTICE: self.drill.progress.model_dump_json()}

    @property
    def address(self) -> str:
        seed = {} if self.seed_is_fixed else {"seed": self.drill.seed}
        return "?" + urlencode({"lesson": PRACTICE, **seed})

    @property
    def moment(self) -> str:
        return f"{self.address}/{self.drill.number}/{'open' if self.drill.is_open else 'done'}"

    @property
    def slow_to_act(self) -> bool:
        return False

    def offered_scene(self) -> Scene:
        exercise, has_map = self.drill.exercise, "map" in self.drill.exercise.views
        tabs = ("point" if has_map else "graph-table", "all-points")
        scene = Scene(
            self.settings, tuple(exercise.views), limits=tuple(self.limits.items()), can_reset=False
        )
        if self.drill.is_open:
            picks = tuple(map(self.settings.dataset.row, sorted(self.picked)))
            return replace(
                scene,
                tabs=tabs,
                hidden=exercise.hidden,
                locked=True,
                pair=tuple(exercise.pair),
                picks=picks,
            )
        further = ("calibration", *(["forces"] if has_map else []), "matrices", "formulas")
        return replace(
            scene, tabs=tabs + further, tab=exercise.tab, first_card=exercise.card, pair=tuple(exercise.pair)
        )

    def render(self) -> Screen:
        guide = render(
            "practice",
            page=self,
            state=self.drill,
            kinds=[KINDS[kind] for kind in self.drill.kinds],
            mastered=sum(self.drill.skill(kind).mastered for kind in self.drill.kinds),
            mastery=MASTERY,
            longest_seed=LONGEST_SEED,
        )
        return self.stage(self.scene(), "Practice").showing(guide=guide)


def open_practice(course: Course, stored: Stored, fields: dict[str, str]) -> Outcome:
    try:
        drill = Drill(Progress.model_validate_json(stored[PRACTICE])) if PRACTICE in stored else Drill.begin()
        opened = Outcome(Practice(drill=drill))
    except ValidationError:
        drill = Drill.begin()
        opened = afresh(Practice(drill=drill), stored, PRACTICE)
    try:
        return replace(opened, state=Practice(drill=drill.with_seed(fields.get("seed", drill.seed))))
    except InputError as error:
        return replace(opened, notice=f"The seed in this link does not work. {error} {opened.notice}".strip())


@action
def pick(page: Practice, row: int) -> StagePage | Outcome:
    """Where the answer is a choice of points, a tap picks one or takes it back."""
    ids, form = page.settings.dataset.ids, page.picking
    if form is None or not 0 <= row < len(ids):
        return stage_page.pick(page, row)
    if ids[row] not in form.options:
        raise InputError(f"The question is about {ids[row]}. Pick among the other points.")
    tapped = frozenset([ids[row]])
    return replace(page, picked=tapped - page.picked if form.single else page.picked ^ tapped)


@action
def answer(page: Practice, value: str = "") -> Outcome:
    drill, attempt = page.drill.answer(" ".join(sorted(page.picked)) if page.picking else value)
    return Outcome(page.moved_to(drill), record=(Said("exercise", attempt),) if attempt else ())


@action
def hint(page: Practice) -> Outcome:
    """The last hint is the worked answer, and to take it is to give up."""
    drill = page.drill.hint()
    gave_up = page.drill.is_open and not drill.is_open
    return Outcome(page.moved_to(drill), record=(Said("exercise"),) if gave_up else ())


@action
def next_exercise(page: Practice) -> Practice:
    return page.moved_to(page.drill.next())


@action
def choose_kind(page: Practice, kind: str) -> Practice:
    return page.moved_to(page.drill.choose(kind))


@action
def reseed(page: Practice, seed: str) -> Practice:
    if page.seed_is_fixed:
        raise InputError("Your set of exercises is fixed here.")
    return page.moved_to(page.drill.with_seed(seed))
