"""What differs between the current run and another."""

from umap_lab.data.notation import counted, listed
from umap_lab.lab.changes import GraphChanges, graph_changes, map_changes
from umap_lab.lab.diagnostics import diagnose
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.status import shown, summaries
from umap_lab.pages.parts import remark, scrolling, split, stack, table
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render

COUNTS = ("edges", "components")
SCORES = ("recall", "trustworthiness", "distance_correlation")
OTHER_DATA = "These two maps are of different data, so their points cannot be compared one by one."


def _swap(name: str, gained: list[str], lost: list[str]) -> str:
    parts = [f"{verb} {listed(points, 4)}" for verb, points in (("gains", gained), ("loses", lost)) if points]
    return f"{name} {', and '.join(parts)}."


def _neighbors(found: GraphChanges) -> str:
    if not found.changed_points:
        return "In the data, every point keeps the same neighbors."
    words = [_swap(*change) for change in found.neighbors]
    if more := found.changed_points - len(found.neighbors):
        words.append(f"The neighbors of {more:,} more changed too.")
    return " ".join(words)


def _weights(scene: Scene, found: GraphChanges, caption: str) -> Part:
    if not found.changed_pairs:
        return remark("No weight in the graph changed.")
    s = scene.snapshot

    def now(first: str, second: str) -> str:
        if first not in s.ids or second not in s.ids:
            return "gone"
        return scene.number("w", s.dataset.row(first), s.dataset.row(second), bar="graph")

    cells = (
        [f"{first}, {second}", scene.fixed(was), now(first, second)] for first, second, was in found.weights
    )
    count = f"{counted(found.changed_pairs, 'weight')} changed"
    return table(count, [count, f"{caption} w", "w now"], cells)


@view("Changes", compares=True)
def changes(scene: Scene) -> Part:
    s, (caption, other) = scene.snapshot, next(iter(scene.others.items()))
    few = FEW_POINTS(s.settings) or FEW_POINTS(other.settings)
    wanted = COUNTS if few else COUNTS + SCORES
    names = summaries(s, summaries(other, wanted))  # Those that both maps have
    summary = table(
        "Summaries",
        ["Summary", caption, "Now"],
        ([QUANTITIES[name].label, shown(other, name), scene.number(name)] for name in names),
    )
    graphs, maps = graph_changes(other, s), map_changes(other, s)
    if graphs is None:
        return stack(summary, remark(OTHER_DATA))
    words = stack(summary, remark(maps.sentence) if maps else "", remark(_neighbors(graphs)))
    return split(
        scrolling("Changed neighbors", words), scrolling("Changed weights", _weights(scene, graphs, caption))
    )


@view("Diagnostics", gives_away=("edges", "sigma", "row_sum", "components", "one_way_edges", "floored_rows"))
def diagnostics(scene: Scene) -> Part:
    return scrolling("Diagnostics", render("findings", findings=diagnose(scene.snapshot)))
