"""Pin runs, to see them beside the current one."""

from dataclasses import replace

from umap_lab.core.types import InputError
from umap_lab.lab.links import PINS
from umap_lab.lab.needs import FEATURES
from umap_lab.lab.settings import LAST, Settings
from umap_lab.pages.controls import control
from umap_lab.pages.open_lab.captions import captions
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.page import action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, piece


@tool("compare", "Compare", order=3)
def compare(lab: OpenLab, scene: Scene) -> Part:
    return piece(
        "lab/compare",
        method=control(scene, "method"),
        captions=captions(lab.pins, lab.current),
        has_room=len(lab.pins) < len(PINS),
        has_features=FEATURES(lab.current),
    )


@action
def pin(lab: OpenLab) -> OpenLab:
    if len(lab.pins) == len(PINS):
        raise InputError(f"Up to {len(PINS) + 1} maps can stand together. Unpin one first.")
    return replace(lab, pins=(*lab.pins, lab.current), is_stand_in=False).looking_at(tab="changes")


@action
def unpin(lab: OpenLab, place: int) -> OpenLab:
    _check(lab, place)
    return replace(lab, pins=lab.pins[:place] + lab.pins[place + 1 :])


@action
def take_up(lab: OpenLab, place: int) -> OpenLab:
    """Let a pinned run and the current one change places, so that the controls act on the pinned one."""
    _check(lab, place)
    pins = (*lab.pins[:place], lab.current, *lab.pins[place + 1 :])
    return replace(lab, current=lab.pins[place], pins=pins)


@action
def compare_methods(lab: OpenLab) -> OpenLab:
    """PCA and t-SNE beside UMAP, all finished. A map that came with the data stands with them."""
    if lab.pins:
        raise InputError("Unpin the pinned maps first, to make room.")
    own = ["given"] if lab.current.original.own_map else []
    *others, umap = (_finished(lab.current, method) for method in (*own, "pca", "tsne", "umap"))
    return replace(lab, current=umap, pins=tuple(others), is_stand_in=False)


def _finished(settings: Settings, method: str) -> Settings:
    return settings.edited({"method": method}).edited({"iterations": LAST})


def _check(lab: OpenLab, place: int) -> None:
    if not 0 <= place < len(lab.pins):
        raise InputError("That map is no longer pinned.")
