"""The views of the points themselves."""

from markupsafe import Markup

from umap_lab.figures import coloring, forces, points
from umap_lab.figures.drawing import INK
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.scene import Scene
from umap_lab.pages.views.registry import hand_sized, remark, stack, view
from umap_lab.teaching.templates import render


def key(s: Snapshot, marks: bool = False) -> Markup:
    """What the colors and shapes of a plot mean."""
    entries = [(color, shape, False, name) for (color, shape), name in coloring.legend(s)]
    if marks and s.placement:
        entries.append((INK, "star", False, "new point"))
    if marks and not s.dataset.hand_sized:
        entries += [(INK, "square", True, "lost neighbor"), (INK, "x", True, "false neighbor")]
    return render("key", entries=entries) if entries else Markup()


def _source_note(scene: Scene) -> str:
    count = len(scene.snapshot.dataset.features)
    if count > 3:
        return f"{count}D, projected"
    return {1: "1 feature; arcs are edges", 2: "2 features, equal scales", 3: "3D; drag to turn"}[count]


@view("Source graph", _source_note)
def source(scene: Scene) -> Markup:
    drawing = points.source_graph(scene.snapshot, scene.marked, edges=not scene.hides("edges"))
    turn = render("turn") if drawing.turnable else ""
    return stack(scene.plot("source", drawing), turn, key(scene.snapshot))


@view("Map", lambda scene: "equal scales, arbitrary units")
def map_(scene: Scene) -> Markup:
    s, shows_forces = scene.snapshot, scene.tab == "forces" and not scene.hidden
    drawing = points.map_of(s, scene.marked, spokes=not scene.hides("edges", "w") and not shows_forces)
    if shows_forces:
        drawing.lines += forces.on_the_map(s.row(s.inspected))
    zoom = render("zoom") if drawing.cloud else ""
    return stack(scene.plot("map", drawing), zoom, key(s, marks=True))


@view("Number line", suits=hand_sized)
def number_line(scene: Scene) -> Markup:
    s, weights = scene.snapshot, not scene.hides("u", "edges")
    name = s.settings.point
    words = f"Above the line: the directed weights that {name} gives. Below it: those that {name} receives."
    return stack(
        scene.plot("number-line", points.number_line(s, scene.marked, weights)),
        remark(words) if weights else "",
    )
