"""What common mistakes in the arithmetic come to, so that a lesson can recognize them in a forecast."""

import math

import numpy as np

from umap_lab.lab.expressions import ln
from umap_lab.lab.needs import UMAP
from umap_lab.lab.quantities.graph import rho
from umap_lab.lab.quantities.instruments import trial_sigma
from umap_lab.lab.quantities.layout import a
from umap_lab.lab.quantities.registry import Derivation, quantity, setting
from umap_lab.lab.quantities.source import distance
from umap_lab.lab.snapshot import Snapshot

LARGEST_EXPONENT = 700  # exp overflows soon after it


def _unclamped(s: Snapshot, i: int, j: int) -> float:
    row = s.row(i)
    return float(np.exp(min((row.rho - row.distance[j]) / row.trial_sigma, LARGEST_EXPONENT)))


@quantity("u({}→{}) without max(0, …)", _unclamped, "")
def unclamped_u(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        "This is a mistake: if a gap may be negative, a point nearer than ρ gets a weight above 1.",
        formula=r"\exp\left(-\frac{d - \rho}{\sigma}\right)",
        see=[distance(s, i, j), rho(s, i), trial_sigma(s, i)],
    )


@quantity("ln k − 1", lambda s: math.log(s.settings["neighbors"]) - 1, "")
def natural_rest(s: Snapshot) -> Derivation:
    return Derivation(
        "This is a mistake: it is what the nearest neighbor would leave if the target were ln k, not log₂ k.",
        ln(setting(s, "neighbors")) - 1,
    )


@quantity(
    "q with D squared", lambda s: 1 / (1 + s.curve.a * s.settings["pair_distance"] ** 2), "", needs=(UMAP,)
)
def squared_q(s: Snapshot) -> Derivation:
    return Derivation(
        "This is a mistake: it squares the map distance, where the map curve raises it to 2b.",
        1 / (1 + a(s) * setting(s, "pair_distance") ** 2),
    )
