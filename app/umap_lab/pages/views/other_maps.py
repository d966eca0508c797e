"""Other maps, beside the current one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from umap_lab.figures.drawing import Drawing
from umap_lab.figures.points import map_of
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import plot, remark, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.views.registry import Pane, view

MOST_PANES = 4  # More maps share one pane, as a grid.


def _shrink(drawing: Drawing, s: Snapshot, grid: Iterable[Snapshot]) -> None:
    """Make a map one of a grid. With no axes to read, all need one scale."""
    extent = np.max([np.ptp(each.positions, axis=0) for each in grid], axis=0)
    middle = (s.positions.min(axis=0) + s.positions.max(axis=0)) / 2
    drawing.x_span, drawing.y_span = zip(middle - extent / 2, middle + extent / 2, strict=True)
    drawing.axes = ""
    if drawing.cloud:
        drawing.cloud.size /= 2
        drawing.dots, drawing.labels = [replace(dot, size=dot.size / 2) for dot in drawing.dots], []


def _beside(scene: Scene, other: Snapshot) -> Drawing:
    """Another run's map, seen as the current one is."""
    s, view = scene.snapshot, scene.settings.view
    same_rows = other.settings.original is s.settings.original
    if same_rows and view.point in other.ids:
        other = Snapshot(replace(other.settings, view=view))
    drawing = map_of(other, spokes=FEW_POINTS(other.settings) and not scene.hides("edges", "w"))
    return replace(drawing, plays="", pickable=same_rows and other.ids == s.ids)


@view("Other maps")
def maps(scene: Scene) -> list[Pane]:
    drawings = {caption: _beside(scene, other) for caption, other in scene.others.items()}
    if len(drawings) <= MOST_PANES:
        return [
            Pane(f"beside-{n}", caption, "", plot(f"beside-{n}", drawing))
            for n, (caption, drawing) in enumerate(drawings.items())
        ]
    cells = []
    for n, (caption, drawing) in enumerate(drawings.items()):
        _shrink(drawing, scene.others[caption], scene.others.values())
        cells.append(stack(remark(caption), plot(f"beside-{n}", drawing)))
    return [Pane("maps", "Other maps", "all to one scale", stack(*cells, kind="panels"))]
