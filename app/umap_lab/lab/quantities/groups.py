"""The selected points: what sets them apart, where their edges lead, and whether they are an island."""

import numpy as np

from umap_lab.core.checks.features import LARGEST_EFFECT, Profile
from umap_lab.core.checks.links import BACKED_BELOW, JOINED_ABOVE
from umap_lab.core.types import Floats, Indices
from umap_lab.lab.colors import color_score
from umap_lab.lab.expressions import root
from umap_lab.lab.needs import VARIANCES, Need
from umap_lab.lab.quantities.registry import Derivation, count, given, quantity
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.survey import group, judged

A_GROUP = Need(
    "some points selected, but not all", lambda s: 0 < len(s["selection"]) < len(s.prepared.fitted)
)
COMPARED = (A_GROUP, VARIANCES)


@quantity("Selected points", lambda s: len(s.settings["selection"]), "map", decimals=0)
def selected(s: Snapshot) -> Derivation:
    return Derivation("You chose these points, with a lasso or by their label.")


def label_counts(s: Snapshot, weights: Indices) -> Floats:
    """The sum of the points' weights for each label."""
    if not s.class_names:
        return np.zeros(0)
    labelled = s.class_of >= 0
    return np.bincount(s.class_of[labelled], weights[labelled], len(s.class_names)).astype(float)


def members_by_label(s: Snapshot) -> Floats:
    return label_counts(s, group(s).inside.astype(np.intp))


@quantity("Selected points labelled {}", lambda s, c: members_by_label(s)[c], "map", 0, (A_GROUP,))
def selected_with(s: Snapshot, c: int) -> Derivation:
    return Derivation(
        f"This many of the selected points carry the label {s.class_names[c]}.", see=[selected(s)]
    )


def _edge_share(s: Snapshot, edges: float) -> float:
    return 100 * edges / group(s).ends.sum()


def _edge_card(s: Snapshot, edges: float, where: str) -> Derivation:
    return Derivation(
        f"Each selected point has edges to its {judged(s)} nearest in the data. This share of them {where}.",
        100 * count(edges, "such edges") / (selected(s) * judged(s)),
        r"100 \times \frac{\text{such edges}}{\text{all their edges}}",
    )


def _staying(s: Snapshot) -> int:
    return int(group(s).ends[group(s).inside].sum())


@quantity("Edges that stay inside, in %", lambda s: _edge_share(s, _staying(s)), "map", 0, (A_GROUP,))
def edges_inside(s: Snapshot) -> Derivation:
    return _edge_card(s, _staying(s), "ends at another selected point")


def leaving(s: Snapshot) -> Indices:
    """For each point outside the selection, the edges that come to it from inside."""
    return np.where(group(s).inside, 0, group(s).ends)


def leaving_by_label(s: Snapshot) -> Floats:
    return label_counts(s, leaving(s))


@quantity(
    "Edges that lead to {}, in %",
    lambda s, c: _edge_share(s, leaving_by_label(s).item(c)),
    "map",
    1,
    (A_GROUP,),
)
def edges_to(s: Snapshot, c: int) -> Derivation:
    return _edge_card(
        s, leaving_by_label(s)[c], f"leaves the selection for a point labelled {s.class_names[c]}"
    )


def _to_rival(s: Snapshot) -> int:
    return int(group(s).ends[group(s).others].sum())


@quantity("Edges that lead to the others, in %", lambda s: _edge_share(s, _to_rival(s)), "map", 1, (A_GROUP,))
def edges_to_others(s: Snapshot) -> Derivation:
    return _edge_card(s, _to_rival(s), f"ends in {others_name(s)}")


@color_score("edges", "Edges from the selection")
def _edges(s: Snapshot) -> Floats:
    if not A_GROUP(s.settings):
        return np.full(len(s.ids), np.nan)
    return np.where(leaving(s) > 0, leaving(s), np.nan)


def others_name(s: Snapshot) -> str:
    return "the second group" if group(s).has_rival else "the rest"


def _over(s: Snapshot, read: Profile, is_selection: bool) -> str:
    rows = group(s).inside if is_selection else group(s).others
    whose = "the selection" if is_selection else others_name(s)
    sampled = "a sample of " if read.rows_read < rows.sum() else "the "
    return f"{sampled}{read.rows_read:,} points of {whose}"


def _mean_card(s: Snapshot, g: int, read: Profile, is_selection: bool) -> Derivation:
    name = s.dataset.named_features.names[g]
    return Derivation(
        f"The mean of {name} over {_over(s, read, is_selection)}.",
        given(read.mean[g] * read.rows_read, "sum") / count(read.rows_read, "points"),
    )


@quantity("Mean {} in the selection", lambda s, g: group(s).profile.mean[g], "map", needs=COMPARED)
def mean_here(s: Snapshot, g: int) -> Derivation:
    return _mean_card(s, g, group(s).profile, True)


@quantity("Mean {} in the others", lambda s, g: group(s).others_profile.mean[g], "map", needs=COMPARED)
def mean_elsewhere(s: Snapshot, g: int) -> Derivation:
    return _mean_card(s, g, group(s).others_profile, False)


def _present_card(s: Snapshot, g: int, read: Profile, is_selection: bool) -> Derivation:
    name = s.dataset.named_features.names[g]
    return Derivation(
        f"Of {_over(s, read, is_selection)}, the share in which {name} is not 0.",
        100 * count(read.present[g] * read.rows_read, "points with it") / count(read.rows_read, "points"),
    )


@quantity("Selection with {}, in %", lambda s, g: 100 * group(s).profile.present[g], "map", 0, COMPARED)
def present_here(s: Snapshot, g: int) -> Derivation:
    return _present_card(s, g, group(s).profile, True)


@quantity("Others with {}, in %", lambda s, g: 100 * group(s).others_profile.present[g], "map", 0, COMPARED)
def present_elsewhere(s: Snapshot, g: int) -> Derivation:
    return _present_card(s, g, group(s).others_profile, False)


@quantity("Effect size of {}", lambda s, g: group(s).effects[g], "map", 2, COMPARED)
def effect_size(s: Snapshot, g: int) -> Derivation:
    chosen, means = group(s), [mean_here(s, g), mean_elsewhere(s, g)]
    if not chosen.effects[g]:
        return Derivation("It is 0 because the two means are equal.", see=means)
    if np.isclose(abs(chosen.effects[g]), LARGEST_EFFECT):
        return Derivation(
            f"It stops at {LARGEST_EFFECT:.0f}, because the feature hardly varies within either group.",
            see=means,
        )
    here = given(chosen.profile.variance[g], "variance here")
    elsewhere = given(chosen.others_profile.variance[g], "variance there")
    return Derivation(
        f"How far the selection's mean lies from that of {others_name(s)}, counted in typical spreads. "
        "There is no p-value, because you chose the group by looking at the same data.",
        (means[0] - means[1]) / root((here + elsewhere) / 2),
        r"d = \frac{m_1 - m_2}{\sqrt{(s_1^2 + s_2^2)/2}}",
    )


@quantity("Weight across the shore", lambda s: group(s).evidence.shore, "map", 1, (A_GROUP,))
def shore_weight(s: Snapshot) -> Derivation:
    evidence = group(s).evidence
    sentence = (
        f"Two points are linked if each has the other among its {evidence.reach} nearest in the data. "
        "A link weighs from 0 to 1, by the share of their neighbors that they have in common. "
        "A stray point or two count on the side where their links are. "
    )
    if not evidence.shore_links:
        return Derivation(sentence + "It is 0 because no link leaves the selection.")
    return Derivation(
        sentence + "These are the links that leave the selection.",
        count(evidence.shore_links, "links") * given(evidence.shore / evidence.shore_links, "mean weight"),
    )


@quantity("Weight across the middle", lambda s: group(s).evidence.middle, "map", 1, (A_GROUP,))
def middle_weight(s: Snapshot) -> Derivation:
    return Derivation(
        "Walk through the selection along its links, and stop about halfway. This is the weight of the links "
        "from the points behind you to those ahead: what a cut would break where there is no gap. "
        "It counts for no more than all the links among the points outside.",
        see=[shore_weight(s)],
    )


@quantity("Shore against middle, in %", lambda s: 100 * group(s).evidence.ratio, "map", 0, (A_GROUP,))
def shore_share(s: Snapshot) -> Derivation:
    sentence = (
        f"Under {BACKED_BELOW:.0%}, the data has a gap at the shore, and backs the island. "
        f"Over {JOINED_ABOVE:.0%}, the data carries on past the shore."
    )
    if group(s).evidence.is_closed and group(s).evidence.ratio > JOINED_ABOVE:
        sentence += " Here, though, links cross the shore only because the group is too small to hold them."
    if not group(s).evidence.middle:
        sentence += " No link crosses the middle, so any link across the shore counts as 100%."
        return Derivation(sentence, see=[shore_weight(s), middle_weight(s)])
    return Derivation(
        sentence, 100 * shore_weight(s) / middle_weight(s), r"100 \times \frac{\text{shore}}{\text{middle}}"
    )
