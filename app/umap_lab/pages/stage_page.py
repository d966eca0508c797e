"""What lessons, practice and the open lab have in common: a stage, and the actions of looking at it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

from pydantic import Field

from umap_lab.core.types import InputError
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import exists
from umap_lab.lab.settings import Settings
from umap_lab.pages.card import trail_of
from umap_lab.pages.page import NOT_UNDERSTOOD, Outcome, Page, action
from umap_lab.pages.scene import ALL_DECIMALS, USUAL_DECIMALS, Scene
from umap_lab.pages.screen import Screen
from umap_lab.pages.stage import draw_stage
from umap_lab.pages.views import VIEWS

TOKEN = re.compile(r"(?P<name>\w+)(?P<args>(?::[0-9]{1,6}){0,3})(?:@(?P<step>[0-9]{1,6}))?")
LONGEST_TRAIL = 100


@dataclass(frozen=True)
class Looking:
    """Where the learner has turned their attention. None of it changes a number."""

    drawer_open: bool | None = None  # None leaves it as the page has it.
    tab: str = ""
    trail: tuple[Ref, ...] = ()  # The cards followed so far
    trail_rows: tuple[str, ...] = ()  # The ids of the rows that the trail's numbers are about
    enlarged: str = ""
    precise: bool = False
    has_picked: bool = False  # Until then, the inspected point is the page's choice and not the learner's.


@dataclass(frozen=True, kw_only=True)
class StagePage(Page):
    looking: Looking = field(default_factory=Looking)

    @property
    def settings(self) -> Settings:
        raise NotImplementedError

    def changed(self, changes: Mapping[str, object]) -> "Self | Outcome":
        """This page after an edit of its settings. It raises `InputError` if it does not allow the edit."""
        raise NotImplementedError

    def offered_scene(self) -> Scene:
        """The stage as the page sets it, before the learner looks anywhere."""
        raise NotImplementedError

    def scene(self) -> Scene:
        scene, looking = self.offered_scene(), self.looking
        tabs = tuple(name for name in scene.tabs if VIEWS[name].suits(scene))
        drawer_open = scene.drawer_open if looking.drawer_open is None else looking.drawer_open
        return replace(
            scene,
            tabs=tabs,
            tab=next((name for name in (looking.tab, scene.tab, *tabs) if name in tabs), ""),
            drawer_open=drawer_open,
            trail=self._trail(scene) if drawer_open else (),
            enlarged=looking.enlarged,
            decimals=ALL_DECIMALS if looking.precise else USUAL_DECIMALS,
        )

    def stage(self, scene: Scene, title: str) -> Screen:
        """A screen with all but the guide."""
        screen = replace(draw_stage(scene), title=title)
        return screen.showing(heading=title)

    def looking_at(self, **changes: Any) -> Self:
        return replace(self, looking=replace(self.looking, **changes))

    def _trail(self, scene: Scene) -> tuple[Ref, ...]:
        """The learner's cards, as long as their numbers are still on the page."""
        trail, s = self.looking.trail, scene.snapshot
        if scene.hidden or not trail or self.looking.trail_rows != s.ids:
            return ()
        return trail if all(exists(s, ref) for ref in trail) else ()


@action
def edit(page: StagePage, name: str, value: str | int | float) -> StagePage | Outcome:
    return page.changed({name: value})


@action
def pick(page: StagePage, row: int) -> StagePage | Outcome:
    """Inspect a point."""
    ids = page.settings.prepared.fitted.ids
    if not 0 <= row < len(ids):
        raise InputError("That point is no longer in the data.")
    return page.changed({"point": ids[row]})


@action
def select(page: StagePage, rows: list[int] | str) -> StagePage | Outcome:
    """Select the points of a lasso or a label, as a list or as a link writes them. There may be none."""
    return page.changed({"selection": rows})


@action
def show_numbers(page: StagePage, shown: bool) -> StagePage:
    return page.looking_at(drawer_open=shown, enlarged="")


@action
def show_tab(page: StagePage, tab: str) -> StagePage:
    if tab not in VIEWS:
        raise InputError(NOT_UNDERSTOOD)
    return page.looking_at(drawer_open=True, tab=tab)


@action
def show_decimals(page: StagePage, precise: bool) -> StagePage:
    return page.looking_at(precise=precise)


@action
def enlarge(page: StagePage, pane: Annotated[str, Field(max_length=60)] = "") -> StagePage:
    """Let one pane fill the window. Without a name, put it back."""
    return page.looking_at(enlarged=pane)


@action
def choose(page: StagePage, ref: str, deeper: bool = False) -> StagePage:
    """Open a number's card. From inside a card, it lengthens the trail."""
    scene, chosen = page.scene(), _read_token(ref)
    if chosen is None or not exists(scene.snapshot, chosen):
        raise InputError("That number is no longer on the page.")
    earlier = trail_of(scene)[-LONGEST_TRAIL:] if deeper else ()
    return page.looking_at(
        drawer_open=True, trail=(*earlier, chosen), trail_rows=scene.snapshot.ids, enlarged=""
    )


@action
def back(page: StagePage) -> StagePage:
    return page.looking_at(trail=page.looking.trail[:-1])


def _read_token(text: str) -> Ref | None:
    match = TOKEN.fullmatch(text)
    if match is None:
        return None
    args = tuple(int(arg) for arg in match["args"].split(":")[1:])
    return Ref(match["name"], args, int(match["step"]) if match["step"] else None)
