"""t-SNE on a handful of points: from distances to p, from the map to q, and the forces between the two."""

from collections.abc import Callable

import numpy as np

from umap_lab.core import tsne
from umap_lab.core.types import Floats
from umap_lab.lab.expressions import Call, Equation, Expression, Operand, Unknown, Value, exp, ln
from umap_lab.lab.needs import EXACT_TSNE, TSNE
from umap_lab.lab.quantities.layout import ITSELF, map_distance, x, y
from umap_lab.lab.quantities.registry import SHOWS_AS_ZERO, Derivation, given, long_sum, quantity, setting
from umap_lab.lab.quantities.source import distance, point_count
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot

EXACT = (EXACT_TSNE,)
KL = r"\sum_{i \ne j} p \ln\frac{p}{q}"
UNDERFLOWS = 1e-200


def affinities(s: Snapshot) -> tsne.Affinities:
    perplexity = s.settings["perplexity"]
    return s.remember(("t-SNE", perplexity), Role.GRAPH, lambda: tsne.affinities(s.space.table(), perplexity))


def _q(s: Snapshot) -> Floats:
    return tsne.map_affinities(s.positions)


def _terms(s: Snapshot) -> Floats:
    return tsne.kl_terms(affinities(s).joint, _q(s))


def tensions(s: Snapshot) -> Floats:
    return tsne.tensions(affinities(s).joint, s.positions, s.settings["exaggeration"])


def forces(s: Snapshot) -> Floats:
    return tsne.forces(affinities(s).joint, s.positions, s.settings["exaggeration"])


@quantity("Bandwidth of {}", lambda s, i: affinities(s).bandwidths[i], "source", needs=EXACT)
def tsne_bandwidth(s: Snapshot, i: int) -> Derivation:
    row, aim, found = s.row(i), setting(s, "perplexity"), affinities(s).bandwidths[i]
    see = [distance(s, i, j) for j in row.kept[:3]]

    def perplexity_at(width: float) -> float:
        return tsne.perplexity_of(tsne.gaussian_row(row.distance[row.others], width))

    if not perplexity_at(found / 2) + 1e-9 < aim.value < perplexity_at(2 * found) - 1e-9:
        return Derivation(
            f"No bell curve around {s.ids[i]} gives exactly this perplexity, so the search went as far as it "
            "could. That happens at the ends of the slider, and when the nearest points tie.",
            see=[aim, *see],
        )
    return Derivation(
        f"t-SNE lays a bell curve around {s.ids[i]}, and widens it until about {aim.text} neighbors share "
        "its weight. A point in a crowd gets a narrow one.",
        Equation(Call("perplexity", perplexity_at, Unknown("σ")), aim, between=(found / 2, 2 * found)),
        r"\exp\left(-\sum_j p_{j|i} \ln p_{j|i}\right) = \text{perplexity}",
        see,
    )


def _bell(apart: Operand, width: Operand) -> Expression:
    return exp(-(apart**2 / (2 * width**2)))


@quantity("p({1} | {0})", lambda s, i, j: affinities(s).conditional[i, j], "source", needs=EXACT)
def tsne_conditional(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return Derivation("It is 0 because a point never picks itself.")
    row, width = s.row(i), tsne_bandwidth(s, i)
    formula = r"p_{j|i} = \frac{\exp(-d_{ij}^2 / 2\sigma_i^2)}{\sum_l \exp(-d_{il}^2 / 2\sigma_i^2)}"
    sentence = (
        f"If {s.ids[i]} picked one neighbor at random, favoring near ones, this is {s.ids[j]}'s chance."
    )
    if affinities(s).conditional[i, j] < SHOWS_AS_ZERO:
        sentence = f"It is 0 because nearer points take up all of {s.ids[i]}'s chances, which add up to 1."
    heights = np.exp(-0.5 * (row.distance[row.others] / width.value) ** 2).sum()
    if heights < UNDERFLOWS:
        return Derivation(sentence, None, formula, [distance(s, i, j), width])
    return Derivation(sentence, _bell(distance(s, i, j), width) / given(heights, "sum of the row"), formula)


@quantity("p({}, {})", lambda s, i, j: affinities(s).joint[i, j], "source", needs=EXACT)
def tsne_p(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    return Derivation(
        f"p says how much {s.ids[i]} and {s.ids[j]} belong together in the data. Unlike UMAP's w, it is a "
        "share: the p of all pairs, in both directions, add up to 1."
        if affinities(s).joint[i, j] >= SHOWS_AS_ZERO
        else f"It is 0 because {s.ids[i]} and {s.ids[j]} would hardly ever pick each other.",
        (tsne_conditional(s, i, j) + tsne_conditional(s, j, i)) / (2 * point_count(s)),
        r"p = \frac{p_{j|i} + p_{i|j}}{2n}",
    )


def _closeness(s: Snapshot, i: int, j: int) -> Expression:
    return 1 / (1 + map_distance(s, i, j) ** 2)


@quantity("Total closeness Z", lambda s: tsne.closeness(s.positions).sum(), "map", needs=EXACT)
def tsne_total(s: Snapshot) -> Derivation:
    (first, second), table = np.triu_indices(len(s.ids), 1), tsne.closeness(s.positions)
    return Derivation(
        "Add up how close every pair is on the map, once in each direction. Dividing by this ties all pairs "
        "together: when one pair gets closer, every other pair's q falls.",
        2 * long_sum(lambda n: _closeness(s, first[n], second[n]), table[first, second]),
        r"Z = \sum_{i \ne j} \frac{1}{1 + D_{ij}^2}",
    )


@quantity("t-SNE's q({}, {})", lambda s, i, j: _q(s)[i, j], "map", needs=EXACT)
def tsne_q(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    return Derivation(
        f"q is the share of all the closeness on the map that belongs to {s.ids[i]} and {s.ids[j]}. "
        "t-SNE moves the points to make it match p.",
        _closeness(s, i, j) / tsne_total(s),
        r"q = \frac{1}{1 + D^2} \cdot \frac{1}{Z}",
    )


@quantity("KL term({}, {})", lambda s, i, j: _terms(s)[i, j], "map", needs=EXACT)
def kl_term(s: Snapshot, i: int, j: int) -> Derivation:
    if i == j:
        return ITSELF
    p, q = tsne_p(s, i, j), tsne_q(s, i, j)
    if p.value < UNDERFLOWS:
        return Derivation("It is 0 because p is 0: t-SNE charges nothing directly for such a pair.", see=[p])
    return Derivation(
        "The map gives this pair less than its share, and this is what that costs."
        if p.value > q.value
        else "The map gives this pair more than its share, so its term is not above 0. Others pay for it.",
        p * ln(p / q),
        r"p \ln\frac{p}{q}",
    )


def _kl(s: Snapshot) -> float:
    return float(_terms(s).sum()) if EXACT_TSNE(s.settings) else s.loss


@quantity("KL divergence", _kl, "map", needs=(TSNE,))
def kl(s: Snapshot) -> Derivation:
    sentence = "This is t-SNE's loss: how badly the map's shares q miss the data's shares p."
    if not EXACT_TSNE(s.settings):
        return Derivation(
            f"{sentence} With so many points it is estimated.", None, KL, [setting(s, "perplexity")]
        )
    first, second = np.triu_indices(len(s.ids), 1)
    terms = long_sum(lambda n: kl_term(s, first[n], second[n]), _terms(s)[first, second])
    return Derivation(f"{sentence} Each pair counts once in each direction.", 2 * terms, KL)


def _force(s: Snapshot, i: int, j: int, axis: Callable[..., Value]) -> Derivation:
    if i == j:
        return ITSELF
    wanted: Expression = tsne_p(s, i, j)
    if s.settings["exaggeration"] != 1:
        wanted = setting(s, "exaggeration") * wanted
    return Derivation(
        f"The pair has less than its share of closeness, so {s.ids[j]} pulls {s.ids[i]} toward it."
        if tensions(s)[i, j] > 0
        else f"The pair has more than its share of closeness, so {s.ids[j]} pushes {s.ids[i]} away.",
        4 * (wanted - tsne_q(s, i, j)) * (axis(s, j) - axis(s, i)) / (1 + map_distance(s, i, j) ** 2),
        r"\frac{4\,(\alpha p - q)}{1 + D^2} \cdot (\text{its place} - \text{mine})",
    )


@quantity("t-SNE's force x of {1} on {0}", lambda s, i, j: forces(s)[i, j, 0], "map", needs=EXACT)
def tsne_force_x(s: Snapshot, i: int, j: int) -> Derivation:
    return _force(s, i, j, x)


@quantity("t-SNE's force y of {1} on {0}", lambda s, i, j: forces(s)[i, j, 1], "map", needs=EXACT)
def tsne_force_y(s: Snapshot, i: int, j: int) -> Derivation:
    return _force(s, i, j, y)


def _net_force(s: Snapshot, i: int, axis: int, force: Callable[..., Value]) -> Derivation:
    return Derivation(
        f"Add up all the pulls and pushes on {s.ids[i]}. The next iteration moves it this way.",
        long_sum(lambda j: force(s, i, j), forces(s)[i, :, axis], s.row(i).others),
        r"\sum_j \text{force}_{ij}",
    )


@quantity("t-SNE's net force x on {}", lambda s, i: forces(s)[i, :, 0].sum(), "map", needs=EXACT)
def tsne_net_force_x(s: Snapshot, i: int) -> Derivation:
    return _net_force(s, i, 0, tsne_force_x)


@quantity("t-SNE's net force y on {}", lambda s, i: forces(s)[i, :, 1].sum(), "map", needs=EXACT)
def tsne_net_force_y(s: Snapshot, i: int) -> Derivation:
    return _net_force(s, i, 1, tsne_force_y)
