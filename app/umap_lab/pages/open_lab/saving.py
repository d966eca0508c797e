"""Save the current map as a table of coordinates."""

import re
from typing import Literal

from umap_lab.lab.printout import map_csv
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.page import Outcome, action


@action
def download(lab: OpenLab, kind: Literal["csv"]) -> Outcome:
    s = Snapshot(lab.current)
    name = re.sub(r"\W+", "-", s.dataset.label.lower()).strip("-")
    return Outcome(lab, reply={"download": {"name": f"{name}-map.{kind}", "text": map_csv(s)}})
