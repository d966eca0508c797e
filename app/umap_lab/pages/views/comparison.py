"""The views that set other runs beside the current one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from umap_lab.data.notation import fixed, listed
from umap_lab.figures.drawing import Drawing
from umap_lab.figures.points import map_of
from umap_lab.lab.changes import changed_neighbors, changed_weights
from umap_lab.lab.diagnostics import diagnose
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.report import shown
from umap_lab.lab.settings import FIELDS, Role, differences
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.scene import Scene, table
from umap_lab.pages.views.registry import remark, scrolling, split, stack, view
from umap_lab.teaching.templates import render

MOST_CHANGES = 30


def _settings_apart(other: Snapshot, s: Snapshot) -> str:
    names = [
        name for name in differences(s.settings, other.settings) if FIELDS[name].role is not Role.EVIDENCE
    ]
    words = [f"{FIELDS[name].label} {other.settings.shown(name)}" for name in names]
    return (
        " · ".join([*words, *["other points"] * (other.settings.points != s.settings.points)])
        or "the same settings"
    )


def _shrink(drawing: Drawing, s: Snapshot, grid: Iterable[Snapshot]) -> None:
    """Make a map one of a grid. With no axes to read, all need one scale."""
    extent = np.max([np.ptp(each.positions, axis=0) for each in grid], axis=0)
    middle = (s.positions.min(axis=0) + s.positions.max(axis=0)) / 2
    drawing.x_span, drawing.y_span = zip(middle - extent / 2, middle + extent / 2, strict=True)
    drawing.axes = ""
    if drawing.cloud:
        drawing.cloud.size /= 2
        drawing.dots, drawing.labels = [replace(dot, size=dot.size / 2) for dot in drawing.dots], []


@view("Other maps", lambda scene: "all to one scale" * (len(scene.beside) > 1))
def maps(scene: Scene) -> Markup:
    s, panels = scene.snapshot, []
    for n, (caption, other) in enumerate(scene.beside.items()):
        if s.settings.point in other.ids:
            other = Snapshot(replace(other.settings, point=s.settings.point, color=s.settings.color))
        alone = len(scene.beside) == 1
        spokes = alone and (caption == "Pinned" or other.dataset.hand_sized)
        drawing = replace(
            map_of(other, spokes=spokes, label_all=alone), plays="", pickable=other.ids == s.ids
        )
        if not alone:
            _shrink(drawing, other, scene.beside.values())
        caption += f": {_settings_apart(other, s)}" * (caption == "Pinned")
        panels.append(stack(remark(caption), scene.plot(f"beside-{n}", drawing)))
    if not panels:
        return Markup('<p class="empty">The other maps appear once you have predicted.</p>')
    return stack(*panels, kind="panels")


def _swap(name: str, gained: list[str], lost: list[str]) -> str:
    parts = [f"{verb} {listed(points, 4)}" for verb, points in (("gains", gained), ("loses", lost)) if points]
    return f"{name} {', and '.join(parts)}."


@view("Changes", suits=lambda scene: bool(scene.beside))
def changes(scene: Scene) -> Markup:
    s, (caption, other) = scene.snapshot, next(iter(scene.beside.items()))
    names = [
        "edges",
        "components",
        *([] if s.dataset.hand_sized else ["recall", "trustworthiness", "distance_correlation"]),
    ]
    summary = table(
        "Summaries",
        ["Summary", caption, "Now"],
        ([QUANTITIES[n].label, shown(other, n), scene.number(n)] for n in names),
    )
    lists = changed_neighbors(other, s)
    words = [_swap(*change) for change in lists[:MOST_CHANGES]]
    words += [f"And {len(lists) - MOST_CHANGES:,} more points."] * (len(lists) > MOST_CHANGES)

    def now(first: str, second: str) -> str:
        present = first in s.ids and second in s.ids
        return (
            scene.number("w", s.dataset.row(first), s.dataset.row(second), bar="graph") if present else "gone"
        )

    weights = changed_weights(other, s)
    cells = (
        [f"{first}, {second}", fixed(before), now(first, second)]
        for first, second, before in weights[:MOST_CHANGES]
    )
    count = f"{len(weights):,} weight{'s' * (len(weights) != 1)} changed"
    return split(
        scrolling(
            "Changed neighbors",
            stack(summary, remark(" ".join(words) or "Every point keeps the same neighbors.")),
        ),
        scrolling(
            "Changed weights",
            table(count, [count, f"{caption} w", "w now"], cells)
            if weights
            else remark("No weight changed."),
        ),
    )


@view("Diagnostics", gives_away=("edges", "sigma", "row_sum", "components", "one_way_edges", "floored_rows"))
def diagnostics(scene: Scene) -> Markup:
    return scrolling("Diagnostics", render("findings", findings=diagnose(scene.snapshot)))
