"""All that a page shows at one moment."""

from dataclasses import dataclass, field

from umap_lab.figures.drawing import Drawing
from umap_lab.lab.allowed import Range

REGIONS = ("heading", "page", "guide", "controls", "views", "tabs", "card", "status")


@dataclass(frozen=True)
class SliderState:
    label: str
    value: float
    track: Range  # What the thumb covers; the number field may allow more.
    disabled: bool = False


@dataclass
class Frame:
    title: str
    regions: dict[str, str]  # HTML, by the id of the element that holds it
    plots: dict[str, Drawing] = field(default_factory=dict)
    sliders: dict[str, SliderState] = field(default_factory=dict)
    stored: dict[str, str] = field(default_factory=dict)  # For the browser to keep
    address: str = ""  # The query that the address bar should show; empty leaves it alone.
    link: str = ""  # The query that Copy link gives
    run: str = ""  # Changes whenever playback needs other frames
