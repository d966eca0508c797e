"""What one open page is doing: a lesson, the open lab, practice or the list of lessons."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError, validate_call

from umap_lab.core.types import InputError
from umap_lab.pages.frame import Frame

Method = TypeVar("Method", bound=Callable[..., Any])
Reply = dict[str, Any] | None  # For the browser alone, once: a download, or frames to play
NOT_UNDERSTOOD = "The page sent something that the server does not understand. Reload it."
PLACE = "place"  # The stored key that names the page where this browser left off


@dataclass(frozen=True)
class Visit:
    """What a browser brings when it opens the page."""

    query: str
    stored: Mapping[str, str]


def action(method: Method) -> Method:
    """Let the browser call this method. Its arguments are checked against their annotations."""
    checked: Any = validate_call(method)
    checked.is_action = True
    return checked


class Activity:
    """Actions change it, and `render` shows it. An action that raises `InputError` must change nothing."""

    message = ""  # Shown until the next action
    slow_to_act = True  # Slow work goes to a thread, so that other learners do not wait.
    slow_to_render = False

    def act(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        method: Any = getattr(type(self), name, None)
        if not getattr(method, "is_action", False):
            raise InputError(NOT_UNDERSTOOD)
        try:
            return method(self, **arguments)
        except ValidationError:
            raise InputError(NOT_UNDERSTOOD) from None

    def render(self) -> Frame:
        raise NotImplementedError

    def attach(self, refresh: Callable[[], None]) -> None:
        """The page is open. Call `refresh`, from any thread, to show a change made elsewhere."""

    def detach(self) -> None:
        """The page has closed."""


def set_aside(visit: Visit, key: str) -> tuple[str, dict[str, str]]:
    """A message about stored progress that cannot be read, and a copy of it under a key of its own."""
    message = (
        "The progress saved in this browser could not be read, so this page starts afresh. A copy is kept."
    )
    return message, {f"unreadable:{key}": visit.stored[key]}
