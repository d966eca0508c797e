"""What a map keeps of each point's neighborhood, and what stays when the map is made again."""

import numpy as np

from umap_lab.core.checks.features import closeness, shares_of_distance
from umap_lab.core.checks.stability import point_stability, stays_apart
from umap_lab.core.types import Floats, dense
from umap_lab.lab.colors import color_score
from umap_lab.lab.expressions import Call, Value, smallest, total
from umap_lab.lab.needs import VARIANCES
from umap_lab.lab.quantities.groups import A_GROUP, others_name
from umap_lab.lab.quantities.layout import map_rank
from umap_lab.lab.quantities.registry import MOST_SEEN, Derivation, count, given, quantity
from umap_lab.lab.quantities.source import point_count
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.survey import everyone, group, judged, kept_shares, refits, true_neighbors


def _kept(s: Snapshot, i: int) -> int:
    return round(kept_shares(s)[i] * judged(s))


@quantity("Neighbors of {} kept", _kept, "map", decimals=0)
def kept_of(s: Snapshot, i: int) -> Derivation:
    k = judged(s)
    furthest_first = sorted(true_neighbors(s)[i].tolist(), key=lambda j: -s.row(i).map_distance[j])
    return Derivation(
        f"The {k} points nearest to {s.ids[i]} in the data, less those not among its {k} nearest on the map.",
        k - count(k - _kept(s, i), "lost"),
        see=[map_rank(s, i, j) for j in furthest_first[:MOST_SEEN]],
    )


@quantity("Neighbors kept, in %", lambda s: 100 * kept_shares(s).mean(), "map", decimals=0)
def neighbors_kept(s: Snapshot) -> Derivation:
    k, own = judged(s), kept_of(s, s.inspected)
    rest = round(kept_shares(s).sum() * k - own.value)
    return Derivation(
        f"Of each point's {k} nearest in the data, the share that are among its {k} nearest on the map. "
        f"It looks at {k} however the map was made, so that any two maps can be compared.",
        100 * (own + Value(rest, f"{rest:,} from {len(s.ids) - 1:,} more")) / (point_count(s) * k),
        r"100 \times \frac{\text{neighbors kept}}{\text{all neighbors}}",
    )


@color_score("kept", "Neighbors kept", span=(0, 1))
def _kept_color(s: Snapshot) -> Floats:
    return kept_shares(s)


def pair_values(s: Snapshot, i: int, j: int) -> Floats:
    """The two points' named features, in the units in which their distance is measured where we know them."""
    return dense(s.dataset.named_features.values[[i, j]]).astype(float)


def feature_scale(s: Snapshot) -> Floats:
    """What each named feature is divided by before distances are measured."""
    spread = np.sqrt(everyone(s).variance)
    if s.settings["standardize"] == "yes" and not s.dataset.measured:
        return np.where(spread > 0, spread, 1)
    return np.ones_like(spread)


def _power(s: Snapshot) -> int:
    return 1 if s.settings["metric"] == "manhattan" else 2


def _compared(s: Snapshot, i: int, j: int) -> Floats:
    values = pair_values(s, i, j) / feature_scale(s)
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return values / lengths if s.settings["metric"] == "cosine" and lengths.all() else values


def gap_shares(s: Snapshot, i: int, j: int) -> Floats:
    first, second = _compared(s, i, j)
    return 100 * shares_of_distance(first, second, _power(s))


@quantity(
    "Share of {2} in parting {0} and {1}, in %",
    lambda s, i, j, g: gap_shares(s, i, j)[g],
    "map",
    0,
    (VARIANCES,),
)
def gap_share(s: Snapshot, i: int, j: int, g: int) -> Derivation:
    first, second = _compared(s, i, j)
    whole = (np.abs(first - second) ** _power(s)).sum()
    if not whole:
        return Derivation(f"It is 0 because {s.ids[i]} and {s.ids[j]} do not differ in any feature.")
    gap = given(first[g], s.ids[i]) - given(second[g], s.ids[j])
    term, gaps = (Call("abs", abs, gap), "gaps") if _power(s) == 1 else (gap**2, "squared gaps")
    sentence = f"A distance adds up the {gaps} in all features. This share comes from one of them."
    if s.dataset.measured or s.settings["principal_components"]:
        sentence += " The lab's distances use principal components, which follow these features only roughly."
    return Derivation(sentence, 100 * term / given(whole, f"all {gaps}"))


def likenesses(s: Snapshot, i: int, j: int) -> Floats:
    first, second = pair_values(s, i, j)
    return closeness(first, second, everyone(s)) / feature_scale(s) ** 2


@quantity("Likeness of {} and {} in {}", lambda s, i, j, g: likenesses(s, i, j)[g], "map", 2, (VARIANCES,))
def likeness(s: Snapshot, i: int, j: int, g: int) -> Derivation:
    scale = feature_scale(s)[g]
    first, second = (
        given(value / scale, s.ids[row])
        for value, row in zip(pair_values(s, i, j)[:, g], (i, j), strict=True)
    )
    mean = given(everyone(s).mean[g] / scale, "mean")
    variance = given(everyone(s).variance[g] / scale**2, "variance")
    return Derivation(
        "The squared gap that this feature puts between one of the two and a random point, less the one that "
        "it puts between the two. It is large where both are unusual in the same way.",
        smallest((first - mean) ** 2, (second - mean) ** 2) + variance - (first - second) ** 2,
    )


@color_score("stability", "Stability", span=(0, 1))
def stabilities(s: Snapshot) -> Floats:
    return point_stability(refits(s))


@quantity("Stability of {}, in %", lambda s, i: 100 * stabilities(s)[i], "map", decimals=0)
def stability(s: Snapshot, i: int) -> Derivation:
    stayed = [count(each.stayed[i], f"seed {each.seed}") for each in refits(s)]
    return Derivation(
        f"Of the {judged(s)} points nearest to {s.ids[i]} on this map, these many are still near it in each "
        "refit: within a tenth of the map's width, or twice their distance here.",
        100 * total(stayed) / (count(len(stayed), "refits") * judged(s)),
    )


def _asked_about(s: Snapshot) -> Floats:
    return stabilities(s)[group(s).inside] if A_GROUP(s.settings) else stabilities(s)


@quantity("Mean stability, in %", lambda s: 100 * _asked_about(s).mean(), "map", decimals=0)
def mean_stability(s: Snapshot) -> Derivation:
    values = _asked_about(s)
    whose = "the selected points" if A_GROUP(s.settings) else "all points"
    return Derivation(
        f"The mean stability of {whose}.",
        given(100 * values.sum(), "sum") / count(len(values), "points"),
        see=[stability(s, s.inspected)],
    )


def apart_in(s: Snapshot) -> list[bool]:
    return [stays_apart(each.island, group(s).inside, group(s).others) for each in refits(s)]


@quantity("The number of refits with a gap", lambda s: sum(apart_in(s)), "map", 0, (A_GROUP,))
def refits_apart(s: Snapshot) -> Derivation:
    return Derivation(
        f"A refit counts 1 if open water parts the selection from {others_name(s)}, "
        "with at most a tenth of the smaller group on the wrong side.",
        total(count(apart, f"seed {each.seed}") for each, apart in zip(refits(s), apart_in(s), strict=True)),
    )
