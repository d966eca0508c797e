"""Save the current map as a file."""

import re
from typing import Literal

from umap_lab.figures.coloring import legend
from umap_lab.figures.points import map_of
from umap_lab.figures.svg import poster
from umap_lab.lab.report import map_csv, status_line
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.page import Outcome, action


@action
def download(lab: OpenLab, kind: Literal["csv", "svg"]) -> Outcome:
    s = Snapshot(lab.current)
    text = poster(map_of(s, spokes=False), status_line(s), legend(s)) if kind == "svg" else map_csv(s)
    name = re.sub(r"\W+", "-", s.dataset.label.lower()).strip("-")
    return Outcome(lab, reply={"download": {"name": f"{name}-map.{kind}", "text": str(text)}})
