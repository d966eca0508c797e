"""The distance between two pictures, with the pixels that make it up."""

import numpy as np

from umap_lab.figures.sprites import inks, picture_html
from umap_lab.lab.needs import PICTURES
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render


@view("Two pictures", needs=(PICTURES,), gives_away=("distance",))
def two_pictures(scene: Scene) -> Part:
    """The inspected picture against the first of the rival points."""
    s = scene.snapshot
    rows = [next(iter(scene.settings.view.rival), 0), s.inspected]
    first, second = inks(s.dataset, rows) / 255
    return render(
        "two_pictures",
        pictures=[picture_html(s.dataset, row) for row in rows],
        differences=np.abs(first - second).round(2).tolist(),
        distance=scene.number("distance", *rows, decimals=0),
    )
