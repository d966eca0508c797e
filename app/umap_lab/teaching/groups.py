"""The points that a lesson names, and how well a learner's pick or lasso matches them."""

import operator
from collections.abc import Sequence

import numpy as np

from umap_lab.core.types import Indices, InputError
from umap_lab.data.dataset import Dataset, is_text
from umap_lab.data.notation import quoted
from umap_lab.teaching.lesson import Comparison, Group
from umap_lab.teaching.mistakes import check_name

SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def rows_of(group: Group, dataset: Dataset) -> Indices:
    inside = np.ones(len(dataset), dtype=bool)
    if group.points:
        inside &= np.isin(np.arange(len(dataset)), [dataset.row(point) for point in group.points])
    if group.labels:
        for label in group.labels:
            check_name("label", label, sorted(set(dataset.classes or ())))
        inside &= np.isin(dataset.classes or (), group.labels)
    for comparison in group.where:
        inside &= _fits(comparison, dataset)
    return np.flatnonzero(inside)


def overlap(rows: Sequence[int], group: Indices) -> tuple[float, float]:
    """The share of the rows that are in the group, and the share of the group that is among the rows."""
    shared = len(np.intersect1d(rows, group))
    return shared / len(rows), shared / max(1, len(group))


def _fits(comparison: Comparison, dataset: Dataset) -> np.ndarray:
    name, sign, value = comparison
    check_name("column or feature", str(name), dataset.variables)
    column = dataset.values(str(name))
    if is_text(column) != isinstance(value, str):
        holds = "text" if is_text(column) else "numbers"
        raise InputError(f"{quoted(name)} holds {holds}, which cannot be compared with {quoted(value)}.")
    return SIGNS[sign](column, value)
