"""A learner's progress in one lesson, as it is stored."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from umap_lab.teaching.changes import Written
from umap_lab.teaching.course import Lesson


class Record(BaseModel):
    """What a learner has said in one step, as raw answers."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    first_prediction: str | None = None
    prediction: str | None = None
    attempt: str | None = None
    explanation: str | None = None
    finished: bool = False  # It stays so, even while the step is done again.


BLANK = Record()


class Progress(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[2]
    step: str
    settings: dict[str, Written]  # By step: what the learner has changed there
    records: dict[str, Record]

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: Any) -> Any:
        """Format 1 kept the settings of the current step alone."""
        if not isinstance(stored, dict) or stored.get("format") != 1:
            return stored
        return stored | {"format": 2, "settings": {str(stored.get("step")): stored.get("settings")}}

    def finished(self, lesson: Lesson) -> int:
        return sum(self.records.get(name, BLANK).finished for name in lesson.experiments)


def storage_key(lesson: Lesson) -> str:
    return f"lesson:{lesson.id}"


def stored_progress(lesson: Lesson, stored: Mapping[str, str]) -> Progress:
    """What a browser has kept of a lesson. Raises `ValidationError` if that cannot be read.

    Steps that were once part of another lesson bring their records with them.
    """
    progress = Progress(format=2, step="", settings={}, records={})
    if storage_key(lesson) in stored:
        progress = Progress.model_validate_json(stored[storage_key(lesson)])
    for parent in lesson.file.split_from:
        with suppress(KeyError, ValidationError):
            old = Progress.model_validate_json(stored[f"lesson:{parent}"])
            moved = lesson.experiments
            progress = Progress(
                format=2,
                step=progress.step or (old.step if old.step in moved else ""),
                settings={name: old.settings[name] for name in moved if name in old.settings}
                | progress.settings,
                records={name: old.records[name] for name in moved if name in old.records} | progress.records,
            )
    return progress
