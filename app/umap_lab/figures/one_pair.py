"""Large pictures of one pair: its two directions joined, its place on the map curve, and its loss."""

import numpy as np
from scipy.special import rel_entr

from umap_lab.core.curve import target_curve
from umap_lab.data.notation import fixed, short
from umap_lab.figures.drawing import (
    ACCENT,
    FAINT,
    GREY,
    INK,
    MAP,
    SOURCE,
    Dot,
    Drawing,
    Label,
    Line,
    curve,
    faded,
)
from umap_lab.figures.one_row import ABOVE, CENTERED, FLOOR, RIGHT
from umap_lab.lab.snapshot import Snapshot

STRIPES = np.arange(0.01, 1, 0.02)


def _outline(width: float, height: float, color: str) -> Line:
    return curve([0, width, width, 0, 0], [0, 0, height, height, 0], color, 2)


def covered_square(u: float, v: float) -> Drawing:
    """Two strips on a square of area 1. They overlap by uv, so together they cover u + v − uv."""
    drawing = Drawing(
        f"A square, of which one strip covers {short(u)} and another, across it, {short(v)}",
        lines=[_outline(1, 1, GREY), _outline(u, 1, SOURCE), _outline(1, v, MAP)],
        labels=[
            Label(u / 2, 1, text=f"u = {short(u)}", color=SOURCE, side=ABOVE),
            Label(1, v / 2, text=f"v = {short(v)}", color=MAP, side=RIGHT),
        ],
        axes="",
        equal=True,
        x_span=(-0.2, 1.2),
        y_span=(0, 1.08),
    )
    drawing.lines += [curve([x, x], [0, 1], faded(SOURCE, 0.3), 3) for x in STRIPES if x < u]
    drawing.lines += [curve([0, 1], [y, y], faded(MAP, 0.3), 3) for y in STRIPES if y < v]
    if min(u, v) > 0.1:
        drawing.labels.append(Label(u / 2, v / 2, text="both", side=CENTERED))
    if max(u, v) <= 0.9:
        drawing.labels.append(Label((1 + u) / 2, (1 + v) / 2, text="neither", color=GREY, side=CENTERED))
    return drawing


def two_dots(s: Snapshot, farthest: float, shows_q: bool) -> Drawing:
    """Two dots on a map, under the curve that turns their distance into q."""
    apart = s.settings.scratch.pair_distance
    distances = max(farthest, apart) * np.linspace(0, 1, 80) ** 1.5
    drawing = Drawing(
        f"Two dots {short(apart)} apart on a map, under the map curve",
        lines=[curve([0, apart], [FLOOR, FLOOR], GREY, 2)],
        dots=[Dot(0, FLOOR, color=SOURCE, size=26), Dot(apart, FLOOR, color=ACCENT, size=20)],
        x_label="map distance D",
        y_label="membership q",
        x_span=(0, float(distances[-1])),
        y_span=(FLOOR, 1.05),
    )
    if not shows_q:
        drawing.lines.append(curve([apart, apart], [0, 1], FAINT, 2, dashed=True))
        drawing.labels.append(Label(apart, 0.5, text="q = ?", color=MAP))
        return drawing
    q = float(s.curve.q(np.square(apart)))
    drawing.lines += [
        curve(distances, target_curve(distances, s.settings["min_dist"]), GREY, 1.5, dashed=True),
        curve(distances, s.curve.q(distances**2), MAP, 3),
        curve([apart, apart], [0, q], faded(MAP, 0.4), 14),
    ]
    drawing.dots.append(Dot(apart, q, color=MAP, size=9))
    drawing.labels.append(Label(apart, q + 0.03, text=f"q = {fixed(q, 3)}", color=MAP, gap=12))
    return drawing


def two_halves(w: float, q: float, shows_halves: bool, shows_sum: bool) -> Drawing:
    """The attractive and the repulsive half of a pair's loss against q, and their sum."""
    qs = 1 / (1 + np.exp(np.linspace(4.6, -4.6, 80)))
    pull, push = rel_entr(w, qs), rel_entr(1 - w, 1 - qs)
    top = float((pull + push).max())
    drawing = Drawing(
        "One pair's loss against q. Its attractive half falls as q rises, and its repulsive half rises",
        lines=[curve([0, 1], [0, 0], GREY, 1), curve([q, q], [0, top], FAINT, 2, dashed=True)],
        labels=[Label(q, top, text=f"q = {fixed(q, 2)}", color=GREY, gap=4)],
        x_label="membership q",
        y_label="loss",
        x_span=(0, 1),
    )
    if shows_sum:
        drawing.lines.append(curve(qs, pull + push, faded(INK, 0.3), 9))
        drawing.dots.append(Dot(q, float(rel_entr(w, q) + rel_entr(1 - w, 1 - q)), size=15))
    if shows_halves:
        for name, half, color, at, side in (
            ("attractive half", pull, SOURCE, 27, (1, -1)),
            ("repulsive half", push, MAP, 56, (-1, -1)),
        ):
            drawing.lines.append(curve(qs, half, color, 2.5))
            x, y = float(qs[at]), float(half[at])
            drawing.labels.append(Label(x, y, text=name, color=color, gap=5, side=side))
    return drawing
