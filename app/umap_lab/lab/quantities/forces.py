"""The pulls and pushes that follow from UMAP's loss, and how far a step goes along them."""

from collections.abc import Callable

import numpy as np

from umap_lab.lab.expressions import Value
from umap_lab.lab.needs import FULL_PAIR, UMAP
from umap_lab.lab.quantities.graph import w
from umap_lab.lab.quantities.layout import ITSELF, b, loss, map_distance, q, softened, x, y
from umap_lab.lab.quantities.registry import (
    SHOWS_AS_ZERO,
    Derivation,
    long_sum,
    quantity,
)
from umap_lab.lab.snapshot import Snapshot


@quantity("Tension({}, {})", lambda s, i, j: s.row(i).tension[j], "curve", needs=(UMAP,))
def tension(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    value = s.row(i).tension[j]
    if abs(value) < SHOWS_AS_ZERO:
        sentence = "It is 0 because q is so near w that this pair is at rest."
    else:
        sentence = (
            "The two are farther apart than their weight asks for, so they pull each other closer."
            if value > 0
            else "The two are closer than their weight asks for, so they push each other away."
        )
    worked = 2 * b(s) * (w(s, i, j) - q(s, i, j)) / softened(map_distance(s, i, j))
    return Derivation(sentence, worked, r"t = \frac{2b\,(w - q)}{D^2}")


def _force(s: Snapshot, i: int, j: int, axis: Callable[..., Value]) -> Derivation:
    if i == j:
        return ITSELF
    pulled = tension(s, i, j)
    worked = pulled * (axis(s, j) - axis(s, i))
    sentence = (
        f"{s.ids[j]} {'pulls' if pulled.value > 0 else 'pushes'} {s.ids[i]} along the line between them."
    )
    if abs(worked.evaluate()) < SHOWS_AS_ZERO:
        sentence = "It is 0 because the pair is at rest, or level along this axis."
    return Derivation(sentence, worked, r"t \cdot (\text{its place} - \text{mine})")


@quantity("Force x of {1} on {0}", lambda s, i, j: s.row(i).force[j, 0], "forces", needs=(UMAP,))
def force_x(s: Snapshot, i: int, j: int) -> Derivation:
    return _force(s, i, j, x)


@quantity("Force y of {1} on {0}", lambda s, i, j: s.row(i).force[j, 1], "forces", needs=(UMAP,))
def force_y(s: Snapshot, i: int, j: int) -> Derivation:
    return _force(s, i, j, y)


def _net_force(s: Snapshot, i: int, axis: int, force: Callable[..., Value]) -> Derivation:
    forces = s.row(i).force[:, axis]
    return Derivation(
        f"Add up all pulls and pushes on {s.ids[i]}. Moving it this way lowers the loss fastest."
        if abs(forces.sum()) >= SHOWS_AS_ZERO
        else f"It is 0 because the pulls and pushes on {s.ids[i]} cancel.",
        long_sum(lambda j: force(s, i, j), forces, s.row(i).others),
        r"-\nabla_i = \sum_j \text{force}_{ij}",
    )


@quantity("Net force x on {}", lambda s, i: s.row(i).force[:, 0].sum(), "forces", needs=(UMAP,))
def net_force_x(s: Snapshot, i: int) -> Derivation:
    return _net_force(s, i, 0, force_x)


@quantity("Net force y on {}", lambda s, i: s.row(i).force[:, 1].sum(), "forces", needs=(UMAP,))
def net_force_y(s: Snapshot, i: int) -> Derivation:
    return _net_force(s, i, 1, force_y)


@quantity(
    "Rate",
    lambda s: s.run.rates[s.frame] if FULL_PAIR(s.settings) else 0,
    "loss",
    decimals=None,
    needs=(UMAP,),
)
def rate(s: Snapshot) -> Derivation:
    if not FULL_PAIR(s.settings) or not s.frame:
        return Derivation("It is 0 because no line search led to this map.")
    losses = [loss(s, step=s.frame - 1), loss(s)]
    if not (taken := rate(s).value):
        return Derivation("It is 0 because every rate tried raised the loss, so the map stayed.", see=losses)
    return Derivation(
        "The rate says how far the points move. It starts at 1, and is halved until the loss does not rise.",
        Value(0.5, "0.5") ** round(-np.log2(taken)),
        r"\left(\tfrac{1}{2}\right)^{\text{halvings}}",
        losses,
    )
