"""A drawing as SVG: for cards, print and downloads, where nothing needs to move."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup, escape
from scipy.spatial.distance import pdist

from umap_lab.data.notation import short
from umap_lab.figures.drawing import (
    ACCENT,
    FAINT,
    GREY,
    INK,
    PALE,
    PAPER,
    Cloud,
    Dot,
    Drawing,
    Line,
    Style,
    faded,
)
from umap_lab.figures.layout import Box, Frame, Turn, extent, flattened, name_labels, place_labels
from umap_lab.figures.palette import themed
from umap_lab.figures.sprites import tinted_url

FONT, FAMILY = 11, 'font-family="Inter, Helvetica, Arial, sans-serif"'
NAMED_DOT, LONGEST_INSIDE = 2.3, 3  # A dot with its name inside is this many font sizes wide.
# Outlines on a circle of radius 1
SHAPES: dict[str, list[tuple[float, float]]] = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "triangle": [(0, -1.15), (1.1, 0.8), (-1.1, 0.8)],
    "inverted_triangle": [(0, 1.15), (1.1, -0.8), (-1.1, -0.8)],
    "diamond": [(0, -1.2), (0.85, 0), (0, 1.2), (-0.85, 0)],
    "x": [(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1), (0, 0)],
    "star": [
        (radius * math.sin(n * math.pi / 5), radius * math.cos(n * math.pi / 5))
        for n, radius in enumerate([0.45, 1.1] * 5)
    ],
}


def ticks(low: float, high: float, most: float) -> list[float]:
    """Round numbers between low and high."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * size for size in (1, 2, 5, 10) if (high - low) / (power * size) <= most)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def paint(part: str, color: str) -> str:
    """A fill or a stroke. Slide programs do not read an opacity that is part of the color."""
    opacity = f' {part}-opacity="{int(color[7:], 16) / 255:.2f}"' if len(color) == 9 else ""
    return f'{part}="{color[:7] if opacity else color}"{opacity}'


def marker(dot: Dot, x: float, y: float) -> str:
    radius = dot.size / 2
    ink = (
        f'fill="none" {paint("stroke", dot.color)} stroke-width="1.5"'
        if dot.hollow
        else paint("fill", dot.color)
    )
    if dot.marker not in SHAPES:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" {ink}/>'
    corners = " ".join(f"{x + dx * radius:.1f},{y + dy * radius:.1f}" for dx, dy in SHAPES[dot.marker])
    return f'<polygon points="{corners}" {ink}/>'


def written(words: str) -> str:
    """Any text as XML can hold it, which has no place for control characters."""
    return str(escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", words)))


def text(x: float, y: float, words: str, style: str = 'text-anchor="middle"', color: str = GREY) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{color}" {style}>{written(words)}</text>' if words else ""


def image(url: str, x: float, y: float, size: float) -> str:
    return f'<image x="{x:.1f}" y="{y:.1f}" width="{size:g}" height="{size:g}" href="{url}"/>'


def swatch(color: str, shape: str, hollow: bool = False) -> Markup:
    inside = marker(Dot(0, 0, color="currentColor", size=9, marker=shape, hollow=hollow), 6, 6)
    return Markup(
        f'<svg class="swatch" viewBox="0 0 12 12" width="12" height="12" style="color: {themed(color)}" '
        f'aria-hidden="true">{inside}</svg>'
    )


def svg(drawing: Drawing, width: int = 280, height: int = 110) -> Markup:
    """A figure to stand in a page."""
    return figure(Sheet(flattened(drawing, Turn()), width, height).body(), drawing.description, width, height)


def figure(body: str, description: str, width: int, height: int) -> Markup:
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="figure" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{written(description)}" {FAMILY}>{body}</svg>'
    )


class Sheet:
    """One flat drawing in a rectangle of pixels: all of it, or the part that is `shown`."""

    def __init__(
        self, drawing: Drawing, width: float, height: float, font: float = FONT, shown: Box | None = None
    ) -> None:
        self.drawing = drawing
        self.width, self.height, self.font = width, height, font
        self.left = font * (4 if drawing.y_label else 2.8) if "y" in drawing.axes else 0
        below = font * (2.6 if drawing.x_label else 1.5) if drawing.axes else 0
        margin = 0 if shown else font * (1.8 if drawing.equal else 0.9)
        box = shown or extent(drawing)
        self.frame = Frame.round(
            box, max(1, width - self.left), max(1, height - below), drawing.equal, margin
        )

    def body(self, pictures: Sequence[int] = (), picture_size: float = 0) -> str:
        """`pictures` are the rows of a cloud to draw as their pictures."""
        drawing, frame = self.drawing, self.frame
        marks = [
            *(self._cloud(drawing.cloud, pictures, picture_size) if drawing.cloud else ()),
            *map(self._line, drawing.lines),
            *self._dots_and_labels(),
            *(self._ruler() if drawing.ruler else ()),
        ]
        # An inner svg element cuts off whatever lies outside it.
        box = f'x="{self.left:g}" width="{frame.width:g}" height="{frame.height:g}"'
        return f'<g font-size="{self.font:g}">{"".join(self._axes())}<svg {box}>{"".join(marks)}</svg></g>'

    def _axes(self) -> Iterator[str]:
        drawing, frame, left, font = self.drawing, self.frame, self.left, self.font
        shown, bottom = frame.shown, frame.height
        if "x" in drawing.axes:
            for x in ticks(shown.left, shown.right, frame.width / (3.6 * font)):
                at = left + frame.pixels(x, 0)[0]
                if font < at < self.width - font:
                    yield f'<path d="M{at:.1f} 0V{bottom:g}" stroke="{PALE}"/>'
                    yield text(at, bottom + 1.1 * font, short(x))
            yield text(left + frame.width / 2, self.height - 0.3 * font, drawing.x_label)
        if "y" in drawing.axes:
            for y in ticks(shown.bottom, shown.top, max(3.5, bottom / (3 * font))):
                at = frame.pixels(0, y)[1]
                if at > font / 2:
                    yield f'<path d="M{left:g} {at:.1f}H{self.width:g}" stroke="{PALE}"/>'
                    yield text(left - 4, at + 0.35 * font, short(y), 'text-anchor="end"')
            yield text(-bottom / 2, font, drawing.y_label, 'text-anchor="middle" transform="rotate(-90)"')

    def _ruler(self) -> Iterator[str]:
        frame, font = self.frame, self.font
        across = frame.shown.right - frame.shown.left
        length = 10.0 ** math.floor(math.log10(across / 3))
        end, y = font + frame.width * length / across, frame.height - font
        yield f'<path d="M{font:g} {y:g}H{end:.1f}" stroke="{GREY}" stroke-width="1.5"/>'
        yield text(end + font / 2, y + 0.35 * font, f"{short(length)} unit{'' if length == 1 else 's'}", "")

    def _cloud(self, cloud: Cloud, pictures: Sequence[int], picture_size: float) -> Iterator[str]:
        frame, drawing = self.frame, self.drawing
        places = frame.pixels(cloud.places[:, 0], cloud.places[:, 1])
        in_view = ((places >= 0) & (places <= (frame.width, frame.height))).all(axis=1)
        for first, second, weight in () if cloud.edges is None else cloud.edges:
            (x0, y0), (x1, y1) = places[first], places[second]
            stroke = paint("stroke", faded(FAINT, weight / 100))
            yield f'<path d="M{x0:.1f} {y0:.1f}L{x1:.1f} {y1:.1f}" {stroke}/>'
        chosen = np.zeros(len(places), dtype=bool)
        for rows, outline in ((drawing.selection, INK), (drawing.rival, ACCENT)):
            chosen[list(rows)] = True
            if not pictures and (outline == ACCENT or cloud.size > 5 or cloud.unselected > 0.5):
                yield _stipple(places[list(rows)], (outline, "circle"), cloud.size + 2)
        quiet = cloud.unselected if chosen.any() else 0.9
        if pictures:
            quiet = 0.25
        for rows_shown, opacity in ((in_view & ~chosen, quiet), (in_view & chosen, 1)):
            yield f'<g stroke-opacity="{opacity}" fill-opacity="{opacity}">'
            for style in np.unique(cloud.style[rows_shown]):
                yield _stipple(places[rows_shown & (cloud.style == style)], cloud.styles[style], cloud.size)
            yield "</g>"
        for row in pictures:
            assert cloud.data
            x, y = places[row] - picture_size / 2
            url = tinted_url(cloud.data, row, cloud.styles[cloud.style[row]][0])
            yield image(url, x, y, picture_size)

    def _line(self, line: Line) -> str:
        places = self.frame.pixels(line.x, line.y).tolist()
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
        dashes = f' stroke-dasharray="{3 + line.width:.1f} 3"' if line.dashed else ""
        stroke = f'{paint("stroke", line.color)} stroke-width="{line.width:.1f}"{dashes}'
        drawn = f'<polyline points="{path}" fill="none" {stroke}/>'
        if line.arrow and math.dist(places[0], places[-1]) > 5:
            (x0, y0), (x1, y1) = places[-2:]
            angle, scale = math.degrees(math.atan2(y1 - y0, x1 - x0)), max(1, line.width / 2.5)
            turn = f"translate({x1:.1f} {y1:.1f}) rotate({angle:.0f}) scale({scale:.1f})"
            drawn += f'<path d="M3 0L-5 3.5V-3.5z" {paint("fill", line.color)} transform="{turn}"/>'
        return drawn

    def _dots_and_labels(self) -> Iterator[str]:
        drawing, frame, font = self.drawing, self.frame, self.font
        dots = self._sized_dots()
        beside = []
        for dot in dots:
            x, y = frame.pixels(dot.x, dot.y)
            yield marker(dot, x, y)
            if dot.name and dot.size == NAMED_DOT * font:
                yield text(x, y + 0.35 * font, dot.name, 'text-anchor="middle" font-weight="700"', PAPER)
            elif dot.name:
                beside.append(dot)

        labels = [*drawing.labels, *name_labels(replace(drawing, dots=beside))]
        for label, _, (x, y), is_clear in place_labels(replace(drawing, dots=dots), labels, frame, font):
            if is_clear:
                yield text(
                    x, y + 0.35 * font, label.text, 'text-anchor="middle" font-weight="600"', label.color
                )

    def _sized_dots(self) -> list[Dot]:
        """The dots, grown to hold their names if all have room for that, and the rings round them."""
        dots, full = self.drawing.dots, NAMED_DOT * self.font
        named = [dot for dot in dots if dot.name]
        places = self.frame.pixels([dot.x for dot in named], [dot.y for dot in named])
        has_room = self.frame.height > 6 * full and pdist(places).min(initial=full) >= full
        are_inside = has_room and all(len(dot.name) <= LONGEST_INSIDE for dot in named)
        sizes = {(dot.x, dot.y): full if are_inside else dot.size for dot in named}
        plain = self.drawing.cloud.size if self.drawing.cloud else 0

        def size(dot: Dot) -> float:
            if dot.surrounds:
                return dot.size + sizes.get((dot.x, dot.y), plain)
            return sizes[dot.x, dot.y] if dot.name else dot.size

        return [replace(dot, size=size(dot)) for dot in dots]


def _stipple(places: np.ndarray, style: Style, size: float) -> str:
    """Many dots alike. Round ones make one short path, as strokes of no length with round ends."""
    color, shape = style
    if shape != "circle":
        dot = Dot(0, 0, color=color, size=size, marker=shape)
        return "".join(marker(dot, x, y) for x, y in places.tolist())
    path = "".join(f"M{x:.1f} {y:.1f}h.01" for x, y in places.tolist())
    if not path:
        return ""
    return f'<path d="{path}" {paint("stroke", color)} stroke-width="{size:.1f}" stroke-linecap="round"/>'
