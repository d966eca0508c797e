"""How a cloud of points is colored, and the key to it."""

import numpy as np

from umap_lab.core.types import Floats, Indices
from umap_lab.figures.drawing import CLASS_COLORS, class_style
from umap_lab.lab.snapshot import Snapshot

Style = tuple[str, str]

# From dark to light, so that the order survives without color vision
RAMP = ("#30124e", "#3b4a8f", "#21788e", "#27a383", "#7cc24a", "#dcc81a")


def cloud_styles(s: Snapshot, plain: str) -> tuple[Indices, list[Style]]:
    if (values := _measure(s)) is not None:
        return np.searchsorted(_bounds(values)[1:-1], values), [(color, "circle") for color in RAMP]
    if not s.class_names:
        return s.class_of, [(plain, "circle")]
    return s.class_of % len(CLASS_COLORS), [class_style(index) for index in range(len(CLASS_COLORS))]


def legend(s: Snapshot) -> list[tuple[Style, str]]:
    if (values := _measure(s)) is not None:
        return [
            ((color, "circle"), f"≤ {top:.3g}") for color, top in zip(RAMP, _bounds(values)[1:], strict=True)
        ]
    if len(s.class_names) > len(CLASS_COLORS):
        return [(class_style(0), f"{len(s.class_names):,} labels share {len(CLASS_COLORS)} colors")]
    return [(class_style(index), name) for index, name in enumerate(s.class_names)]


def _measure(s: Snapshot) -> Floats | None:
    if s.dataset.hand_sized or s.settings.color == "label":
        return None
    return s.graph.calibration.sigma if s.settings.color == "sigma" else s.row(s.inspected).distance


def _bounds(values: Floats) -> Floats:
    """Each color holds equally many points."""
    return np.quantile(values, np.linspace(0, 1, len(RAMP) + 1))
