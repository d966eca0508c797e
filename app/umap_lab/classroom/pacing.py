"""What the teacher has asked of the whole class."""

from typing import Literal

from umap_lab.classroom.records import Kind, Stored

# Everyone predicts; everyone tries; the right prediction is shown; then the right explanation too.
Stage = Literal["vote", "try", "revealed", "explained"]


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
        kinds: list[Kind] = ["prediction"] if self.revealed else []
        if self.stage == "explained":
            kinds.append("explanation")
        return frozenset((self.lesson, self.step, kind) for kind in kinds)


class Sent(Stored):
    """A state of the teacher's lab, for every screen."""

    id: str
    query: str


class Pace(Stored):
    hold: Hold | None = None  # Without one, each student goes at their own pace.
    sent: Sent | None = None
    bars: bool = True  # Whether the projector shows the spread while a vote is open
    joinable: bool = True
    asks_id: bool = False  # Whether students must give their student id
    told: frozenset[tuple[str, str, Kind]] = frozenset()  # Every question whose answer has been revealed

    @property
    def voting(self) -> bool:
        return self.hold is not None and self.hold.stage == "vote"
