"""The points: in the source, on the map, and along a number line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from umap_lab.core.types import Floats
from umap_lab.data.notation import fixed, listed
from umap_lab.figures.coloring import Coloring, coloring_of, label_coloring
from umap_lab.figures.drawing import (
    ACCENT,
    FAINT,
    INK,
    MAP,
    SOURCE,
    Cloud,
    Dot,
    Drawing,
    Entry,
    Label,
    Line,
    curve,
    faded,
)
from umap_lab.figures.source import source_coordinates
from umap_lab.lab import needs
from umap_lab.lab.colors import LABEL
from umap_lab.lab.preparation import OUTLIER
from umap_lab.lab.snapshot import Snapshot

Marked = Sequence[int]  # The point or pair that a card is about

DOT, RING = 13, 12  # The least width of a named dot, and how much wider a ring round it is
NEIGHBORS_SHOWN = 5
NEIGHBOR_MARKS = (
    Entry("lost neighbor", INK, "square", hollow=True, inspects=True),
    Entry("false neighbor", INK, "x", hollow=True, inspects=True),
)


def source_graph(s: Snapshot, marked: Marked = (), edges: bool = True) -> Drawing:
    places = source_coordinates(s)
    width = places.shape[1]
    names = [*s.feature_names[:2], ""] if width <= 2 and needs.FEATURES(s.settings) else ["", ""]
    if s.settings["standardize"] == "yes":
        names = [name and f"{name}, standardized" for name in names]
    drawing = Drawing(
        f"The {len(s.ids):,} source points",
        axes="x" if width == 1 else "xy" if width == 2 else "",
        equal=width > 1,
        turnable=width > 2,
        x_label=names[0],
        y_label=names[1],
        y_span=(-0.3, 1) if width == 1 else None,
    )
    if edges and needs.FEW_POINTS(s.settings):
        drawing.description += f" and their {s.graph.edges:,} edges"
        drawing.lines += all_edges(s, places)
    elif edges and s.marks_shown:
        drawing.lines += _spokes(s, places)
    if len(set(marked)) == 2:
        drawing.lines.insert(0, band(places, marked[0], marked[1]))
    _add_points(drawing, s, places, marked)
    if edges and drawing.cloud and needs.FLAT(s.settings):
        drawing.description += f" and their {s.graph.edges:,} edges"
        first, second, weight = s.edges
        drawing.cloud.edges = np.column_stack([first, second, np.ceil(100 * weight).astype(int)])
    return drawing


def map_of(s: Snapshot, marked: Marked = (), spokes: bool = True, label_all: bool = True) -> Drawing:
    places, is_fitted = s.positions, needs.FRAMES(s.settings)
    drawing = Drawing(
        f"The map after {s.settings['iterations']} iterations" if is_fitted else "The map",
        axes="",
        equal=True,
        ruler=s.dataset.picture is None,
        plays="positions" if is_fitted else "",
    )
    if len(set(marked)) == 2:
        drawing.lines.append(band(places, marked[0], marked[1]))
    _add_points(drawing, s, places, marked, label_all)
    if spokes and s.marks_shown:
        _add_neighborhood(drawing, s)
    _add_new_points(drawing, s)
    return drawing


def number_line(s: Snapshot, marked: Marked = (), weights: bool = True) -> Drawing:
    """Points along their one feature, or by distance from the inspected point, with its two directions."""
    row, single, name = s.row(s.inspected), s.features.shape[1] == 1, s.ids[s.inspected]
    places = source_coordinates(s) if single else row.distance[:, None]
    drawing = Drawing(
        "The points on a number line",
        axes="x",
        x_label=source_graph(s, edges=False).x_label if single else f"distance from {name}",
        y_span=(-0.8, 0.8),
    )
    drawing.lines.append(curve([places.min(), places.max()], [0, 0], FAINT))
    if weights:
        drawing.description += f", with the weights that {name} gives above it and receives below it"
    for j in row.others if weights else ():
        for first, second, side, color in ((row.i, j, 1, SOURCE), (j, row.i, -1, MAP)):
            if weight := float(s.row(first).u[second]):
                arc = _arc(places, first, second, color, 1 + 3.5 * weight, side)
                # The arcs bunch at the inspected point, so heads go on top and weights at the far end.
                top, near_j = len(arc.x) // 2 + 1, len(arc.x) // 4 * (-1 if second == j else 1)
                drawing.lines += [arc, replace(arc, x=arc.x[:top], y=arc.y[:top], arrow=True)]
                drawing.labels.append(Label(arc.x[near_j], arc.y[near_j], 0, fixed(weight, 2), color, gap=6))
    _add_points(drawing, s, places, marked)
    return drawing


def cloud_of(places: Floats, coloring: Coloring, description: str) -> Drawing:
    """Any positions in any colors, as a calm map."""
    cloud = Cloud(places, coloring.style, coloring.styles, dot_size(len(places)))
    return Drawing(description, cloud=cloud, key=coloring.key, axes="", equal=True, pickable=False)


def dot_size(count: int) -> float:
    return float(np.clip(210 / np.sqrt(count), 2, 8.5))


def all_edges(s: Snapshot, places: Floats) -> list[Line]:
    """Each edge, the heavier the wider, with the inspected point's dark and on top."""
    inspected = s.inspected if s.marks_shown else None
    edges, own = [], []
    for first, second, weight in zip(*(column.tolist() for column in s.edges), strict=True):
        edges.append(join(places, first, second, FAINT, 1 + 3.5 * weight))
        if inspected in (first, second):
            own.append(replace(edges[-1], color=INK, inspects=True))
    return edges + own


def join(places: Floats, first: int, second: int, color: str, width: float, dashed: bool = False) -> Line:
    """A line between two points; an arc, where all lie on one line."""
    if places.shape[1] == 1:
        return _arc(places, first, second, color, width)
    x, y, z = map(list, zip(at(places, first), at(places, second), strict=True))
    return Line(x, y, z, color, width, dashed, rows=(first, second))


def band(places: Floats, first: int, second: int, color: str = ACCENT) -> Line:
    """A wide, pale line, to go beneath the others and single out a pair."""
    return replace(join(places, first, second, faded(color, 0.25), 13), inspects=True)


def at(places: Floats, row: int) -> tuple[float, float, float]:
    x, y, z = [*places[row].tolist(), 0.0, 0.0][:3]
    return x, y, z


def places_of(drawing: Drawing) -> Floats:
    """Where each point stands in a drawing of points."""
    if drawing.cloud:
        return drawing.cloud.places
    by_row = {dot.row: (dot.x, dot.y, dot.z) for dot in drawing.dots if dot.row is not None}
    return np.array([by_row[row] for row in range(len(by_row))])


def ring(places: Floats, row: int, color: str = INK, size: float = RING, marker: str = "circle") -> Dot:
    return Dot(*at(places, row), color, size, marker, hollow=True, row=row, surrounds=True, inspects=True)


def halo(places: Floats, row: int, color: str = ACCENT, size: float = 22) -> Dot:
    """A pale disc, to go beneath a point's dot."""
    return Dot(*at(places, row), faded(color, 0.2), size, row=row, surrounds=True, inspects=True)


def _arc(places: Floats, first: int, second: int, color: str, width: float, side: int = 1) -> Line:
    start, end = places[first, 0], places[second, 0]
    turn = np.linspace(0, np.pi, 25)
    height = side * (0.15 + 0.85 * np.sqrt(abs(end - start) / (np.ptp(places[:, 0]) or 1)))
    x, y = start + (end - start) * (1 - np.cos(turn)) / 2, height * np.sin(turn)
    return Line(x.tolist(), y.tolist(), None, color, width)


def _spokes(s: Snapshot, places: Floats) -> list[Line]:
    """The inspected point's edges. In a crowd, wide ones would hide the points."""
    row, few = s.row(s.inspected), needs.FEW_POINTS(s.settings)
    widest = 4.5 if few else 1.5
    spokes = (join(places, row.i, j, INK, widest * (0.25 + 0.75 * float(row.w[j])), few) for j in row.joined)
    return [replace(spoke, inspects=True) for spoke in spokes]


def _add_neighborhood(drawing: Drawing, s: Snapshot) -> None:
    row, places = s.row(s.inspected), s.positions
    drawing.lines += _spokes(s, places)
    drawing.description += f", with spokes from {s.ids[row.i]} to {listed([s.ids[j] for j in row.joined])}"
    if drawing.cloud:
        drawing.dots += [
            Dot(*at(places, j), INK, 9, "square", True, j, inspects=True, momentary=True) for j in row.lost
        ]
        drawing.dots += [
            Dot(*at(places, j), INK, 7, "x", True, j, inspects=True, momentary=True) for j in row.false
        ]
        drawing.key = drawing.key.with_entries(*NEIGHBOR_MARKS)


def _add_points(drawing: Drawing, s: Snapshot, places: Floats, marked: Marked, named: bool = True) -> None:
    """The points themselves, in the colors that they have in every view, with any marks on them."""
    view, coloring = s.settings.view, coloring_of(s)
    drawing.settings, drawing.key = s.settings, coloring.key
    drawing.selection, drawing.rival = view.selection, view.rival
    drawing.hover = view.color == "distance" and needs.MANY_POINTS(s.settings)
    ringed = [s.inspected] if s.marks_shown else []
    singled_out = list(dict.fromkeys([*ringed, *marked]))
    drawing.dots += [halo(places, j) for j in singled_out if j not in ringed]

    if needs.FEW_POINTS(s.settings):
        drawing.rows_of = ",".join(s.ids)
        for j, name in enumerate(s.ids):
            color, marker = coloring.styles[coloring.style[j]]
            written = name if named or j in singled_out else ""
            drawing.dots.append(Dot(*at(places, j), color, DOT, marker, row=j, tip=name, name=written))
    else:
        drawing.rows_of = f"{s.dataset.name} {len(s.ids)}"
        if places.shape[1] == 1:
            places = np.column_stack([places, np.zeros(len(places))])
        drawing.cloud = Cloud(places, coloring.style, coloring.styles, dot_size(len(places)), s.dataset)
        if view.color != LABEL:  # The colors were chosen to be compared, within a selection and outside it.
            drawing.cloud.unselected = 0.8
        drawing.labels += [Label(*at(places, j), s.ids[j], INK, 13, j, inspects=True) for j in singled_out]
    drawing.dots += [ring(places, j) for j in ringed]


def _add_new_points(drawing: Drawing, s: Snapshot) -> None:
    if s.placement is None:
        return
    prepared = s.settings.prepared
    places = s.placement.positions.tolist()
    colors = {entry.name: entry.color for entry in label_coloring(s).key.entries}
    for name, label, (x, y) in zip(prepared.new_ids, prepared.new_classes, places, strict=True):
        color = colors.get(label, INK)
        size = 24 if label == OUTLIER else 15
        drawing.dots.append(Dot(x, y, 0, color, size, "star", tip=f"New: {name} {label}"))
        if label == OUTLIER:
            drawing.labels.append(Label(x, y, 0, OUTLIER, gap=12))
    drawing.key = drawing.key.with_entries(Entry("new point", INK, "star"))
