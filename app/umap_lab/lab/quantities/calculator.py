"""One pair by itself, with its two directed weights and its map distance set by hand."""

import numpy as np

from umap_lab.core import loss
from umap_lab.core.graph import fuzzy_union
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Expression
from umap_lab.lab.quantities.graph import UNION, joined
from umap_lab.lab.quantities.layout import MEMBERSHIP, PAIR_LOSS, divergence, odds
from umap_lab.lab.quantities.registry import Derivation, quantity, setting
from umap_lab.lab.snapshot import Snapshot


def _weight(s: Snapshot) -> Floats:
    return np.minimum(1.0, fuzzy_union(np.array(s.settings.pair_u), np.array(s.settings.pair_v)))


def _odds(s: Snapshot) -> Floats:
    q = s.settings.pair_q
    return s.curve.odds(np.array(s.settings.pair_distance**2)) if q is None else np.array((1 - q) / q)


def _worked_odds(s: Snapshot) -> Expression:
    return odds(s, setting(s, "pair_distance"))


@quantity("The pair's w", _weight, "calculator")
def calc_w(s: Snapshot) -> Derivation:
    return Derivation(
        "The union joins both directions, and is at least as strong as the stronger one."
        if _weight(s)
        else "It is 0 because neither direction has any weight.",
        joined(setting(s, "pair_u"), setting(s, "pair_v")),
        UNION,
    )


@quantity("The pair's q", lambda s: 1 / (1 + _odds(s)), "calculator_curve")
def calc_q(s: Snapshot) -> Derivation:
    if s.settings.pair_q is not None:
        return Derivation("You set q by hand. On a real map it follows from the distance.")
    return Derivation(
        "The nearer the pair on the map, the closer q is to 1.", 1 / (1 + _worked_odds(s)), MEMBERSHIP
    )


@quantity("The pair's loss", lambda s: loss.pair_loss(_weight(s), _odds(s)), "calculator")
def calc_loss(s: Snapshot) -> Derivation:
    worked = divergence(calc_w(s), calc_q(s), _worked_odds(s))
    sentence = "It is 0 because q matches w." if worked.evaluate() < 5e-7 else "The price of q missing w."
    return Derivation(sentence, worked, PAIR_LOSS)
