"""The lab bench: controls, views, tabs and the card. Lessons, the open lab and practice all stand on it."""

import base64
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from umap_lab.core.types import InputError
from umap_lab.figures.curves import lowered_losses
from umap_lab.figures.drawing import Drawing
from umap_lab.lab.allowed import Allowed
from umap_lab.lab.expressions import Ref
from umap_lab.lab.links import Link
from umap_lab.lab.quantities import exists
from umap_lab.lab.report import convention_line, status_line
from umap_lab.lab.settings import RUN, Settings, applies
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.activity import NOT_UNDERSTOOD, Activity, Reply, action
from umap_lab.pages.card import card
from umap_lab.pages.frame import Frame, SliderState
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS, control_for
from umap_lab.teaching.templates import render

TOKEN = re.compile(r"(\w+)((?::[0-9]{1,6}){0,2})(?:@([0-9]{1,6}))?")
LONGEST_TRAIL = 100
SHARED_BENCHES = 800

Names = tuple[str, ...]
Drawn = tuple[Mapping[str, str], dict[str, Drawing], dict[str, SliderState]]


@dataclass(frozen=True)
class Arrangement:
    views: Sequence[str]
    tabs: Sequence[str]
    can_reset: bool = True


class Bench(Activity):
    tab = ""
    trail: tuple[Ref, ...] = ()  # The cards followed so far; the last one is open.
    trail_data: object = None  # The rows that the trail's numbers are about

    @property
    def settings(self) -> Settings:
        raise NotImplementedError

    def change(self, changes: dict[str, object]) -> None:
        """Apply an edit, or raise `InputError`."""
        raise NotImplementedError

    def allowed(self, name: str) -> Allowed:
        return self.settings.allowed(name)

    def first_card(self, s: Snapshot) -> Ref:
        """The number whose card is open until the learner chooses another."""
        return Ref("u", (s.inspected, s.row(s.inspected).kept[:2][-1]))

    @action
    def edit(self, name: str, value: str | int | float) -> None:
        self.change({name: value})

    @action
    def pick(self, row: int) -> None:
        ids = self.settings.prepared.fitted.ids
        if not 0 <= row < len(ids):
            raise InputError("That point is no longer in the data.")
        self.change({"point": ids[row]})

    @action
    def show_tab(self, tab: str) -> None:
        if tab not in VIEWS:
            raise InputError(NOT_UNDERSTOOD)
        self.tab = tab

    @action
    def choose(self, ref: str, deeper: bool = False) -> None:
        """Open a number's card. From inside a card, it lengthens the trail."""
        s, match = Snapshot(self.settings), TOKEN.fullmatch(ref)
        chosen = match and Ref(
            match[1], tuple(map(int, match[2].split(":")[1:])), int(match[3]) if match[3] else None
        )
        if not chosen or not exists(s, chosen):
            raise InputError("That number is no longer on the page.")
        trail = (self._valid_trail(s) or (self.first_card(s),)) if deeper else ()
        self.trail, self.trail_data = (*trail[-LONGEST_TRAIL:], chosen), s.ids

    @action
    def back(self) -> None:
        self.trail = self.trail[:-1]

    @action
    def film(self) -> Reply:
        """Every frame of the run, for the browser to play and scrub by itself."""
        snapshot = Snapshot(self.settings)
        maps = base64.b64encode(snapshot.run.maps.astype(np.dtype("<f4")).tobytes()).decode()
        film = {"steps": snapshot.run.steps, "losses": lowered_losses(snapshot), "maps": maps}
        return {"film": film | {"run": self._run_name(), "stops": self.allowed("iterations").values()}}

    def compose(self, scene: Scene, arrangement: Arrangement, title: str) -> Frame:
        """A frame with all but the guide, which may still add numbers, plots and controls to the scene."""
        s = scene.snapshot
        views, tabs = (
            [name for name in names if VIEWS[name].suits(scene)]
            for names in (arrangement.views, arrangement.tabs)
        )
        trail = () if scene.hidden else self._valid_trail(s)
        scene.tab = self.tab if self.tab in tabs else next(iter(tabs), "")
        scene.chosen = trail[-1] if trail else None
        drawn = _draw_shared if scene.is_common else _draw
        cards = trail or (self.first_card(s),)
        regions, plots, sliders = drawn(scene, tuple(views), tuple(tabs), cards, arrangement.can_reset)
        scene.plots, scene.sliders = dict(plots), dict(sliders)
        link = "" if scene.hidden or scene.locked else Link(self.settings, tab=self.tab).query()
        return Frame(title, dict(regions), scene.plots, scene.sliders, link=link, run=self._run_name())

    def _valid_trail(self, s: Snapshot) -> tuple[Ref, ...]:
        return self.trail if self.trail_data == s.ids and all(exists(s, ref) for ref in self.trail) else ()

    def _run_name(self) -> str:
        stops = self.allowed("iterations")
        return str(hash((self.settings.original, self.settings.values(*RUN), str(stops))))


def _draw(scene: Scene, views: Names, tabs: Names, trail: tuple[Ref, ...], can_reset: bool) -> Drawn:
    s = scene.snapshot
    shown = [name for name in scene.controls if name != "point" and applies(s.settings, name)]
    controls = [control_for(scene, name) for name in shown]
    regions = {
        "controls": render("controls", scene=scene, controls=controls, can_reset=can_reset),
        "views": render("views", scene=scene, views={name: VIEWS[name] for name in views}),
        "tabs": render("tabs", scene=scene, tabs={name: VIEWS[name] for name in tabs}),
        "card": card(scene, trail),
        "status": render("status", status=status_line(s, scene.hidden_names), convention=convention_line(s)),
    }
    return regions, scene.plots, scene.sliders


def _key(scene: Scene, *rest: Hashable) -> Hashable:
    settings = scene.snapshot.settings
    return (
        settings,
        settings.shelf,
        *scene.controls,
        repr(scene.limits),
        scene.hidden,
        scene.locked,
        scene.tab,
        scene.chosen,
        rest,
    )


_draw_shared = cached(LRUCache(SHARED_BENCHES), _key, Lock())(_draw)
