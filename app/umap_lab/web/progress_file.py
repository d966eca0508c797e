"""A learner's progress as a file to save and load, since a browser may clear its storage."""

from collections.abc import Callable, Mapping
from typing import Any, Literal
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.pages.page import Visit
from umap_lab.pages.visitor import Visitor

FORMAT = 1
FILE_NAME = "umap-lab-progress.json"
# The other keys hold a class's tokens, with which anyone who had the file could take the learner's place.
KINDS_OF_WORK = ("lesson", "practice", "explore")
MOST_ENTRIES = 200  # Each is checked by opening its page.
UNCHANGED = "Your progress here is unchanged."


class Heading(BaseModel):
    """What every version of the file begins with."""

    kind: Literal["UMAP Lab progress"]
    format: int


class ProgressFile(Heading):
    entries: dict[str, str]  # As the browser stores them. Each states its own format.


def save(stored: dict[str, str]) -> dict[str, str]:
    file = ProgressFile(kind="UMAP Lab progress", format=FORMAT, entries=_work_in(stored))
    return {"name": FILE_NAME, "text": file.model_dump_json(indent=1)}


def load(text: str, stored: dict[str, str]) -> dict[str, Any]:
    """The entries for the browser to store, and a question to ask first if they would replace other work."""
    try:
        if Heading.model_validate_json(text).format != FORMAT:
            raise InputError(f"This progress file is from a newer UMAP Lab. {UNCHANGED}")
        entries = _work_in(ProgressFile.model_validate_json(text).entries)
    except ValidationError:
        raise InputError(f"This is not a progress file of UMAP Lab. {UNCHANGED}") from None
    if len(entries) > MOST_ENTRIES:
        raise InputError(
            f"This file has progress for over {MOST_ENTRIES} pages, which is the limit. {UNCHANGED}"
        )
    replaced = [_page_of(key) for key, value in entries.items() if stored.get(key, value) != value]
    question = f"The file will replace what this browser has kept for: {', '.join(replaced)}. Load it?"
    return {"entries": entries, "question": question if replaced else ""}


def check(entries: Mapping[str, str], open_visitor: Callable[[Visit], Visitor]) -> None:
    """Refuse a file with an entry that its page cannot read, before it replaces one that can be."""
    for key, value in entries.items():
        page = _page_of(key)
        if open_visitor(Visit(f"?{urlencode({'lesson': page})}", {key: value})).set_aside:
            raise InputError(f"The file's progress for {quoted(page)} cannot be read. {UNCHANGED}")


def _work_in(stored: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in stored.items() if key.partition(":")[0] in KINDS_OF_WORK}


def _page_of(key: str) -> str:
    return key.removeprefix("lesson:")
