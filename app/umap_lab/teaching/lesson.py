"""A lesson, as its TOML file gives it. docs/writing-lessons.md describes every key."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from umap_lab.data.catalogue import TypedData
from umap_lab.lab.allowed import Range

FREE = "free"  # The id of the last step, free exploration
MOST_MAPS = 20  # in a grid

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Sign = Literal["<", "<=", "=", "!=", ">=", ">"]
Comparison = tuple[str | float, Sign, str | float]
Share = Annotated[float, Field(gt=0, le=1)]
Phase = Literal["look", "predict", "try", "explain", "done", "free"]
Appears = Literal["predict", "try", "explain", "done"]
CoursePart = Literal["see-it", "read-maps", "mathematics"]

# A step asks for up to three answers, one in each phase, and each comes in one of these forms.
Part = Literal["prediction", "attempt", "explanation"]
Form = Literal["choice", "number", "text", "sliders", "drag", "pick", "lasso"]


def is_format_1(table: dict[str, Any]) -> bool:
    """Its files need not say so, but they call their steps experiments."""
    return table.get("format", 1 if "experiments" in table else 2) == 1


def _one_or_many(claim: Any) -> Any:
    return [claim] if isinstance(claim, list) and claim and not isinstance(claim[0], list) else claim


def _as_word(value: Any) -> Any:
    """TOML has true and false, where a setting has yes and no."""
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else value


Claim = Annotated[list[Comparison], BeforeValidator(_one_or_many)]
Changes = dict[str, Annotated[str | int | float | list[Any], BeforeValidator(_as_word)]]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Span(Keys):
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


class TableFile(Keys):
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
    color_columns: list[str] = []
    map_columns: list[str] | None = None
    transpose: bool | None = None
    distances: bool | None = None
    sheet: str | None = None


class Choice(Keys):
    id: Id  # Stored answers name this, so the wording and the order are free to change.
    text: Text
    feedback: Text
    claim: Claim = []
    right: bool | None = None  # For an account that no comparison can decide


class Slip(Keys):
    value: str | float
    feedback: Text


class Forecast(Keys):
    quantity: str
    tolerance: float = Field(ge=0)
    slips: list[Slip] = []


class Group(Keys):
    """The points that fit every key given."""

    points: list[str] = []
    labels: list[str] = []
    where: Claim = []  # Each comparison has the name of a column or feature on its left.

    @property
    def is_named(self) -> bool:
        return bool(self.points or self.labels or self.where)


class WrongGroup(Group):
    feedback: Text


class Target(Group):
    """What the learner is to pick or lasso."""

    claim: Claim = []
    purity: Share = 0.8  # The least share of a lasso's points that are in the group,
    coverage: Share = 0.6  # and of the group's points that are in the lasso
    praise: str = ""
    feedback: str = ""
    slips: list[WrongGroup] = []


class Button(Keys):
    text: Text
    run: str | None = None
    changes: Changes = Field({}, alias="set")
    add: dict[str, float] = {}
    lesson: str | None = None
    appears: Appears = "try"

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if bool(self.run or self.changes or self.add) == bool(self.lesson):
            raise ValueError("a button needs a `run`, `set` or `add`, or else a `lesson`")
        return self


class Beside(Keys):
    run: str
    caption: str = ""
    appears: Appears | None = None

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_name(cls, given: Any) -> Any:
        return {"run": given} if isinstance(given, str) else given


class Meter(Keys):
    quantity: str
    label: str = ""
    note: str = ""
    full: str | float | None = None  # The value that fills the bar


class Image(Keys):
    file: str
    alt: Text
    caption: str = ""


class Layout(Keys):
    """What is on screen. A step that leaves a key out takes the lesson's."""

    controls: list[str] = ["data", "neighbors", "min_dist", "iterations"]
    allowed: dict[str, Span | Annotated[list[str | int | float], Field(min_length=1)]] = {}
    views: list[str] = Field(default=["source", "map"], max_length=4)
    readouts: list[str] = []
    tabs: list[str] = ["point", "all-points"]
    drawer: bool = False


class Step(Layout):
    id: Id
    title: Text
    start: str
    continues: bool = False
    text: str = ""

    card: str = ""  # The number whose card is open until the learner chooses another
    beside: list[Beside] = Field(default=[], max_length=MOST_MAPS)
    inset: str = ""
    image: Image | None = None
    meter: Meter | None = None
    buttons: list[Button] = []
    autoplay: bool = False

    question: str = ""
    hide: list[str] = []  # Quantities that would give the first answer away
    predictions: list[Choice] = []
    forecast: Forecast | None = None

    task: str = ""
    goal: str | None = None
    until: Claim = []
    solution: str | None = None
    drag: Literal["map", "source"] | None = None
    movable: list[str] = []
    pick: Target | None = None
    lasso: Target | None = None
    watch: list[str] = []
    hint: str = ""
    nudge: str = ""

    why: Text = "Which account fits what you saw?"
    explanations: list[Choice] = []
    write: str = ""
    takeaway: str = ""
    next: str = ""

    @property
    def target(self) -> Target | None:
        return self.pick or self.lasso

    @property
    def target_key(self) -> Literal["pick", "lasso"]:
        return "pick" if self.pick else "lasso"

    @property
    def goal_key(self) -> Literal["goal", "until"]:
        return "goal" if self.goal else "until"

    def choices(self, part: Part) -> list[Choice]:
        return self.predictions if part == "prediction" else self.explanations

    @property
    def forms(self) -> dict[Part, Form]:
        """The answers that this step asks for, in order. A step that asks for none is for looking."""
        forms: dict[Part, Form] = {}
        has_goal = bool(self.goal or self.until)
        if self.predictions or self.forecast:
            forms["prediction"] = "choice" if self.predictions else "number"
        if self.target:
            forms["prediction" if has_goal else "attempt"] = self.target_key
        if has_goal:
            forms["attempt"] = "drag" if self.drag else "sliders"
        if self.explanations or self.write:
            forms["explanation"] = "choice" if self.explanations else "text"
        return forms


class FreeExploration(Step):
    id: Id = FREE
    title: Text = "Explore on your own"
    text: str = "Every control is yours now."


class LessonFile(Layout):
    format: Literal[1, 2] = 2
    title: Text
    purpose: str = ""
    part: CoursePart | None = None
    picture: str | None = None
    order: float = 0
    minutes: int = Field(15, gt=0)
    goals: list[Text] = []
    split_from: list[str] = []
    data: dict[Id, TypedData | TableFile] = {}
    runs: dict[str, Changes]
    steps: list[Step] = Field(min_length=1, validation_alias=AliasChoices("steps", "experiments"))
    transfer: Step | None = None
    free: FreeExploration | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, table: dict[str, Any]) -> dict[str, Any]:
        """Format 1 had its tables always in sight, and its texts count on that."""
        if not is_format_1(table):
            return table
        return {"format": 1, "views": ["source", "map", "fit"], "drawer": True, **table}
