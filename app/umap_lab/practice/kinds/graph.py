"""The graph that all the points' weights make together."""

import math

from scipy.sparse.csgraph import connected_components

from umap_lab.data.notation import listed
from umap_lab.lab.expressions import Ref, Value
from umap_lab.lab.quantities.graph import UNION
from umap_lab.practice.answers import Count, Number
from umap_lab.practice.dice import Dice, case
from umap_lab.practice.exercise import Exercise, Slip
from umap_lab.practice.kinds.kind import Cases, kind
from umap_lab.practice.kinds.parts import (
    RULERS,
    names,
    plain_rows,
    untied,
    value,
)
from umap_lab.practice.working import Step, shown, step


@kind("Union", "Join the two directions")
def union(dice: Dice) -> Cases:
    one_way = dice.one_of([False, False, False, True])
    for s in plain_rows(dice, neighbors=3):
        i, j = s.inspected, dice.one_of(s.row(s.inspected).kept[1:])
        givens = [shown(s, "u", i, j), shown(s, "u", j, i)]
        u, v = (given.value for given in givens)
        if u < 0.1 or one_way != (i not in s.row(j).kept) or not untied(s, j, s.settings["neighbors"]):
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
            views=["source", "number-line"],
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
            )
        ]
        if mutual != wanted:
            feedback = (
                "That is the count if both points must keep each other. One direction is enough for an edge."
            )
            slips.append(Slip("mutual-only", "Only mutual neighbors joined", mutual, feedback))
        pieces = [listed([s.ids[i] for i in rows if s.graph.component[i] == n], 11) for n in range(wanted)]
        yield Exercise(
            s.settings,
            "Each point keeps its two nearest others, and gives both some weight. "
            "How many components does the graph have?",
            [Value(math.nan, ", ".join(names(s, s.row(i).kept)), f"{s.ids[i]} keeps") for i in rows],
            Count("Components"),
            value(s, "components"),
            slips,
            hints=[
                "Two points share an edge if either one keeps the other.",
                "Start at P1 and collect all that edges lead to, in either direction. That is one component. "
                "Start again at a point that is left over.",
            ],
            steps=[
                Step(
                    f"Follow the edges both ways. They join {'; they join '.join(pieces)}.",
                    shown(s, "components"),
                )
            ],
            card=Ref("components"),
            tab="all-points",
        )
