"""How a selection differs in the columns that had no part in the map, such as a batch or a depth."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from umap_lab.core.checks.features import LARGE_EFFECT, effect_sizes, profile
from umap_lab.core.checks.links import FEWEST_POINTS
from umap_lab.core.types import Flags, Indices
from umap_lab.data.dataset import Column, Dataset, is_text
from umap_lab.data.notation import quoted

LARGE_EXCESS = 0.4  # One value's share of the group, less its share of the others


def differing_columns(dataset: Dataset, group: Flags, others: Flags) -> Iterator[tuple[str, str]]:
    """Each column in which the group clearly differs, and how, in words."""
    if min(group.sum(), others.sum()) < FEWEST_POINTS:  # A few points agree in something by chance.
        return
    for name, column in dataset.columns.items():
        if is_text(column):
            words = _commoner_value(*_coded(dataset)[name], group, others)
        else:
            words = _direction(column, group, others)
        if words:
            yield name, words


def _coded(dataset: Dataset) -> dict[str, tuple[NDArray[np.str_], Indices]]:
    """Each text column as its different values, and each point's place among them."""
    texts = {name: column for name, column in dataset.columns.items() if is_text(column)}
    return dataset.remember(
        "coded columns", lambda: {name: np.unique(text, return_inverse=True) for name, text in texts.items()}
    )


def _commoner_value(values: NDArray[np.str_], codes: Indices, group: Flags, others: Flags) -> str:
    here, elsewhere = (
        np.bincount(codes[rows], minlength=len(values)) / rows.sum() for rows in (group, others)
    )
    best = (here - elsewhere).argmax()
    if here[best] - elsewhere[best] < LARGE_EXCESS:
        return ""
    amount = "all" if here[best] == 1 else "mostly" if here[best] > 0.5 else "often"
    return f"{amount} {quoted(str(values[best])) if values[best] else 'blank'}"


def _direction(column: Column, group: Flags, others: Flags) -> str:
    sides = [np.flatnonzero(rows & np.isfinite(column)) for rows in (group, others)]
    if min(map(len, sides)) < 2:
        return ""
    (effect,) = effect_sizes(*(profile(column[:, None], rows) for rows in sides))
    if abs(effect) < LARGE_EFFECT:
        return ""
    return "higher" if effect > 0 else "lower"
