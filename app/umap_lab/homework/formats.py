"""The two files of homework, an assignment and a hand-in. Both are JSON, and only data."""

import hashlib
import json
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from umap_lab.classroom.names import checked_id, checked_name
from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted

FORMAT = 1
MOST_BYTES = 2**20  # A browser keeps a few assignments in about five times as much.
MOST_LESSONS, MOST_EXERCISES, MOST_ANSWERS = 30, 100, 3000
FOR_LEARNING = (
    "UMAP Lab homework is for learning, not for exams: anyone can read the answers or edit this file."
)

Name = Annotated[str, AfterValidator(checked_name)]
Short = Annotated[str, Field(max_length=100)]
OwnLessons = dict[Short, dict[str, bytes]]  # By id: a teacher's lesson file, and its tables and images


class Data(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64"
    )


class Task(Data):
    """What is asked. Two files belong together if their tasks are equal, so a lesson can be reworded."""

    title: Name
    lessons: list[Short] = Field(max_length=MOST_LESSONS)
    exercises: dict[Short, Annotated[int, Field(gt=0)]]  # How many of each kind

    @property
    def id(self) -> str:
        """It seeds the exercises, so it must never change for the same task."""
        asked = json.dumps([self.title, self.lessons, sorted(self.exercises.items())])
        return hashlib.sha256(asked.encode()).hexdigest()[:8]

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.lessons and not self.exercises:
            raise ValueError("An assignment needs a lesson or some exercises.")
        if sum(self.exercises.values()) > MOST_EXERCISES:
            raise ValueError(f"An assignment can have up to {MOST_EXERCISES} exercises.")
        return self


class AssignmentFile(Data):
    umap_lab: Literal["assignment"] = "assignment"
    format: Literal[1] = 1
    note: str = FOR_LEARNING
    task: Task
    own_lessons: OwnLessons = {}  # Any other lesson is a built-in one.


class Said(Data):
    """An answer as the student gave it, with no verdict."""

    page: Short  # A lesson, or "practice"
    step: Short
    part: Literal["prediction", "attempt", "explanation", "exercise"]
    raw: str  # Empty if they asked for an exercise's worked answer
    hints: int = Field(default=0, ge=0, le=100)
    time: float = Field(ge=0, le=4e9)

    @property
    def question(self) -> tuple[str, str, str]:
        return self.page, self.step, self.part


class HandIn(Data):
    umap_lab: Literal["hand-in"] = "hand-in"
    format: Literal[1] = 1
    note: str = FOR_LEARNING
    name: Name
    student_id: Annotated[str, AfterValidator(checked_id)]
    task: Task
    answers: list[Said] = Field(default=[], max_length=MOST_ANSWERS)
    progress: dict[Short, str] = {}  # Puts the student back where they were. Grading never reads it.
    own_lessons: OwnLessons | None = None  # None if they are too large for a small file


FORMS: dict[str, type[AssignmentFile | HandIn]] = {"assignment": AssignmentFile, "hand-in": HandIn}


def read(content: bytes) -> AssignmentFile | HandIn:
    if len(content) > MOST_BYTES:
        raise InputError(f"It is larger than {MOST_BYTES // 2**20} MB, so it is no assignment or hand-in.")
    try:
        text = content.decode("utf-8-sig")
        fields = json.loads(text)
        form = FORMS[fields["umap_lab"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        if b'"umap_lab"' in content[:100]:
            raise InputError("It is damaged: it was cut short or edited.") from None
        raise InputError("It is not an assignment or a hand-in of UMAP Lab.") from None
    if (version := fields.get("format")) != FORMAT and isinstance(version, int):
        raise InputError(f"It has format {version}, and this release reads {FORMAT}. Upgrade UMAP Lab.")
    try:
        return form.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"It is damaged at {first_mistake(error)}") from None


def written(file: AssignmentFile | HandIn) -> str:
    text = file.model_dump_json() + "\n"
    if (size := len(text.encode())) > MOST_BYTES:
        raise InputError(
            f"The {file.umap_lab} would take {size / 2**20:.1f} MB. The limit is {MOST_BYTES // 2**20} MB. "
            "Use smaller tables and images, or fewer lessons."
        )
    return text


def first_mistake(error: ValidationError) -> str:
    mistake = error.errors()[0]
    place = quoted(".".join(map(str, mistake["loc"])))
    return f"{place}: {mistake['msg'].removeprefix('Value error, ').rstrip('.')}."
