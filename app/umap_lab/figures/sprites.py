"""Points that are pictures, drawn as pictures."""

import base64
import io

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from umap_lab.core.types import dense
from umap_lab.data.dataset import Dataset
from umap_lab.figures.drawing import FAINT, INK, PAPER, class_style
from umap_lab.figures.palette import themed


def inks(data: Dataset, rows: slice | list[int]) -> NDArray[np.uint8]:
    """How much ink each pixel of these pictures has, from 0 to 255."""
    assert data.picture
    darkest = data.remember("darkest pixel", data.points.max)
    return (255 * dense(data.points[rows]).clip(0) / darkest).astype(np.uint8).reshape(-1, *data.picture)


def tinted_url(data: Dataset, row: int, color: str) -> str:
    """One picture in one color on a clear ground, as an address that holds the whole file."""
    from PIL import Image

    ink = Image.fromarray(inks(data, [row])[0])
    picture = Image.new("RGBA", ink.size, color[:7])
    picture.putalpha(ink)
    file = io.BytesIO()
    picture.save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def picture_html(data: Dataset, row: int) -> Markup:
    """A point's picture in its label's color, for a list or a card; nothing if the points are no pictures."""
    if data.picture is None:
        return Markup()
    label = data.classes[row] if data.classes else ""
    color = class_style(sorted(set(data.classes or ()) - {""}).index(label))[0] if label else INK
    style = f"color: {themed(color)}; mask-image: url({tinted_url(data, row, INK)})"
    name = f"Picture {data.ids[row]}, {label}" if label else f"Picture {data.ids[row]}"
    return Markup('<span class="picture" role="img" aria-label="{}" style="{}"></span>').format(name, style)


def pixel_grid(data: Dataset, row: int) -> Markup:
    """One picture, large, with each pixel's number written in it."""
    assert data.picture
    height, width = data.picture
    numbers, shades = dense(data.points[[row]]).reshape(height, width), inks(data, [row])[0] / 255
    cells = []
    for (down, across), number in np.ndenumerate(numbers):
        shade, x, y = shades[down, across], 10 * across, 10 * down
        if shade:
            cells.append(
                f'<rect x="{x}" y="{y}" width="9.6" height="9.6" rx="1" fill="{INK}" opacity="{shade:.2f}"/>'
            )
        color = PAPER if shade > 0.55 else INK if shade else FAINT
        cells.append(f'<text x="{x + 4.8}" y="{y + 6.4}" fill="{color}">{number:.3g}</text>')
    return Markup(
        '<svg class="figure pixels" viewBox="0 0 {} {}" font-size="4.5" text-anchor="middle" role="img" '
        'aria-label="Picture {} as its {} numbers, one for each pixel">{}</svg>'
    ).format(10 * width, 10 * height, data.ids[row], height * width, Markup("".join(cells)))
