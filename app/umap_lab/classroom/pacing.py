"""What the teacher has asked of the whole class."""

from typing import Literal

from umap_lab.classroom.records import Kind, Stored
from umap_lab.teaching.lesson import Step

# Everyone predicts; everyone tries; the outcome is shown; then the right explanation too.
Stage = Literal["vote", "try", "revealed", "explained"]


def stages_of(step: Step) -> list[Stage]:
    """The stages that a held step goes through. One with nothing to predict has no vote."""
    forms = step.forms
    stages: list[Stage] = ["vote", "try"] if "prediction" in forms else ["try"]
    if "prediction" in forms or "attempt" in forms:
        stages.append("revealed")
    if forms.get("explanation") == "choice":
        stages.append("explained")
    return stages


class Hold(Stored):
    """The class is together at one step."""

    lesson: str
    step: str
    vote: int  # The round of voting at this step, from 1
    stage: Stage = "vote"

    @property
    def revealed(self) -> bool:
        return self.stage in ("revealed", "explained")

    @property
    def told(self) -> frozenset[tuple[str, str, Kind]]:
        """The questions of this step whose right answers are on the wall."""
        kinds: list[Kind] = ["prediction", "attempt"] if self.revealed else []
        if self.stage == "explained":
            kinds.append("explanation")
        return frozenset((self.lesson, self.step, kind) for kind in kinds)


class Sent(Stored):
    """A state of the teacher's lab, for every screen."""

    id: str
    query: str  # Empty if the lab has the teacher's own table, which no link can name


class Pace(Stored):
    hold: Hold | None = None  # Without one, each student goes at their own pace.
    sent: Sent | None = None
    bars: bool = True  # Whether the projector shows the spread while a vote is open
    joinable: bool = True
    notes: frozenset[tuple[int, int]] = frozenset()  # The free answers on the wall, by student and attempt
    asks_id: bool = False  # Whether students must give their student id
    told: frozenset[tuple[str, str, Kind]] = frozenset()  # Every question whose answer has been revealed

    @property
    def voting(self) -> bool:
        return self.hold is not None and self.hold.stage == "vote"

    @property
    def asks_what_was_told(self) -> bool:
        """Whether the class is back at a step whose answer was revealed before."""
        hold = self.hold
        return hold is not None and not hold.revealed and (hold.lesson, hold.step, "attempt") in self.told
