"""Whom a point keeps, and where its neighbors begin."""

from dataclasses import replace

from umap_lab.data.notation import listed
from umap_lab.lab.expressions import Ref
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice.answers import Number, Points
from umap_lab.practice.dice import Dice
from umap_lab.practice.exercise import Exercise, Slip
from umap_lab.practice.kinds.kind import Cases, kind
from umap_lab.practice.kinds.parts import (
    CLEAR_GAP,
    CONVENTIONS,
    distances,
    names,
    plain_rows,
    ranked,
    untied,
    value,
    with_k,
)
from umap_lab.practice.working import Step, step


def miscounted(s: Snapshot, counted: object, not_counted: object) -> Slip:
    """The slip that takes one convention for the other."""
    if s.settings["convention"] == "paper":
        feedback = "You counted the point itself among its k. Here k counts others only, as in the paper."
        return Slip("self-counted", "The point counted in k", counted, feedback)
    feedback = "You left the point itself out of its k. Here it is one of the k, as in umap-learn."
    return Slip("self-not-counted", "The point not counted in k", not_counted, feedback)


@kind("Neighbors", "Pick the neighbors")
def neighbors(dice: Dice) -> Cases:
    for s in plain_rows(dice, 8, neighbors=dice.one_of([3, 4, 5]), convention=dice.one_of([*CONVENTIONS])):
        i, me, k = s.inspected, s.settings.view.point, s.settings["neighbors"]
        row, order = s.row(i), names(s, ranked(s, i))
        if row.distance[ranked(s, i)[len(row.kept)]] - row.kept_distances[-1] < 3 * CLEAR_GAP:
            continue  # The eye should see the gap too.
        if not untied(s, i, k - 1, k):
            continue  # Nor may a tie decide what the other convention keeps.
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
                "If k counts others only, keep k of them. If it counts the point itself too, keep k − 1.",
            ],
            steps=[
                replace(step(s, "others_kept"), formula=""),
                Step(
                    f"Nearest first: {', '.join(order)}. So {me} keeps {listed(sorted(names(s, row.kept)))}."
                ),
            ],
            card=Ref("others_kept"),
        )


@kind("ρ", "Find ρ")
def rho(dice: Dice) -> Cases:
    twins = dice.one_of([False, True])
    for s in plain_rows(dice, twins=twins, neighbors=5 if twins else dice.one_of([3, 4])):
        i, me, row = s.inspected, s.settings.view.point, s.row(s.inspected)
        if not untied(s, i, 2 if twins else 1):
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
        )
