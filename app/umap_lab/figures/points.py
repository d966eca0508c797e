"""The points: in the source, on the map, and along a number line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from umap_lab.core.distances import unit_of
from umap_lab.core.types import Floats
from umap_lab.data.notation import fixed, listed
from umap_lab.figures.coloring import cloud_styles
from umap_lab.figures.drawing import (
    ACCENT,
    FAINT,
    INK,
    MAP,
    SOURCE,
    Cloud,
    Dot,
    Drawing,
    Label,
    Line,
    class_style,
)
from umap_lab.lab.preparation import OUTLIER
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

Marked = Sequence[int]  # The point or pair that a card is about


def source_coordinates(s: Snapshot) -> Floats:
    """Three columns to draw: the features, or the first three principal components of more."""

    def project() -> Floats:
        centred = (s.features - s.features.mean(axis=0)) / (unit := unit_of(s.features))
        return centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-4:-1] * unit

    if s.features.shape[1] <= 3:
        return _in_3d(s.features)
    return s.remember("projection", Role.GRAPH, project)


def source_graph(s: Snapshot, marked: Marked = (), edges: bool = True) -> Drawing:
    places, width, i = source_coordinates(s), s.features.shape[1], s.inspected
    drawing = Drawing(
        f"The {len(s.ids)} source points" + f" and their {s.graph.edges} edges" * edges,
        axes="x" if width == 1 else "xy" if width == 2 else "",
        equal=width > 1,
        turnable=width > 2,
        x_label=s.dataset.features[0] if width <= 2 else "",
        y_label=s.dataset.features[1] if width == 2 else "",
        y_span=(-0.3, 1) if width == 1 else None,
    )
    join = _arc if width == 1 else _segment
    for first, second, weight in _edges_to_draw(s) if edges else ():
        color = SOURCE if i in (first, second) else FAINT
        drawing.lines.append(join(places, first, second, color, 0.5 + 2 * weight))
    drawing.lines.sort(key=lambda line: line.color == SOURCE)
    if len(set(marked)) == 2:
        drawing.lines.append(join(places, marked[0], marked[1], ACCENT, 2))
    _add_points(drawing, s, places, SOURCE, marked, label_all=s.dataset.hand_sized)
    return drawing


def map_of(s: Snapshot, marked: Marked = (), spokes: bool = True, label_all: bool = True) -> Drawing:
    places, row = _in_3d(s.positions), s.row(s.inspected)
    joined = row.joined if spokes else []
    drawing = Drawing(
        f"The map at step {s.settings.iterations}"
        + f", with spokes from {s.settings.point} to {listed([s.ids[j] for j in joined])}" * bool(joined),
        equal=True,
        plays="positions",
    )
    if len(set(marked)) == 2:
        drawing.lines.append(_segment(places, marked[0], marked[1], "#d9c9f7", 9))
    for j in joined:
        spoke = _segment(places, row.i, j, SOURCE, 1 + 3 * float(row.w[j]))
        spoke.dashed = True
        if not s.dataset.hand_sized:  # In a crowd, full-width spokes would hide the points.
            spoke.color, spoke.width = INK, spoke.width / 2.5
        drawing.lines.append(spoke)
    _add_points(drawing, s, places, MAP, marked, label_all and s.dataset.hand_sized)
    if not s.dataset.hand_sized and spokes:
        drawing.dots += [Dot(*_at(places, j), INK, 8, "square", True, j) for j in row.lost]
        drawing.dots += [Dot(*_at(places, j), INK, 7, "x", True, j) for j in row.false]
    _add_new_points(drawing, s)
    return drawing


def number_line(s: Snapshot, marked: Marked = (), weights: bool = True) -> Drawing:
    """Points along their one feature, or by distance from the inspected point, with its two directions."""
    row, single = s.row(s.inspected), s.features.shape[1] == 1
    places = _in_3d(s.features if single else row.distance[:, None])
    drawing = Drawing(
        "The points on a number line"
        + f", with the weights that {s.settings.point} gives above it and receives below it" * weights,
        axes="x",
        x_label=s.dataset.features[0] if single else f"distance from {s.settings.point}",
        y_span=(-0.8, 0.8),
    )
    for j in row.others if weights else ():
        for first, second, side, color in ((row.i, j, 1, SOURCE), (j, row.i, -1, MAP)):
            if weight := float(s.row(first).u[second]):
                arc = _arc(places, first, second, color, 0.75 + 2.5 * weight, side)
                # The arcs bunch at the inspected point, so heads go on top and weights at the far end.
                top, near_j = len(arc.x) // 2 + 1, len(arc.x) // 4 * (-1 if second == j else 1)
                drawing.lines += [arc, replace(arc, x=arc.x[:top], y=arc.y[:top], arrow=True)]
                drawing.labels.append(Label(arc.x[near_j], arc.y[near_j], 0, fixed(weight, 2), color, gap=6))
    _add_points(drawing, s, places, INK, marked, label_all=True)
    return drawing


def _edges_to_draw(s: Snapshot) -> list[tuple[int, int, float]]:
    if s.dataset.hand_sized:
        return list(zip(*(column.tolist() for column in s.edges), strict=True))
    row = s.row(s.inspected)
    return [(row.i, j, float(row.w[j])) for j in row.joined]


def _in_3d(places: Floats) -> Floats:
    return np.hstack([places, np.zeros((len(places), 3 - places.shape[1]))])


def _at(places: Floats, row: int) -> tuple[float, float, float]:
    x, y, z = places[row].tolist()
    return x, y, z


def _segment(places: Floats, first: int, second: int, color: str, width: float) -> Line:
    x, y, z = map(list, zip(_at(places, first), _at(places, second), strict=True))
    return Line(x, y, z, color, width, rows=(first, second))


def _arc(places: Floats, first: int, second: int, color: str, width: float, side: int = 1) -> Line:
    start, end = places[first, 0], places[second, 0]
    turn = np.linspace(0, np.pi, 25)
    height = side * (0.15 + 0.85 * np.sqrt(abs(end - start) / (np.ptp(places[:, 0]) or 1)))
    x, y = start + (end - start) * (1 - np.cos(turn)) / 2, height * np.sin(turn)
    return Line(x.tolist(), y.tolist(), None, color, width)


def _add_points(
    drawing: Drawing, s: Snapshot, places: Floats, color: str, marked: Marked, label_all: bool
) -> None:
    i = s.inspected
    if s.dataset.hand_sized:
        for j in range(len(places)):
            own_color, marker = class_style(s.class_of[j]) if s.dataset.classes else (color, "circle")
            drawing.dots.append(Dot(*_at(places, j), own_color, 11, marker, row=j, tip=s.ids[j]))
    else:
        x, y, z = np.ascontiguousarray(places.T, dtype=float)
        size = float(np.clip(150 / np.sqrt(len(places)), 2.5, 7))
        drawing.cloud = Cloud(
            x, y, z if drawing.turnable else None, *cloud_styles(s, color), size, *_hover(s)
        )
    drawing.dots.append(Dot(*_at(places, i), INK, 22, hollow=True, row=i))
    drawing.dots += [Dot(*_at(places, j), ACCENT, 18, "square", True, j) for j in set(marked) - {i}]
    for j in dict.fromkeys([i, *marked, *range(len(s.ids) * label_all)]):
        gap = 13 if j in marked or (places[j] == places[i]).all() else 7
        drawing.labels.append(Label(*_at(places, j), s.ids[j], INK, gap, j))


def _hover(s: Snapshot) -> tuple[list[str], list[str]]:
    """Each point's name, and its picture if its features are pixels."""

    def describe() -> tuple[list[str], list[str]]:
        data = s.dataset
        tips = [f"{name} · {label}" for name, label in zip(s.ids, data.classes or (), strict=False)] or [
            *s.ids
        ]
        if data.picture is None:
            return tips, []
        shades = np.rint(15 * data.points / data.points.max()).astype(int).reshape(-1, *data.picture)
        return tips, [
            " ".join("".join(f"{ink:x}" for ink in row) for row in image) for image in shades.tolist()
        ]

    return s.remember("hover", Role.SOURCE, describe)


def _add_new_points(drawing: Drawing, s: Snapshot) -> None:
    if s.placement is None:
        return
    prepared = s.settings.prepared
    for name, label, (x, y) in zip(
        prepared.new_ids, prepared.new_classes, s.placement.positions.tolist(), strict=True
    ):
        color = class_style(s.class_names.index(label))[0] if label in s.class_names else INK
        drawing.dots.append(
            Dot(x, y, 0, color, 22 if label == OUTLIER else 13, "star", tip=f"New: {name} {label}")
        )
        if label == OUTLIER:
            drawing.labels.append(Label(x, y, 0, OUTLIER, gap=12))
