"""A page that says why there is nothing to see."""

from umap_lab.teaching.templates import render
from umap_lab.web.activity import Activity
from umap_lab.web.frame import Frame


class Closed(Activity):
    def __init__(self, reason: str) -> None:
        self.reason = reason

    def render(self) -> Frame:
        return Frame("Class", {"page": render("classroom/closed", reason=self.reason)})
