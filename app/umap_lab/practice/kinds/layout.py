"""One pair on the map: its q, its loss and its force."""

import math
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from umap_lab.core.loss import cross_entropy
from umap_lab.lab.expressions import Ref, Value
from umap_lab.lab.quantities.layout import MEMBERSHIP, PAIR_LOSS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice.answers import Choice, Number
from umap_lab.practice.dice import Dice, case, inspecting
from umap_lab.practice.exercise import Exercise, Slip
from umap_lab.practice.kinds.kind import Cases, kind
from umap_lab.practice.kinds.parts import (
    RULERS,
    displayed,
    untied,
    value,
)
from umap_lab.practice.working import Step, shown, step

GRAPH = (*RULERS, "target", "row_sum", "u", "w", "edges", "degree", "component", "components")
MAP = (*GRAPH, "x", "y", "map_distance", "a", "b")


def map_pairs(dice: Dice) -> Iterator[tuple[Snapshot, int, int]]:
    """The pairs of a map that has only begun to move."""
    settings = {"min_dist": dice.one_of([0, 0.1, 0.2, 0.5, 0.8]), "iterations": dice.one_of([1, 2, 3])}
    while True:
        s = case(dice.points(7), neighbors=4, **settings)
        for i, j in dice.shuffled(permutations(range(7), 2)):
            if untied(s, i, 4) and untied(s, j, 4) and 0.3 < s.row(i).map_distance[j] < 3:
                yield s, i, j


def _curve_givens(s: Snapshot, i: int, j: int) -> list[Value]:
    return [shown(s, "a"), shown(s, "b"), shown(s, "map_distance", i, j)]


@kind("Map q", "From map distance to q")
def q(dice: Dice) -> Cases:
    for s, i, j in map_pairs(dice):
        givens, answer = _curve_givens(s, i, j), value(s, "q", i, j)
        a, b, apart = (given.value for given in givens)
        yield Exercise(
            inspecting(s, i),
            f"**{s.ids[i]}** and **{s.ids[j]}** lie a distance D apart on the map. What is their q?",
            givens,
            Number(f"q({s.ids[i]}, {s.ids[j]})"),
            answer,
            slips=[
                Slip(
                    "power-b",
                    "Distance to the b, not the 2b",
                    1 / (1 + a * apart**b),
                    "You raised D to the power b. It is D² that is raised to b, which makes D to the 2b.",
                ),
                Slip(
                    "a-inside",
                    "a raised to the power too",
                    1 / (1 + (a * apart) ** (2 * b)),
                    "You raised a to the power along with D. Take the power first, then multiply by a.",
                ),
                Slip(
                    "one-minus-q",
                    "1 − q for q",
                    1 - answer,
                    "That is 1 − q. The numerator of q is 1, so that near points get a q near 1.",
                ),
            ],
            hints=[
                "Square D, raise that to the power b, then multiply by a. q falls as this grows.",
                f"Put the numbers into{displayed(MEMBERSHIP)}",
            ],
            steps=[step(s, "q", i, j)],
            card=Ref("q", (i, j)),
            pair=(i, j),
            shows=MAP,
            views=["source", "map"],
        )


@kind("Loss", "One pair's loss")
def loss(dice: Dice) -> Cases:
    for s, i, j in map_pairs(dice):
        givens, answer = [shown(s, "w", i, j), shown(s, "q", i, j)], value(s, "pair_loss", i, j)
        w, q = (given.value for given in givens)
        if not 0.05 < w < 0.95:
            continue
        pull = w * math.log(w / q)
        yield Exercise(
            inspecting(s, i),
            f"What does the pair **{s.ids[i]}**, **{s.ids[j]}** add to the loss? Use natural logarithms.",
            givens,
            Number(f"Loss({s.ids[i]}, {s.ids[j]})"),
            answer,
            slips=[
                Slip(
                    "no-repulsion",
                    "The repulsive half left out",
                    pull,
                    "That is the attractive half alone. Add the repulsive half, with 1 − w and 1 − q.",
                ),
                Slip(
                    "no-attraction",
                    "The attractive half left out",
                    answer - pull,
                    "That is the repulsive half alone. Add the attractive half, with w and q.",
                ),
                Slip(
                    "loss-log2",
                    "log₂ for ln",
                    answer / math.log(2),
                    "That is the loss in bits. Use ln, not log₂.",
                ),
                Slip(
                    "loss-log10",
                    "log₁₀ for ln",
                    answer / math.log(10),
                    "You used the log key, which has base 10. Use ln.",
                ),
                Slip(
                    "cross-entropy",
                    "The cross-entropy for the loss",
                    float(cross_entropy(np.array(w), np.array(1 / q - 1))),
                    "That is the plain cross-entropy. This loss takes the logarithm of ratios such as w/q, "
                    "so that it is 0 where q = w.",
                ),
            ],
            hints=[
                "One half of the loss compares w with q, the other 1 − w with 1 − q. One is negative.",
                f"Put the numbers into{displayed(PAIR_LOSS)}",
            ],
            steps=[step(s, "pair_loss", i, j)],
            card=Ref("pair_loss", (i, j)),
            pair=(i, j),
            shows=(*MAP, "q"),
            views=["source", "map"],
        )


@kind("Force", "Pull or push?")
def force(dice: Dice) -> Cases:
    pulls = dice.one_of([False, True])
    for s, i, j in map_pairs(dice):
        w, q = shown(s, "w", i, j), shown(s, "q", i, j)
        is_clear = 0.05 < w.value < 0.95 and abs(w.value - q.value) >= 0.05
        if not is_clear or pulls != (value(s, "tension", i, j) > 0):
            continue
        side, other_side = ("below", "above") if pulls else ("above", "below")
        way, other_way = ("pull together", "push apart") if pulls else ("push apart", "pull together")
        option = "They {}: q is {} w.".format
        backward = "The force moves q toward w, and q rises as two points come closer."
        again = "Work out q again, with D to the power 2b."
        slips = [
            Slip(
                "force-backward",
                "The force reversed",
                option(other_way, side),
                f"q is {side} w, yes. {backward}",
            ),
            Slip(
                "q-misjudged",
                "q misjudged against w",
                option(other_way, other_side),
                f"An edge can pull or push; only q against w decides. {again}",
            ),
            Slip(
                "q-and-force",
                "q misjudged, and the force reversed",
                option(way, other_side),
                f"{again} {backward}",
            ),
        ]
        yield Exercise(
            inspecting(s, i),
            f"**{s.ids[i]}** and **{s.ids[j]}** share an edge, and lie a distance D apart on the map. "
            "What do they do to each other in the next step?",
            [*_curve_givens(s, i, j), w],
            Choice(tuple(dice.shuffled([option(way, side), *(slip.answer for slip in slips)]))),
            option(way, side),
            slips,
            hints=[
                f"First find q, and compare it with w.{displayed(MEMBERSHIP)}",
                "The loss is least where q = w. Must D shrink or grow to get there?",
            ],
            steps=[
                step(s, "q", i, j),
                Step(f"That is {side} w = {w.text}. To bring q toward w, they {way}."),
            ],
            card=Ref("tension", (i, j)),
            pair=(i, j),
            shows=MAP,
            views=["source", "map"],
            tab="forces",
        )
