"""The views of the points themselves."""

from markupsafe import Markup

from umap_lab.figures import coloring, forces, points
from umap_lab.figures.drawing import ACCENT, INK, Dot
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import plot, remark, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render


def key(s: Snapshot, marks: bool = False) -> Markup:
    """What the colors and shapes of a plot mean."""
    entries = [(color, shape, False, name) for (color, shape), name in coloring.legend(s)]
    if marks and s.placement:
        entries.append((INK, "star", False, "new point"))
    if marks and not FEW_POINTS(s.settings):
        entries += [(INK, "square", True, "lost neighbor"), (INK, "x", True, "false neighbor")]
    return render("key", entries=entries) if entries else Markup()


def _source_note(scene: Scene) -> str:
    count = len(scene.snapshot.dataset.features)
    if count > 3:
        return f"{count}D, projected"
    return {1: "1 feature; arcs are edges", 2: "2 features, equal scales", 3: "3D; drag to turn"}[count]


@view("Source graph", _source_note)
def source(scene: Scene) -> Part:
    drawing = points.source_graph(scene.snapshot, scene.marked, edges=not scene.hides("edges"))
    for row in scene.picks:
        x, y, z = points.source_coordinates(scene.snapshot)[row].tolist()
        drawing.dots.append(Dot(x, y, z, ACCENT, 18, "square", hollow=True, row=row))
    turn = render("turn") if drawing.turnable else ""
    return stack(plot("source", drawing), turn, key(scene.snapshot))


@view("Map", lambda scene: "equal scales, arbitrary units")
def map_(scene: Scene) -> Part:
    s, shows_forces = scene.snapshot, scene.tab == "forces" and not scene.hidden
    drawing = points.map_of(s, scene.marked, spokes=not scene.hides("edges", "w") and not shows_forces)
    if shows_forces:
        drawing.lines += forces.on_the_map(s.row(s.inspected))
    zoom = render("zoom") if drawing.cloud else ""
    return stack(plot("map", drawing), zoom, key(s, marks=True))


@view("Number line", needs=(FEW_POINTS,))
def number_line(scene: Scene) -> Part:
    s, weights = scene.snapshot, not scene.hides("u", "edges")
    name = s.settings.view.point
    words = f"Above the line: the directed weights that {name} gives. Below it: those that {name} receives."
    return stack(
        plot("number-line", points.number_line(s, scene.marked, weights)),
        remark(words) if weights else "",
    )
