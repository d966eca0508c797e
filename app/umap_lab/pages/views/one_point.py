"""One point's neighbors in the data and on the map, and the features that make them near or far."""

from dataclasses import dataclass

from markupsafe import Markup, escape

from umap_lab.core.checks.features import largest
from umap_lab.figures.sprites import picture_html
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import PICTURES, VARIANCES
from umap_lab.lab.quantities.keeping import gap_shares, likenesses
from umap_lab.lab.survey import judged, true_neighbors
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render

MOST_NEIGHBORS, MOST_FEATURES = 4, 2


@dataclass(frozen=True)
class Other:
    """Another point, as it stands to the inspected one."""

    row: int
    picture: Markup
    label: str
    alike: list[Markup]  # Names of features, each of which opens its card
    apart: list[Markup]


@view("This point", gives_away=("source_rank", "map_rank", "kept_of"))
def one_point(scene: Scene) -> Part:
    s = scene.snapshot
    i, count = s.inspected, min(MOST_NEIGHBORS, judged(s))
    on_map = s.row(i).map_order[:count].tolist()
    rival = scene.settings["rival"]
    return render(
        "questions/point",
        scene=scene,
        s=s,
        i=i,
        judged=judged(s),
        picture=picture_html(s.dataset, i),
        in_data=[_other(scene, j) for j in true_neighbors(s)[i, :count].tolist()],
        on_map=[_other(scene, j) for j in on_map],
        compared=[_other(scene, j) for j in rival if j != i] if len(rival) == 1 else [],
        can_color="color" in scene.controls and not scene.limit("color"),
    )


def _other(scene: Scene, j: int) -> Other:
    s, i = scene.snapshot, scene.snapshot.inspected
    alike, apart = [], []
    if VARIANCES(scene.settings):
        count = 1 if PICTURES(scene.settings) else MOST_FEATURES  # A picture says more than its pixels.
        parting = largest(gap_shares(s, i, j), count)
        joining = largest(likenesses(s, i, j), count)
        names = s.dataset.named_features.names
        alike = [
            scene.button(Ref("likeness", (i, j, g)), escape(names[g])) for g in joining if g not in parting
        ]
        apart = [scene.button(Ref("gap_share", (i, j, g)), escape(names[g])) for g in parting]
    return Other(
        j, picture_html(s.dataset, j), s.dataset.classes[j] if s.dataset.classes else "", alike, apart
    )
