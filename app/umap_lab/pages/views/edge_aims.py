"""How close the map holds each edge, against how strong that edge is, for a step about sampling."""

from dataclasses import replace

from umap_lab.figures import curves
from umap_lab.lab.needs import UMAP
from umap_lab.pages.parts import plot
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view


@view(
    "The edges", lambda scene: "one dot each; on the line, q equals w", needs=(UMAP,), gives_away=("q", "w")
)
def q_against_w(scene: Scene) -> Part:
    drawing = curves.q_against(scene.snapshot, "w", "w")
    return plot("q-against-w", replace(drawing, x_label="w, in the graph", y_label="q, on the map"))
