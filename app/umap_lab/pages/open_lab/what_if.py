"""Move, add and remove the points of a small data set, and see what follows."""

from dataclasses import replace
from typing import Literal

from pydantic import FiniteFloat

from umap_lab.data.notation import read_number
from umap_lab.lab import what_if
from umap_lab.lab.needs import EDITABLE, FLAT, HAND_LAYOUT
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.page import action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.teaching.templates import render


def _gestures(lab: OpenLab) -> set[str]:
    gestures = {"drag-source", "draw"} if FLAT(lab.settings) else set()
    if HAND_LAYOUT(lab.settings):
        gestures.add("drag-map")
    return gestures


@tool("what-if", "What if", order=5, suits=lambda lab: EDITABLE(lab.settings), gestures=_gestures)
def point_editor(lab: OpenLab, scene: Scene) -> Part:
    return render("lab/what_if", s=scene.snapshot, data=lab.settings.dataset, gestures=scene.gestures)


def _with_rows(lab: OpenLab, rows: what_if.Rows) -> OpenLab:
    return lab.changed({"points": rows}).looking_at(tab="changes")


@action
def place_point(lab: OpenLab, values: list[str], how: Literal["move", "add"]) -> OpenLab:
    dataset, numbers = lab.current.dataset, tuple(map(read_number, values))
    if how == "add":
        return _with_rows(lab, what_if.add(lab.current, numbers))
    return _with_rows(lab, what_if.move(dataset, lab.current.view.point, numbers))


@action
def duplicate_point(lab: OpenLab) -> OpenLab:
    return _with_rows(lab, what_if.duplicate(lab.current, lab.current.view.point))


@action
def remove_point(lab: OpenLab) -> OpenLab:
    return _with_rows(lab, what_if.remove(lab.current.dataset, lab.current.view.point))


@action
def rescale(lab: OpenLab, feature: int, factor: str) -> OpenLab:
    return _with_rows(lab, what_if.rescale(lab.current.dataset, feature, read_number(factor)))


@action
def drag(lab: OpenLab, on: Literal["map", "source"], row: int, x: FiniteFloat, y: FiniteFloat) -> OpenLab:
    return replace(lab, current=Snapshot(lab.current).dragged(on, row, x, y), is_stand_in=False)


@action
def draw(lab: OpenLab, x: FiniteFloat, y: FiniteFloat) -> OpenLab:
    return replace(lab, current=Snapshot(lab.current).drawn(x, y), is_stand_in=False)


@action
def blank_sheet(lab: OpenLab) -> OpenLab:
    return lab.changed({"data": "sheet", "points": None})


@action
def forget_layout(lab: OpenLab) -> OpenLab:
    return lab.changed({"layout": None})


@action
def restore_points(lab: OpenLab) -> OpenLab:
    return lab.changed({"points": None})
