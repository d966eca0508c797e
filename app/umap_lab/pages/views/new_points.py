"""The views that follow new points onto a finished map."""

from umap_lab.figures import points
from umap_lab.figures.drawing import INK, Drawing, Label, Line, faded
from umap_lab.lab.needs import FEW_POINTS, NEW_POINTS
from umap_lab.lab.quantities.placement import newest_name, newest_neighbors, placed
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import empty, facts, remark, scrolling, stack, table
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.pictures import live_plot, map_note
from umap_lab.pages.views.registry import view
from umap_lab.pages.views.tables import MOST_ROWS


def _follow_newest(drawing: Drawing, s: Snapshot) -> None:
    """Let the new points stand out, and join the newest to its neighbors."""
    assert drawing.cloud
    drawing.cloud.styles = [(faded(color, 0.35), marker) for color, marker in drawing.cloud.styles]
    x, y = placed(s).positions[-1].tolist()
    for other_x, other_y in s.positions[newest_neighbors(s)].tolist():
        drawing.lines.append(Line([x, other_x], [y, other_y], color=INK))
    drawing.description += f", with spokes from the newest point, {newest_name(s)}, to its neighbors"
    if s.settings.source.new_points != "outlier":  # The outlier always has its name on the map.
        drawing.labels.append(Label(x, y, text="Newest", gap=24))


@view("The map", lambda scene: "stars are new points" if scene.snapshot.placement else map_note(scene))
def plain_map(scene: Scene) -> Part:
    """For a step about the whole map: a few points all have names, and a crowd has no spokes or marks."""
    s = scene.snapshot
    spokes = FEW_POINTS(scene.settings) and not scene.hides("edges", "w")
    drawing = points.map_of(s, scene.marked, spokes)
    if s.placement and drawing.cloud:
        _follow_newest(drawing, s)
    return live_plot(scene, "map", drawing)


@view("Newest point", needs=(NEW_POINTS,))
def newest_point(scene: Scene) -> Part:
    s = scene.snapshot
    if not s.placement:
        return empty("No new point has been placed yet.")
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
    header = ["Point", "Label", "Source distance", "Weight u", "Map distance"]
    return stack(
        remark(caption),
        facts(scene, ["newest_sigma", "newest_row_sum"]),
        scrolling("Neighbors of the newest point", table(caption, header, cells)),
    )
