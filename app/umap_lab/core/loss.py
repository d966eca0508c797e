"""Step 5: how badly the map's memberships q match the graph's weights w, and which way is better."""

import numpy as np
from scipy.special import entr

from umap_lab.core.curve import SOFTENING, Curve
from umap_lab.core.types import Floats


def entropy(w: Floats) -> Floats:
    """−w·ln w − (1 − w)·ln(1 − w): the part of the loss that no map can change."""
    return entr(w) + entr(1 - w)


def cross_entropy(w: Floats, odds: Floats) -> Floats:
    """−w·ln q − (1 − w)·ln(1 − q), written with q = 1/(1 + odds)."""
    return np.log1p(odds) - (1 - w) * np.log(odds)


def pair_loss(w: Floats, odds: Floats) -> Floats:
    """w·ln(w/q) + (1 − w)·ln((1 − w)/(1 − q)), in nats. It is 0 only where q = w."""
    return cross_entropy(w, odds) - entropy(w)


def tension(w: Floats, squared_distance: Floats, curve: Curve) -> Floats:
    """2b·(w − q)/s. A pair adds tension × (yᵢ − yⱼ) to i's gradient: it pulls if w > q, else pushes."""
    return 2 * curve.b * (w - curve.q(squared_distance)) / (squared_distance + SOFTENING)
