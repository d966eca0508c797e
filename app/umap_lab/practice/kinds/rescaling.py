"""What a change of units does to the graph."""

import math
from dataclasses import replace

import numpy as np

from umap_lab.core.calibration import decay
from umap_lab.lab import what_if
from umap_lab.lab.expressions import Ref, Value
from umap_lab.lab.quantities import look_up
from umap_lab.lab.quantities.graph import DECAY
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice.answers import Number, Points
from umap_lab.practice.dice import Dice
from umap_lab.practice.exercise import Exercise, Slip
from umap_lab.practice.kinds.kind import Cases, kind
from umap_lab.practice.kinds.parts import (
    RULERS,
    displayed,
    names,
    plain_rows,
    ranked,
    untied,
    value,
)
from umap_lab.practice.working import Step, shown, step


def _rescaled(s: Snapshot, factor: int, *features: int) -> Snapshot:
    settings = s.settings
    for feature in features:
        settings = settings.replaced(points=what_if.rescale(settings.dataset, feature, factor))
    return Snapshot(settings)


def _place(s: Snapshot, i: int) -> Value:
    x, y = (shown(s, "feature", i, feature).text for feature in (0, 1))
    return Value(math.nan, f"({x}, {y})", f"{s.ids[i]} at")


@kind("Rescale all", "Rescale every feature")
def rescale_all(dice: Dice) -> Cases:
    factor, asks_sigma = dice.one_of([2, 3, 4, 5]), dice.one_of([False, True])
    for s in plain_rows(dice, neighbors=3):
        i, me, j = s.inspected, s.settings.view.point, dice.one_of(s.row(s.inspected).kept[1:])
        after = _rescaled(s, factor, 0, 1)
        givens = [shown(s, "distance", i, j), shown(s, "rho", i), shown(s, "sigma", i)]
        d, old_rho, old_sigma = (given.value for given in givens)
        grows = f"Every distance is multiplied by {factor}, and so is ρ. To keep the row sum, σ must follow."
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
                f"Which σ leaves each weight, and so the row sum, as it was?{displayed(DECAY)}",
            ],
            steps=steps,
            card=asked,
            pair=(i, j),
            shows=RULERS,
            changed=after.settings,
        )


@kind("Rescale one", "Rescale one feature")
def rescale_one(dice: Dice) -> Cases:
    factor, f = dice.one_of([3, 4, 5]), dice.one_of([0, 1])
    for s in plain_rows(dice, 6):
        i, me, row, feature = s.inspected, s.settings.view.point, s.row(s.inspected), s.dataset.features[f]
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
            )
        ]
        if wrong != old:
            feedback = f"That is the nearest if gaps in {feature} count for less. They now count for more."
            slips.append(Slip("other-feature", "The other feature stretched", {s.ids[wrong]}, feedback))
        yield Exercise(
            s.settings,
            f"A change of units multiplies {feature} of every point by {factor}; the other feature stays. "
            f"Here are the points before the change, as (F1, F2). Which is nearest to **{me}** after it?",
            [_place(s, j) for j in range(len(s.ids))],
            Points(tuple(names(s, row.others)), single=True),
            frozenset([s.ids[new]]),
            slips,
            hints=[
                f"Gaps in {feature} now count {factor} times as much. Which points are near {me} in it?",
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
            changed=after.settings,
        )
