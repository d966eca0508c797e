"""Pictures of the weights that one point gives: as arrows, as links on the map, and beside rival rules."""

from dataclasses import replace

import numpy as np

from umap_lab.core.types import Floats
from umap_lab.data.notation import fixed
from umap_lab.figures import points
from umap_lab.figures.coloring import coloring_of
from umap_lab.figures.drawing import ACCENT, FAINT, GREY, INK, Dot, Drawing, Label, Line, curve, faded
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import FEW_POINTS, FLAT
from umap_lab.lab.quantities import look_up
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import plot
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.pictures import live_plot
from umap_lab.pages.views.registry import Pane, view

BOW = 0.09  # of an arrow's length, so that the two directions of a pair lie apart
BAR_WIDTH = 7  # pixels, so that the bars stay apart on a phone
RULES = (  # Each has a title, and the quantities of a weight and of its row's sum.
    ("Hard kNN", "knn", "knn_sum"),
    ("Fixed Gaussian", "gaussian", "gaussian_sum"),
    ("t-SNE", "tsne", "tsne_sum"),
    ("UMAP", "u", "row_sum"),
)


def _giver(s: Snapshot) -> int:
    """A point that is selected alone keeps its arrows while the learner picks another."""
    selection = s.settings.view.selection
    return selection[0] if len(selection) == 1 else s.inspected


def _shows_given(scene: Scene) -> bool:
    """Not while a question is about one of these weights."""
    row = scene.snapshot.row(_giver(scene.snapshot))
    return scene.hidden.isdisjoint(["edges", "u", *(Ref("u", (row.i, j)) for j in row.others)])


def _bowed(start: Floats, end: Floats, bow: float) -> Floats:
    """Places along a curve from start to end. The middle one is number 10."""
    share = np.linspace(0, 1, 21)[:, None]
    across, up = end - start
    return start + share * (end - start) + 4 * bow * share * (1 - share) * np.array([-up, across])


def _arrow(start: Floats, end: Floats, weight: float, color: str) -> list[Line]:
    """Its head is halfway along, where no dot covers it. A weight of 0 is dashed."""
    path = _bowed(start, end, BOW)
    line = curve(path[:, 0], path[:, 1], color, 1 + 3.5 * weight, dashed=weight < 0.005)
    return [line, replace(line, x=line.x[9:12], y=line.y[9:12], arrow=True, dashed=False)]


def _arrows(scene: Scene, with_received: bool) -> Part:
    s = scene.snapshot
    drawing = points.source_graph(s, scene.marked, edges=False)
    places, row = points.places_of(drawing)[:, :2], s.row(_giver(s))
    if len(drawing.selection) == 1:  # Its arrows single it out, so the others need not fade.
        drawing.selection = ()
    if "drag-source" in scene.gestures and not scene.locked:
        drawing.drag = "source"
    if s.settings["metric"] == "cosine":
        drawing.lines += [curve([0, x], [0, y], FAINT, 1, dashed=True) for x, y in places.tolist()]
    if s.settings["metric"] == "cosine" or "metric" in scene.controls:
        drawing.dots.append(Dot(0, 0, color=GREY, size=6))
        drawing.labels.append(Label(0, 0, text="(0, 0)", color=GREY))

    if _shows_given(scene):
        drawing.description += f", with arrows from {s.ids[row.i]} to the neighbors that it keeps"
        for j in row.kept:
            drawing.lines += _arrow(places[row.i], places[j], float(row.u[j]), INK)
            x, y = _bowed(places[row.i], places[j], 1.15 * BOW)[12].tolist()
            drawing.labels.append(Label(x, y, text=fixed(row.u[j], 2), gap=9))
    if with_received and not scene.hides("edges", "u"):
        for j in row.others:
            if row.i in s.row(j).kept:
                drawing.lines += _arrow(places[j], places[row.i], float(s.row(j).u[row.i]), ACCENT)
    return live_plot(scene, "arrows", drawing)


def _given_note(scene: Scene) -> str:
    name = scene.snapshot.ids[_giver(scene.snapshot)]
    return f"arrows show the weights that {name} gives" if _shows_given(scene) else ""


def _received_note(scene: Scene) -> str:
    if scene.hides("edges", "u"):
        return _given_note(scene)
    return f"{_given_note(scene)}; purple ones, those that it gets"


@view("The data", _given_note, needs=(FEW_POINTS, FLAT))
def weights_given(scene: Scene) -> Part:
    return _arrows(scene, with_received=False)


@view("The data", _received_note, needs=(FEW_POINTS, FLAT))
def weights_both_ways(scene: Scene) -> Part:
    return _arrows(scene, with_received=True)


def _unreturned(s: Snapshot) -> list[int]:
    """The inspected point's neighbors that do not keep it."""
    return [j for j in s.row(s.inspected).kept if s.inspected not in s.row(j).kept]


def _returned_note(scene: Scene) -> str:
    s = scene.snapshot
    if not s.marks_shown or scene.hides("edges"):
        return ""
    kept = len(s.row(s.inspected).kept)
    return f"point {s.ids[s.inspected]} keeps {kept}, and is kept in return by {kept - len(_unreturned(s))}"


@view("The map", _returned_note)
def returned_choices(scene: Scene) -> Part:
    """The inspected point's links, dashed where the neighbor does not keep it in return."""
    s = scene.snapshot
    drawing = points.map_of(s, spokes=False)
    if s.marks_shown and not scene.hides("edges"):
        if drawing.cloud:
            drawing.cloud.styles = [(faded(color, 0.35), marker) for color, marker in drawing.cloud.styles]
        unreturned = _unreturned(s)
        for j in s.row(s.inspected).kept:
            line = replace(points.join(s.positions, s.inspected, j, INK, 1.8), inspects=True)
            drawing.lines.append(replace(line, color=ACCENT, dashed=True) if j in unreturned else line)
    return live_plot(scene, "map", drawing)


def _bars(scene: Scene, title: str, weight: str, total: str) -> Drawing:
    """A group of bars for the rival and one for the inspected point, each with its nearest first."""
    s, coloring = scene.snapshot, coloring_of(scene.snapshot)
    givers, width = [*s.settings.view.rival[:1], s.inspected], len(s.ids)
    drawing = Drawing(
        f"Bars of the weights under {title}",
        axes="",
        x_span=(-1, len(givers) * width - 1),
        y_span=(-0.25, 1.05),
    )
    drawing.lines.append(curve([-0.5, len(givers) * width - 1.5], [1, 1], FAINT, 1, dashed=True))
    for group, i in enumerate(givers):
        row, left, right = s.row(i), group * width, (group + 1) * width - 2
        drawing.lines.append(curve([left - 0.5, right + 0.5], [0, 0], FAINT, 1))
        row_sum = "?"
        if scene.hidden.isdisjoint((total, Ref(total, (i,)))):
            row_sum = fixed(look_up(s, Ref(total, (i,)))[1], 2)
            color, _ = coloring.styles[coloring.style[i]]
            for x, j in enumerate(sorted(row.others, key=lambda j: row.source_rank[j]), left):
                _, height = look_up(s, Ref(weight, (i, j)))
                drawing.lines.append(curve([x, x], [0, height], color, BAR_WIDTH))
        drawing.labels.append(Label((left + right) / 2, -0.12, text=f"{s.ids[i]}: sum {row_sum}", gap=0))
    return drawing


@view("Four ways to weigh", needs=(FEW_POINTS,))
def rival_weights(scene: Scene) -> list[Pane]:
    return [
        Pane(f"{weight}-bars", title, "", plot(f"{weight}-bars", _bars(scene, title, weight, total)))
        for title, weight, total in RULES
    ]
