"""Decides what each column is for, where the user has not said."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

import numpy as np

from umap_lab.data.choices import Choices, Role
from umap_lab.data.table import headings
from umap_lab.data.table.cells import is_missing, mostly_numbers
from umap_lab.data.table.table import Table

Kind = Literal["numbers", "codes", "text", "empty"]  # Only "numbers" measure anything.

MOST_LABELS = 50  # A column with more different values is the label only when its heading says so.


def picked_roles(table: Table, choices: Choices) -> dict[str, Role]:
    return {table.find(name): role for name, role in choices.roles.items()}


def find_roles(table: Table, choices: Choices) -> dict[str, Role]:
    """The role of every column and matrix, in the table's order."""
    roles = picked_roles(table, choices)
    kinds = {name: kind_of(table, name) for name in table.columns if name not in roles}
    numbers = [name for name, kind in kinds.items() if kind == "numbers"]
    maps = _maps(table, [*numbers, *(name for name in table.matrices if name not in roles)])
    in_a_map = {name for names in maps for name in names}
    measures = [name for name in numbers if name not in in_a_map and name not in table.attached]
    features = _features(table, measures, roles)
    if not features and "feature" not in roles.values():
        features = maps.pop(0) if maps else measures  # There is nothing else to measure distances on.
    roles |= dict.fromkeys(features, "feature")
    axes = maps[0] if maps and choices.map is None else [*map(table.find, choices.map or ())]
    roles |= dict.fromkeys(axes, "map")
    # AnnData's raw genes are still zero where none was found, so they tell more than scaled ones.
    genes = next(
        (name for name in ("raw", "X") if name in table.matrices and roles.get(name) != "ignored"), None
    )
    if genes and genes not in roles:
        roles[genes] = "measured"

    names = {name: table.texts(name).tolist() for name, kind in kinds.items() if kind in ("codes", "text")}
    if choices.id is None and (found := _likely_id(names)):
        roles[found] = "id"
        del names[found]
    if choices.label is None and (found := _likely_label(names)):
        roles[found] = "label"
    others: dict[str, Role] = {name: "color" for name, kind in kinds.items() if kind != "empty"}
    ordered = {
        name: roles.get(name) or others.get(name, "ignored") for name in (*table.matrices, *table.columns)
    }
    for name in axes:  # The map's x comes before its y, wherever they stand in the table.
        ordered[name] = ordered.pop(name)
    return ordered


def kind_of(table: Table, name: str) -> Kind:
    column = table.columns[name]
    if column.dtype.kind == "U":  # The file itself says that these are categories.
        return "text"
    if column.dtype == object:
        cells = [cell for cell in map(str, column) if not is_missing(cell)]
        if not mostly_numbers(cells):
            return "text" if cells else "empty"
        if all(re.fullmatch(r"\s*0\d\d+\s*", cell) for cell in cells[:3]):
            return "codes"
    elif np.isnan(column).all():
        return "empty"
    if name == table.row_names or headings.ID.fullmatch(name) or headings.names_groups(name):
        has_fractions = any(re.search(r"[.,]\d*[1-9]", text) for text in set(table.texts(name)))
        return "numbers" if has_fractions else "codes"
    # In a small table, or under a heading such as x, 1, 2, 3 may well be measured.
    may_count = name == next(iter(table.columns)) and len(table.columns) > 2 and len(column) >= 10
    if may_count and not headings.COORDINATE.fullmatch(name) and are_row_numbers(table.texts(name).tolist()):
        return "codes"
    return "numbers"


def are_row_numbers(texts: Sequence[str]) -> bool:
    return any(all(text == str(count) for count, text in enumerate(texts, first)) for first in (0, 1))


def _maps(table: Table, names: list[str]) -> list[list[str]]:
    """Each map, as one matrix or as two columns. UMAP's come first, and X_umap before X_umap_old."""
    axes = defaultdict(list)
    for name in sorted(names):
        if name in table.matrices:
            if len(table.matrices[name].names) == 2 and headings.MAP_AXIS.match(name):
                axes[name] = [name]
        elif found := headings.MAP_AXIS.fullmatch(name):
            axes[found["method"].lower()].append(name)
    # With more axes than a picture can have, an embedding is meant as features.
    maps = [group[:2] for group in axes.values() if len(group) in (2, 3) or group[0] in table.matrices]
    third_axes = [group[2:] for group in axes.values() if len(group) == 3]
    maps.sort(key=lambda group: ("umap" not in group[0].lower(), len(group[0])))
    return maps + third_axes


def _features(table: Table, numbers: list[str], picked: dict[str, Role]) -> list[str]:
    """Principal components, or a column of vectors, stand for a whole row. Nothing else joins them."""
    if any(picked.get(name) == "feature" for name in table.matrices):
        return []
    components = [name for name in numbers if headings.COMPONENT.fullmatch(name)]
    widths = {name: len(matrix.names) for name, matrix in table.matrices.items() if name not in picked}
    if usual := [name for name in table.usual_features if name in widths]:
        return usual[:1]
    if len(components) > 1:
        return components
    if widths and (max(widths.values()) > 3 or not numbers):
        return [max(widths, key=widths.__getitem__)]
    return [name for name in numbers if not headings.DEPTH.fullmatch(name)]


def _likely_id(names: dict[str, list[str]]) -> str | None:
    """A column whose values all differ: one that is headed like an id, or else the first."""
    unique = [
        name
        for name, texts in names.items()
        if len(set(texts) - {""}) == len(texts)
        and not (headings.LABEL.fullmatch(name) or headings.CLUSTER.fullmatch(name))
    ]
    return min(unique, key=lambda name: not headings.ID.fullmatch(name), default=None)


def _likely_label(names: dict[str, list[str]]) -> str | None:
    """A column that is headed like a label or a clustering, or else the one that forms the fewest groups."""
    headed = [
        name for pattern in (headings.LABEL, headings.CLUSTER) for name in names if pattern.fullmatch(name)
    ]
    groups = {}
    for name, texts in names.items():
        count = sum(not is_missing(text) for text in set(texts))
        if 1 < count <= min(MOST_LABELS, sum(map(bool, texts)) - 1) and not headings.ID.fullmatch(name):
            groups[name] = count
    return headed[0] if headed else min(groups, key=groups.__getitem__, default=None)
