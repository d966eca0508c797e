"""Other maps, beside the current one."""

from dataclasses import replace

from markupsafe import Markup

from umap_lab.figures.coloring import coloring_of
from umap_lab.figures.drawing import Drawing, unmarked
from umap_lab.figures.points import map_of
from umap_lab.lab import verdicts
from umap_lab.lab.colors import color_options
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import plot, remark, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.views.pictures import MOST_PANES, key, map_title, to_shared_scale
from umap_lab.pages.views.registry import Pane, view

OF_THE_POINTS = {"map", "plain-map", "source"}  # These views bring a key of their own.


def _beside(scene: Scene, other: Snapshot) -> Drawing:
    """Another run's map, seen as the current one is."""
    view, settings = scene.settings.view, other.settings
    same_data = settings.original is scene.settings.original
    same_points = same_data and other.ids == scene.snapshot.ids
    if same_data and view.point in other.ids:
        color = view.color if view.color in color_options(settings).labels else settings.view.color
        rows = {"selection": view.selection, "rival": view.rival} if same_points else {}
        other = Snapshot(settings.replaced(point=view.point, marks=view.marks, color=color, **rows))
    drawing = map_of(other, spokes=FEW_POINTS(settings) and not scene.hides("edges", "w"))
    rows_of = drawing.rows_of if same_data else f"{drawing.rows_of}, of {settings.original.name}"
    return replace(drawing, plays="", rows_of=rows_of, pickable=same_points, lasso="lasso" in scene.gestures)


def _note(scene: Scene, other: Snapshot) -> str:
    return "" if FEW_POINTS(other.settings) or scene.hidden else verdicts.caption(other)


def _morph(scene: Scene, name: str, drawing: Drawing) -> Markup:
    """A button that sends this map's points to their places on the current map."""
    if not (drawing.pickable and drawing.cloud and "map" in scene.views):
        return Markup()
    words = map_title(scene).replace("The map", "the map")
    button = (
        '<button type="button" class="morph" data-morphs="{}" aria-pressed="false">Morph into {}</button>'
    )
    return Markup(button).format(name, words)


@view("Other maps")
def maps(scene: Scene) -> list[Pane]:
    others = {f"beside-{n}": pair for n, pair in enumerate(scene.others.items())}
    drawings = {name: _beside(scene, other) for name, (_, other) in others.items()}
    for name, (_, other) in others.items():
        to_shared_scale(drawings[name], other, scene)

    if len(others) > MOST_PANES:
        cells = (
            stack(remark(caption), plot(name, replace(unmarked(drawings[name]), ruler=False)))
            for name, (caption, _) in others.items()
        )
        grid = stack(stack(*cells, kind="panels"), key("beside-0", drawings["beside-0"]))
        methods = {other.settings["method"] for other in scene.others.values()}
        has_one_scale = len(methods) == 1 and all(drawing.x_span for drawing in drawings.values())
        return [Pane("maps", "Other maps", "all to one scale" if has_one_scale else "", grid)]

    # Each key shows once: with the scene's own points, or else with the first map that needs it.
    explained = set() if OF_THE_POINTS.isdisjoint(scene.views) else {coloring_of(scene.snapshot).key}
    panes = []
    for name, (caption, other) in others.items():
        drawing = drawings[name]
        own_key = "" if drawing.key in explained else key(name, drawing)
        explained.add(drawing.key)
        content = stack(plot(name, drawing), own_key, _morph(scene, name, drawing))
        panes.append(Pane(name, caption, _note(scene, other), content))
    return panes
