"""Matches a second table, of coordinates or of names and labels, to the rows of the first."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from umap_lab.core.types import Floats, Indices, InputError
from umap_lab.data.assembly import ids_of, map_of
from umap_lab.data.choices import AUTOMATIC, Choices, having
from umap_lab.data.dataset import Measured
from umap_lab.data.notation import quoted
from umap_lab.data.spreadsheet import inert
from umap_lab.data.table.roles import are_row_numbers, find_roles
from umap_lab.data.table.table import Table, distinct_names

ABSENT = -1


def matching_rows(ids: Sequence[str], table: Table, may_lack: bool = False) -> tuple[Indices, str]:
    """For each id, its row in the second table; and how they were matched, in words."""
    id_columns = having(find_roles(table, AUTOMATIC), "id")
    theirs = ids_of(table, id_columns)
    rows_by_id = {inert(name): row for row, name in enumerate(theirs)}  # We write the id =a as '=a.
    rows = np.array([rows_by_id.get(inert(name), ABSENT) for name in ids])
    lacking = np.flatnonzero(rows == ABSENT)
    # pandas and R number the rows that they write, under no heading. Such numbers need not be ids.
    only_counts = id_columns == [table.row_names] and are_row_numbers(theirs)
    if only_counts and sorted(theirs) == sorted(ids) and theirs != list(ids):
        raise InputError(
            f"{table.name} numbers its rows, and the data has the same numbers in another order. To match "
            "the rows by these numbers, head that column “id”. To match them by order, leave it out."
        )
    if id_columns and (not len(lacking) or (may_lack and len(ids) - len(lacking) == len(theirs))):
        return rows, "by id"
    is_shuffled = all(map(str.isdigit, theirs)) and sorted(theirs, key=int) != theirs
    if not are_row_numbers(theirs) and (is_shuffled or not are_row_numbers(ids)):
        raise InputError(
            f"{table.name} has no row for {len(lacking):,} of the {len(ids):,} points, such as "
            f"{quoted(ids[lacking[0]])}; its own ids look like {quoted(theirs[0])}. Give both files the same "
            "ids, or leave the ids out of this one to match the rows by order."
        )
    if len(theirs) != len(ids):
        raise InputError(
            f"{table.name} has {len(theirs):,} rows and the data has {len(ids):,}. "
            "To be matched by order, they need the same rows."
        )
    return np.arange(len(ids)), "by order"


def matched_map(ids: Sequence[str], table: Table, may_lack: bool = False) -> tuple[Floats, str]:
    """The coordinates of each id, with NaN for one that the table lacks; and a sentence for the report."""
    roles = find_roles(table, AUTOMATIC)
    numbers = having(roles, "feature")
    plane = sorted((name for name in numbers if name.lower() in ("x", "y")), key=str.lower)
    positions = map_of(table, having(roles, "map") or (plane if len(plane) == 2 else numbers))
    rows, how = matching_rows(ids, table, may_lack)
    if len(positions) > len(ids):
        raise InputError(
            f"{table.name} has {len(positions):,} rows and the data has {len(ids):,}, so it maps other data."
        )
    positions = np.where((rows == ABSENT)[:, None], np.nan, positions[rows])
    return positions, f"The rows of {table.name} are matched {how}."


def own_ids(table: Table, choices: Choices) -> list[str]:
    """The ids of the first table alone. The user's choices may also name columns of a second one."""
    picked = choices.id and choices.id.casefold() in map(str.casefold, table.columns)
    return ids_of(table, having(find_roles(table, Choices(id=choices.id if picked else None)), "id"))


def _unused(table: Table, names: list[str]) -> list[str]:
    """These names, changed where the table has them already."""
    taken = [*table.columns, *table.matrices]
    return distinct_names([*taken, *names])[len(taken) :]


def with_map(table: Table, ids: Sequence[str], second: Table, choices: Choices) -> tuple[Table, Choices]:
    positions, report = matched_map(ids, second, choices.drop_missing)
    [name] = _unused(table, [second.name])
    matrices = {**table.matrices, name: Measured(("x", "y"), positions)}
    return replace(table, matrices=matrices, report=(*table.report, report)), replace(choices, map=(name,))


def with_columns(table: Table, ids: Sequence[str], second: Table) -> Table:
    rows, how = matching_rows(ids, second)
    repeated = having(find_roles(second, AUTOMATIC), "id") if how == "by id" else []
    added = {name: cells[rows] for name, cells in second.columns.items() if name not in repeated}
    if list(added) == ["Column 1"]:  # One column without a heading names the points or labels them.
        all_differ = len(set(second.texts("Column 1"))) == len(second.lines)
        added = {"name" if all_differ else "label": added["Column 1"]}
    names = _unused(table, list(added))
    return replace(
        table,
        columns={**table.columns, **dict(zip(names, added.values(), strict=True))},
        attached=frozenset(names),
        report=(*table.report, f"The rows of {second.name} are matched {how}."),
    )
