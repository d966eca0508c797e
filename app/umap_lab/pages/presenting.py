"""What a clicker's keys do while a page is presented. assets/js/present.js sends them."""

from typing import Literal

from umap_lab.pages.lesson import LessonPage
from umap_lab.pages.page import Outcome, Page, action
from umap_lab.pages.practice import Practice, hint, next_exercise


@action
def step_through(page: Page, by: Literal[-1, 1]) -> Page | Outcome:
    """In a lesson it moves through the steps. In Practice it moves through the hints to the next exercise."""
    if isinstance(page, LessonPage):
        places = list(page.flow.lesson.steps)
        position = places.index(page.flow.place) + by
        return page.moved(page.flow.go(places[position])) if 0 <= position < len(places) else page
    if isinstance(page, Practice) and by > 0:
        return hint(page) if page.drill.is_open else next_exercise(page)
    return page
