"""The views of the points themselves."""

from dataclasses import replace

from markupsafe import Markup

from umap_lab.data.dataset import OWN
from umap_lab.figures import forces, points
from umap_lab.figures.drawing import ACCENT, Drawing
from umap_lab.figures.layout import spans_to_hold
from umap_lab.figures.palette import RAMP, themed
from umap_lab.figures.sprites import picture_html, pixel_grid
from umap_lab.lab import needs, verdicts
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import plot, remark, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, Piece
from umap_lab.pages.views.registry import Pane, view
from umap_lab.teaching.templates import render

MOST_PANES = 4  # More maps than this beside the current one share a pane, as a grid.
RAMP_STOPS = ", ".join(map(themed, (*RAMP[::4], RAMP[-1])))


def key(name: str, drawing: Drawing) -> Markup:
    """What the colors and shapes of the plot of this name mean. A click on a label selects its points."""
    if not drawing.key.entries and not drawing.key.ends:
        return Markup()
    return render(
        "key",
        name=name,
        key=drawing.key,
        ramp=RAMP_STOPS,
        selects=drawing.pickable,
        is_steady=bool(drawing.drag),
        has_axes=bool(drawing.axes),
    )


def live_plot(scene: Scene, name: str, drawing: Drawing, *below: Part, with_key: bool = True) -> Piece:
    """A plot of the scene's own points, with the gestures that the scene offers."""
    drawing = replace(drawing, lasso="lasso" in scene.gestures and not drawing.turnable)
    if drawing.cloud and needs.PICTURES(scene.settings):
        drawing.cloud.neighbors = scene.snapshot.graph.neighbors.indices[:, : points.NEIGHBORS_SHOWN]
    if drawing.plays:
        limit = scene.limit("iterations")
        drawing.stops = tuple(limit.values()) if limit else ()
        drawing.autoplay = "autoplay" in scene.gestures
    drawing.dots = [
        *drawing.dots,
        *(points.ring(points.places_of(drawing), row, ACCENT, 18) for row in scene.picks),
    ]
    return stack(plot(name, drawing), key(name, drawing) if with_key else "", *below)


def _source_note(scene: Scene) -> str:
    count = scene.snapshot.features.shape[1]
    if _moves_source(scene):
        return "drag a dot, or tap to add one" if "draw" in scene.gestures else "drag a dot"
    if count > 3:
        return f"{count:,} dimensions, seen in three; drag to turn"
    return {1: "one feature; arcs are edges", 2: "two features, to one scale", 3: "3D, drag to turn"}[count]


def _has_graph(scene: Scene) -> bool:
    """Beside a few points, edges would seem to be the method's own. In a crowd they only judge its map."""
    return needs.UMAP(scene.settings) or needs.MANY_POINTS(scene.settings)


def _moves_source(scene: Scene) -> bool:
    return "drag-source" in scene.gestures and needs.FLAT(scene.settings) and not scene.locked


def _moves_map(scene: Scene) -> bool:
    return "drag-map" in scene.gestures and needs.HAND_LAYOUT(scene.settings) and not scene.locked


@view("The data", _source_note)
def source(scene: Scene) -> Part:
    drawing = points.source_graph(
        scene.snapshot, scene.marked, edges=_has_graph(scene) and not scene.hides("edges")
    )
    if _moves_source(scene):
        drawing.drag = "source"
    if "draw" in scene.gestures and needs.FLAT(scene.settings) and not scene.locked:
        drawing.tap = "draw"
    # The points have the same colors everywhere, so one key serves.
    return live_plot(scene, "source", drawing, with_key={"map", "plain-map"}.isdisjoint(scene.views))


def map_note(scene: Scene) -> str:
    settings = scene.settings
    if _moves_map(scene):
        return "drag a dot, or choose it and use the arrow keys"
    if needs.FRAMES(settings) and not settings["iterations"]:
        return "placed by hand" if needs.UMAP(settings) and settings["layout"] else "not yet fitted"
    if scene.beside and needs.MANY_POINTS(settings) and not scene.hidden:
        return verdicts.caption(scene.snapshot)
    return "draw round points to select them" if "lasso" in scene.gestures else ""


def _map_drawing(scene: Scene) -> Drawing:
    s, settings = scene.snapshot, scene.settings
    shows_graph = _has_graph(scene) and not scene.hides("edges", "w")
    is_open_umap = needs.UMAP(settings) and needs.FEW_POINTS(settings) and shows_graph
    inspects_forces = is_open_umap and scene.drawer_open and scene.tab == "forces" and not scene.hidden
    if needs.PLAIN(settings) and is_open_umap:
        drawing = forces.one_visit(s)
    elif is_open_umap and ("drag-map" in scene.gestures or settings["layout"]):
        drawing = forces.by_hand(s, scene.marked, shows_worst=not scene.hides("pair_loss", "worst_pair_loss"))
    else:
        drawing = points.map_of(s, scene.marked, spokes=shows_graph and not inspects_forces)

    if inspects_forces:
        drawing.lines += forces.on_the_map(s.row(s.inspected))
    elif is_open_umap and settings["forces"] == "yes":
        forces.add_net_forces(drawing, s)
    if _moves_map(scene):
        drawing.drag = "map"
    to_shared_scale(drawing, s, scene)
    return drawing


def to_shared_scale(drawing: Drawing, s: Snapshot, scene: Scene) -> None:
    """Fitted maps of one method that stand together get one scale, or a change of size would not show."""
    if "maps" not in scene.views or drawing.x_span:
        return
    together = list(scene.others.values())
    is_grid = len(together) > MOST_PANES
    if not is_grid and "map" in scene.views:
        together.append(scene.snapshot)
    alike = [
        other
        for other in together
        if needs.FRAMES(other.settings)
        and other.settings["method"] == s.settings["method"]
        and (is_grid or other.settings["iterations"])
    ]
    if s in alike and len(alike) > 1:
        drawing.x_span, drawing.y_span = spans_to_hold([each.positions for each in alike], s.positions)


def map_title(scene: Scene) -> str:
    own_map = scene.settings.original.own_map
    if scene.settings["method"] == "given" and own_map and scene.settings["data"] != OWN:
        return (
            own_map.name[0].upper() + own_map.name[1:]
        )  # It came with a built-in set, and is not the learner's.
    methods = {scene.settings["method"], *(settings["method"] for _, settings in scene.beside)}
    return "The map" if methods == {"umap"} else scene.settings.method.title


@view("The map")
def map_(scene: Scene) -> list[Pane]:
    return [Pane("map", map_title(scene), map_note(scene), live_plot(scene, "map", _map_drawing(scene)))]


@view("Number line", needs=(needs.FEW_POINTS,))
def number_line(scene: Scene) -> Part:
    s, weights = scene.snapshot, not scene.hides("u", "edges")
    name = s.settings.view.point
    words = f"Above the line: the directed weights that {name} gives. Below it: those that {name} receives."
    drawing = points.number_line(s, scene.marked, weights)
    return live_plot(scene, "number-line", drawing, remark(words) if weights else "", with_key=False)


@view("Nearest neighbors", needs=(needs.PICTURES,))
def neighbor_strip(scene: Scene) -> Part:
    """The inspected picture beside its nearest. In the browser it follows the pointer."""
    s = scene.snapshot
    rows = [s.inspected, *s.graph.neighbors.indices[s.inspected, : points.NEIGHBORS_SHOWN].tolist()]
    return render("neighbor_strip", pictures=[picture_html(s.dataset, row) for row in rows])


@view(
    "One picture", lambda scene: f"{len(scene.snapshot.dataset.features):,} numbers", needs=(needs.PICTURES,)
)
def pixels(scene: Scene) -> Part:
    return pixel_grid(scene.snapshot.dataset, scene.snapshot.inspected)
