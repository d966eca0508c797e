"""Small pictures of a data set or a map, for a list of lessons or a gallery."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup
from scipy.spatial.distance import cdist

from umap_lab.core.types import Floats
from umap_lab.data.dataset import Dataset
from umap_lab.figures import points
from umap_lab.figures.drawing import Cloud, Drawing, class_style, unmarked
from umap_lab.figures.layout import Frame, Turn, extent, flattened
from umap_lab.figures.sprites import tinted_url
from umap_lab.figures.svg import Sheet, figure, image
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

WIDTH, HEIGHT, MOST_DOTS = 240, 150, 700
PICTURES_ON_A_MAP = 28
COLUMNS, ROWS = 5, 3  # of sample pictures


def thumbnail(of: Snapshot | Dataset) -> Markup:
    """A snapshot's map; or a data set's own points, which takes no fit."""
    if isinstance(of, Dataset):
        return of.remember("thumbnail", lambda: _of_data(Snapshot(Settings.of(of))))
    drawing = points.map_of(of, spokes=False)
    if FEW_POINTS(of.settings):
        drawing.lines += points.all_edges(of, of.positions)
    return _small(drawing, _spread_out(of.positions) if of.dataset.picture else [])


def _spread_out(places: Floats) -> list[int]:
    """Some rows of the first few hundred, each as far as can be from those before it."""
    candidates, rows = places[:MOST_DOTS], [0]
    while len(rows) < PICTURES_ON_A_MAP:
        rows.append(int(cdist(candidates, candidates[rows]).min(axis=1).argmax()))
    return rows


def _of_data(s: Snapshot) -> Markup:
    if s.dataset.picture:
        return _sample_pictures(s)
    return _small(points.source_graph(s, edges=FEW_POINTS(s.settings)))


def _small(drawing: Drawing, pictures: Sequence[int] = ()) -> Markup:
    drawing = replace(unmarked(drawing), axes="", ruler=False, x_label="", y_label="", selection=(), rival=())
    drawing.dots = [replace(dot, name="") for dot in drawing.dots]
    drawing.lines = [replace(line, width=0.7 * line.width) for line in drawing.lines]
    if cloud := drawing.cloud:
        rows = slice(MOST_DOTS) if pictures else slice(None, None, -(-len(cloud.places) // MOST_DOTS))
        drawing.cloud = Cloud(cloud.places[rows], cloud.style[rows], cloud.styles, 3, cloud.data)
    drawing = flattened(drawing, Turn())
    shown = Frame.round(extent(drawing), WIDTH, HEIGHT, drawing.equal, margin=10).shown
    body = Sheet(drawing, WIDTH, HEIGHT, shown=shown).body(pictures, picture_size=19)
    return figure(body, drawing.description, WIDTH, HEIGHT)


def _sample_pictures(s: Snapshot) -> Markup:
    cell = WIDTH // COLUMNS
    images = []
    for row in range(min(COLUMNS * ROWS, len(s.ids))):
        down, across = divmod(row, COLUMNS)
        url = tinted_url(s.dataset, row, class_style(int(s.class_of[row]))[0])
        images.append(image(url, across * cell + 5, down * cell + 8, cell - 10))
    return figure("".join(images), f"Some pictures of {s.dataset.label}", WIDTH, HEIGHT)
