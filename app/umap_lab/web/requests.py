"""What a browser asks of its session. Nothing in it is trusted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import orjson
from pydantic import TypeAdapter, ValidationError

from umap_lab.core.types import InputError
from umap_lab.pages.page import NOT_UNDERSTOOD

Result = TypeVar("Result")
_adapter = cache(TypeAdapter)


@dataclass(frozen=True)
class Request:
    action: str
    arguments: Mapping[str, Any]
    moment: object = None  # The screen on which a button was pressed. An edit or a gesture names none.
    wants_answer: bool = True


def read_request(text: Any) -> Request:
    """Nonsense becomes a request with no action, which is refused in its turn."""
    try:
        message = orjson.loads(text)
    except orjson.JSONDecodeError:
        message = None
    if not isinstance(message, dict) or not isinstance(message.get("do"), str):
        return Request("", {})
    action = message.pop("do")
    moment = message.pop("moment", None)
    return Request(action, message, moment)


def checked(function: Callable[..., Result], arguments: Mapping[str, Any]) -> Result:
    """Call a function with a browser's arguments, if they fit its annotations."""
    try:
        return _adapter(function).validate_python(arguments)
    except ValidationError:
        raise InputError(NOT_UNDERSTOOD) from None
