"""The actions that a plot sends for its own needs: the frames of a run, and a file for slides."""

import re
from dataclasses import asdict
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from umap_lab.core.types import InputError
from umap_lab.figures.drawing import Drawing, unmarked
from umap_lab.figures.film import binary, film_of, name_of
from umap_lab.figures.layout import Box, Turn, flattened
from umap_lab.figures.poster import Panel, poster
from umap_lab.pages.page import Outcome, Page, action
from umap_lab.pages.stage_page import StagePage

GONE = "That picture is no longer on the page."
MOST_PANELS, MOST_PICTURES = 20, 5000

Pixels = Annotated[float, Field(ge=1, le=10_000)]
Coordinate = Annotated[float, Field(ge=-1e300, le=1e300)]


class Seen(BaseModel):
    """A plot as the learner has it before them."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: str
    title: Annotated[str, Field(max_length=200)]
    shown: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    width: Pixels
    height: Pixels
    yaw: float
    pitch: float
    pictures: Annotated[list[int], Field(max_length=MOST_PICTURES)] = []  # The rows that are drawn large
    picture_size: Pixels = 1


@action
def film(page: Page, plot: str) -> Outcome:
    """The frames of a plot's run, for the browser to play and scrub by itself."""
    drawing = page.render().plots.get(plot)
    if drawing is None or not drawing.plays or drawing.settings is None:
        raise InputError(GONE)
    if isinstance(page, StagePage) and page.scene().locked and not drawing.autoplay:
        raise InputError("The run can be played once you have answered.")
    frames = film_of(drawing.settings, drawing.stops)
    reply = asdict(frames) | {
        "name": name_of(drawing.settings, drawing.stops),
        "boxes": [list(box) for box in frames.boxes],
        "places": binary(frames.places),
    }
    return Outcome(page, reply={"film": reply})


@action
def save_plot(
    page: Page,
    plots: Annotated[list[Seen], Field(min_length=1, max_length=MOST_PANELS)],
    caption: bool,
    marks: bool,
) -> Outcome:
    """One plot, or several side by side, as SVG."""
    drawings = page.render().plots
    if len({seen.name for seen in plots} & drawings.keys()) < len(plots):
        raise InputError(GONE)
    panels = [_panel(drawings[seen.name], seen, marks) for seen in plots]
    settings = panels[0].drawing.settings
    words = [settings.dataset.label if settings else "", plots[0].name if len(plots) == 1 else "comparison"]
    name = re.sub(r"\W+", "-", " ".join(words).lower()).strip("-")
    return Outcome(page, reply={"picture": {"name": name, "svg": str(poster(panels, caption))}})


def _panel(drawing: Drawing, seen: Seen, marks: bool) -> Panel:
    shown, cloud = Box(*seen.shown), drawing.cloud
    count = len(cloud.places) if cloud and cloud.data and cloud.data.picture else 0
    is_box = shown.left < shown.right and shown.bottom < shown.top
    if not is_box or not all(0 <= row < count for row in seen.pictures):
        raise InputError(GONE)
    flat = flattened(drawing if marks else unmarked(drawing), Turn(seen.yaw, seen.pitch))
    return Panel(flat, seen.title, seen.width, seen.height, shown, seen.pictures, seen.picture_size)
