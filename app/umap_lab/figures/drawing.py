"""A picture as plain data, in the coordinates of what it shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from umap_lab.core.types import Floats, Indices
from umap_lab.data.dataset import Dataset
from umap_lab.lab.settings import Settings

INK, GREY, FAINT, PALE, PAPER = "#1c2333", "#5d6679", "#b4bccb", "#e8ebf0", "#ffffff"
SOURCE, MAP, ACCENT = "#0b7a75", "#c4550a", "#6d3fc0"
CLASS_COLORS = (
    SOURCE,
    MAP,
    ACCENT,
    "#2563dd",
    "#c22f7c",
    "#4f8a10",
    "#b08900",
    "#80553a",
    "#d63030",
    "#53617d",
)
# Where labels outnumber the colors, each further round of them takes another shape.
CLASS_MARKERS = ("circle", "square", "triangle", "diamond", "inverted_triangle")

Style = tuple[str, str]  # A color and a marker


@dataclass
class Dot:
    x: float
    y: float
    z: float = 0
    color: str = INK
    size: float = 10
    marker: str = "circle"
    hollow: bool = False
    row: int | None = None  # The point that it stands for: a tap picks it, and it moves with that point.
    tip: str = ""
    name: str = ""  # Written inside the dot, which grows to hold it, or beside it where there is no room
    surrounds: bool = False  # If so, it is `size` wider than the dot of its point, however wide that is.
    inspects: bool = False  # Whether it is there only because a point is being inspected
    momentary: bool = False  # Whether it is true of this step only, so that Play leaves it out


@dataclass
class Line:
    x: list[float]
    y: list[float]
    z: list[float] | None = None
    color: str = GREY
    width: float = 1
    dashed: bool = False
    arrow: bool = False
    rows: tuple[int, int] | None = None  # The points that it joins, and moves with
    inspects: bool = False
    momentary: bool = False


@dataclass
class Label:
    x: float
    y: float
    z: float = 0
    text: str = ""
    color: str = INK
    gap: float = 8  # Pixels kept clear round the place; the label takes the least crowded side.
    row: int | None = None
    inspects: bool = False
    side: tuple[float, float] | None = None  # Right and down, such as (0, 1), if it must stand on one side


@dataclass(eq=False)
class Cloud:
    """Thousands of dots."""

    places: Floats  # One row for each dot: x and y, and z if the drawing can be turned
    style: Indices  # Each dot's place in `styles`. Those of style 0 lie beneath the others.
    styles: list[Style]
    size: float
    data: Dataset | None = None  # If dot n is point n of this data, it has its name and any picture.
    neighbors: Indices | None = None  # Each point's few nearest, shown when the pointer is on it
    edges: Indices | None = None  # Faint lines beneath the dots: for each, its two rows and its weight in %
    unselected: float = 0.25  # How much of their color the points outside a selection keep


@dataclass(frozen=True)
class Entry:
    name: str
    color: str
    marker: str = "circle"
    hollow: bool = False
    style: int | None = None  # The points of this style are the ones that it names.
    inspects: bool = False


@dataclass(frozen=True)
class Key:
    """What the colors and shapes mean. An ordered scale has the words for its two ends."""

    title: str = ""
    entries: tuple[Entry, ...] = ()
    ends: tuple[str, str] | None = None

    def with_entries(self, *entries: Entry) -> "Key":
        return replace(self, entries=self.entries + entries)


@dataclass
class Drawing:
    description: str  # For those who cannot see it
    dots: list[Dot] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    cloud: Cloud | None = None
    key: Key = field(default_factory=Key)
    settings: Settings | None = None  # What it is a picture of: for a caption, and for playback

    # The frame
    axes: Literal["xy", "x", ""] = "xy"
    equal: bool = False  # One scale for both axes
    ruler: bool = False  # A bar of known length, in place of axes
    turnable: bool = False
    x_label: str = ""
    y_label: str = ""
    x_span: tuple[float, float] | None = None  # What must be in view, besides all that is drawn
    y_span: tuple[float, float] | None = None

    # Playback
    plays: Literal["positions", "losses", ""] = ""  # What it changes in the drawing
    stops: tuple[int, ...] = ()  # The steps at which Play may come to rest, if not at all of them
    autoplay: bool = False  # Whether the run plays by itself when it first appears

    # Gestures
    rows_of: str = ""  # Names the points that its rows stand for. Plots of the same points are linked.
    pickable: bool = True  # Whether those are the current points, so that a gesture can pick or select them
    tap: Literal["pick", "draw", ""] = "pick"  # With "draw", a tap on empty space asks for a new point.
    lasso: bool = False  # Whether dragging draws a lasso from the start, with no button pressed
    drag: Literal["map", "source", ""] = ""  # What the page is told has moved, when a dot is dragged
    hover: bool = False  # Whether the page is told which point the pointer is on
    selection: Sequence[int] = ()  # Rows that stand out
    rival: Sequence[int] = ()  # A second group, set against the selection


def unmarked(drawing: Drawing) -> Drawing:
    """Without the marks of the inspected point."""
    return replace(
        drawing,
        dots=[dot for dot in drawing.dots if not dot.inspects],
        lines=[line for line in drawing.lines if not line.inspects],
        labels=[label for label in drawing.labels if not label.inspects],
        key=replace(drawing.key, entries=tuple(entry for entry in drawing.key.entries if not entry.inspects)),
    )


def curve(x: ArrayLike, y: ArrayLike, color: str, width: float = 2, dashed: bool = False) -> Line:
    xs, ys = (np.asarray(values, dtype=float).tolist() for values in (x, y))
    return Line(xs, ys, color=color, width=width, dashed=dashed)


def class_style(index: int) -> Style:
    round_, place = divmod(index, len(CLASS_COLORS))
    return CLASS_COLORS[place], CLASS_MARKERS[round_ % len(CLASS_MARKERS)]


def faded(color: str, opacity: float) -> str:
    return f"{color[:7]}{round(255 * opacity):02x}"
