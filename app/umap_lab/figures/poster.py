"""Drawings as one SVG file for a slide, with their key and a caption."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from umap_lab.figures.drawing import GREY, INK, Dot, Drawing, Key
from umap_lab.figures.layout import LETTER_WIDTH, Box
from umap_lab.figures.palette import RAMP
from umap_lab.figures.svg import FAMILY, Sheet, marker, text, written
from umap_lab.lab.status import caption_of

FONT, LINE, MARGIN = 16, 24, 20
LEAST_WIDTH, LEAST_HEIGHT = 640, 420
LONGEST_NAME, RAMP_WIDTH = 40, 192


@dataclass(frozen=True)
class Panel:
    drawing: Drawing  # Flat
    title: str = ""
    width: float = 800
    height: float = 600
    shown: Box | None = None  # All of it, if none
    pictures: Sequence[int] = ()  # The rows to draw as their pictures
    picture_size: float = 0


def poster(panels: Sequence[Panel], with_caption: bool) -> Markup:
    """Up to three panels stand in a row, and more in rows of two or three."""
    columns = 2 if len(panels) == 4 else min(3, len(panels))
    widest, tallest = max(panel.width for panel in panels), max(panel.height for panel in panels)
    scale = min(4, max(1, LEAST_HEIGHT / tallest, LEAST_WIDTH / (columns * widest)))
    cell_width, cell_height = scale * widest + MARGIN, scale * tallest + MARGIN
    heading = 1.5 * LINE if len(panels) > 1 else 0
    width = MARGIN + columns * cell_width

    parts, bottom = [], 0.0
    for n, panel in enumerate(panels):
        row, column = divmod(n, columns)
        left, top = MARGIN + column * cell_width, MARGIN + row * (cell_height + heading)
        if heading:
            title = _shortened(panel.title, int((cell_width - MARGIN) / (LETTER_WIDTH * FONT)))
            parts.append(text(left, top + FONT, title, 'font-weight="700"', INK))
        growth = scale * min(widest / panel.width, tallest / panel.height)
        sheet = Sheet(panel.drawing, growth * panel.width, growth * panel.height, FONT - 2, panel.shown)
        body = sheet.body(panel.pictures, growth * panel.picture_size)
        left += (scale * widest - sheet.width) / 2
        parts.append(f'<g transform="translate({left:g} {top + heading:g})">{body}</g>')
        bottom = top + heading + cell_height

    keys = list(dict.fromkeys(panel.drawing.key for panel in panels))
    for key in keys:
        if not any(_is_within(key, other) for other in keys if other != key):
            entries, bottom = _key(key, bottom, width)
            parts += entries
    for line in _caption_lines(panels, width) if with_caption else ():
        parts.append(text(MARGIN, bottom + FONT, line, f'font-size="{FONT - 2}"', GREY))
        bottom += LINE - 2

    size = (
        f'width="{width:.0f}" height="{bottom + MARGIN:.0f}" viewBox="0 0 {width:.0f} {bottom + MARGIN:.0f}"'
    )
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {FAMILY} font-size="{FONT}">'
        f"<title>{written(panels[0].drawing.description)}</title>"
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def _is_within(key: Key, other: Key) -> bool:
    return (key.title, key.ends) == (other.title, other.ends) and set(key.entries) <= set(other.entries)


def _shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def _width_of(words: str) -> float:
    return LETTER_WIDTH * FONT * len(words)


def _key(key: Key, top: float, width: float) -> tuple[list[str], float]:
    """The key, in as many lines as it needs, and where it ends."""
    if not key.entries and not key.ends:
        return [], top
    title = _shortened(key.title, LONGEST_NAME // 2)
    x, y = MARGIN + _width_of(title) + (FONT if title else 0), top + FONT
    parts = [text(MARGIN, y, title, 'font-weight="700"', INK)]
    if key.ends:
        low, high = key.ends
        x += _width_of(low)
        parts.append(text(x, y, low, 'text-anchor="end"', INK))
        step = RAMP_WIDTH / len(RAMP)
        for n, color in enumerate(RAMP, 1):
            parts.append(
                f'<path d="M{x + n * step:g} {y - 5:g}h{step + 0.5:g}" stroke-width="13" stroke="{color}"/>'
            )
        x += RAMP_WIDTH + 2 * step
        parts.append(text(x, y, high, "", INK))
        x += _width_of(high) + FONT
    for entry in key.entries:
        name = _shortened(entry.name, LONGEST_NAME)
        if x + FONT + _width_of(name) > width - MARGIN:
            x, y = MARGIN, y + LINE
        dot = Dot(0, 0, color=entry.color, size=11, marker=entry.marker, hollow=entry.hollow)
        parts += [marker(dot, x + 6, y - 5), text(x + FONT, y, name, "", INK)]
        x += 1.6 * FONT + _width_of(name)
    return parts, y + LINE - FONT + 4


def _caption_lines(panels: Sequence[Panel], width: float) -> list[str]:
    """One caption for each set of settings, under its panel's title where they differ."""
    titles = {caption_of(each.drawing.settings): each.title for each in panels if each.drawing.settings}
    captions = [f"{title}: {caption}" if len(titles) > 1 else caption for caption, title in titles.items()]
    letters = int((width - 2 * MARGIN) / (0.9 * LETTER_WIDTH * (FONT - 2)))
    return [line for caption in captions for line in textwrap.wrap(caption, letters)]
