"""One exercise: its case, its question, its answer and the slips that lead elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from umap_lab.lab.expressions import Ref, Value
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.settings import Settings
from umap_lab.practice.answers import TOLERANCE, Form, Number, rounded
from umap_lab.practice.working import Step


@dataclass(frozen=True)
class Slip:
    id: str  # Stored with attempts, so it stays as it is
    name: str  # For a teacher's tally and the key
    answer: Any  # What a learner who makes it gets
    feedback: str  # It must not give the right answer away.


@dataclass(frozen=True)
class Exercise:
    settings: Settings
    prompt: str  # Markdown, as are hints, feedback and the steps' sentences
    givens: Sequence[Value]  # With the prompt, all that is needed
    form: Form
    answer: Any
    slips: Sequence[Slip]
    hints: Sequence[str]
    steps: Sequence[Step]
    card: Ref  # The card that opens with the answer
    pair: Sequence[int] = ()  # Marked on the plots
    shows: Sequence[str] = ("distance",)  # The quantities in view before the answer, besides the features
    views: Sequence[str] = ("source",)
    tab: str = ""  # The tab that opens with the answer
    changed: Settings | None = None  # What the answer is about, if the prompt changes the points

    @property
    def solved(self) -> Settings:
        return self.changed or self.settings

    @property
    def hidden(self) -> frozenset[str]:
        """Whatever is not named as safe counts as a giveaway."""
        return frozenset(QUANTITIES) - {"feature", *self.shows}

    @property
    def well_posed(self) -> bool:
        """The rounded numbers lead to the answer, and no slip can pass for it or for another slip."""
        answers = [self.answer, *(slip.answer for slip in self.slips)]
        return all(step.error <= TOLERANCE / 5 for step in self.steps) and all(
            self.form.tells_apart(*pair) for pair in combinations(answers, 2)
        )

    def written(self, answer: Any) -> str:
        """The answer, or a slip's, as a key prints it."""
        return rounded(answer) if type(self.form) is Number else self.form.write(answer)

    def slip_behind(self, given: Any) -> Slip | None:
        return next((slip for slip in self.slips if self.form.matches(given, slip.answer)), None)
