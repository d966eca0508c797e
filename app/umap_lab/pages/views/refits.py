"""The same data fitted five more times, and what stays."""

import numpy as np

from umap_lab.core.types import Indices
from umap_lab.figures.coloring import by_label
from umap_lab.figures.points import cloud_of
from umap_lab.figures.svg import svg
from umap_lab.lab import survey
from umap_lab.lab.needs import MANY_POINTS
from umap_lab.lab.quantities.groups import A_GROUP, others_name
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render

MOST_DRAWN = 1500  # points in each small map


@view("Five refits", needs=(MANY_POINTS,), gives_away=("stability", "mean_stability", "refits_apart"))
def refits(scene: Scene) -> Part:
    """Nothing is refitted until the learner colors by stability, as the button here does."""
    s = scene.snapshot
    if scene.settings["color"] != "stability":
        return render("questions/refit_offer", scene=scene)
    has_group = A_GROUP(scene.settings)
    part = _parts(scene) if has_group else np.minimum(survey.islands(s), 9)
    drawn = slice(None, None, 1 + len(part) // MOST_DRAWN)
    coloring = by_label(part[drawn], [""] * (part.max() + 1), "")
    maps = {"This map": s.positions} | {
        f"k {each.k}, seed {each.seed}": each.positions for each in survey.refits(s)
    }
    figures = {}
    for caption, positions in maps.items():
        drawing = cloud_of(positions[drawn], coloring, caption)
        assert drawing.cloud
        drawing.cloud.size = 3.5
        figures[caption] = svg(drawing, 200, 170)
    return render(
        "questions/refits", scene=scene, figures=figures, others=others_name(s) if has_group else ""
    )


def _parts(scene: Scene) -> Indices:
    """0 for the selection, 1 for a second group, and −1 for the rest."""
    chosen = survey.group(scene.snapshot)
    return np.select([chosen.inside, chosen.others & chosen.has_rival], [0, 1], -1)
