"""The sampling loop, one edge at a time."""

import numpy as np

from umap_lab.figures.forces import one_visit
from umap_lab.figures.layout import box_round
from umap_lab.lab.needs import FEW_POINTS, PLAIN
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.pictures import live_plot
from umap_lab.pages.views.registry import view


@view("The map", needs=(FEW_POINTS, PLAIN), gives_away=("edges", "w"))
def one_edge(scene: Scene) -> Part:
    """One frame holds every iteration that can be reached, so that only the dots that move seem to."""
    stops = (scene.limit("iterations") or scene.settings.allowed("iterations")).values()
    box = box_round(np.vstack(list(scene.snapshot.run.maps[: stops[-1] + 1])))
    drawing = one_visit(scene.snapshot)
    drawing.x_span, drawing.y_span = (box.left, box.right), (box.bottom, box.top)
    return live_plot(scene, "map", drawing)
