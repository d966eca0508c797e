"""What several kinds share: points without ties, and pieces of prompts."""

from collections.abc import Iterator

import numpy as np

from umap_lab.lab.expressions import Ref, Value
from umap_lab.lab.quantities import look_up
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice.dice import Dice, case, inspecting
from umap_lab.practice.working import shown

CLEAR_GAP = 0.1  # Two distances that differ by less count as a tie.
CONVENTIONS = {"paper": "counts other points only", "umap-learn": "counts the point itself too"}
RULERS = ("distance", "rho", "sigma")


def ranked(s: Snapshot, i: int) -> list[int]:
    return sorted(s.row(i).others, key=s.row(i).source_rank.__getitem__)


def untied(s: Snapshot, i: int, *places: int) -> bool:
    """Whether i's nearest so many stand clear of the next, for each of these counts."""
    gaps = np.diff(s.row(i).distance[ranked(s, i)])
    return all(gaps[place - 1] >= CLEAR_GAP for place in places if place <= len(gaps))


def plain_rows(dice: Dice, count: int = 7, twins: bool = False, **settings: object) -> Iterator[Snapshot]:
    """Fresh points, each inspected in turn if no tie decides whom it keeps and its σ is off the floor."""
    while True:
        s = case(dice.points(count, twins), **settings)
        for i in dice.shuffled(range(count)):
            row = s.row(i)
            if untied(s, i, 1, len(row.kept)) and not row.floored and twins == (0 in row.kept_distances):
                yield Snapshot(inspecting(s, i))


def value(s: Snapshot, name: str, *args: int) -> float:
    return look_up(s, Ref(name, args))[1]


def names(s: Snapshot, rows: list[int]) -> list[str]:
    return [s.ids[j] for j in rows]


def with_k(s: Snapshot) -> str:
    return f"Here k = {s.settings['neighbors']}, and it {CONVENTIONS[s.settings['convention']]}."


def distances(s: Snapshot, i: int, rows: list[int]) -> list[Value]:
    return [shown(s, "distance", i, j) for j in rows]


def displayed(latex: str) -> str:
    """A formula on a line of its own, in Markdown."""
    return f"\n\n$${latex}$$"
