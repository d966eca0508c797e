"""The two curves of the fit, each on its own, for a step that is about just one of them."""

import numpy as np

from umap_lab.figures import curves
from umap_lab.figures.drawing import GREY, MAP, Drawing, curve
from umap_lab.lab.needs import FULL_PAIR, UMAP
from umap_lab.pages.parts import plot
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view

REACH = 3  # The curve is fitted up to this distance.


@view("The map curve", lambda scene: "how strong a link is at each distance", needs=(UMAP,))
def map_curve(scene: Scene) -> Part:
    """With the curve of each run beside this one, dashed."""
    distances = np.linspace(0, REACH, 61)
    lines = [
        curve(distances, other.curve.q(distances**2), GREY, 1.5, dashed=True)
        for other in scene.others.values()
        if UMAP(other.settings)
    ]
    lines.append(curve(distances, scene.snapshot.curve.q(distances**2), MAP))
    words = "The strength of a link falls with its distance on the map"
    drawing = Drawing(
        words, lines=lines, x_label="distance on the map", y_label="strength", y_span=curves.UNIT
    )
    return plot("map-curve", drawing)


def _which_loss(scene: Scene) -> str:
    return "as the fit goes on" if FULL_PAIR(scene.settings) else "that sampling lowers, which is another one"


@view("The loss", _which_loss, needs=(UMAP,), gives_away=("loss",))
def loss_curve(scene: Scene) -> Part:
    return plot("loss-curve", curves.loss_by_step(scene.snapshot))
