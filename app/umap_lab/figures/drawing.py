"""A picture as plain data, in the coordinates of what it shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from umap_lab.core.types import Floats, Indices

INK, GREY, FAINT = "#1c2333", "#5d6679", "#b9c0cd"
SOURCE, MAP, ACCENT = "#0b7078", "#b4530a", "#6d3fc0"
# A class differs from the next in shape as well as in color.
CLASS_COLORS = (SOURCE, MAP, ACCENT, "#2f6fd0", "#c2337a", "#5b8a12", "#b38b00", "#7a5540", "#d03434", GREY)
CLASS_MARKERS = ("circle", "square", "triangle", "diamond", "inverted_triangle")


@dataclass
class Dot:
    x: float
    y: float
    z: float = 0
    color: str = INK
    size: float = 10
    marker: str = "circle"
    hollow: bool = False
    row: int | None = None  # The point that it stands for: a click picks it, and playback moves it.
    tip: str = ""


@dataclass
class Line:
    x: list[float]
    y: list[float]
    z: list[float] | None = None
    color: str = GREY
    width: float = 1
    dashed: bool = False
    arrow: bool = False
    rows: tuple[int, int] | None = None  # The points that it joins, for playback


@dataclass
class Label:
    x: float
    y: float
    z: float = 0
    text: str = ""
    color: str = INK
    gap: float = 8  # Pixels kept clear round the place; the label takes the least crowded side.
    row: int | None = None


@dataclass
class Cloud:
    """Thousands of dots, by column."""

    x: Floats
    y: Floats
    z: Floats | None
    style: Indices  # Each dot's place in `styles`
    styles: list[tuple[str, str]]  # Color and marker
    size: float
    tips: list[str] = field(default_factory=list)  # One for each dot, if dot n is point n
    pictures: list[str] = field(default_factory=list)  # Rows of pixels, in hexadecimal digits


@dataclass
class Drawing:
    description: str  # For those who cannot see it
    dots: list[Dot] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    cloud: Cloud | None = None
    axes: Literal["xy", "x", ""] = "xy"
    equal: bool = False  # One scale for both axes
    turnable: bool = False
    pickable: bool = True  # Whether its rows are the current data's, so that a click can pick one
    x_label: str = ""
    y_label: str = ""
    x_span: tuple[float, float] | None = None  # What must be in view, besides all that is drawn
    y_span: tuple[float, float] | None = None
    plays: Literal["positions", "losses", ""] = ""  # What playback changes in it
    autoplay: bool = False  # Whether it plays its run up to this step when it first appears
    rows_of: str = ""  # Names the points that its rows stand for. Plots of the same points are linked.
    tap: Literal["pick", "draw", ""] = "pick"  # With "draw", a tap on empty space asks for a new point.
    lasso: bool = False  # Whether dragging draws a lasso from the start, with no button pressed
    drag: Literal["map", "source", ""] = ""  # What the page is told has moved, when a dot is dragged
    hover: bool = False  # Whether the page is told which point the pointer is on
    selection: Sequence[int] = ()  # Rows that stand out
    rival: Sequence[int] = ()  # A second group, set against the selection
    title: str = ""  # These two go on a saved picture.
    caption: str = ""


def curve(x: ArrayLike, y: ArrayLike, color: str, width: float = 2, dashed: bool = False) -> Line:
    xs, ys = (np.asarray(values, dtype=float).tolist() for values in (x, y))
    return Line(xs, ys, color=color, width=width, dashed=dashed)


def class_style(index: int) -> tuple[str, str]:
    return CLASS_COLORS[index % len(CLASS_COLORS)], CLASS_MARKERS[index % len(CLASS_MARKERS)]
