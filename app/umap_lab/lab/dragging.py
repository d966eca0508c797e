"""What follows when a learner drags or draws a point."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.lab import needs, what_if
from umap_lab.lab.settings import Settings

if TYPE_CHECKING:
    from umap_lab.lab.snapshot import Snapshot


def dragged(s: "Snapshot", on: Literal["map", "source"], row: int, x: float, y: float) -> Settings:
    """The settings once a point has been dragged here, on the map or in the picture of the data."""
    if not 0 <= row < len(s.ids):
        raise InputError("That point is no longer in the data.")
    if on == "source":
        return _with_rows(s, what_if.move(s.settings.dataset, s.ids[row], _in_own_units(s, x, y)))
    if not needs.HAND_LAYOUT(s.settings):
        raise InputError(f"Dragging needs {needs.HAND_LAYOUT.words}.")
    layout = s.positions.copy()
    layout[row] = round(x, 4), round(y, 4)
    return s.settings.edited({"layout": layout})


def drawn(s: "Snapshot", x: float, y: float) -> Settings:
    """The settings once a new point has been drawn here, in the picture of the data."""
    return _with_rows(s, what_if.add(s.settings, _in_own_units(s, x, y)))


def _in_own_units(s: "Snapshot", x: float, y: float) -> tuple[float, ...]:
    source, features = s.settings.source, len(s.dataset.features)
    if not needs.EDITABLE(s.settings) or features > 2 or source.principal_components:
        raise InputError("This needs small data with one or two features, and no principal components.")
    place, points = np.array([x, y])[:features], s.dataset.points  # On a line, only x counts.
    if source.standardize == "yes":
        place = points.mean(axis=0) + place * points.std(axis=0)
    if features == 1:  # A line's picture grows to hold its points, so one dragged past an end would run away.
        known = np.vstack([points, s.settings.original.points])
        place = place.clip(known.min(), known.max())
    # No hand is steadier than a ten-thousandth of the picture, and further digits only lengthen links.
    extent = np.ptp(points, axis=0)
    decimals = 4 - np.floor(np.log10(np.where(extent > 0, extent, 1))).astype(int)
    return tuple(map(round, place.tolist(), decimals.tolist()))


def _with_rows(s: "Snapshot", rows: what_if.Rows) -> Settings:
    """A handful of points is fitted so quickly that the map can follow the hand."""
    moved = s.settings.edited({"points": rows})
    if needs.FEW_POINTS(moved) and moved.allowed("iterations") == s.settings.allowed("iterations"):
        return moved.replaced(iterations=s.settings.method.iterations)
    return moved
