"""The views that follow new points onto a finished map."""

from dataclasses import replace

import numpy as np

from umap_lab.core.calibration import decay
from umap_lab.core.types import Floats, dense
from umap_lab.figures import points
from umap_lab.figures.drawing import ACCENT, GREY, INK, SOURCE, Dot, Drawing, Label, Line, curve, faded
from umap_lab.lab.needs import FEW_POINTS, FLAT, NEW_POINTS
from umap_lab.lab.quantities.placement import newest_name, newest_neighbors, placed
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import empty, facts, plot, remark, scrolling, stack, table
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.pictures import live_plot, map_note
from umap_lab.pages.views.registry import view
from umap_lab.pages.views.tables import MOST_ROWS

STAR_TO_DOT = 2.5  # A star looks much smaller than a disc of its size.
NONE_PLACED = empty("No new point has been placed yet.")


def _follow_newest(drawing: Drawing, s: Snapshot, place: Floats) -> None:
    """Join the newest point, which stands at this place, to its neighbors."""
    x, y = place.tolist()
    for other_x, other_y in points.places_of(drawing)[newest_neighbors(s)].tolist():
        drawing.lines.append(Line([x, other_x], [y, other_y], color=GREY))
    drawing.description += f", with spokes from the newest point, {newest_name(s)}, to its neighbors"
    if s.settings.source.new_points != "outlier":  # The outlier always has its name on the map.
        drawing.labels.append(Label(x, y, text="Newest", gap=24))


def _shows_stars(scene: Scene) -> bool:
    """A step can ask where the new points will land."""
    return bool(scene.snapshot.placement) and not scene.hides("newest_map_distance")


def _is_star(dot: Dot) -> bool:
    return dot.marker == "star"


def _plain_drawing(scene: Scene, follows_newest: bool) -> Drawing:
    s = scene.snapshot
    spokes = FEW_POINTS(scene.settings) and not scene.hides("edges", "w")
    drawing = points.map_of(s, scene.marked, spokes)
    if not _shows_stars(scene):
        drawing.dots = [dot for dot in drawing.dots if not _is_star(dot)]
        drawing.labels = [label for label in drawing.labels if label.row is not None]  # Not the outlier's
    elif drawing.cloud:
        drawing.cloud.styles = [(faded(color, 0.35), marker) for color, marker in drawing.cloud.styles]
        for star in filter(_is_star, drawing.dots):
            star.size = max(star.size, STAR_TO_DOT * drawing.cloud.size)
        if follows_newest:
            _follow_newest(drawing, s, placed(s).positions[-1])
    return drawing


@view("The map", lambda scene: "stars are new points" if _shows_stars(scene) else map_note(scene))
def plain_map(scene: Scene) -> Part:
    """For a step about the whole map: a few points all have names, and a crowd has no spokes or marks."""
    follows_newest = scene.drawer_open and scene.tab == "newest-point"
    return live_plot(scene, "map", _plain_drawing(scene, follows_newest))


@view("The map", lambda scene: "rings mark the newest point's neighbors", needs=(NEW_POINTS,))
def newest_on_map(scene: Scene) -> Part:
    """The map with one new point alone."""
    s = scene.snapshot
    if not s.placement:
        return NONE_PLACED
    drawing = _plain_drawing(scene, follows_newest=True)
    stars = [replace(dot, color=INK, size=32) for dot in drawing.dots if _is_star(dot)]
    others = [dot for dot in drawing.dots if not _is_star(dot)]
    rings = [
        Dot(x, y, color=ACCENT, size=13, hollow=True) for x, y in s.positions[newest_neighbors(s)].tolist()
    ]
    drawing.dots = [*others, *rings, *stars[-1:]]
    return live_plot(scene, "map", drawing)


@view("The data", lambda scene: "stars are new points", needs=(NEW_POINTS, FLAT))
def new_in_data(scene: Scene) -> Part:
    s = scene.snapshot
    if not s.placement:
        return NONE_PLACED
    drawing, places = points.source_graph(s, scene.marked, edges=False), dense(s.new_features)
    drawing.dots += [Dot(x, y, size=21, marker="star") for x, y in places.tolist()]
    if _shows_stars(scene):
        _follow_newest(drawing, s, places[-1])
    return live_plot(scene, "source", drawing, with_key=False)


@view("The newest point's weights", lambda scene: "a dot for each neighbor", needs=(NEW_POINTS,))
def newest_weights(scene: Scene) -> Part:
    s = scene.snapshot
    if not s.placement:
        return NONE_PLACED
    distances, weights = s.placement.neighbors.distances[-1], s.placement.weights[-1]
    along = np.linspace(0, 1.3 * distances.max(), 40)
    drawing = Drawing(
        f"The weights that {newest_name(s)} gives, falling with distance",
        dots=[Dot(d, u) for d, u in zip(distances.tolist(), weights.tolist(), strict=True)],
        lines=[curve(along, decay(along, 0, s.placement.sigma[-1]), SOURCE)],
        x_label="distance in the data",
        y_label="weight u",
        y_span=(0, 1),
    )
    return plot("newest-weights", drawing)


@view("Newest point", needs=(NEW_POINTS,))
def newest_point(scene: Scene) -> Part:
    s = scene.snapshot
    if not s.placement:
        return NONE_PLACED
    cells = (
        [
            scene.picker(j),
            s.dataset.classes[j] if s.dataset.classes else "",
            scene.number("newest_distance", j),
            scene.number("newest_weight", j, bar="graph"),
            scene.number("newest_map_distance", j),
        ]
        for j in newest_neighbors(s)[:MOST_ROWS]
    )
    caption = f"The newest point is the last one placed: {newest_name(s)}. It keeps these fitted neighbors."
    header = ["Point", "Label", "Data distance", "Weight u", "Map distance"]
    return stack(
        remark(caption),
        facts(scene, ["newest_sigma", "newest_row_sum"]),
        scrolling("Neighbors of the newest point", table(caption, header, cells)),
    )
