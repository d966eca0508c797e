"""One open browser tab. It holds the current page, and is the only thing in this package that changes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from umap_lab.pages.page import Outcome, perform
from umap_lab.pages.screen import Screen

Refresh = Callable[[], None]


class Visitor:
    """A learner of the plain course, whose browser keeps their progress."""

    def __init__(self, opened: Outcome) -> None:
        self.page = opened.state
        self.greeting = opened.notice  # To show when the page first appears
        self.set_aside = opened.set_aside

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        """Apply an action. If it raises `InputError`, nothing has changed."""
        outcome = perform(self.page, name, arguments)
        self.page = outcome.state
        return outcome

    def catch_up(self) -> str:
        """Take in what has changed elsewhere, before a render. Returns a notice, if there is one."""
        return ""

    def render(self) -> Screen:
        screen = self.page.render()
        stored = {**self.page.progress(), **self.set_aside, **screen.stored}
        return replace(screen, stored=stored, address=self.address, link=self.link, moment=self.moment)

    @property
    def address(self) -> str:
        return self.page.address

    @property
    def link(self) -> str:
        return self.page.link

    @property
    def moment(self) -> str:
        return self.page.moment

    @property
    def slow_to_act(self) -> bool:
        return self.page.slow_to_act

    @property
    def slow_to_render(self) -> bool:
        return self.page.slow_to_render

    def attach(self, refresh: Refresh) -> None:
        """The tab is open. Call `refresh`, from any thread, to have it catch up and render."""

    def detach(self) -> None:
        """The tab has closed."""
