"""What the teacher has asked of the whole class."""

from typing import Literal

from umap_lab.classroom.records import Stored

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


class Sent(Stored):
    """A state of the teacher's lab, for every screen."""

    id: str
    query: str


class Pace(Stored):
    hold: Hold | None = None  # Without one, each student goes at their own pace.
    sent: Sent | None = None
    bars: bool = True  # Whether the projector shows the spread while a vote is open
    joinable: bool = True

    @property
    def voting(self) -> bool:
        return self.hold is not None and self.hold.stage == "vote"
