"""What the calibration view and the rival weightings measure."""

import math

import numpy as np

from umap_lab.core.calibration import decay
from umap_lab.core.types import Floats
from umap_lab.core.weightings import fixed_gaussian, hard_knn, tsne_row
from umap_lab.lab.expressions import exp, largest
from umap_lab.lab.quantities.graph import (
    DECAY,
    NOT_ITS_OWN,
    decayed,
    not_kept,
    others_kept,
    rho,
    sigma,
    source_rank,
    target,
)
from umap_lab.lab.quantities.registry import SHOWS_AS_ZERO, Derivation, given, long_sum, quantity, setting
from umap_lab.lab.quantities.source import distance
from umap_lab.lab.snapshot import Snapshot


def weights_at(s: Snapshot, i: int, width: float) -> Floats:
    row, weights = s.row(i), np.zeros(len(s.ids))
    weights[row.kept] = decay(row.kept_distances, row.rho, width)
    return weights


@quantity("Your σ for {}", lambda s, i: s.row(i).trial_sigma, "decay", decimals=3)
def trial_sigma(s: Snapshot, i: int) -> Derivation:
    if s.settings.scratch.sigma is None:
        return Derivation("Until you turn it, your σ is the one that the search found.", sigma(s, i))
    return Derivation("You chose this σ. It changes this view only, not the graph.")


def _gap(s: Snapshot, i: int, j: int) -> float:
    return max(0.0, float(s.row(i).distance[j]) - s.row(i).rho)


@quantity("Gap({}→{})", _gap, "trial")
def gap(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        f"Only the distance past {s.ids[i]}'s ρ makes a weight fade. {s.ids[j]} lies this far past it."
        if _gap(s, i, j)
        else f"It is 0 because {s.ids[j]} lies no farther than ρ, and a gap is never negative.",
        largest(0, distance(s, i, j) - rho(s, i)),
        r"\max(0, d - \rho)",
    )


@quantity("Gap({}→{}) / σ", lambda s, i, j: _gap(s, i, j) / s.row(i).trial_sigma, "trial")
def scaled_gap(s: Snapshot, i: int, j: int) -> Derivation:
    return Derivation(
        "This counts how many σ fit into the gap. One length is divided by another, so the units cancel."
        if _gap(s, i, j)
        else "It is 0 because the gap is 0, whatever σ is.",
        gap(s, i, j) / trial_sigma(s, i),
        r"\frac{\max(0, d - \rho)}{\sigma}",
    )


@quantity("Your u({}→{})", lambda s, i, j: weights_at(s, i, s.row(i).trial_sigma)[j], "trial")
def trial_u(s: Snapshot, i: int, j: int) -> Derivation:
    worked = decayed(s, i, j, trial_sigma(s, i))
    sentence = f"With your σ, {s.ids[j]} would get this weight."
    if worked.evaluate() < SHOWS_AS_ZERO:
        sentence = "It is 0 because your σ is tiny beside the gap past ρ."
    return not_kept(s, i, j) or Derivation(sentence, worked, DECAY)


@quantity("Your row sum for {}", lambda s, i: s.row(i).sum_at(s.row(i).trial_sigma), "trial")
def trial_sum(s: Snapshot, i: int) -> Derivation:
    row = s.row(i)
    return Derivation(
        "A larger σ lifts every faded weight, so the sum grows with σ.",
        long_sum(lambda j: trial_u(s, i, j), weights_at(s, i, row.trial_sigma), row.kept),
        r"\sum_j u(i \to j)",
        see=[target(s)],
    )


def _trial(s: Snapshot, i: int) -> tuple[float, float]:
    return s.row(i).search[: s.settings.scratch.trials][-1]


@quantity("Latest trial σ for {}", lambda s, i: _trial(s, i)[0], "decay")
def search_sigma(s: Snapshot, i: int) -> Derivation:
    return Derivation(
        "The search starts at the mean gap past ρ and doubles σ until the sum is too large. From then on, "
        "each trial is the middle of the bracket that is left.",
        see=[setting(s, "trials"), sigma(s, i)],
    )


@quantity("Latest trial sum for {}", lambda s, i: _trial(s, i)[1], "decay")
def search_sum(s: Snapshot, i: int) -> Derivation:
    width = search_sigma(s, i)
    return Derivation(
        "This is what the weights add up to with the σ of this trial.",
        long_sum(lambda j: decayed(s, i, j, width), weights_at(s, i, width.value), s.row(i).kept),
        r"\sum_j u(i \to j)",
    )


@quantity("Search error for {}", lambda s, i: abs(_trial(s, i)[1] - target(s).value), "decay")
def search_error(s: Snapshot, i: int) -> Derivation:
    low, high = sorted([search_sum(s, i), target(s)], key=lambda value: value.value)
    sentence = "The sum still misses its target by this much."
    if high.value - low.value < SHOWS_AS_ZERO:
        sentence = "It is 0 because the sum has met its target."
    return Derivation(sentence, high - low, r"\left|\textstyle\sum_j u - \log_2 k\right|")


def bracket(s: Snapshot, i: int, trials: int) -> tuple[float, float]:
    """The two values between which σ must lie after so many trials."""
    tried, aim = s.row(i).search[:trials], math.log2(s.settings.method.neighbors)
    return (
        max((width for width, row_sum in tried if row_sum < aim), default=0),
        min((width for width, row_sum in tried if row_sum >= aim), default=math.inf),
    )


def _bracket_width(s: Snapshot, i: int) -> float:
    low, high = bracket(s, i, s.settings.scratch.trials)
    return high - low


@quantity("Bracket width for {}", _bracket_width, "decay")
def search_width(s: Snapshot, i: int) -> Derivation:
    low, high = bracket(s, i, s.settings.scratch.trials)
    if math.isinf(high):
        return Derivation("No trial has been too large yet, so the bracket has no upper end.")
    return Derivation(
        "σ lies between the largest trial that was too small and the smallest that was too large.",
        given(high, "upper end") - given(low, "lower end"),
        see=[setting(s, "trials")],
    )


def rival_row(s: Snapshot, i: int, name: str) -> Floats:
    row, settings = s.row(i), s.settings
    distances = row.distance[row.others]
    if name == "knn":
        weights = hard_knn(distances, len(row.kept))
    elif name == "gaussian":
        weights = fixed_gaussian(distances, settings.scratch.bandwidth)
    else:
        weights = tsne_row(distances, min(settings["perplexity"], len(distances)))
    return np.insert(weights, i, 0)


@quantity("Hard kNN({}→{})", lambda s, i, j: rival_row(s, i, "knn")[j], "rival", decimals=0)
def knn(s: Snapshot, i: int, j: int) -> Derivation:
    return not_kept(s, i, j) or Derivation(
        "A hard graph gives every kept neighbor 1, near or far.", see=[source_rank(s, i, j), others_kept(s)]
    )


@quantity("Gaussian({}→{})", lambda s, i, j: rival_row(s, i, "gaussian")[j], "rival")
def gaussian(s: Snapshot, i: int, j: int) -> Derivation:
    worked = exp(-(distance(s, i, j) ** 2 / (2 * setting(s, "bandwidth") ** 2)))
    sentence = "Here every point uses the same bandwidth h, whether it is in a crowd or alone."
    if rival_row(s, i, "gaussian")[j] < SHOWS_AS_ZERO:
        sentence = f"It is 0 because {s.ids[j]} lies many bandwidths from {s.ids[i]}."
    return NOT_ITS_OWN if i == j else Derivation(sentence, worked, r"\exp\left(-\frac{d^2}{2h^2}\right)")


@quantity("t-SNE({}→{})", lambda s, i, j: rival_row(s, i, "tsne")[j], "rival")
def tsne(s: Snapshot, i: int, j: int) -> Derivation:
    sentence = f"t-SNE fits a bell curve around {s.ids[i]} to the perplexity, and makes the row sum to 1."
    if rival_row(s, i, "tsne")[j] < SHOWS_AS_ZERO:
        sentence = f"It is 0 because nearer points take up all of {s.ids[i]}'s row, which sums to 1."
    formula = r"p = \frac{\exp(-\beta d_j^2)}{\sum_l \exp(-\beta d_l^2)}"
    see = [distance(s, i, j), setting(s, "perplexity")]
    return NOT_ITS_OWN if i == j else Derivation(sentence, None, formula, see)


def _rival_sum(s: Snapshot, i: int, name: str, sentence: str) -> Derivation:
    weights, part = rival_row(s, i, name), {"knn": knn, "gaussian": gaussian, "tsne": tsne}[name]
    if weights.sum() < SHOWS_AS_ZERO:
        sentence = f"It is 0 because no point lies within reach of {s.ids[i]}."
    return Derivation(sentence, long_sum(lambda j: part(s, i, j), weights, s.row(i).others))


@quantity("Hard kNN sum of {}", lambda s, i: rival_row(s, i, "knn").sum(), "rival", decimals=0)
def knn_sum(s: Snapshot, i: int) -> Derivation:
    return _rival_sum(s, i, "knn", "Each kept neighbor adds 1.")


@quantity("Gaussian sum of {}", lambda s, i: rival_row(s, i, "gaussian").sum(), "rival")
def gaussian_sum(s: Snapshot, i: int) -> Derivation:
    return _rival_sum(
        s, i, "gaussian", "Nothing holds this sum in place, so it is large in a crowd and small elsewhere."
    )


@quantity("t-SNE sum of {}", lambda s, i: rival_row(s, i, "tsne").sum(), "rival")
def tsne_sum(s: Snapshot, i: int) -> Derivation:
    return _rival_sum(s, i, "tsne", "t-SNE's row is a probability distribution, so it sums to 1.")
