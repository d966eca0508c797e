"""Maps of the current points in a table, with Neighbors across and Min distance down."""

from dataclasses import replace

from markupsafe import Markup

from umap_lab.data.notation import short
from umap_lab.figures.drawing import Drawing, unmarked
from umap_lab.figures.points import map_of
from umap_lab.lab.needs import MANY_POINTS, UMAP
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import empty, plot, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.pictures import key
from umap_lab.pages.views.registry import view

HEADING = Markup('<p class="remark">{}</p>')
DOT_SHRINK = 1.7  # A small map needs small dots, or they hide its shape.


def _small_map(scene: Scene, run: Settings) -> Drawing:
    drawing = unmarked(map_of(Snapshot(replace(run, view=scene.settings.view)), spokes=False))
    assert drawing.cloud
    cloud = replace(drawing.cloud, size=drawing.cloud.size / DOT_SHRINK)
    return replace(drawing, cloud=cloud, plays="", ruler=False, lasso="lasso" in scene.gestures)


@view("A grid of maps", lambda scene: "each zoomed to fit", needs=(UMAP, MANY_POINTS), compares=True)
def settings_grid(scene: Scene) -> Part:
    drawings = {
        (run["neighbors"], run["min_dist"]): _small_map(scene, run)
        for _, run in scene.beside
        if run.source == scene.settings.source
    }
    if not drawings:
        return empty("These maps are of other data.")
    across, down = (sorted(set(values)) for values in zip(*drawings, strict=True))
    names = {place: f"grid-{number}" for number, place in enumerate(drawings)}

    rows = [
        stack(HEADING.format(""), *(HEADING.format(f"Neighbors {k}") for k in across), kind="grid-heading")
    ]
    for min_dist in down:
        places = [(k, min_dist) for k in across]
        cells = (stack(plot(names[place], drawings[place]) if place in drawings else "") for place in places)
        rows.append(stack(HEADING.format(f"Min distance {short(min_dist)}"), *cells, kind="grid-row"))
    first = next(iter(drawings))
    return stack(stack(*rows, kind="panels settings-grid"), key(names[first], drawings[first]))
