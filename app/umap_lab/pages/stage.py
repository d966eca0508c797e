"""Draw a scene: pictures above a bar of controls, and the Numbers drawer below them."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from umap_lab.core.types import InputError
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import MANY_POINTS
from umap_lab.lab.quantities import resolve
from umap_lab.lab.settings import Role, Settings, applies
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import convention_line, status_line
from umap_lab.pages.card import card
from umap_lab.pages.controls import control
from umap_lab.pages.parts import facts
from umap_lab.pages.scene import ALL_DECIMALS, Scene
from umap_lab.pages.screen import Part, Piece, Screen, joined, piece
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.templates import render

SHARED_SCENES = 800
READOUT_DECIMALS = 2


def draw_stage(scene: Scene) -> Screen:
    """Every region but the heading and the guide, which are the page's own."""
    return _draw_shared(scene) if scene.is_common else _draw(scene)


def _draw(scene: Scene) -> Screen:
    screen = Screen("").showing(
        views=panes(scene),
        controls=_controls(scene),
        readouts=_readouts(scene),
        status=render("status", status=status_line(scene.snapshot, scene.hidden_names)),
    )
    return screen.showing(tabs=_tabs(scene), card=card(scene)) if scene.drawer_open else screen


_draw_shared = lru_cache(SHARED_SCENES)(_draw)


def rehearse(name: str, settings: Settings, draw: Callable[[], Screen]) -> None:
    """Draw a screen once for each map, only for the results that are remembered on the way."""

    def draw_and_discard() -> None:
        draw()

    Snapshot(settings).remember(("rehearsed", name), Role.STEP, draw_and_discard)


def panes(scene: Scene) -> Piece:
    """The scene's pictures, each under its title."""
    views = [VIEWS[name] for name in scene.views if VIEWS[name].suits(scene)]
    return joined(
        piece("pane", pane=pane, content=pane.content, enlarged=pane.name == scene.enlarged)
        for view in views
        for pane in view.panes(scene)
    )


def _controls(scene: Scene) -> Part:
    return joined(control(scene, name) for name in _controlled(scene))


def _controlled(scene: Scene) -> list[str]:
    return [name for name in scene.controls if name != "point" and applies(scene.settings, name)]


def _readouts(scene: Scene) -> Part:
    refs: list[Ref] = []
    for name in scene.readouts:
        with suppress(InputError):  # It may be about a point of other data, or about another method.
            refs.append(resolve(scene.snapshot, name))
    counts_neighbors = scene.drawer_open or "neighbors" in scene.controls
    return render(
        "readouts",
        scene=scene,
        facts=facts(scene, refs, "readouts", READOUT_DECIMALS) if refs else "",
        has_marks=MANY_POINTS(scene.settings) and scene.snapshot.marks_shown and not scene.locked,
        plays="iterations" in _controlled(scene),
        convention=convention_line(scene.snapshot) if counts_neighbors else "",
    )


def _tabs(scene: Scene) -> Piece:
    return piece(
        "tabs",
        scene=scene,
        tabs={name: VIEWS[name] for name in scene.tabs},
        point=control(scene, "point"),
        content=VIEWS[scene.tab].draw(scene) if scene.tab else "",
        precise=scene.decimals == ALL_DECIMALS,
        enlarged=scene.enlarged == "tabs",
    )
