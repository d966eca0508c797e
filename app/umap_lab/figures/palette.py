"""The ordered color scale, and what every color becomes on a dark page."""

import numpy as np

from umap_lab.figures.drawing import CLASS_COLORS, FAINT, GREY, INK, PALE, PAPER

SHADES = 24
NO_COLOR = "#cdd3de"  # For points without a label or a value


def _blend(*colors: str) -> tuple[str, ...]:
    """Even steps through these colors."""
    channels = np.array([list(bytes.fromhex(color[1:])) for color in colors]).T
    steps = np.linspace(0, len(colors) - 1, SHADES)
    blended = np.array([np.interp(steps, range(len(colors)), channel) for channel in channels]).T
    return tuple("#" + bytes(shade).hex() for shade in blended.round().astype(int).tolist())


# Higher values stand out more from the page, so that the order survives without color vision.
RAMP = _blend("#e3d54a", "#6cc35f", "#1f9e89", "#2c6f8e", "#41408a", "#3d0b55")
RAMP_ON_DARK = _blend("#6a55b8", "#3c7bb5", "#249c96", "#55c571", "#b5de3c", "#fdee5c")
CLASSES_ON_DARK = (
    *("#35c4b8", "#f79247", "#ab8cf5", "#62a0ff", "#f472b6"),
    *("#8fca45", "#e6c23a", "#c49a78", "#f76c6c", "#9aa8c4"),
)
ON_DARK = {
    INK: "#e9ecf3",
    GREY: "#a6afc1",
    FAINT: "#566076",
    NO_COLOR: "#3d4557",
    PALE: "#2b3242",
    PAPER: "#171c28",
    **dict(zip(CLASS_COLORS, CLASSES_ON_DARK, strict=True)),
    **dict(zip(RAMP, RAMP_ON_DARK, strict=True)),
}


def themed(color: str) -> str:
    """A CSS color that follows the page from light to dark."""
    return f"light-dark({color}, {ON_DARK.get(color, color)})"
