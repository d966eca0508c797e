"""What UMAP and t-SNE each want of the inspected point's pairs, beside what their maps give."""

from umap_lab.data.notation import short
from umap_lab.figures.drawing import ACCENT, FAINT, GREY, Drawing, Label, Line
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import EXACT_TSNE, FEW_POINTS
from umap_lab.lab.quantities import look_up
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import plot
from umap_lab.pages.scene import Scene
from umap_lab.pages.views.registry import Pane, view

BAR_WIDTH = 8  # pixels
SHIFT = 0.2  # of each bar from the middle of its pair


def _bars(s: Snapshot, wanted: str, given: str, top: float) -> Drawing:
    """For each other point, nearest first: the weight in the data, and then the one on the map."""
    row = s.row(s.inspected)
    drawing = Drawing(
        f"Bars for the pairs of {s.ids[row.i]}: each weight in the data, beside that on the map",
        axes="",
        x_span=(-0.6, len(row.others) - 0.4),
        y_span=(-0.12 * top, 1.1 * top),
    )
    ends = [-0.5, len(row.others) - 0.5]
    drawing.lines += [Line(ends, [0, 0], color=FAINT), Line(ends, [top, top], color=FAINT, dashed=True)]
    drawing.labels.append(Label(ends[1] - 0.5, top, text=short(top), color=GREY))
    for place, j in enumerate(sorted(row.others, key=lambda j: row.distance[j])):
        for name, x, color in ((wanted, place - SHIFT, GREY), (given, place + SHIFT, ACCENT)):
            _, height = look_up(s, Ref(name, (row.i, j)))
            drawing.lines.append(Line([x, x], [0, height], color=color, width=BAR_WIDTH))
        drawing.labels.append(Label(place, 0, text=s.ids[j], color=GREY, side=(0, 1)))
    return drawing


@view("Aims of both methods", needs=(EXACT_TSNE, FEW_POINTS))
def aim_bars(scene: Scene) -> list[Pane]:
    tsne = scene.snapshot
    same_point = {"iterations": scene.settings["iterations"], "point": scene.settings["point"]}
    umap = Snapshot(scene.settings.edited({"method": "umap"}).edited(same_point))
    # A point's pairs share 1/n of t-SNE's total, so no bar is much higher than that.
    tsne_bars = _bars(tsne, "tsne_p", "tsne_q", top=1 / len(tsne.ids))
    return [
        Pane("umap-bars", "UMAP", "gray is w, purple is q", plot("umap-bars", _bars(umap, "w", "q", top=1))),
        Pane("tsne-bars", "t-SNE", "gray is p, purple is q", plot("tsne-bars", tsne_bars)),
    ]
