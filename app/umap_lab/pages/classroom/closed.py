"""A page that says why there is nothing to see."""

from umap_lab.pages.activity import Activity
from umap_lab.pages.frame import Frame
from umap_lab.teaching.templates import render


class Closed(Activity):
    def __init__(self, reason: str) -> None:
        self.reason = reason

    def render(self) -> Frame:
        return Frame("Class", {"page": render("classroom/closed", reason=self.reason)})
