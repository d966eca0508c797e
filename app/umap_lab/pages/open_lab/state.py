"""The open lab's state: any data, any settings, and the runs that are pinned beside them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

from markupsafe import Markup
from propcache import cached_property
from pydantic import BaseModel, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.lab.diagnostics import dominant_feature
from umap_lab.lab.links import EXPLORE, Link, read_link, read_query
from umap_lab.lab.needs import FEW_POINTS, UMAP
from umap_lab.lab.settings import Settings
from umap_lab.pages.open_lab.captions import captions
from umap_lab.pages.open_lab.tools import TOOLS, Tool
from umap_lab.pages.open_lab.tools import tool as tool
from umap_lab.pages.page import NOT_UNDERSTOOD, PLACE, Outcome, Stored, action, afresh
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Screen, piece
from umap_lab.pages.stage import rehearse
from umap_lab.pages.stage_page import Looking, StagePage
from umap_lab.pages.upload import Upload, kept_in_tab
from umap_lab.teaching.course import Course

WARNING = Markup('<p id="dominant">{}</p>')
SLIDERS = {
    "umap": ("neighbors", "min_dist", "iterations"),
    "tsne": ("perplexity", "exaggeration", "iterations"),
    "pca": (),
    "given": (),
}
TABS = (
    *("changes", "point", "neighborhood", "all-points", "fit", "calibration", "matrices", "forces"),
    *("line-search", "number-line", "weightings", "calculator", "scores", "aims", "newest-point"),
    *("visit", "tsne-pairs", "tsne-forces", "loadings", "diagnostics", "formulas"),
)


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
    is_stand_in: bool = False  # Opened in place of a bad link: until it is used, earlier work stays stored.

    @classmethod
    def of(cls, link: Link, datasets: tuple[Dataset, ...] = ()) -> Self:
        looking = Looking(tab=link.tab, drawer_open=True) if link.tab else Looking()
        return cls(current=link.settings, pins=link.pins, datasets=datasets, looking=looking)

    @property
    def settings(self) -> Settings:
        return self.current

    def changed(self, changes: Mapping[str, object]) -> Self:
        current = self.current.edited_to_suit(changes, self.datasets)
        selects = "selection" in changes and bool(current["selection"])
        if selects and "marks" not in changes and not FEW_POINTS(current):
            current = current.replaced(marks="no")  # Attention moves from the one point to the group.
        asks = selects or ("point" in changes and not FEW_POINTS(current))
        tool = "ask" if asks and self.tool != "what-if" else self.tool
        return replace(self, current=current, tool=tool, is_stand_in=False)

    @cached_property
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

    @property
    def tools(self) -> dict[str, Tool]:
        in_order = sorted(TOOLS.items(), key=lambda entry: entry[1].order)
        return {name: each for name, each in in_order if each.suits(self)}

    @property
    def open_tool(self) -> str:
        return self.tool if self.tool in self.tools else next(iter(self.tools))

    def offered_scene(self) -> Scene:
        current = self.current
        gestures = frozenset(TOOLS[self.open_tool].gestures(self))
        readouts = ("components", "edges", "loss") if FEW_POINTS(current) else ("components",)
        return Scene(
            current,
            views=self._views(needs_source=bool(gestures - {"lasso"})),
            controls=("color", *SLIDERS[current.method.key]),
            readouts=readouts if UMAP(current) else (),
            tabs=TABS,
            beside=self._beside(),
            gestures=gestures,
        )

    def render(self) -> Screen:
        scene = self.scene()
        guide = piece(
            "lab/guide",
            data=self.current.dataset,
            tools=self.tools,
            chosen=self.open_tool,
            content=TOOLS[self.open_tool].draw(self, scene),
        )
        screen = self.stage(scene, "Open lab").showing(guide=guide)
        if warning := dominant_feature(scene.snapshot):
            screen = screen.showing(readouts=WARNING.format(str(warning)) + screen.regions["readouts"])
        return replace(screen, stored=kept_in_tab(self.upload, self.current, self.pins))

    @property
    def subject(self) -> Dataset:
        return self.current.original

    def look_ahead(self) -> None:
        """Any point and any selection will do. The answers need scores that the map itself does not."""
        questioned = self.current.replaced(marks="yes", selection=(0, 1))
        asking = OpenLab(current=questioned, tool="ask", looking=Looking(drawer_open=True))
        rehearse("the first questions", self.current, asking.render)

    def _views(self, needs_source: bool) -> tuple[str, ...]:
        """The data itself is shown where it can be drawn as it is, and where there is room for it."""
        can_be_drawn = FEW_POINTS(self.current) or len(self.current.dataset.features) <= 3
        has_room = len(self.pins) % 2 == 0  # The panes come in pairs.
        source = ("source",) if needs_source or (can_be_drawn and has_room) else ()
        return (*source, "maps", "map") if self.pins else (*source, "map")

    def _beside(self) -> tuple[tuple[str, Settings], ...]:
        """What the current run is compared with: the pinned runs, or else the same run on unedited points."""
        if self.pins:
            return tuple(zip(captions(self.pins, self.current), self.pins, strict=True))
        if self.current.source.points is None:
            return ()
        try:
            unedited = self.current.unedited()
        except InputError:  # Only the edited points suit these settings.
            return ()
        return (("Unedited", unedited),)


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
    fresh = Settings.of(lab.current.original, method=lab.current["method"])
    return replace(lab, current=fresh).looking_at(trail=())
