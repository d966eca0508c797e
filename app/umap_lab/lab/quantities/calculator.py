"""One pair by itself, with its two directed weights and its map distance set by hand."""

import numpy as np
from scipy.special import rel_entr

from umap_lab.core import loss
from umap_lab.core.curve import SOFTENING, target_curve
from umap_lab.core.graph import fuzzy_union
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Expression, exp, largest
from umap_lab.lab.needs import UMAP
from umap_lab.lab.quantities.graph import UNION, joined
from umap_lab.lab.quantities.layout import (
    MEMBERSHIP,
    PAIR_LOSS,
    attractive_half,
    b,
    divergence,
    odds,
    repulsive_half,
    softened,
)
from umap_lab.lab.quantities.registry import SHOWS_AS_ZERO, Derivation, quantity, setting
from umap_lab.lab.snapshot import Snapshot

POWER = "D^{2b}"
TARGET = r"\exp(-\max(0, D - \text{Min distance}))"
PULL = r"w \ln\frac{w}{q}"
PUSH = r"(1 - w) \ln\frac{1 - w}{1 - q}"


def _weight(s: Snapshot) -> Floats:
    return np.minimum(
        1.0, fuzzy_union(np.array(s.settings.scratch.pair_u), np.array(s.settings.scratch.pair_v))
    )


def _odds(s: Snapshot) -> Floats:
    q = s.settings.scratch.pair_q
    return s.curve.odds(np.array(s.settings.scratch.pair_distance**2)) if q is None else np.array((1 - q) / q)


def _worked_odds(s: Snapshot) -> Expression:
    return odds(s, setting(s, "pair_distance"))


@quantity("Sum of both", lambda s: s.settings.scratch.pair_u + s.settings.scratch.pair_v, "")
def calc_sum(s: Snapshot) -> Derivation:
    return Derivation(
        "Simply adding the two directions counts their overlap twice, so the sum can go past 1.",
        setting(s, "pair_u") + setting(s, "pair_v"),
    )


@quantity("Overlap", lambda s: s.settings.scratch.pair_u * s.settings.scratch.pair_v, "")
def calc_overlap(s: Snapshot) -> Derivation:
    return Derivation(
        "This is the part that both directions share. The union subtracts it, so that it counts only once.",
        setting(s, "pair_u") * setting(s, "pair_v"),
    )


@quantity("The pair's w", _weight, "")
def calc_w(s: Snapshot) -> Derivation:
    return Derivation(
        "A pair needs one weight, so the union joins its two directions. It is never below the stronger one."
        if _weight(s)
        else "It is 0 because neither direction has any weight.",
        joined(setting(s, "pair_u"), setting(s, "pair_v")),
        UNION,
    )


@quantity(
    "D to the power 2b",
    lambda s: (s.settings.scratch.pair_distance**2 + SOFTENING) ** s.curve.b,
    "calculator_curve",
    needs=(UMAP,),
)
def calc_power(s: Snapshot) -> Derivation:
    return Derivation(
        "On the way to q, we square the map distance and raise it to the power b.",
        softened(setting(s, "pair_distance")) ** b(s),
        POWER,
    )


@quantity(
    "The dashed curve",
    lambda s: target_curve(np.array(s.settings.scratch.pair_distance), s.settings["min_dist"]),
    "calculator_curve",
    needs=(UMAP,),
)
def calc_target(s: Snapshot) -> Derivation:
    return Derivation(
        "The map curve imitates this shape, which stays at 1 up to Min distance and then falls away.",
        exp(-largest(0, setting(s, "pair_distance") - setting(s, "min_dist"))),
        TARGET,
    )


@quantity("The pair's q", lambda s: 1 / (1 + _odds(s)), "calculator_curve", needs=(UMAP,))
def calc_q(s: Snapshot) -> Derivation:
    if s.settings.scratch.pair_q is not None:
        return Derivation("You set q by hand. On a real map it follows from the distance.")
    return Derivation(
        "The nearer the two points are on the map, the closer q is to 1.",
        1 / (1 + _worked_odds(s)),
        MEMBERSHIP,
    )


@quantity("Attractive half", lambda s: rel_entr(_weight(s), 1 / (1 + _odds(s))), "calculator", needs=(UMAP,))
def calc_pull(s: Snapshot) -> Derivation:
    if not (weight := calc_w(s)).value:
        return Derivation("It is 0 because w is 0: nothing pulls a pair with no edge.", see=[weight])
    return Derivation(
        "This half falls as q rises, so it pulls the pair together.", attractive_half(weight, calc_q(s)), PULL
    )


@quantity(
    "Repulsive half",
    lambda s: rel_entr(1 - _weight(s), _odds(s) / (1 + _odds(s))),
    "calculator",
    needs=(UMAP,),
)
def calc_push(s: Snapshot) -> Derivation:
    if (weight := calc_w(s)).value == 1:
        return Derivation("It is 0 because w is 1: nothing pushes such a pair apart.", see=[weight])
    worked = repulsive_half(weight, calc_q(s), _worked_odds(s))
    return Derivation("This half falls as q falls, so it pushes the pair apart.", worked, PUSH)


@quantity("The pair's loss", lambda s: loss.pair_loss(_weight(s), _odds(s)), "calculator", needs=(UMAP,))
def calc_loss(s: Snapshot) -> Derivation:
    worked = divergence(calc_w(s), calc_q(s), _worked_odds(s))
    sentence = (
        "It is 0 because q matches w."
        if worked.evaluate() < SHOWS_AS_ZERO
        else "This is what it costs when the map's q misses the graph's w."
    )
    return Derivation(sentence, worked, PAIR_LOSS)
