"""A lesson, as its TOML file gives it. docs/writing-lessons.md describes every key."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from umap_lab.data.catalogue import TypedData
from umap_lab.lab.allowed import Range

FREE = "free"  # The id of the last step, free exploration

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Comparison = tuple[str | float, Literal["<", "<=", "=", "!=", ">=", ">"], str | float]


def _one_or_many(claim: Any) -> Any:
    return [claim] if isinstance(claim, list) and claim and not isinstance(claim[0], list) else claim


Claim = Annotated[list[Comparison], BeforeValidator(_one_or_many)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Span(Part):
    low: float = Field(alias="from")
    high: float = Field(alias="to")
    step: float = Field(1, gt=0)

    @model_validator(mode="after")
    def _is_a_slider(self) -> Self:
        if not 1 <= (self.high - self.low) / self.step + 1e-9 <= 20_000:
            raise ValueError("a slider needs from 1 to 20,000 steps between `from` and `to`")
        return self

    def as_range(self) -> Range:
        return Range(self.low, self.high, self.step)


class TableFile(Part):
    """A data set in a table file beside the lesson."""

    file: str
    label: str
    note: str = ""
    id_column: str | None = None
    label_column: str | None = None
    ignore: list[str] = []
    feature_columns: list[str] = []
    drop_missing: bool = False
    decimal: Literal[".", ","] | None = None
    header: bool | None = None


class Choice(Part):
    id: Id  # Stored answers name this, so the wording and the order are free to change.
    text: Text
    feedback: Text
    claim: Claim = []
    right: bool | None = None  # For an account that no comparison can decide


class Slip(Part):
    value: str | float
    feedback: Text


class Forecast(Part):
    quantity: str
    tolerance: float = Field(ge=0)
    slips: list[Slip] = []


class Layout(Part):
    """What is on screen. A step that leaves a key out takes the lesson's."""

    controls: list[str] = ["data", "neighbors", "min_dist", "iterations"]
    allowed: dict[str, Span | Annotated[list[str | int | float], Field(min_length=1)]] = {}
    views: list[str] = Field(default=["source", "map", "fit"], min_length=1, max_length=3)
    tabs: list[str] = ["point", "all-points"]


class Step(Layout):
    start: str
    card: str = ""  # The number whose card is open until the learner chooses another
    beside: list[str] = Field(default=[], max_length=4)  # Runs for the `maps` view


class Experiment(Step):
    id: Id
    title: Text
    question: Text
    hide: list[str] = []  # Quantities that would give the prediction away
    predictions: list[Choice] = []
    forecast: Forecast | None = None
    task: Text
    goal: str | None = None
    until: Claim = []
    watch: list[str] = []
    hint: str = ""
    why: Text = "Which account fits what you saw?"
    explanations: list[Choice] = []
    takeaway: Text

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.predictions) == bool(self.forecast):
            raise ValueError("give either `predictions` or a `forecast`")
        if bool(self.goal) == bool(self.until):
            raise ValueError("give either a `goal` or an `until`")
        for choices in (self.predictions, self.explanations):
            if len(choices) == 1 or len({choice.id for choice in choices}) < len(choices):
                raise ValueError("a question needs two or more choices, each with an id of its own")
        return self


class FreeExploration(Step):
    text: Text = "Every control is yours now."


class LessonFile(Layout):
    format: Literal[1] = 1
    title: Text
    order: float = 0
    minutes: int = Field(15, gt=0)
    goals: list[Text] = []
    data: dict[Id, TypedData | TableFile] = {}
    runs: dict[str, dict[str, bool | str | int | float]]
    experiments: list[Experiment] = Field(min_length=1)
    transfer: Experiment | None = None
    free: FreeExploration | None = None
