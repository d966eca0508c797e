"""The two curves of the fit, each on its own, for a step that is about just one of them."""

from umap_lab.figures import curves
from umap_lab.lab.needs import UMAP
from umap_lab.lab.report import listed_rows
from umap_lab.pages.parts import plot
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view


@view("The map curve", lambda scene: "how strong a link is at each distance", needs=(UMAP,))
def map_curve(scene: Scene) -> Part:
    s = scene.snapshot
    row = s.row(s.inspected)
    apart = [] if scene.hides("q") else [float(row.map_distance[j]) for j in listed_rows(s) if j != row.i]
    return plot("map-curve", curves.map_curve(s, apart, None))


@view("The loss", lambda scene: "as the fit goes on", needs=(UMAP,), gives_away=("loss",))
def loss_curve(scene: Scene) -> Part:
    return plot("loss-curve", curves.loss_by_step(scene.snapshot))
