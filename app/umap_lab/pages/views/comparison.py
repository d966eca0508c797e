"""What differs between the current run and another."""

from umap_lab.data.notation import listed
from umap_lab.lab.changes import changed_neighbors, changed_weights
from umap_lab.lab.diagnostics import diagnose
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.report import shown
from umap_lab.pages.parts import remark, scrolling, split, stack, table
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render

MOST_CHANGES = 30


def _swap(name: str, gained: list[str], lost: list[str]) -> str:
    parts = [f"{verb} {listed(points, 4)}" for verb, points in (("gains", gained), ("loses", lost)) if points]
    return f"{name} {', and '.join(parts)}."


@view("Changes", compares=True)
def changes(scene: Scene) -> Part:
    s, (caption, other) = scene.snapshot, next(iter(scene.others.items()))
    names = [
        "edges",
        "components",
        *([] if FEW_POINTS(s.settings) else ["recall", "trustworthiness", "distance_correlation"]),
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
        [f"{first}, {second}", scene.fixed(before), now(first, second)]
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
def diagnostics(scene: Scene) -> Part:
    return scrolling("Diagnostics", render("findings", findings=diagnose(scene.snapshot)))
