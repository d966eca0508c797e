"""The pulls and pushes on one point, as arrows."""

import numpy as np

from umap_lab.figures.drawing import INK, MAP, SOURCE, Dot, Drawing, Label, Line
from umap_lab.lab.snapshot import Row

PULL, PUSH = SOURCE, MAP


def _arrow(row: Row, j: int, x: list[float], y: list[float]) -> Line:
    pulls = bool(row.tension[j] > 0)
    return Line(x, y, color=PULL if pulls else PUSH, width=2, dashed=not pulls, arrow=True)


def tip_to_tail(row: Row) -> Drawing:
    """Each force drawn from the tip of the last, so that the chain ends where the net force does."""
    ids = row.snapshot.ids
    x, y = np.vstack([[0, 0], row.force[row.others].cumsum(axis=0)]).T.tolist()
    drawing = Drawing(
        f"The forces on {ids[row.i]}, tip to tail, and their sum", [Dot(0, 0, size=7)], axes="", equal=True
    )
    lengths = np.hypot(*row.force.T)
    for n, j in enumerate(row.others):
        drawing.lines.append(arrow := _arrow(row, j, x[n : n + 2], y[n : n + 2]))
        if lengths[j] > 0.15 * lengths.max():
            drawing.labels.append(Label(sum(arrow.x) / 2, sum(arrow.y) / 2, 0, ids[j], arrow.color, gap=3))
    drawing.lines.append(Line([0, x[-1]], [0, y[-1]], color=INK, width=3, arrow=True))
    drawing.labels.insert(0, Label(x[-1], y[-1], text="net", gap=6))
    return drawing


def on_the_map(row: Row) -> list[Line]:
    """The same arrows from the point itself, all to one scale that suits the map."""
    positions, net = row.snapshot.positions, row.force.sum(axis=0)
    scale = 0.3 * np.ptp(positions, axis=0).max() / (np.hypot(*np.vstack([row.force, net]).T).max() or 1)
    here = positions[row.i]
    arrows = [_arrow(row, j, *np.array([here, here + scale * row.force[j]]).T.tolist()) for j in row.others]
    x, y = np.array([here, here + scale * net]).T.tolist()
    return [*arrows, Line(x, y, color=INK, width=3, arrow=True)]
