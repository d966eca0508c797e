"""The open lab's tools for questioning a map, and for taking the answers away."""

import re
from typing import Literal

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.lab.needs import FEW_POINTS, MANY_POINTS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.survey import islands, judged
from umap_lab.pages import questioning  # noqa: F401 (It adds the actions of the buttons here.)
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.page import Outcome, action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, piece
from umap_lab.pages.views import VIEWS
from umap_lab.pages.views.refits import shows_refits

MOST_ISLANDS = 12


@tool("ask", "Ask", order=4, gestures=lambda lab: {"lasso"})
def ask(lab: OpenLab, scene: Scene) -> Part:
    s, settings = scene.snapshot, scene.settings
    has_selection = bool(settings["selection"])
    shows_point = s.marks_shown and not (FEW_POINTS(settings) and has_selection)
    island_of = islands(s)
    return piece(
        "questions/ask",
        scene=scene,
        point=VIEWS["one-point"].draw(scene) if shows_point else "",
        selection=VIEWS["selection"].draw(scene),
        refits=VIEWS["refits"].draw(scene) if MANY_POINTS(settings) and shows_refits(s) else "",
        has_selection=has_selection,
        island_sizes=np.bincount(island_of[island_of >= 0])[:MOST_ISLANDS].tolist(),
        judged=judged(s),
        is_large=MANY_POINTS(settings),
    )


def _download(lab: OpenLab, ending: str, text: str) -> Outcome:
    name = re.sub(r"\W+", "-", lab.settings.dataset.label.lower()).strip("-")
    return Outcome(lab, reply={"download": {"name": f"{name}-{ending}", "text": text}})


@action
def save_rows(lab: OpenLab, which: Literal["selected", "all"]) -> Outcome:
    """Stability is among the scores while the refits are shown."""
    from umap_lab.lab.saved_rows import assessment_of, rows_csv  # It loads pandas, which is slow.

    rows = lab.settings["selection"] if which == "selected" else None
    if rows == ():
        raise InputError("Select some points first.")
    s = Snapshot(lab.settings)
    found = assessment_of(s, shows_refits(s))
    return _download(lab, f"{which}-rows.csv", rows_csv(s, found, rows))


@action
def write_report(lab: OpenLab) -> Outcome:
    from umap_lab.pages.map_report import map_report  # It loads pandas, which is slow.

    s = Snapshot(lab.settings)
    return _download(lab, "report.html", map_report(s, shows_refits(s)))
