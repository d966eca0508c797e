"""A drawing as SVG: for cards, print and downloads, where nothing needs to move."""

import math
from collections.abc import Iterator
from itertools import pairwise

from markupsafe import Markup, escape

from umap_lab.data.notation import short
from umap_lab.figures.drawing import GREY, Dot, Drawing, Label, Line

Box = tuple[float, float, float, float]
FONT, FAMILY = 11, 'font-family="Inter, sans-serif"'
# Outlines on a circle of radius 1
SHAPES: dict[str, list[tuple[float, float]]] = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "triangle": [(0, -1.15), (1.1, 0.8), (-1.1, 0.8)],
    "inverted_triangle": [(0, 1.15), (1.1, -0.8), (-1.1, -0.8)],
    "diamond": [(0, -1.2), (0.85, 0), (0, 1.2), (-0.85, 0)],
    "x": [(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1), (0, 0)],
    "star": [
        ((0.45, 1.1)[n % 2] * math.sin(n * math.pi / 5), (0.45, 1.1)[n % 2] * math.cos(n * math.pi / 5))
        for n in range(10)
    ],
}


def ticks(low: float, high: float, most: float) -> list[float]:
    """Round numbers between low and high."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * size for size in (1, 2, 5, 10) if (high - low) / (power * size) <= most)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def marker(dot: Dot, x: float, y: float) -> str:
    radius = dot.size / 2
    paint = f'fill="none" stroke="{dot.color}" stroke-width="1.5"' if dot.hollow else f'fill="{dot.color}"'
    if dot.marker not in SHAPES:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" {paint}/>'
    corners = " ".join(f"{x + dx * radius:.1f},{y + dy * radius:.1f}" for dx, dy in SHAPES[dot.marker])
    return f'<polygon points="{corners}" {paint}/>'


def swatch(color: str, shape: str, hollow: bool = False) -> Markup:
    inside = marker(Dot(0, 0, color=color, size=9, marker=shape, hollow=hollow), 6, 6)
    return Markup(
        f'<svg class="swatch" viewBox="0 0 12 12" width="12" height="12" aria-hidden="true">{inside}</svg>'
    )


def svg(drawing: Drawing, width: int = 280, height: int = 110, cloud: bool = False) -> Markup:
    sheet = _Sheet(drawing, width, height, cloud)
    body = "".join(
        [
            *sheet.axes(),
            *sheet.cloud,
            *map(sheet.line, drawing.lines),
            *map(sheet.dot, drawing.dots),
            *map(sheet.label, drawing.labels),
        ]
    )
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="figure" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{escape(drawing.description)}" {FAMILY} font-size="{FONT}">{body}</svg>'
    )


def poster(drawing: Drawing, caption: str, key: list[tuple[tuple[str, str], str]]) -> Markup:
    """A drawing at full size, as a file of its own, with a caption and a key."""
    entries = "".join(
        marker(Dot(0, 0, color=color, marker=shape), 830, 30 + 22 * n)
        + f'<text x="842" y="{34 + 22 * n}">{escape(name)}</text>'
        for n, ((color, shape), name) in enumerate(key)
    )
    inner = str(svg(drawing, 800, 600, cloud=True)).replace(
        "<svg ", '<svg x="10" y="10" width="800" height="600" ', 1
    )
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="1000" height="650" {FAMILY} font-size="13">'
        f'<rect width="1000" height="650" fill="white"/>{inner}{entries}'
        f'<text x="20" y="635">{escape(caption)}</text></svg>'
    )


def _extent(values: list[float]) -> tuple[float, float]:
    """The middle and the half-width, never 0."""
    low, high = min(values), max(values)
    return low / 2 + high / 2, max(high / 2 - low / 2, 1e-9 * abs(low)) or 1


class _Sheet:
    def __init__(self, drawing: Drawing, width: int, height: int, with_cloud: bool) -> None:
        self.drawing, self.width, self.height = drawing, width, height
        self.left = 30 + 12 * bool(drawing.y_label) if "y" in drawing.axes else 2
        self.bottom = height - (16 + 12 * bool(drawing.x_label) if drawing.axes else 2)
        cloud = drawing.cloud if with_cloud else None
        many = [] if cloud is None else [
            Dot(x, y, 0, cloud.styles[n][0], cloud.size, cloud.styles[n][1])
            for x, y, n in zip(cloud.x.tolist(), cloud.y.tolist(), cloud.style.tolist(), strict=True)
        ]  # fmt: skip
        dots, lines = drawing.dots + many, drawing.lines
        self.x0, half_x = _extent(
            [*(d.x for d in dots), *(x for n in lines for x in n.x), *(drawing.x_span or ())]
        )
        self.y0, half_y = _extent(
            [*(d.y for d in dots), *(y for n in lines for y in n.y), *(drawing.y_span or ())]
        )
        pad = 18 if drawing.equal else 9
        self.x_scale = ((width - self.left) / 2 - pad) / half_x
        self.y_scale = (self.bottom / 2 - pad) / half_y
        if drawing.equal:
            self.x_scale = self.y_scale = min(self.x_scale, self.y_scale)
        self.cloud = [self.dot(dot) for dot in many]
        self.taken: list[Box] = [self._box(*self.place(d.x, d.y), d.size, d.size) for d in drawing.dots[-40:]]
        for line in lines[:40]:
            places = [self.place(x, y) for x, y in zip(line.x, line.y, strict=True)]
            for (x0, y0), (x1, y1) in pairwise(places):
                count = 1 + int(math.hypot(x1 - x0, y1 - y0) / 16)
                shares = (n / count for n in range(count))
                self.taken += [self._box(x0 + t * (x1 - x0), y0 + t * (y1 - y0), 2, 2) for t in shares]

    def place(self, x: float, y: float) -> tuple[float, float]:
        return (self.left + self.width) / 2 + (x - self.x0) * self.x_scale, self.bottom / 2 - (
            y - self.y0
        ) * self.y_scale

    def axes(self) -> Iterator[str]:
        drawing, left, bottom = self.drawing, self.left, self.bottom
        if "x" in drawing.axes:
            reach = ((self.width - left) / 2 - 8) / self.x_scale
            for x in ticks(self.x0 - reach, self.x0 + reach, self.width / 40):
                at = self.place(x, 0)[0]
                yield f'<path d="M{at:.1f} 0V{bottom}" stroke="#e8ebf0"/>' + self._text(
                    at, bottom + 12, short(x)
                )
            yield self._text((left + self.width) / 2, self.height - 3, drawing.x_label)
        if "y" in drawing.axes:
            reach = (bottom / 2 - 5) / self.y_scale
            for y in ticks(self.y0 - reach, self.y0 + reach, max(3, bottom / 35)):
                at = self.place(0, y)[1]
                yield f'<path d="M{left} {at:.1f}H{self.width}" stroke="#e8ebf0"/>'
                yield self._text(left - 4, at + 4, short(y), 'text-anchor="end"')
            yield self._text(-bottom / 2, 10, drawing.y_label, 'text-anchor="middle" transform="rotate(-90)"')

    def dot(self, dot: Dot) -> str:
        return marker(dot, *self.place(dot.x, dot.y))

    def line(self, line: Line) -> str:
        places = [self.place(x, y) for x, y in zip(line.x, line.y, strict=True)]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
        dashes = ' stroke-dasharray="4 3"' * line.dashed
        stroke = f'stroke="{line.color}" stroke-width="{line.width:.1f}"{dashes}'
        drawn = f'<polyline points="{path}" fill="none" {stroke}/>'
        if line.arrow and math.dist(places[0], places[-1]) > 5:
            (x0, y0), (x1, y1) = places[-2:]
            turn = f"translate({x1:.1f} {y1:.1f}) rotate({math.degrees(math.atan2(y1 - y0, x1 - x0)):.0f})"
            drawn += f'<path d="M1 0L-7 3.5V-3.5z" fill="{line.color}" transform="{turn}"/>'
        return drawn

    def label(self, label: Label) -> str:
        """Write the label on whichever side is on the sheet and covers least."""
        (x, y), width = self.place(label.x, label.y), 0.62 * FONT * len(label.text)
        across, up = label.gap + width / 2, label.gap + FONT / 2
        sides = [(1, 0), (0, -1), (0.8, -0.8), (0, 1), (-1, 0), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)]
        box = min(
            (self._box(x + dx * across, y + dy * up, width, FONT) for dx, dy in sides), key=self._crowding
        )
        self.taken += [box] * 4
        style = 'text-anchor="middle" font-weight="600"'
        return self._text((box[0] + box[2]) / 2, box[3] - 1.5, label.text, style, label.color)

    def _crowding(self, box: Box) -> int:
        outside = box[0] < self.left or box[1] < 0 or box[2] > self.width or box[3] > self.bottom
        return 99 * outside + sum(
            box[0] < t[2] and t[0] < box[2] and box[1] < t[3] and t[1] < box[3] for t in self.taken
        )

    @staticmethod
    def _box(x: float, y: float, width: float, height: float) -> Box:
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2

    @staticmethod
    def _text(x: float, y: float, text: str, style: str = 'text-anchor="middle"', color: str = GREY) -> str:
        return f'<text x="{x:.1f}" y="{y:.1f}" fill="{color}" {style}>{escape(text)}</text>' if text else ""
