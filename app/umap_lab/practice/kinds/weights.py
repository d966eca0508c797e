"""One point's directed weights, and the σ that sets their sum."""

import math
from dataclasses import replace

import numpy as np

from umap_lab.core.calibration import decay
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities.graph import DECAY
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice.answers import Choice, Number
from umap_lab.practice.dice import Dice
from umap_lab.practice.exercise import Exercise, Slip
from umap_lab.practice.kinds.kind import Cases, kind
from umap_lab.practice.kinds.parts import (
    CONVENTIONS,
    RULERS,
    displayed,
    distances,
    plain_rows,
    value,
    with_k,
)
from umap_lab.practice.working import Step, shown, step

SUM_ONE = Slip(
    "sum-one", "Rows sum to 1", 1, "Rows do not sum to 1: the nearest neighbor alone has that much."
)


def without_rho(answer: float) -> Slip:
    feedback = "That is what you get if ρ is not subtracted. Only the part of a distance beyond ρ decays."
    return Slip("rho-not-subtracted", "ρ not subtracted", answer, feedback)


@kind("Weight u", "A directed weight")
def weight(dice: Dice) -> Cases:
    twins = dice.one_of([False, False, True])
    for s in plain_rows(dice, twins=twins, neighbors=6 if twins else dice.one_of([3, 4, 5])):
        i, me = s.inspected, s.settings.view.point
        j = s.row(i).kept[0] if twins else dice.one_of(s.row(i).kept[1:])
        other, answer = s.ids[j], value(s, "u", i, j)
        givens = [
            *(shown(s, name, n) for n in (i, j) for name in ("rho", "sigma")),
            shown(s, "distance", i, j),
        ]
        own_rho, own_sigma, its_rho, its_sigma, d = (np.array(given.value) for given in givens)
        if twins and own_rho > 1.5 * own_sigma:
            continue
        if not twins and (answer < 0.1 or s.row(j).floored):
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
                f"That uses the ρ and σ of {other}. The arrow starts at {me}, so use those of {me}.",
            ),
            Slip(
                "row-normalized",
                "Rows sum to 1",
                answer / value(s, "target"),
                "You divided by the row sum. UMAP does not, because its rows need not sum to 1.",
            ),
            Slip(
                "sign-lost",
                "The minus sign lost",
                float(1 / decay(d, own_rho, own_sigma)),
                "The exponent has lost its minus sign. A weight must fall with distance.",
            ),
        ]
        if not twins and min(slip.answer for slip in beyond) < 0.02:
            continue  # A plain 0 would be taken for that slip.
        yield Exercise(
            s.settings,
            f"{with_k(s)} **{me}** keeps **{other}** as a neighbor. What directed weight does {me} give it?",
            givens,
            Number(f"u({me}→{other})"),
            answer,
            inside if twins else beyond,
            hints=[
                f"{me} gives the weight, so use its ρ and σ. How far beyond ρ is {other}, if at all?",
                f"Put the numbers into{displayed(DECAY)}",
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
        i, me, kept = s.inspected, s.settings.view.point, len(s.row(s.inspected).kept)
        yield Exercise(
            s.settings,
            f"{with_k(s)} The search has found σ for **{me}**. "
            f"What do its {kept} directed weights add up to?",
            [shown(s, "rho", i), shown(s, "sigma", i)],
            Number(f"Row sum of {me}"),
            value(s, "row_sum", i),
            slips=[
                SUM_ONE,
                Slip("ln", "ln for log₂", math.log(k), "That is ln k. The target is a logarithm to base 2."),
                Slip("log10", "log₁₀ for log₂", math.log10(k), "That is log₁₀ k. The target has base 2."),
                Slip(
                    "sum-count", "Every weight 1", kept, "That counts the neighbors. All but one have faded."
                ),
                Slip(
                    "target-miscounted",
                    "The point counted or not counted in the target",
                    math.log2(k + 1 if s.settings["convention"] == "paper" else k - 1),
                    "You changed k by one for the point itself. The target is the same, however k counts.",
                ),
            ],
            hints=[
                "You need no distance. σ makes the sum meet a target, which depends on k alone.",
                "The target is log₂ k. On a calculator, that is ln k / ln 2.",
            ],
            steps=[
                replace(step(s, "target"), formula=""),
                replace(
                    step(s, "row_sum", i), sentence="As a check, add the weights themselves.", formula=""
                ),
            ],
            card=Ref("row_sum", (i,)),
            tab="calibration",
        )


def _trial_sum(dice: Dice) -> Cases:
    for s in plain_rows(dice, neighbors=3, sigma=dice.one_of([0.5, 0.8, 1.5, 2, 2.5, 4])):
        i, me, row = s.inspected, s.settings.view.point, s.row(s.inspected)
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
                SUM_ONE,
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
            hints=[
                "Work out one weight for each neighbor, with your σ, and add the three.",
                f"Each weight is{displayed(DECAY)}",
            ],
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
        i, me = solved.inspected, solved.settings.view.point
        trial = round(solved.row(i).sigma * dice.one_of([0.6, 0.7, 0.8] if low else [1.3, 1.6, 2]), 1)
        s = Snapshot(solved.settings.replaced(sigma=max(trial, 0.1)))
        total, target = shown(s, "trial_sum", i), shown(s, "target")
        # A low sum still lies above ln k, so that the wrong target leads to a wrong answer.
        is_clearly_low = math.log(k) + 0.05 < total.value < target.value - 0.05
        is_clearly_high = total.value > target.value + 0.05
        if not (is_clearly_low if low else is_clearly_high):
            continue
        side, other_side = ("below", "above") if low else ("above", "below")
        way, other_way = ("Raise", "Lower") if low else ("Lower", "Raise")
        option = "{} σ: the sum is {} its target.".format
        misaimed = f"Check the target. It is log₂ k, not {'1 or ln k' if low else 'k'}."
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
            [replace(shown(s, "trial_sigma", i), label="Your σ"), replace(total, label="Row sum")],
            Choice(tuple(dice.shuffled([option(way, side), *(slip.answer for slip in slips)]))),
            option(way, side),
            slips,
            hints=[
                "Compare the row sum with its target, log₂ k. On a calculator, that is ln k / ln 2.",
                f"What does a larger σ do to each weight?{displayed(DECAY)}",
            ],
            steps=[
                replace(step(s, "target"), formula=""),
                Step(
                    f"The sum, {total.text}, is {side} {target.text}. It grows with σ, so {way.lower()} σ. "
                    f"The search ends at {shown(s, 'sigma', i).text}."
                ),
            ],
            card=Ref("trial_sum", (i,)),
            shows=("distance", "rho"),
            tab="calibration",
        )
