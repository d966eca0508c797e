"""The gallery of data sets."""

from functools import cache

from markupsafe import Markup

from umap_lab.data import catalogue
from umap_lab.figures.thumbnails import thumbnail
from umap_lab.lab.allowed import Options
from umap_lab.lab.settings import Settings
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.teaching.templates import render


@cache
def _pictures() -> dict[str, Markup]:
    return {name: thumbnail(Settings().edited_to_suit({"data": name}).dataset) for name in catalogue.FEATURED}


@tool("data", "Data", order=1)
def gallery(lab: OpenLab, scene: Scene) -> Part:
    offered = lab.settings.allowed("data", lab.datasets)
    assert isinstance(offered, Options)
    further = {name: label for name, label in offered.labels.items() if name not in catalogue.LABELS}
    groups = {**catalogue.GROUPS, "From you and from the lessons": further}
    return render(
        "lab/gallery",
        featured=catalogue.FEATURED,
        pictures=_pictures(),
        labels=offered.labels,
        groups=groups,
        note=lab.settings.dataset.note,
        current=lab.settings["data"],
    )
