"""First views of what makes points alike: their links, and the pixels in which two pictures differ."""

from dataclasses import replace

import numpy as np

from umap_lab.figures import points
from umap_lab.figures.drawing import ACCENT, INK, unmarked
from umap_lab.figures.sprites import inks, picture_html
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import PICTURES
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.pictures import live_plot, map_note
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render


@view("The map", map_note)
def linked_map(scene: Scene) -> Part:
    """The map with no marks but the inspected point's links, and a ring on each rival point."""
    s = scene.snapshot
    drawing = replace(unmarked(points.map_of(s, spokes=False)), rival=())
    if s.marks_shown:
        linked = [] if scene.hides("edges") or scene.settings.view.rival else s.row(s.inspected).kept
        drawing.lines += [
            replace(points.join(s.positions, s.inspected, j, INK, 1.2), inspects=True) for j in linked
        ]
        drawing.dots.append(points.ring(s.positions, s.inspected))
    for row in scene.settings.view.rival:
        drawing.dots += [points.halo(s.positions, row), points.ring(s.positions, row, ACCENT)]
    return live_plot(scene, "map", drawing)


@view("Two pictures", needs=(PICTURES,), gives_away=("distance",))
def two_pictures(scene: Scene) -> Part:
    """The inspected picture against the first of the rival points."""
    s = scene.snapshot
    rows = [next(iter(scene.settings.view.rival), 0), s.inspected]
    first, second = inks(s.dataset, rows) / 255
    return render(
        "two_pictures",
        pictures=[picture_html(s.dataset, row) for row in rows],
        differences=np.abs(first - second).round(2).tolist(),
        distance=scene.button(Ref("distance", tuple(rows)), f"{s.row(rows[0]).distance[rows[1]]:,.0f}"),
    )
