"""The same data fitted five more times, and what stays. Nothing is refitted until the color is stability."""

from dataclasses import replace

import numpy as np

from umap_lab.core.types import Floats
from umap_lab.figures.coloring import Coloring, by_label
from umap_lab.figures.drawing import CLASS_COLORS
from umap_lab.figures.points import cloud_of
from umap_lab.figures.svg import svg
from umap_lab.lab import survey
from umap_lab.lab.needs import MANY_POINTS
from umap_lab.lab.quantities.groups import A_GROUP, others_name
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.parts import empty, plot, remark, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render

MOST_DRAWN = 1500  # points in each small map
ANSWERS = ("stability", "mean_stability", "refits_apart")


def shows_refits(s: Snapshot) -> bool:
    return s.settings["color"] == "stability"


@view("Five refits", needs=(MANY_POINTS,), gives_away=ANSWERS)
def refits(scene: Scene) -> Part:
    """The findings, with small pictures."""
    s = scene.snapshot
    if not shows_refits(s):
        return empty("The refits appear here once the map is colored by stability.")
    coloring, drawn = _coloring(s), slice(None, None, 1 + len(s.ids) // MOST_DRAWN)
    coloring = replace(coloring, style=coloring.style[drawn])
    figures = {}
    for caption, positions in _maps(s).items():
        drawing = cloud_of(positions[drawn], coloring, caption)
        assert drawing.cloud
        drawing.cloud.size = 4
        figures[caption] = svg(drawing, 200, 170)
    others = others_name(s) if A_GROUP(s.settings) else ""
    return render("questions/refits", scene=scene, figures=figures, others=others)


@view("The map and its refits", needs=(MANY_POINTS,), gives_away=ANSWERS)
def refit_maps(scene: Scene) -> Part:
    """The map at full size, and then beside its refits."""
    s, coloring = scene.snapshot, _coloring(scene.snapshot)
    maps = _maps(s) if shows_refits(s) else {"This map": s.positions}
    panels = (
        stack(remark(caption), plot(f"refit-{number}", cloud_of(positions, coloring, caption)))
        for number, (caption, positions) in enumerate(maps.items())
    )
    return stack(*panels, kind="panels")


def _maps(s: Snapshot) -> dict[str, Floats]:
    again = {f"k {each.k}, seed {each.seed}": each.positions for each in survey.refits(s)}
    return {"This map": s.positions} | again


def _coloring(s: Snapshot) -> Coloring:
    """The selection and any second group, or else the largest islands. All other points are grey."""
    if A_GROUP(s.settings):
        chosen = survey.group(s)
        part = np.select([chosen.inside, chosen.others & chosen.has_rival], [0, 1], -1)
    else:
        part = np.where(survey.islands(s) < len(CLASS_COLORS), survey.islands(s), -1)
    return by_label(part, [""] * len(CLASS_COLORS), "")
