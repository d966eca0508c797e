"""Other maps, beside the current one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from umap_lab.figures.drawing import Drawing, unmarked
from umap_lab.figures.layout import box_round
from umap_lab.figures.points import map_of
from umap_lab.lab import verdicts
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import plot, remark, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.views.pictures import key
from umap_lab.pages.views.registry import Pane, view

MOST_PANES = 4  # More maps share one pane, as a grid.
OF_THE_POINTS = {"map", "plain-map", "source"}  # These views bring a key of their own.


def _to_one_scale(drawing: Drawing, s: Snapshot, maps: Iterable[Snapshot]) -> None:
    width, height = np.max([np.ptp(each.positions, axis=0) for each in maps], axis=0).tolist()
    box = box_round(s.positions)
    x, y = box.left + box.right, box.bottom + box.top
    drawing.x_span, drawing.y_span = ((x - width) / 2, (x + width) / 2), ((y - height) / 2, (y + height) / 2)


def _beside(scene: Scene, other: Snapshot) -> Drawing:
    """Another run's map, seen as the current one is."""
    view, settings = scene.settings.view, other.settings
    same_data = settings.original is scene.settings.original
    same_points = same_data and other.ids == scene.snapshot.ids
    if same_data and view.point in other.ids:
        color = view.color if view.color in settings.allowed("color").labels else settings.view.color
        rows = {"selection": view.selection, "rival": view.rival} if same_points else {}
        other = Snapshot(settings.replaced(point=view.point, marks=view.marks, color=color, **rows))
    drawing = map_of(other, spokes=FEW_POINTS(settings) and not scene.hides("edges", "w"))
    rows_of = drawing.rows_of if same_data else f"{drawing.rows_of}, of {settings.original.name}"
    return replace(drawing, plays="", rows_of=rows_of, pickable=same_points, lasso="lasso" in scene.gestures)


def _note(scene: Scene, other: Snapshot) -> str:
    return "" if FEW_POINTS(other.settings) or scene.hidden else verdicts.caption(other)


@view("Other maps")
def maps(scene: Scene) -> list[Pane]:
    others = scene.others
    drawings = {caption: _beside(scene, other) for caption, other in others.items()}
    is_one_method = len({other.settings["method"] for other in others.values()}) == 1
    if len(others) > 1 and is_one_method:
        for caption, drawing in drawings.items():
            _to_one_scale(drawing, others[caption], others.values())

    keys = {drawing.key: f"beside-{n}" for n, drawing in enumerate(drawings.values())}
    panes = []
    for n, (caption, drawing) in enumerate(drawings.items()):
        name = f"beside-{n}"
        has_key_elsewhere = drawing.pickable and not OF_THE_POINTS.isdisjoint(scene.views)
        own_key = key(name, drawing) if keys[drawing.key] == name and not has_key_elsewhere else ""
        if len(others) <= MOST_PANES:
            panes.append(
                Pane(name, caption, _note(scene, others[caption]), stack(plot(name, drawing), own_key))
            )
        else:
            small = replace(unmarked(drawing), ruler=False)
            panes.append(Pane(name, caption, "", plot(name, small)))
    if len(others) <= MOST_PANES:
        return panes
    grid = stack(*(stack(remark(pane.title), pane.content) for pane in panes), kind="panels")
    note = "all to one scale" if is_one_method else ""
    return [Pane("maps", "Other maps", note, stack(grid, key("beside-0", next(iter(drawings.values())))))]
