"""The pulls and pushes on the points, as arrows."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from umap_lab.core.types import Floats
from umap_lab.figures.drawing import ACCENT, FAINT, INK, Dot, Drawing, Entry, Label, Line, class_style, faded
from umap_lab.figures.points import all_edges, at, band, halo, join, map_of, ring
from umap_lab.lab.quantities.by_hand import worst_pair
from umap_lab.lab.snapshot import Row, Snapshot

Mark = TypeVar("Mark", Dot, Line)

PULL, PUSH = class_style(3)[0], class_style(8)[0]  # Blue and red, which neither group of the eight points has
TABLE = (3.2, 2.6)  # Dots that are placed by hand have at least this much room on each side of the middle.
WEAKEST, MIDDLING = 0.03, 1.5  # No arrow shows a force under the first; the second gets half the longest.
FIRST_VISITS = 10
KEY = (Entry("pull", PULL, "square"), Entry("push", PUSH, "square"))


def _of_this_step(marks: list[Mark]) -> list[Mark]:
    return [replace(mark, inspects=False, momentary=True) for mark in marks]


def _arrow(start: Floats, end: Floats, color: str, width: float, dashed: bool = False) -> Line:
    x, y = np.array([start, end]).T.tolist()
    return Line(x, y, color=color, width=width, dashed=dashed, arrow=True)


def _pair_arrow(row: Row, j: int, start: Floats, end: Floats) -> Line:
    pulls = bool(row.tension[j] > 0)
    return _arrow(start, end, PULL if pulls else PUSH, 2, dashed=not pulls)


def tip_to_tail(row: Row) -> Drawing:
    """Each force drawn from the tip of the last, so that the chain ends where the net force does."""
    ids = row.snapshot.ids
    chain = np.vstack([[0, 0], row.force[row.others].cumsum(axis=0)])
    drawing = Drawing(
        f"The forces on {ids[row.i]}, tip to tail, and their sum", [Dot(0, 0, size=7)], axes="", equal=True
    )
    drawing.labels.append(Label(*at(chain, -1), "net", gap=6))
    lengths = np.hypot(*row.force.T)
    for n, j in enumerate(row.others):
        arrow = _pair_arrow(row, j, chain[n], chain[n + 1])
        drawing.lines.append(arrow)
        if lengths[j] > 0.15 * lengths.max():
            drawing.labels.append(Label(sum(arrow.x) / 2, sum(arrow.y) / 2, 0, ids[j], arrow.color, gap=3))
    drawing.lines.append(_arrow(chain[0], chain[-1], INK, 3))
    return drawing


def on_the_map(row: Row) -> list[Line]:
    """The same arrows from the point itself, all to one scale that suits the map."""
    positions, net = row.snapshot.positions, row.force.sum(axis=0)
    scale = 0.3 * np.ptp(positions, axis=0).max() / (np.hypot(*np.vstack([row.force, net]).T).max() or 1)
    here = positions[row.i]
    arrows = [_pair_arrow(row, j, here, here + scale * row.force[j]) for j in row.others]
    return [*arrows, _arrow(here, here + scale * net, INK, 3)]


def add_net_forces(drawing: Drawing, s: Snapshot) -> None:
    """Where each point is urged to go. A stronger force has a longer arrow, but none leaves the picture."""
    room = max(np.ptp(s.positions, axis=0).max(), np.ptp(drawing.y_span or (0,)))
    for i, here in enumerate(s.positions):
        net = s.row(i).force.sum(axis=0)
        strength = float(np.hypot(*net))
        if strength > WEAKEST:
            length = room * (0.045 + 0.17 * strength / (strength + MIDDLING))
            drawing.lines.append(_arrow(here, here + length * net / strength, ACCENT, 4))
    drawing.key = drawing.key.with_entries(Entry("net force", ACCENT, "triangle"))


def by_hand(s: Snapshot, marked: list[int], shows_worst: bool) -> Drawing:
    """The map with all of its edges, and room to move its dots."""
    drawing = map_of(s, marked, spokes=False)
    drawing.description += ", with all of its edges"
    drawing.x_span, drawing.y_span = (-TABLE[0], TABLE[0]), (-TABLE[1], TABLE[1])
    drawing.lines += all_edges(s, s.positions)
    if shows_worst:
        first, second = worst_pair(s)
        drawing.lines[:0] = _of_this_step([band(s.positions, first, second, PUSH)])
        drawing.dots[:0] = _of_this_step([halo(s.positions, end, PUSH, 14) for end in (first, second)])
        drawing.key = drawing.key.with_entries(
            Entry(f"worst pair: {s.ids[first]} and {s.ids[second]}", faded(PUSH, 0.3), "square")
        )
    return drawing


def one_visit(s: Snapshot) -> Drawing:
    """One iteration of the plain solver: the edge that pulled, the five that pushed, and the point's way."""
    drawing = map_of(s, spokes=False)
    drawing.dots = [dot for dot in drawing.dots if not dot.inspects]
    places, visit = s.positions, s.visit
    drawing.lines += [line for line in all_edges(s, places) if line.color == FAINT]
    drawing.key = drawing.key.with_entries(*KEY)
    # The frame holds every place so far and a few to come, so that only the dots that were moved move.
    visited = s.run.maps[: max(s.frame, FIRST_VISITS) + 1].reshape(-1, 2)
    drawing.x_span, drawing.y_span = zip(
        visited.min(axis=0).tolist(), visited.max(axis=0).tolist(), strict=True
    )
    if visit is None:
        return drawing
    moved, neighbor = visit.edge
    pushers = [j for j in dict.fromkeys(visit.strangers) if j != moved]
    drawing.description += (
        f". {s.ids[neighbor]} has just pulled {s.ids[moved]}, and {len(pushers)} others pushed it"
    )
    pushes = [join(places, moved, j, faded(PUSH, 0.75), 2, dashed=True) for j in pushers]
    drawing.lines += _of_this_step([*pushes, join(places, moved, neighbor, PULL, 7)])
    drawing.dots[:0] = _of_this_step([halo(places, j, PUSH, 14) for j in pushers])
    drawing.dots += _of_this_step([ring(places, moved)])
    drawing.dots.insert(0, Dot(*at(visit.path, 0), INK, 9, hollow=True, tip=f"Where {s.ids[moved]} was"))
    for n in range(len(visit.path) - 1):
        drawing.lines.append(_arrow(visit.path[n], visit.path[n + 1], PUSH if n else PULL, 2))
    return drawing
