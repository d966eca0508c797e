"""The course, with one user's data open in its lab."""

from dataclasses import replace

from pydantic import ValidationError

from umap_lab.lab.links import EXPLORE, read_query
from umap_lab.lab.settings import SETTINGS
from umap_lab.pages.homework import is_homework
from umap_lab.pages.open_lab import OpenLab
from umap_lab.pages.open_lab.own_runs import holding, mapped, resumed
from umap_lab.pages.page import Visit
from umap_lab.pages.site import Site, open_visit
from umap_lab.pages.upload import KEPT, Kept, Upload
from umap_lab.pages.visitor import Visitor
from umap_lab.teaching.course import Course


class OpenedSite(Site):
    def __init__(self, course: Course, upload: Upload, settings: dict[str, object]) -> None:
        super().__init__(course)
        self.upload, self.settings = upload, settings

    def open(self, visit: Visit) -> Visitor:
        if is_homework(visit):
            return super().open(visit)
        if not visit.query.strip("?"):
            visit = replace(visit, query=f"?lesson={EXPLORE}")
        opened = open_visit(self.course, visit)
        if isinstance(lab := opened.state, OpenLab) and not lab.is_stand_in:
            opened = replace(opened, state=self._with_data(lab, visit))
        return Visitor(opened)

    def _with_data(self, lab: OpenLab, visit: Visit) -> OpenLab:
        try:
            kept = Kept.model_validate_json(visit.stored.get(KEPT, ""))
        except ValidationError:
            kept = None
        if kept and kept.recipe.data and not kept.recipe.lacks(self.upload.opened):
            return resumed(lab, self.upload, kept, visit.query)
        lab = holding(lab, self.upload)
        if read_query(visit.query).keys() & SETTINGS:
            return lab
        return mapped(replace(lab, pins=(), tool="ask"), self.settings)
