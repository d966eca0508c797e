"""What a whole class picked, lassoed or dragged, on one plot and without names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from umap_lab.core.types import Floats
from umap_lab.figures.coloring import by_values
from umap_lab.figures.drawing import ACCENT, Dot, Drawing, Entry, Label, faded, unmarked
from umap_lab.figures.points import at, halo, places_of

MOST_COUNTS, MOST_LAYOUTS = 12, 60


def with_picks(drawing: Drawing, picks: Iterable[Sequence[int]]) -> Drawing:
    """Given each student's rows: a halo on every point that was picked, the wider the more often."""
    drawing, places = _bare(drawing), places_of(drawing)
    counts = Counter(row for rows in picks for row in set(rows) if 0 <= row < len(places))
    most = max(counts.values(), default=1)
    for rank, (row, count) in enumerate(counts.most_common()):
        size = 12 + 48 * (count / most) ** 0.5
        drawing.dots.insert(
            0, replace(halo(places, row, size=size), color=faded(ACCENT, 0.3), inspects=False)
        )
        if rank < MOST_COUNTS:
            drawing.labels.append(Label(*at(places, row), f"{count}×", ACCENT, row=row))
    return replace(drawing, key=drawing.key.with_entries(Entry("picked by the class", faded(ACCENT, 0.4))))


def with_lassos(drawing: Drawing, lassos: Iterable[Sequence[int]]) -> Drawing:
    """Given each student's rows: every point in the color of how many students caught it."""
    if drawing.cloud is None:
        return with_picks(drawing, lassos)
    counts = np.zeros(len(drawing.cloud.places))
    for rows in lassos:
        counts[[row for row in rows if 0 <= row < len(counts)]] += 1
    coloring = by_values(np.where(counts > 0, counts, np.nan), "Students who chose it")
    cloud = replace(drawing.cloud, style=coloring.style, styles=coloring.styles)
    return replace(_bare(drawing), cloud=cloud, key=coloring.key)


def with_layouts(drawing: Drawing, layouts: Iterable[ArrayLike], align: bool = True) -> Drawing:
    """Given each student's positions: all their dots, pale, beneath the drawing's own.

    Turning, mirroring or shifting a map changes nothing in it, so `align` lays each over the drawing's.
    """
    drawing, places = _bare(drawing), places_of(drawing)[:, :2]
    colors = {dot.row: dot.color for dot in drawing.dots if dot.tip}
    if drawing.cloud:
        colors = {row: drawing.cloud.styles[style][0] for row, style in enumerate(drawing.cloud.style)}
    arrays = [np.asarray(layout, dtype=float) for layout in layouts]
    for layout in [each for each in arrays if each.shape == places.shape][:MOST_LAYOUTS]:
        laid = _laid_over(layout, places) if align else layout
        moved = np.flatnonzero((layout != places).any(axis=1)).tolist()
        rows = range(len(laid)) if align else moved
        drawing.dots[:0] = [Dot(*at(laid, row), faded(colors[row], 0.4), 12) for row in rows]
    return replace(
        drawing, key=drawing.key.with_entries(Entry("pale dots: placed by the class", faded(ACCENT, 0.4)))
    )


def _laid_over(layout: Floats, target: Floats) -> Floats:
    centred, middle = layout - layout.mean(axis=0), target.mean(axis=0)
    left, _, right = np.linalg.svd(centred.T @ (target - middle))
    return centred @ left @ right + middle


def _bare(drawing: Drawing) -> Drawing:
    """A copy that can be added to, and only looked at."""
    return replace(
        unmarked(drawing), selection=(), rival=(), pickable=False, drag="", lasso=False, hover=False
    )
