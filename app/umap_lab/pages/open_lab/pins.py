"""Pin runs, to see them beside the current one."""

from dataclasses import replace

from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.page import action


@action
def pin(lab: OpenLab) -> OpenLab:
    return replace(lab, pins=() if lab.pins else (lab.current,)).looking_at(tab="changes")
