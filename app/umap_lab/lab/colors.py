"""What points can be colored by: their label, a score, or any column or feature of the data."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from umap_lab.data.dataset import OWN, Column, Dataset
from umap_lab.lab.allowed import Options
from umap_lab.lab.needs import Need, met

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings
    from umap_lab.lab.snapshot import Snapshot

LABEL = "label"
OF_THE_DATA = "data:"  # Stands before a column's name where a score has that name too

Scorer = Callable[["Snapshot"], Column]


@dataclass(frozen=True)
class Score:
    label: str
    values: Scorer
    needs: tuple[Need, ...]
    span: tuple[float, float] | None  # A fixed scale, as a share has; None follows the values.


SCORES: dict[str, Score] = {}


def color_score(
    name: str, label: str, needs: tuple[Need, ...] = (), span: tuple[float, float] | None = None
) -> Callable[[Scorer], Scorer]:
    """Offer a function's values, one for each point, as a color. Use it in a module of `quantities`."""

    def register(values: Scorer) -> Scorer:
        SCORES[name] = Score(label, values, needs, span)
        return values

    return register


def color_options(settings: "Settings") -> Options:
    import_module("umap_lab.lab.quantities")  # Its modules add their scores.
    scores = tuple(name for name, score in SCORES.items() if met(score.needs, settings))
    dataset = settings.dataset
    return dataset.remember(("colors", scores), lambda: _options(dataset, scores))


def _options(dataset: Dataset, scores: tuple[str, ...]) -> Options:
    labels = {LABEL: "Label"} | {name: SCORES[name].label for name in scores}
    for name in dataset.variables:
        if dataset.classes and name == dataset.class_column:
            is_users_word = dataset.name == OWN and name != LABEL
            labels[LABEL] = name if is_users_word else name.capitalize()
        elif name == LABEL or name in SCORES:
            labels[OF_THE_DATA + name] = f"{name} (in the data)"
        else:
            labels[name] = name
    return Options(labels)


def color_values(s: "Snapshot") -> Column:
    """What each point is colored by: floats with NaN for none, or strings with "" for none."""
    color = s.settings.view.color
    if color == LABEL:
        return np.array([*s.class_names, ""])[s.class_of]
    if color in SCORES:
        return SCORES[color].values(s)
    return s.dataset.values(color if color in s.dataset.variables else color.removeprefix(OF_THE_DATA))


@color_score("sigma", "σ")
def _sigma(s: "Snapshot") -> Column:
    return s.graph.calibration.sigma


@color_score("distance", "Distance in the data")
def _distance(s: "Snapshot") -> Column:
    return s.row(s.inspected).distance
