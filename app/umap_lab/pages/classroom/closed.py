"""A page that says why there is nothing to see."""

from dataclasses import dataclass

from umap_lab.pages.page import Page
from umap_lab.pages.screen import Screen
from umap_lab.teaching.templates import render


@dataclass(frozen=True)
class Closed(Page):
    reason: str

    def render(self) -> Screen:
        return Screen("Class").showing(page=render("classroom/closed", reason=self.reason))
