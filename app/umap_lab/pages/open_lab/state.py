"""The open lab's state: any data, any settings, and the runs that are pinned beside them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset
from umap_lab.data.table import OWN
from umap_lab.lab.links import EXPLORE, Link, read_link, read_query
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.settings import Settings
from umap_lab.pages.page import NOT_UNDERSTOOD, PLACE, Outcome, Stored, action, afresh
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, Screen, piece
from umap_lab.pages.stage_page import Looking, StagePage
from umap_lab.pages.upload import Upload
from umap_lab.teaching.course import Course

CONTROLS = ("neighbors", "min_dist", "perplexity", "iterations")
READOUTS = ("components", "edges", "loss")
TABS = (
    *("changes", "point", "neighborhood", "all-points", "fit", "calibration", "matrices", "forces"),
    *("line-search", "number-line", "weightings", "calculator", "scores", "aims", "newest-point"),
    *("diagnostics", "formulas"),
)


@dataclass(frozen=True)
class Tool:
    """A tab of the left column."""

    title: str
    order: int
    suits: Callable[["OpenLab"], bool]
    draw: Callable[["OpenLab", Scene], Part]


TOOLS: dict[str, Tool] = {}
DrawTool = Callable[["OpenLab", Scene], Part]


def tool(
    name: str, title: str, order: int, suits: Callable[["OpenLab"], bool] = lambda lab: True
) -> Callable[[DrawTool], DrawTool]:
    def register(draw: DrawTool) -> DrawTool:
        TOOLS[name] = Tool(title, order, suits, draw)
        return draw

    return register


class Saved(BaseModel):
    """The open lab as it is stored."""

    format: Literal[1]
    link: str


@dataclass(frozen=True, kw_only=True)
class OpenLab(StagePage):
    current: Settings
    pins: tuple[Settings, ...] = ()
    datasets: tuple[Dataset, ...] = ()  # The lessons' and the learner's, beside the built-in ones
    tool: str = "data"
    upload: Upload | None = None
    arriving: Upload | None = None
    is_stand_in: bool = False  # Opened in place of a bad link: until it is used, earlier work stays stored.

    @classmethod
    def of(cls, link: Link, datasets: tuple[Dataset, ...] = ()) -> Self:
        looking = Looking(tab=link.tab, drawer_open=True) if link.tab else Looking()
        return cls(current=link.settings, pins=link.pins, datasets=datasets, looking=looking)

    @property
    def settings(self) -> Settings:
        return self.current

    def changed(self, changes: Mapping[str, object]) -> Self:
        return replace(self, current=self.current.edited_to_suit(changes, self.datasets), is_stand_in=False)

    @property
    def link(self) -> str:
        """An upload reaches no link and no storage."""
        if any(run["data"] == OWN for run in (self.current, *self.pins)):
            return ""
        tab = self.looking.tab if self.looking.drawer_open else ""
        return Link(self.current, self.pins, tab).query()

    @property
    def address(self) -> str:
        return self.link or f"?lesson={EXPLORE}"

    def progress(self) -> dict[str, str]:
        if self.is_stand_in or not (link := self.link):
            return {PLACE: EXPLORE}
        return {PLACE: EXPLORE, EXPLORE: Saved(format=1, link=link).model_dump_json()}

    @property
    def moment(self) -> str:
        return f"{EXPLORE}/{self.current['data']}/{len(self.current.dataset)}/{len(self.pins)}"

    @property
    def slow_to_render(self) -> bool:
        return not all(FEW_POINTS(run) for run in (self.current, *self.pins))

    def offered_scene(self) -> Scene:
        views = ("maps", "map") if self.pins else ("source", "map")
        controls = tuple(name for name in CONTROLS if name in self.current.method.values)
        return Scene(self.current, views, controls, READOUTS, TABS, self._beside())

    def render(self) -> Screen:
        scene = self.scene()
        in_order = sorted(TOOLS, key=lambda name: TOOLS[name].order)
        tools = {name: TOOLS[name] for name in in_order if TOOLS[name].suits(self)}
        chosen = self.tool if self.tool in tools else next(iter(tools))
        content = tools[chosen].draw(self, scene)
        guide = piece("lab/guide", data=self.current.dataset, tools=tools, chosen=chosen, content=content)
        return self.stage(scene, "Open lab").showing(guide=guide)

    def _beside(self) -> tuple[tuple[str, Settings], ...]:
        """What the current run is compared with: the pinned runs, or else the same run on unedited points."""
        if self.pins:
            return tuple(("Pinned", pin) for pin in self.pins)
        if self.current.source.points:
            try:
                unedited = self.current.edited({"points": None, "iterations": self.current["iterations"]})
            except InputError:  # Only the edited points suit these settings.
                return ()
            return (("Unedited", unedited),)
        return ()


def open_lab(course: Course, stored: Stored, fields: dict[str, str]) -> Outcome:
    """The lab that a link describes. A bare link opens the lab as it was left."""
    datasets = tuple(dataset for lesson in course.values() for dataset in lesson.datasets)
    if fields.keys() - {"lesson"} or EXPLORE not in stored:
        return Outcome(OpenLab.of(read_link(fields, Settings(), datasets), datasets))
    try:
        saved = Saved.model_validate_json(stored[EXPLORE])
        return Outcome(OpenLab.of(read_link(read_query(saved.link), Settings(), datasets), datasets))
    except (ValidationError, InputError):
        return afresh(OpenLab(current=Settings(), datasets=datasets), stored, EXPLORE)


@action
def show_tool(lab: OpenLab, tool: str) -> OpenLab:
    if tool not in TOOLS:
        raise InputError(NOT_UNDERSTOOD)
    return replace(lab, tool=tool)


@action
def reset(lab: OpenLab) -> OpenLab:
    """Go back to the settings that this data opens with."""
    fresh = Settings.of(lab.current.original)
    return replace(lab, current=fresh).looking_at(trail=())
