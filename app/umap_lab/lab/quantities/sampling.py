"""What the sampled solver aims at."""

from collections.abc import Callable

import numpy as np

from umap_lab.core import sampled_loss
from umap_lab.core.descent import squared_length
from umap_lab.core.fast.sampling import NEGATIVE_SAMPLES
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Value
from umap_lab.lab.needs import UMAP
from umap_lab.lab.quantities.graph import w
from umap_lab.lab.quantities.layout import loss, q
from umap_lab.lab.quantities.registry import Derivation, long_sum, quantity
from umap_lab.lab.quantities.source import point_count
from umap_lab.lab.snapshot import Snapshot


@quantity("Strength of {}", lambda s, i: s.row(i).w.sum(), "source", needs=(UMAP,))
def strength(s: Snapshot, i: int) -> Derivation:
    worked = long_sum(lambda j: w(s, i, j), s.row(i).w, s.row(i).joined)
    return Derivation(f"Add up the weights of all edges of {s.ids[i]}.", worked, r"\sum_j w_{ij}")


def _repulsion(s: Snapshot, i: int, j: int) -> Floats:
    return sampled_loss.repulsion_weights(s.union, np.array(i), np.array(j))


@quantity("r({}, {})", _repulsion, "source", needs=(UMAP,))
def repulsion(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        f"r is how hard this pair is pushed on average. Each pull brings m = {NEGATIVE_SAMPLES} pushes, "
        "spread at random over all n points. A point's strength is the sum of its weights.",
        NEGATIVE_SAMPLES * (strength(s, i) + strength(s, j)) / (2 * point_count(s)),
        r"r = \frac{m (\text{strength}_i + \text{strength}_j)}{2n}",
    )


@quantity(
    "Sampled aim({}, {})",
    lambda s, i, j: sampled_loss.ideal_q(s.row(i).w[j], _repulsion(s, i, j)),
    "curve",
    needs=(UMAP,),
)
def sampled_target(s: Snapshot, i: int, j: int) -> Derivation:
    weight = w(s, i, j)
    return Derivation(
        "Sampling aims this pair's q here, not at w."
        if weight.value
        else "It is 0 because the pair has no edge.",
        weight / (weight + repulsion(s, i, j)),
        r"\frac{w}{w + r}",
    )


def edge_memberships(s: Snapshot) -> dict[str, Floats]:
    """For every edge: its w, its q and the sampled aim."""
    first, second, weights = s.edges
    targets = sampled_loss.ideal_q(weights, sampled_loss.repulsion_weights(s.union, first, second))
    return {
        "w": weights,
        "q": s.curve.q(squared_length(s.positions[first] - s.positions[second])),
        "target": targets,
    }


def _edge_mean(s: Snapshot, name: str, term: Callable[..., Value], words: str) -> Derivation:
    values, (first, second, _) = edge_memberships(s)[name], s.edges
    worked = long_sum(lambda n: term(s, first[n], second[n]), values) / len(values)
    return Derivation(f"The mean of {words} over all edges.", worked)


@quantity("Mean w of edges", lambda s: s.edges[2].mean(), "source", decimals=3, needs=(UMAP,))
def mean_w(s: Snapshot) -> Derivation:
    return _edge_mean(s, "w", w, "the union weight")


@quantity("Mean q of edges", lambda s: edge_memberships(s)["q"].mean(), "curve", decimals=3, needs=(UMAP,))
def mean_q(s: Snapshot) -> Derivation:
    return _edge_mean(s, "q", q, "the map membership")


@quantity(
    "Mean sampled aim", lambda s: edge_memberships(s)["target"].mean(), "curve", decimals=3, needs=(UMAP,)
)
def mean_target(s: Snapshot) -> Derivation:
    return _edge_mean(s, "target", sampled_target, "w/(w + r)")


def _sampled_loss(s: Snapshot) -> float:
    if s.run.sampled_losses is None:
        return sampled_loss.estimate_losses(s.union, s.curve, [s.positions]).sampled[0]
    return s.run.sampled_losses[s.frame]


@quantity("Sampled loss", _sampled_loss, "loss", needs=(UMAP,))
def loss_of_sampling(s: Snapshot) -> Derivation:
    return Derivation(
        "The loss that sampling lowers, counted from its least value. r weighs each push, in place of 1 − w.",
        formula=r"\sum_{i<j} -w \ln q - r \ln(1 - q)",
        see=[repulsion(s, s.inspected, s.row(s.inspected).kept[0]), loss(s)],
    )
