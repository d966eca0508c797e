"""The open lab: every setting, what-if edits, a pinned run, downloads, and the learner's own table."""

import re
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data.notation import read_number
from umap_lab.data.table import OWN, Choices
from umap_lab.figures.coloring import legend
from umap_lab.figures.points import map_of
from umap_lab.figures.svg import poster
from umap_lab.lab import what_if
from umap_lab.lab.diagnostics import diagnose
from umap_lab.lab.links import EXPLORE, Link, read_link, read_query
from umap_lab.lab.report import map_csv, status_line
from umap_lab.lab.settings import Settings, applies
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.activity import PLACE, Reply, Visit, action, set_aside
from umap_lab.pages.bench import Arrangement, Bench
from umap_lab.pages.frame import Frame
from umap_lab.pages.scene import Scene
from umap_lab.pages.upload import LIMITS, Upload
from umap_lab.pages.views import control_for
from umap_lab.teaching.course import Course
from umap_lab.teaching.templates import render

BAR = ("data", "neighbors", "min_dist", "iterations")
FURTHER = (
    *("size", "color", "convention", "metric", "standardize", "connectivity"),
    *("solver", "start", "seed", "supervision", "new_points"),
)
TABS = (
    *("changes", "point", "neighborhood", "all-points", "calibration", "matrices", "forces", "line-search"),
    *("number-line", "weightings", "calculator", "scores", "aims", "newest-point", "formulas"),
)
Panel = Literal["findings", "settings", "what-if", "own"]


class Saved(BaseModel):
    """The open lab as it is stored."""

    format: Literal[1]
    link: str


class OpenLab(Bench):
    def __init__(self, link: Link) -> None:
        self.current, self.pinned, self.tab = link.settings, link.pinned, link.tab
        self.panel: Panel = "findings" if self.current.dataset.hand_sized else "settings"
        self.upload: Upload | None = None
        self._arriving: Upload | None = None
        self.kept_aside: dict[str, str] = {}
        self.left_defaults = False  # Until it has, as after a bad link, earlier work stays in storage.

    @classmethod
    def open(cls, course: Course, visit: Visit, fields: dict[str, str]) -> Self:
        defaults = Settings(shelf=tuple(dataset for lesson in course.values() for dataset in lesson.datasets))
        if fields.keys() - {"lesson"} or EXPLORE not in visit.stored:
            return cls(read_link(fields, defaults))
        try:
            return cls(read_link(read_query(Saved.model_validate_json(visit.stored[EXPLORE]).link), defaults))
        except (ValidationError, InputError):
            lab = cls(Link(defaults))
            lab.message, lab.kept_aside = set_aside(visit, EXPLORE)
            return lab

    @property
    def settings(self) -> Settings:
        return self.current

    @property
    def slow_to_render(self) -> bool:  # type: ignore[override]
        return not all(settings.dataset.hand_sized for settings in (self.current, self.pinned) if settings)

    def change(self, changes: dict[str, object]) -> None:
        before, self.current = self.current, self.current.opened(changes)
        if before.dataset.hand_sized and not self.current.dataset.hand_sized and self.panel != "own":
            self.panel = "settings"

    @action
    def reset(self) -> None:
        self.current, self.trail = Settings(shelf=self.current.shelf).opened({"data": self.current.data}), ()

    @action
    def show_panel(self, panel: Panel) -> None:
        self.panel = panel

    @action
    def pin(self) -> None:
        self.pinned, self.tab = (None, "") if self.pinned else (self.current, "changes")

    @action
    def place_point(self, values: list[str], how: Literal["move", "add"]) -> None:
        dataset, numbers = self.current.dataset, tuple(map(read_number, values))
        self._edit_rows(
            what_if.move(dataset, self.current.point, numbers)
            if how == "move"
            else what_if.add(dataset, numbers)
        )

    @action
    def duplicate_point(self) -> None:
        self._edit_rows(what_if.duplicate(self.current.dataset, self.current.point))

    @action
    def remove_point(self) -> None:
        self._edit_rows(what_if.remove(self.current.dataset, self.current.point))

    @action
    def rescale(self, feature: int, factor: str) -> None:
        self._edit_rows(what_if.rescale(self.current.dataset, feature, read_number(factor)))

    @action
    def restore_points(self) -> None:
        self.change({"points": None})

    def _edit_rows(self, rows: what_if.Rows) -> None:
        self.change({"points": rows})
        self.tab = "changes"

    @action
    def send_table(
        self, name: Annotated[str, Field(max_length=300)], size: int, offset: int, piece: Base64Bytes
    ) -> Reply:
        """One piece of a file. The table before it stays in use until this one has been read."""
        if offset == 0:
            self._arriving = Upload(" ".join(name.split())[:80], size)
        if self._arriving is None:
            raise InputError("The upload was interrupted. Choose the file again.")
        if not self._arriving.receive(offset, piece):
            return {"partial": True}
        self.upload, self._arriving = self._arriving, None
        self._read_table(Choices())
        return None

    @action
    def read_columns(
        self,
        roles: tuple[Literal["auto", "feature", "id", "label", "ignored"], ...] = (),
        drop_missing: bool = False,
        decimal: Literal["", ".", ","] = "",
        header: Literal["", "yes", "no"] = "",
    ) -> None:
        if self.upload is None:
            raise InputError("Choose a file or paste a table first.")
        headed = header == "yes" if header else None
        # Another header row means other column names, to which the roles do not apply.
        named = (
            dict(zip(self.upload.columns, roles, strict=False))
            if headed == self.upload.choices.header
            else {}
        )
        by_role = {
            role: tuple(name for name in named if named[name] == role)
            for role in ("id", "label", "ignored", "feature")
        }
        if several := [role for role in ("id", "label") if len(by_role[role]) > 1]:
            raise InputError(f"Only one column can be the {several[0]}.")
        ids, labels = (next(iter(by_role[role]), None) for role in ("id", "label"))
        self._read_table(
            Choices(
                ids, labels, by_role["ignored"], by_role["feature"], drop_missing, decimal or None, headed
            )
        )

    def _read_table(self, choices: Choices) -> None:
        assert self.upload
        self.upload.read(choices)
        if self.upload.reading:
            shelf = (
                *(dataset for dataset in self.current.shelf if dataset.name != OWN),
                self.upload.reading.dataset,
            )
            self.current, self.trail = Settings(shelf=shelf).opened({"data": OWN}), ()

    @action
    def download(self, kind: Literal["csv", "svg"]) -> Reply:
        s = Snapshot(self.current)
        picture = kind == "svg"
        text = poster(map_of(s, spokes=False), status_line(s), legend(s)) if picture else map_csv(s)
        name = re.sub(r"\W+", "-", s.dataset.label.lower()).strip("-")
        return {"download": {"name": f"{name}-map.{kind}", "text": str(text)}}

    def render(self) -> Frame:
        s, private = (
            Snapshot(self.current),
            any(run and run.data == OWN for run in (self.current, self.pinned)),
        )
        scene = Scene(s, BAR, beside=self._baseline())
        frame = self.compose(
            scene, Arrangement(("maps" if self.pinned else "source", "map", "fit"), TABS), "Open lab"
        )
        panel = "settings" if self.panel == "what-if" and not s.dataset.hand_sized else self.panel
        further = [name for name in FURTHER if applies(self.current, name)] if panel == "settings" else []
        frame.regions["heading"] = "Open lab"
        frame.regions["guide"] = render(
            "open_lab",
            lab=self,
            s=s,
            limits=LIMITS,
            panel=panel,
            controls=[control_for(scene, name) for name in further],
            findings=diagnose(s) if panel == "findings" else [],
        )
        # An upload reaches no link and no storage.
        frame.link = "" if private else Link(self.current, self.pinned, self.tab).query()
        frame.address = frame.link or f"?lesson={EXPLORE}"
        frame.stored = {PLACE: EXPLORE, **self.kept_aside}
        self.left_defaults |= frame.link != Link(Settings()).query() or bool(self.kept_aside)
        if frame.link and self.left_defaults:
            frame.stored[EXPLORE] = Saved(format=1, link=frame.link).model_dump_json()
        return frame

    def _baseline(self) -> dict[str, Snapshot]:
        """What the current run is compared with: the pinned run, or else the same run on unedited points."""
        if self.pinned:
            linked = self.current.point in self.pinned.prepared.fitted.ids
            return {
                "Pinned": Snapshot(replace(self.pinned, point=self.current.point) if linked else self.pinned)
            }
        if self.current.points:
            try:
                return {
                    "Unedited": Snapshot(
                        self.current.edited({"points": None, "iterations": self.current.iterations})
                    )
                }
            except InputError:  # Only the edited points suit these settings.
                pass
        return {}
