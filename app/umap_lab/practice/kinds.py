"""The kinds of exercise, in the order in which a set asks them. To add one, write a function under `@kind`.

A kind yields cases for as long as it is asked, and the first that is well posed is taken. It draws its
variant before its points, so that a variant which is hard to pose is no rarer for that.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
from scipy.sparse.csgraph import connected_components

from umap_lab.core.calibration import decay
from umap_lab.core.loss import cross_entropy
from umap_lab.lab import what_if
from umap_lab.lab.expressions import Ref, Value
from umap_lab.lab.notation import listed
from umap_lab.lab.quantities import look_up
from umap_lab.lab.quantities.graph import DECAY, UNION
from umap_lab.lab.quantities.layout import MEMBERSHIP, PAIR_LOSS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice.answers import Choice, Count, Number, Points
from umap_lab.practice.dice import Dice, case, inspecting
from umap_lab.practice.exercise import Exercise, Slip
from umap_lab.practice.working import Step, shown, step

Cases = Iterator[Exercise]
CLEAR_GAP = 0.1  # Two distances that differ by less count as a tie.
CONVENTIONS = {"paper": "the paper's convention", "umap-learn": "umap-learn's convention"}
RULERS = ("distance", "rho", "sigma")
GRAPH = (*RULERS, "target", "row_sum", "u", "w", "edges", "degree", "component", "components")
MAP = (*GRAPH, "x", "y", "map_distance", "a", "b")


@dataclass(frozen=True)
class Kind:
    id: str
    name: str  # A word or two
    title: str
    cases: Callable[[Dice], Cases]


KINDS: dict[str, Kind] = {}


def kind(name: str, title: str) -> Callable[[Callable[[Dice], Cases]], Callable[[Dice], Cases]]:
    def register(cases: Callable[[Dice], Cases]) -> Callable[[Dice], Cases]:
        KINDS[cases.__name__] = Kind(cases.__name__, name, title, cases)
        return cases

    return register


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


def map_pairs(dice: Dice) -> Iterator[tuple[Snapshot, int, int]]:
    """The pairs of a map that has only begun to move."""
    settings = {"min_dist": dice.one_of([0, 0.1, 0.2, 0.5, 0.8]), "iterations": dice.one_of([1, 2, 3])}
    while True:
        s = case(dice.points(7), neighbors=4, **settings)
        for i, j in dice.shuffled(permutations(range(7), 2)):
            if untied(s, i, 4) and untied(s, j, 4) and 0.3 < s.row(i).map_distance[j] < 3:
                yield s, i, j


def value(s: Snapshot, name: str, *args: int) -> float:
    return look_up(s, Ref(name, args))[1]


def names(s: Snapshot, rows: list[int]) -> list[str]:
    return [s.ids[j] for j in rows]


def with_k(s: Snapshot) -> str:
    return f"k = {s.settings.neighbors}, in {CONVENTIONS[s.settings.convention]}."


def distances(s: Snapshot, i: int, rows: list[int]) -> list[Value]:
    return [shown(s, "distance", i, j) for j in rows]


def miscounted(s: Snapshot, counted: object, not_counted: object) -> Slip:
    """The slip that takes one convention for the other."""
    if s.settings.convention == "paper":
        feedback = (
            "You counted the point itself among its k. In the paper's convention, k counts others only."
        )
        return Slip("self-counted", "The point counted in k", counted, feedback)
    feedback = "You left the point itself out of its k. In umap-learn's convention, it is one of the k."
    return Slip("self-not-counted", "The point not counted in k", not_counted, feedback)


def without_rho(answer: float) -> Slip:
    feedback = "That is what you get if ρ is not subtracted. Only the part of a distance beyond ρ decays."
    return Slip("rho-not-subtracted", "ρ not subtracted", answer, feedback)


@kind("Neighbors", "Pick the neighbors")
def neighbors(dice: Dice) -> Cases:
    for s in plain_rows(dice, 8, neighbors=dice.one_of([3, 4, 5]), convention=dice.one_of([*CONVENTIONS])):
        i, me, k = s.inspected, s.settings.point, s.settings.neighbors
        row, order = s.row(i), names(s, ranked(s, i))
        if row.distance[ranked(s, i)[len(row.kept)]] - row.kept_distances[-1] < 3 * CLEAR_GAP:
            continue  # The eye should see the gap too.
        slips = [miscounted(s, frozenset(order[: k - 1]), frozenset(order[:k]))]
        if (joined := frozenset(names(s, row.joined))) not in (slips[0].answer, set(order[: len(row.kept)])):
            feedback = (
                f"Those share an edge with {me}, but some only because they keep {me}. Whom does it keep?"
            )
            slips.append(Slip("edges-for-neighbors", "Edges taken for kept neighbors", joined, feedback))
        yield Exercise(
            s.settings,
            f"{with_k(s)} Which other points does **{me}** keep as its neighbors?",
            distances(s, i, row.others),
            Points(tuple(names(s, row.others))),
            frozenset(names(s, row.kept)),
            slips,
            hints=[
                f"Sort the other points by their distance from {me}, the nearest first.",
                "The paper keeps k other points. umap-learn counts the point itself, and keeps k − 1 others.",
            ],
            steps=[
                step(s, "others_kept"),
                Step(f"Nearest first: {', '.join(order)}. So {me} keeps {listed(names(s, row.kept))}."),
            ],
            card=Ref("others_kept"),
            views=["source"],
        )


@kind("ρ", "Find ρ")
def rho(dice: Dice) -> Cases:
    twins = dice.one_of([False, True])
    for s in plain_rows(dice, twins=twins, neighbors=5 if twins else dice.one_of([3, 4])):
        i, me, row = s.inspected, s.settings.point, s.row(s.inspected)
        if not untied(s, i, 1 + twins):
            continue
        zero = (
            "That is the distance to a duplicate." if twins else f"That is the distance from {me} to itself."
        )
        yield Exercise(
            s.settings,
            f"{with_k(s)} What is ρ for **{me}**?",
            distances(s, i, row.others),
            Number(f"ρ({me})"),
            value(s, "rho", i),
            slips=[
                Slip(
                    "rho-zero" if twins else "rho-self",
                    "ρ = 0 for a duplicate" if twins else "The point as its own neighbor",
                    0,
                    f"{zero} ρ skips distances of 0.",
                ),
                Slip(
                    "rho-farthest",
                    "The farthest neighbor for ρ",
                    row.kept_distances[-1],
                    "That is the distance to the farthest kept neighbor. ρ marks where the neighbors begin.",
                ),
                Slip(
                    "rho-mean",
                    "The mean distance for ρ",
                    row.kept_distances.mean(),
                    "That is the mean of the kept distances. ρ is just one of them.",
                ),
            ],
            hints=[
                "ρ is the distance up to which a neighbor gets the full weight.",
                r"Take the smallest distance above 0: $\rho = \min \{d_j : d_j > 0\}$.",
            ],
            steps=[step(s, "rho", i)],
            card=Ref("rho", (i,)),
            views=["source"],
        )


@kind("Weight u", "A directed weight")
def weight(dice: Dice) -> Cases:
    twins = dice.one_of([False, False, True])
    for s in plain_rows(dice, twins=twins, neighbors=6 if twins else dice.one_of([3, 4, 5])):
        i, me = s.inspected, s.settings.point
        j = s.row(i).kept[0] if twins else dice.one_of(s.row(i).kept[1:])
        other, answer = s.ids[j], value(s, "u", i, j)
        givens = [shown(s, "distance", i, j), *(shown(s, name, n) for n in (i, j) for name in RULERS[1:])]
        d, own_rho, own_sigma, its_rho, its_sigma = (np.array(given.value) for given in givens)
        if (own_rho > 1.5 * own_sigma) if twins else (answer < 0.1 or s.row(j).floored):
            continue
        inside = [
            Slip(
                "no-clamp",
                "The clamp forgotten",
                math.exp(-(d - own_rho) / own_sigma),
                "You kept a negative d − ρ. The max(0, …) clamps it, so that no weight exceeds 1.",
            ),
            Slip(
                "gap-unsigned",
                "The size of d − ρ for the clamp",
                math.exp(-abs(d - own_rho) / own_sigma),
                "You dropped the sign of d − ρ. A neighbor nearer than ρ does not decay: see the max(0, …).",
            ),
            Slip(
                "duplicate-dropped",
                "No weight for a duplicate",
                0,
                f"ρ skips a duplicate, but {other} is still a neighbor of {me}, and the nearest of all.",
            ),
        ]
        beyond = [
            without_rho(float(decay(d, 0, own_sigma))),
            Slip(
                "other-sigma",
                "The other point's σ",
                float(decay(d, own_rho, its_sigma)),
                f"That uses the σ of {other}. A weight that {me} gives is measured with its own ρ and σ.",
            ),
            Slip(
                "other-direction",
                "The other point's ρ and σ",
                float(decay(d, its_rho, its_sigma)),
                f"That uses the ρ and σ of {other}. The arrow starts at {me}, so its own count.",
            ),
            Slip(
                "row-normalized",
                "Rows sum to 1",
                answer / value(s, "target"),
                "You divided by the row sum. Weights are not probabilities, and rows do not sum to 1.",
            ),
            Slip(
                "sign-lost",
                "The minus sign lost",
                float(1 / decay(d, own_rho, own_sigma)),
                "The exponent has lost its minus sign. A weight must fall with distance.",
            ),
        ]
        yield Exercise(
            s.settings,
            f"{with_k(s)} **{me}** keeps **{other}** as a neighbor. What directed weight does it give?",
            givens,
            Number(f"u({me}→{other})"),
            answer,
            inside if twins else beyond,
            hints=[
                f"{me} gives the weight, so use its ρ and σ. How far beyond ρ is {other}, if at all?",
                f"${DECAY}$",
            ],
            steps=[step(s, "u", i, j)],
            card=Ref("u", (i, j)),
            pair=(i, j),
            shows=RULERS,
        )


@kind("Row sum", "The row sum")
def row_sum(dice: Dice) -> Cases:
    return dice.one_of([_solved_sum, _trial_sum])(dice)


def _solved_sum(dice: Dice) -> Cases:
    k = dice.one_of([4, 5, 6, 7])
    for s in plain_rows(dice, 9, neighbors=k, convention=dice.one_of([*CONVENTIONS])):
        i, me, kept = s.inspected, s.settings.point, len(s.row(s.inspected).kept)
        yield Exercise(
            s.settings,
            f"{with_k(s)} The σ of **{me}** is solved. What do its {kept} directed weights add up to?",
            [shown(s, "rho", i), shown(s, "sigma", i)],
            Number(f"Row sum of {me}"),
            value(s, "row_sum", i),
            slips=[
                Slip(
                    "sum-one", "Rows sum to 1", 1, "Weights are not probabilities. The nearest alone has 1."
                ),
                Slip("ln", "ln for log₂", math.log(k), "That is ln k. The target is a logarithm to base 2."),
                Slip("log10", "log₁₀ for log₂", math.log10(k), "That is log₁₀ k. The target has base 2."),
                Slip(
                    "sum-count", "Every weight 1", kept, "That counts the neighbors. All but one have faded."
                ),
                Slip(
                    "target-miscounted",
                    "The point counted or not counted in the target",
                    math.log2(k + 1 if s.settings.convention == "paper" else k - 1),
                    "You changed k by one for the point itself. Both conventions aim at the same target.",
                ),
            ],
            hints=[
                "You need no distance. σ makes the sum meet a target, which depends on k alone.",
                r"The target is $\log_2 k$. On a calculator, that is $\ln k / \ln 2$.",
            ],
            steps=[step(s, "target"), step(s, "row_sum", i)],
            card=Ref("row_sum", (i,)),
            tab="calibration",
        )


def _trial_sum(dice: Dice) -> Cases:
    for s in plain_rows(dice, neighbors=3, sigma=dice.one_of([0.5, 0.8, 1.5, 2, 2.5, 4])):
        i, me, row = s.inspected, s.settings.point, s.row(s.inspected)
        answer = value(s, "trial_sum", i)
        if answer < 1.2:
            continue
        yield Exercise(
            s.settings,
            f"{with_k(s)} You try σ = {row.trial_sigma:g} for **{me}**. With that σ, what do the directed "
            "weights of its three neighbors add up to?",
            [*distances(s, i, row.kept), shown(s, "rho", i)],
            Number(f"Row sum of {me}"),
            answer,
            slips=[
                without_rho(decay(row.kept_distances, 0, row.trial_sigma).sum()),
                Slip(
                    "sum-one", "Rows sum to 1", 1, "Weights are not probabilities. The nearest alone has 1."
                ),
                Slip(
                    "sum-target",
                    "The target for a trial's sum",
                    value(s, "target"),
                    "That is the target, log₂ k. Only the solved σ meets it, and this σ is a trial.",
                ),
                Slip(
                    "nearest-left-out",
                    "The nearest neighbor left out",
                    answer - 1,
                    "The nearest neighbor is missing. It lies exactly at ρ, and exp(0) is not 0.",
                ),
                Slip(
                    "self-weight",
                    "A weight for the point itself",
                    answer + 1,
                    f"That has one full weight too many. {me} gives none to itself.",
                ),
            ],
            hints=["Work out one weight for each neighbor, with your σ, and add the three.", f"${DECAY}$"],
            steps=[
                *(replace(step(s, "trial_u", i, j), sentence="", formula="") for j in row.kept),
                replace(step(s, "trial_sum", i), sentence="Add the three weights.", formula=""),
            ],
            card=Ref("trial_sum", (i,)),
            shows=("distance", "rho"),
            tab="calibration",
        )


@kind("σ", "Which way must σ move?")
def sigma(dice: Dice) -> Cases:
    k, low = dice.one_of([3, 4, 5, 6]), dice.one_of([False, True])
    for solved in plain_rows(dice, 8, neighbors=k):
        i, me = solved.inspected, solved.settings.point
        trial = round(solved.row(i).sigma * dice.one_of([0.6, 0.7, 0.8] if low else [1.3, 1.6, 2]), 1)
        s = Snapshot(replace(solved.settings, sigma=max(trial, 0.1)))
        total, target = shown(s, "trial_sum", i), shown(s, "target")
        if not (
            math.log(k) + 0.05 < total.value < target.value - 0.05
            if low
            else total.value > target.value + 0.05
        ):
            continue
        side, other_side = ("below", "above") if low else ("above", "below")
        way, other_way = ("Raise", "Lower") if low else ("Lower", "Raise")
        option = "{} σ: the sum is {} its target.".format
        aim = "1 or ln k" if low else "k"
        misaimed = f"The sum is {other_side} {aim}, but the target is log₂ k."
        backward = "A larger σ slows the decay, so it lifts every faded weight."
        slips = [
            Slip(
                "sigma-backward",
                "σ turned the wrong way",
                option(other_way, side),
                f"The sum is {side} its target, yes. {backward}",
            ),
            Slip("wrong-target", "Another target than log₂ k", option(other_way, other_side), misaimed),
            Slip(
                "target-and-way",
                "Another target, and σ turned the wrong way",
                option(way, other_side),
                f"{misaimed} {backward}",
            ),
        ]
        yield Exercise(
            s.settings,
            f"{with_k(s)} You try a σ for **{me}**, and add up its directed weights. Which way must σ move?",
            [shown(s, "trial_sigma", i), total],
            Choice(tuple(dice.shuffled([option(way, side), *(slip.answer for slip in slips)]))),
            option(way, side),
            slips,
            hints=[
                r"Compare the row sum with its target, $\log_2 k = \ln k / \ln 2$.",
                f"In ${DECAY}$, what does a larger σ do to each weight?",
            ],
            steps=[
                step(s, "target"),
                Step(
                    f"The sum, {total.text}, is {side} {target.text}. It grows with σ, so {way.lower()} σ. "
                    f"The search ends at {shown(s, 'sigma', i).text}."
                ),
            ],
            card=Ref("trial_sum", (i,)),
            shows=("distance", "rho"),
            tab="calibration",
        )


@kind("Union", "Join the two directions")
def union(dice: Dice) -> Cases:
    one_way = dice.one_of([False, False, False, True])
    for s in plain_rows(dice, neighbors=dice.one_of([3, 4])):
        i, j = s.inspected, dice.one_of(s.row(s.inspected).kept[1:])
        givens = [shown(s, "u", i, j), shown(s, "u", j, i)]
        u, v = (given.value for given in givens)
        if u < 0.1 or one_way != (i not in s.row(j).kept) or not untied(s, j, s.settings.neighbors):
            continue
        at_least = "The union is at least as strong as the stronger one."
        slips = [
            Slip(
                "mean",
                "The mean for the union",
                (u + v) / 2,
                f"That is the mean of the two directions. {at_least}",
            ),
            Slip(
                "product",
                "The product for the union",
                u * v,
                "That is the product, which asks for both directions. One is enough for an edge.",
            ),
        ]
        two_way = [
            Slip(
                "sum",
                "The sum for the union",
                u + v,
                "That is the plain sum of the two directions, which counts their overlap twice.",
            ),
            Slip(
                "maximum",
                "The maximum for the union",
                max(u, v),
                "That is the stronger direction alone. The weaker one adds to it.",
            ),
        ]
        yield Exercise(
            s.settings,
            f"What is the union weight w of **{s.ids[i]}** and **{s.ids[j]}**?",
            givens,
            Number(f"w({s.ids[i]}, {s.ids[j]})"),
            value(s, "w", i, j),
            slips if one_way else slips + two_way,
            hints=[
                "Think of each direction as the chance of an edge. How likely is at least one to hold?",
                f"With u and v for the two directions, ${UNION}$.",
            ],
            steps=[step(s, "w", i, j)],
            card=Ref("w", (i, j)),
            pair=(i, j),
            shows=(*RULERS, "u", "target", "row_sum"),
        )


@kind("Components", "Count the components")
def components(dice: Dice) -> Cases:
    wanted = dice.one_of([1, 2, 2, 3, 3])
    while True:
        # A clump of two must reach out to another, so clumps and components differ in number.
        s = case(dice.clumped_points(11, 4 if wanted == 3 else 5), neighbors=3, convention="umap-learn")
        rows = range(len(s.ids))
        if s.graph.components != wanted or not all(untied(s, i, 2) for i in rows):
            continue
        mutual = connected_components(s.graph.directed.multiply(s.graph.directed.T), directed=False)[0]
        slips = [
            Slip(
                "edges-counted",
                "Edges counted for components",
                value(s, "edges"),
                "That is the number of edges. Count the pieces that they form.",
            ),
            Slip(
                "mutual-only",
                "Only mutual neighbors joined",
                mutual,
                "That is the count if both points must keep each other. One direction is enough for an edge.",
            ),
        ]
        pieces = [listed([s.ids[i] for i in rows if s.graph.component[i] == n], 11) for n in range(wanted)]
        yield Exercise(
            s.settings,
            "Each point keeps its two nearest others, and gives both some weight. "
            "How many components does the graph have?",
            [Value(math.nan, ", ".join(names(s, s.row(i).kept)), f"{s.ids[i]} keeps") for i in rows],
            Count("Components"),
            value(s, "components"),
            slips[: 1 + (mutual != wanted)],
            hints=[
                "Two points share an edge if either one keeps the other.",
                "Start at P1 and collect all that edges lead to, in either direction. That is one component. "
                "Start again at a point that is left over.",
            ],
            steps=[
                Step(
                    f"Follow the edges both ways. They join {'; '.join(pieces)}.",
                    shown(s, "components"),
                )
            ],
            card=Ref("components"),
            views=["source"],
            tab="all-points",
        )


def _curve_givens(s: Snapshot, i: int, j: int) -> list[Value]:
    return [shown(s, "map_distance", i, j), shown(s, "a"), shown(s, "b")]


@kind("Map q", "From map distance to q")
def q(dice: Dice) -> Cases:
    for s, i, j in map_pairs(dice):
        givens, answer = _curve_givens(s, i, j), value(s, "q", i, j)
        apart, a, b = (given.value for given in givens)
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
                f"${MEMBERSHIP}$",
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
                f"${PAIR_LOSS}$",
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
        if (
            not 0.05 < w.value < 0.95
            or abs(w.value - q.value) < 0.05
            or pulls != (value(s, "tension", i, j) > 0)
        ):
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
            [w, *_curve_givens(s, i, j)],
            Choice(tuple(dice.shuffled([option(way, side), *(slip.answer for slip in slips)]))),
            option(way, side),
            slips,
            hints=[
                f"First find ${MEMBERSHIP}$.",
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


def _rescaled(s: Snapshot, factor: int, *features: int) -> Snapshot:
    settings = s.settings
    for feature in features:
        settings = replace(settings, points=what_if.rescale(settings.dataset, feature, factor))
    return Snapshot(settings)


@kind("Rescale all", "Rescale every feature")
def rescale_all(dice: Dice) -> Cases:
    factor, asks_sigma = dice.one_of([2, 3, 4, 5]), dice.one_of([False, True])
    for s in plain_rows(dice, neighbors=dice.one_of([3, 4, 5])):
        i, me, j = s.inspected, s.settings.point, dice.one_of(s.row(s.inspected).kept[1:])
        after = _rescaled(s, factor, 0, 1)
        givens = [shown(s, "distance", i, j), shown(s, "rho", i), shown(s, "sigma", i)]
        d, old_rho, old_sigma = (given.value for given in givens)
        grows = f"Every distance grows {factor} times, and so does ρ. To keep the row sum, σ must too."
        growth = Step(grows, shown(after, "sigma", i), factor * givens[2])
        if asks_sigma:
            asked, steps = Ref("sigma", (i,)), [growth]
            slips = [
                Slip(
                    "sigma-unscaled",
                    "σ kept as it was",
                    old_sigma,
                    "That is the old σ. σ is a length, in the units of the distances.",
                ),
                Slip(
                    "sigma-squared",
                    "σ scaled by the square",
                    old_sigma * factor**2,
                    f"You multiplied by {factor}². σ is a length, not a variance.",
                ),
                Slip(
                    "sigma-divided",
                    "σ scaled the other way",
                    old_sigma / factor,
                    f"You divided by {factor}. With wider gaps, a smaller σ fades the weights even more.",
                ),
            ]
        else:
            asked = Ref("u", (i, j))
            steps = [
                growth,
                replace(step(after, "u", i, j), sentence="The factor cancels: the weight is what it was."),
            ]
            old_u, keep = value(s, "u", i, j), "ρ and σ are found anew from the new distances."
            slips = [
                Slip(
                    "sigma-unscaled",
                    "σ kept as it was",
                    old_u**factor,
                    f"You scaled d and ρ, but kept the old σ. {keep}",
                ),
                Slip(
                    "weight-divided",
                    "The weight divided by the factor",
                    old_u / factor,
                    f"You divided the weight by {factor}. {keep}",
                ),
                Slip(
                    "weight-scaled",
                    "The weight scaled too",
                    old_u * factor,
                    f"You multiplied the weight by {factor}. A weight is no length, and has no units.",
                ),
                Slip(
                    "only-d-scaled",
                    "ρ and σ kept as they were",
                    float(decay(np.array(factor * d), old_rho, old_sigma)),
                    f"You scaled d alone. {keep}",
                ),
            ]
        label, answer = look_up(after, asked)
        yield Exercise(
            s.settings,
            f"**{me}** keeps **{s.ids[j]}** as a neighbor, with the values below. Now every feature "
            f"is multiplied by {factor}, and the graph is built again. What is {label} then?",
            givens,
            Number(f"New {label}"),
            answer,
            slips,
            hints=[
                "What happens to each distance, and so to ρ? k stays, so the row sum must stay too.",
                f"In ${DECAY}$, which σ leaves the row sum as it was?",
            ],
            steps=steps,
            card=asked,
            pair=(i, j),
            shows=RULERS,
            changed=after.settings,
        )


@kind("Rescale one", "Rescale one feature")
def rescale_one(dice: Dice) -> Cases:
    factor, f = dice.one_of([3, 4, 5, 10]), dice.one_of([0, 1])
    for s in plain_rows(dice, 6):
        i, me, row, feature = s.inspected, s.settings.point, s.row(s.inspected), s.dataset.features[f]
        after, opposite = _rescaled(s, factor, f), _rescaled(s, factor, 1 - f)
        old, new, wrong = (ranked(each, i)[0] for each in (s, after, opposite))
        if new in (old, wrong) or not untied(after, i, 1):
            continue
        slips = [
            Slip(
                "neighbors-unchanged",
                "Neighbors kept as they were",
                {s.ids[old]},
                f"That was the nearest before. Stretching {feature} changes some distances more than others.",
            ),
            Slip(
                "other-feature",
                "The other feature stretched",
                {s.ids[wrong]},
                f"That is the nearest if gaps in {feature} count for less. They now count for more.",
            ),
        ]
        yield Exercise(
            s.settings,
            f"A change of units multiplies {feature} of every point by {factor}; the other feature stays. "
            f"Here are the points before the change, as (F1, F2). Which is nearest to **{me}** after it?",
            [
                Value(math.nan, f"({', '.join(shown(s, 'feature', j, n).text for n in (0, 1))})", name)
                for j, name in enumerate(s.ids)
            ],
            Points(tuple(names(s, row.others)), single=True),
            frozenset([s.ids[new]]),
            slips[: 1 + (wrong != old)],
            hints=[
                f"Each gap in {feature} grows {factor} times. Which points are close to {me} in {feature}?",
                rf"Now $d = \sqrt{{({factor} \cdot \Delta F_{f + 1})^2 + (\Delta F_{2 - f})^2}}$.",
            ],
            steps=[
                replace(
                    step(after, "distance", i, old),
                    sentence=f"With the new {feature}, the old nearest moves away:",
                    formula="",
                ),
                replace(
                    step(after, "distance", i, new),
                    sentence=f"No point is now nearer than {s.ids[new]}:",
                    formula="",
                ),
            ],
            card=Ref("distance", (i, new)),
            views=["source"],
            changed=after.settings,
        )
