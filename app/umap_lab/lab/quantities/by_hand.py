"""What a learner watches while moving the points: the worst pair, the forces, and how far UMAP would get."""

import numpy as np
from scipy.spatial.distance import cdist

from umap_lab.core import loss as losses
from umap_lab.core.descent import Objective
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import root
from umap_lab.lab.needs import HAND_LAYOUT, UMAP
from umap_lab.lab.quantities.forces import net_force_x, net_force_y
from umap_lab.lab.quantities.layout import loss, pair_loss
from umap_lab.lab.quantities.registry import SHOWS_AS_ZERO, Derivation, quantity
from umap_lab.lab.snapshot import Snapshot


def _pair_losses(s: Snapshot) -> Floats:
    odds = s.curve.odds(cdist(s.positions, s.positions, "sqeuclidean"))
    return np.triu(losses.pair_loss(s.union.toarray(), odds), 1)


def worst_pair(s: Snapshot) -> tuple[int, int]:
    """The two points that add most to the loss."""
    first, second = np.triu_indices(len(s.ids), 1)
    worst = _pair_losses(s)[first, second].argmax()
    return int(first[worst]), int(second[worst])


@quantity("Worst pair's loss", lambda s: _pair_losses(s).max(), "map", needs=(HAND_LAYOUT,))
def worst_pair_loss(s: Snapshot) -> Derivation:
    i, j = worst_pair(s)
    fault = "far apart" if s.row(i).q[j] < s.row(i).w[j] else "close together"
    return Derivation(
        f"No pair adds more to the loss than {s.ids[i]} and {s.ids[j]}. They stand too {fault}.",
        pair_loss(s, i, j),
        r"\max_{i<j} \text{loss}(i, j)",
    )


@quantity("Net force on {}", lambda s, i: np.hypot(*s.row(i).force.sum(axis=0)), "forces", needs=(UMAP,))
def net_force(s: Snapshot, i: int) -> Derivation:
    worked = root(net_force_x(s, i) ** 2 + net_force_y(s, i) ** 2)
    return Derivation(
        f"This is how fast the loss falls if you move {s.ids[i]} the way that all its pulls and pushes point."
        if worked.evaluate() >= SHOWS_AS_ZERO
        else f"It is 0 because the pulls and pushes on {s.ids[i]} cancel.",
        worked,
        r"\sqrt{F_x^2 + F_y^2}",
    )


def _net_forces(s: Snapshot) -> Floats:
    return np.linalg.norm(Objective(s.union.toarray(), s.curve).gradient(s.positions), axis=1)


@quantity("Largest net force", lambda s: _net_forces(s).max(), "map", needs=(HAND_LAYOUT,))
def largest_force(s: Snapshot) -> Derivation:
    i = int(_net_forces(s).argmax())
    return Derivation(
        f"{s.ids[i]} feels the strongest net force. When even this one is near 0, no small move lowers the "
        "loss, though a large one still might.",
        net_force(s, i),
    )


def _last_step(s: Snapshot) -> int:
    return s.settings.allowed("iterations").values()[-1]


@quantity("Loss after the optimizer", lambda s: s.at_step(_last_step(s)).loss, "loss", needs=(UMAP,))
def final_loss(s: Snapshot) -> Derivation:
    start = "your layout" if s.settings["layout"] else "this start"
    return Derivation(
        f"The optimizer gets this far from {start} in {_last_step(s)} iterations. "
        "From another start it may end higher or lower.",
        loss(s, step=_last_step(s)),
    )
