"""The teacher's lab as the wall shows it. assets/js/mirror.js reports and follows the aim of each plot."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat

from umap_lab.pages.stage_page import StagePage

MOST_PLOTS = 20


class Turn(BaseModel):
    yaw: FiniteFloat
    pitch: FiniteFloat


class Focus(BaseModel):
    """The place in the middle of a plot, and how many times it is enlarged."""

    x: FiniteFloat
    y: FiniteFloat
    zoom: FiniteFloat = Field(gt=0)


class Aim(BaseModel):
    turn: Turn
    focus: Focus | None  # None shows every point.


Aims = Annotated[dict[str, Aim], Field(max_length=MOST_PLOTS)]  # By the name of the plot


@dataclass(frozen=True)
class Mirror:
    page: StagePage
    aims: Aims = field(default_factory=dict)
