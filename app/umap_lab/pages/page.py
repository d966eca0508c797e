"""What every page is: a frozen state, actions that return an outcome, and a render that changes nothing."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from umap_lab.core.types import InputError
from umap_lab.pages.screen import Screen
from umap_lab.practice.drill import Attempt

NOT_UNDERSTOOD = "The page sent something that the server does not understand. Reload it."
UNREADABLE = (
    "The progress saved in this browser could not be read, so this page starts afresh. A copy is kept."
)
PLACE = "place"  # The stored key that names the page where this browser left off

Stored = Mapping[str, str]
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Visit:
    """What a browser brings when it opens the page."""

    query: str
    stored: Stored


@dataclass(frozen=True, kw_only=True)
class Page:
    """The state of one page. Actions never change it; they return another."""

    def render(self) -> Screen:
        raise NotImplementedError

    @property
    def subject(self) -> object:
        """The lesson or the data that `look_ahead` works on. Once it is another, that work is stopped."""
        return None

    def look_ahead(self) -> None:
        """Work out what the learner is likely to need next. A slow page is asked to while it is at rest."""

    def progress(self) -> dict[str, str]:
        """What must be kept to open this page again, by key. A browser or a class store keeps it."""
        return {}

    @property
    def address(self) -> str:
        """The query that the address bar should show; empty leaves it alone."""
        return ""

    @property
    def link(self) -> str:
        """The query that Copy link gives. It needs no fit, so it is right even while one runs."""
        return self.address

    @property
    def moment(self) -> str:
        """Changes whenever the buttons come to mean something else, so that a late tap can be dropped."""
        return type(self).__name__

    @property
    def slow_to_act(self) -> bool:
        """Slow work goes to a thread, so that other learners do not wait for it."""
        return True

    @property
    def slow_to_render(self) -> bool:
        return False


class Said(NamedTuple):
    """An answer that an action gave. A class records it; the plain course has no use for it."""

    part: str  # Of a lesson's step, or "exercise"
    attempt: Attempt | None = None  # At an exercise; there is none if the learner gave up.


@dataclass(frozen=True)
class Outcome:
    """What comes of an action, or of opening a page."""

    state: Page
    notice: str = ""  # Shown until the next action
    record: tuple[Said, ...] = ()
    reply: Mapping[str, Any] = field(default_factory=dict)  # For the browser, once, such as a download
    set_aside: Stored = field(default_factory=dict)  # Unreadable progress, for the browser to keep


def afresh(page: Page, stored: Stored, key: str) -> Outcome:
    """Open a fresh page in place of unreadable progress, and keep a copy of that under a key of its own."""
    return Outcome(page, UNREADABLE, set_aside={f"unreadable:{key}": stored[key]})


_actions: dict[tuple[type, str], Callable[..., Any]] = {}


def action(function: Function) -> Function:
    """Let the browser call this function by its name.

    The first parameter's annotation says which pages offer it, and the browser's values are checked against
    the other annotations. It returns the next state or an `Outcome`, or raises `InputError`.
    """
    first, *_ = inspect.signature(function).parameters.values()
    _actions[first.annotation, function.__name__] = function
    return function


def action_of(target: object, name: str) -> Callable[..., Any] | None:
    """A kind of page offers the actions of the kinds that it extends, unless it has its own."""
    return next((_actions[kind, name] for kind in type(target).__mro__ if (kind, name) in _actions), None)


def perform(target: object, name: str, arguments: Mapping[str, Any]) -> Outcome:
    function = action_of(target, name)
    if function is None:
        raise InputError(NOT_UNDERSTOOD)
    try:
        checked = _arguments_of(function).model_validate(arguments)
    except ValidationError:
        raise InputError(NOT_UNDERSTOOD) from None
    result = function(target, **dict(checked))
    return result if isinstance(result, Outcome) else Outcome(result)


@cache
def _arguments_of(function: Callable[..., Any]) -> type[BaseModel]:
    _, *parameters = inspect.signature(function).parameters.values()
    types = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        each.name: (types[each.name], ... if each.default is each.empty else each.default)
        for each in parameters
    }
    return create_model(
        function.__name__, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields
    )
