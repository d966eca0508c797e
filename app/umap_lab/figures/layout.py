"""What a frame must hold, and on which side each label stands. Live plots and SVG both follow this."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from umap_lab.core.types import Floats
from umap_lab.figures.drawing import Drawing, Label

SIDES = np.array([(1, 0), (0, -1), (0, 1), (-1, 0), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)])
# What it costs a label to cover each of these, or to leave the frame
LINE, DOT, LABEL, OUTSIDE = 2, 20, 100, 10_000
LETTER_WIDTH = 0.64  # of the font's size
MOST_AVOIDED = 40  # dots, and as many lines


class Turn(NamedTuple):
    """From where three dimensions are seen, in radians. The z axis stays upright."""

    yaw: float = -0.3
    pitch: float = 0.25

    def flatten(self, places: Floats) -> Floats:
        across = (np.cos(self.yaw), np.sin(self.yaw), 0)
        up = (-across[1] * np.sin(self.pitch), across[0] * np.sin(self.pitch), np.cos(self.pitch))
        return places @ np.array([across, up]).T


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


def flattened(drawing: Drawing, turn: Turn) -> Drawing:
    """A drawing in three dimensions as it is seen on the page."""
    if not drawing.turnable:
        return drawing
    flat = replace(drawing, dots=[], labels=[], lines=[], turnable=False)
    for dot in drawing.dots:
        x, y = turn.flatten(np.array([dot.x, dot.y, dot.z])).tolist()
        flat.dots.append(replace(dot, x=x, y=y))
    for label in drawing.labels:
        x, y = turn.flatten(np.array([label.x, label.y, label.z])).tolist()
        flat.labels.append(replace(label, x=x, y=y))
    for line in drawing.lines:
        x, y = turn.flatten(np.array([line.x, line.y, line.z]).T).T.tolist()
        flat.lines.append(replace(line, x=x, y=y))
    if drawing.cloud:
        flat.cloud = replace(drawing.cloud, places=turn.flatten(drawing.cloud.places))
    return flat


def box_round(places: Floats) -> Box:
    x, y = places[:, 0], places[:, 1]
    return Box(float(x.min()), float(x.max()), float(y.min()), float(y.max()))


def extent(drawing: Drawing) -> Box:
    """The least box that holds a flat drawing. Forces on its points are left out, and move no frame."""
    lines = [line for line in drawing.lines if not (line.arrow and drawing.rows_of)]
    xs = [*(dot.x for dot in drawing.dots), *(x for line in lines for x in line.x), *(drawing.x_span or ())]
    ys = [*(dot.y for dot in drawing.dots), *(y for line in lines for y in line.y), *(drawing.y_span or ())]
    if drawing.cloud and len(drawing.cloud.places):
        box = box_round(drawing.cloud.places)
        xs += [box.left, box.right]
        ys += [box.bottom, box.top]
    return Box(min(xs, default=0), max(xs, default=0), min(ys, default=0), max(ys, default=0))


def spans_to_hold(maps: list[Floats], places: Floats) -> list[tuple[float, float]]:
    """Along x and y: a span round the middle of these places, wide enough for any of the maps."""
    half = np.max([np.ptp(each, axis=0) for each in maps], axis=0) / 2
    middle = places.min(axis=0) / 2 + places.max(axis=0) / 2
    return list(zip((middle - half).tolist(), (middle + half).tolist(), strict=True))


def pivot(drawing: Drawing) -> list[float]:
    """The place about which a drawing in three dimensions turns."""
    places = drawing.cloud.places if drawing.cloud else np.array([(d.x, d.y, d.z) for d in drawing.dots])
    return (places.min(axis=0) / 2 + places.max(axis=0) / 2).tolist()


@dataclass(frozen=True)
class Frame:
    """A rectangle of pixels, and the part of a drawing that it shows."""

    shown: Box
    width: float
    height: float

    @staticmethod
    def round(box: Box, width: float, height: float, equal: bool, margin: float) -> "Frame":
        """The frame that shows all of this box, with a margin of so many pixels."""
        x, y = box.left / 2 + box.right / 2, box.bottom / 2 + box.top / 2
        across = max(box.right - box.left, 1e-9 * abs(x)) / max(width - 2 * margin, 1)
        up = max(box.top - box.bottom, 1e-9 * abs(y)) / max(height - 2 * margin, 1)
        if equal:
            across = up = max(across, up)
        half_x, half_y = (across or 0.02) * width / 2, (up or 0.02) * height / 2
        return Frame(Box(x - half_x, x + half_x, y - half_y, y + half_y), width, height)

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Across from the left and down from the top, for one place or many."""
        left, right, bottom, top = self.shown
        across = (np.asarray(x) - left) / (right - left) * self.width
        down = (top - np.asarray(y)) / (top - bottom) * self.height
        return np.array([across, down]).T


class Placed(NamedTuple):
    label: Label
    side: list[float]  # Right and down
    middle: list[float]  # In pixels
    is_clear: bool  # Whether it is inside the frame and on no other label


def place_labels(drawing: Drawing, labels: list[Label], frame: Frame, font: float) -> list[Placed]:
    """Each label in turn takes the side on which it covers least, on a map facing away from nearby dots."""
    if not labels:
        return []
    dots = drawing.dots[-MOST_AVOIDED:]
    dot_places = frame.pixels([dot.x for dot in dots], [dot.y for dot in dots])
    along_lines = _along_lines(drawing, frame)
    middles = np.vstack([dot_places, along_lines])
    halves = np.array([(dot.size / 2,) * 2 for dot in dots] + [(1, 1)] * len(along_lines)).reshape(-1, 2)
    costs = np.array([DOT] * len(dots) + [LINE] * len(along_lines))

    placed, corner = [], np.array([frame.width, frame.height])
    for label in labels:
        at, half = frame.pixels(label.x, label.y), np.array([LETTER_WIDTH * len(label.text), 1]) * font / 2
        sides = np.array([label.side]) if label.side else SIDES
        options = at + sides * (label.gap + half)
        covers = (np.abs(options[:, None] - middles) < half + halves).all(axis=2)
        outside = ((options < half) | (options > corner - half)).any(axis=1)
        faces_away = sides @ _away(at, dot_places) if drawing.equal else 0
        best = int(np.argmin(covers @ costs + OUTSIDE * outside - faces_away))
        is_clear = not outside[best] and not covers[best, costs == LABEL].any()
        placed.append(Placed(label, sides[best].tolist(), options[best].tolist(), is_clear))
        middles, halves = np.vstack([middles, options[best]]), np.vstack([halves, half + 1])
        costs = np.append(costs, LABEL)
    return placed


def _along_lines(drawing: Drawing, frame: Frame) -> Floats:
    """Two dozen places on each line, in pixels."""
    lines, shares = drawing.lines[:MOST_AVOIDED], np.linspace(0, 1, 24)
    xs, ys = [], []
    for line in lines:
        corners = range(len(line.x))
        xs.append(np.interp(shares * corners[-1], corners, line.x))
        ys.append(np.interp(shares * corners[-1], corners, line.y))
    return frame.pixels(np.ravel(xs), np.ravel(ys))


def _away(at: Floats, dots: Floats) -> Floats:
    """Points away from the dots that are near, the more strongly the nearer they are."""
    offsets = at - dots
    return 60 * (offsets / ((offsets**2).sum(axis=1, keepdims=True) + 4)).sum(axis=0)


def name_labels(drawing: Drawing) -> list[Label]:
    """The names of the dots, as labels beside them."""
    return [Label(d.x, d.y, d.z, d.name, gap=d.size / 2 + 2, row=d.row) for d in drawing.dots if d.name]
