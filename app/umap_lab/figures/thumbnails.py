"""Small pictures of a data set or a map, for a list of lessons or a gallery."""

from dataclasses import replace

from markupsafe import Markup

from umap_lab.data.dataset import Dataset
from umap_lab.figures import points
from umap_lab.figures.drawing import Cloud, Drawing, class_style, unmarked
from umap_lab.figures.sprites import tinted_url
from umap_lab.figures.svg import figure, image, svg
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

WIDTH, HEIGHT, MOST_DOTS = 240, 150, 700
COLUMNS, ROWS = 5, 3  # of sample pictures


def thumbnail(of: Snapshot | Dataset) -> Markup:
    """A snapshot's map; or a data set's own points, which takes no fit."""
    if isinstance(of, Dataset):
        return of.remember("thumbnail", lambda: _of_data(Snapshot(Settings.of(of))))
    drawing = points.map_of(of, spokes=False)
    if FEW_POINTS(of.settings):
        drawing.lines += points.all_edges(of, of.positions)
    return _small(drawing)


def _of_data(s: Snapshot) -> Markup:
    if s.dataset.picture:
        return _sample_pictures(s)
    return _small(points.source_graph(s, edges=FEW_POINTS(s.settings)))


def _small(drawing: Drawing) -> Markup:
    drawing = replace(unmarked(drawing), axes="", ruler=False, x_label="", y_label="", selection=(), rival=())
    drawing.dots = [replace(dot, name="") for dot in drawing.dots]
    drawing.lines = [replace(line, width=0.7 * line.width) for line in drawing.lines]
    if cloud := drawing.cloud:
        every = slice(None, None, -(-len(cloud.places) // MOST_DOTS))
        drawing.cloud = Cloud(cloud.places[every], cloud.style[every], cloud.styles, 3)
    return svg(drawing, WIDTH, HEIGHT, margin=10)


def _sample_pictures(s: Snapshot) -> Markup:
    cell = WIDTH // COLUMNS
    images = []
    for row in range(min(COLUMNS * ROWS, len(s.ids))):
        down, across = divmod(row, COLUMNS)
        url = tinted_url(s.dataset, row, class_style(int(s.class_of[row]))[0])
        images.append(image(url, across * cell + 5, down * cell + 8, cell - 10))
    return figure("".join(images), f"Some pictures of {s.dataset.label}", WIDTH, HEIGHT)
