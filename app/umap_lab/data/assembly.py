"""Makes the data set of a table whose columns have their roles, and says what was read as what."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
from scipy.sparse import hstack, issparse

from umap_lab.core.types import Floats, InputError, dense
from umap_lab.data import doubts
from umap_lab.data.arrays import as_numbers
from umap_lab.data.choices import Choices, NeedsChoice, Role, having
from umap_lab.data.dataset import OWN, Column, Dataset, Measured, OwnMap, numbered
from umap_lab.data.limits import MAX_VALUES, check_size
from umap_lab.data.notation import counted, listed, quoted
from umap_lab.data.table.cells import is_missing
from umap_lab.data.table.roles import kind_of
from umap_lab.data.table.table import Table, on_lines

MOST_COLORS = 100  # More columns of numbers than this, beside principal components, are what those measure.


def assemble(table: Table, choices: Choices, roles: Mapping[str, Role]) -> tuple[Dataset, list[str]]:
    feature_columns = having(roles, "feature")
    if not feature_columns:
        raise NeedsChoice(f"{table.name} has no column of numbers to use as a feature.", "features", "header")
    features = _matrix(table, feature_columns)
    ids = ids_of(table, having(roles, "id"))
    if choices.distances is not False:
        features = doubts.in_order_of_rows(features, ids)
    named_alike = list(features.names) == ids
    is_distances = doubts.holds_distances(features.values, named_alike, choices.distances)
    positions = map_of(table, having(roles, "map")) if having(roles, "map") else None
    rows, dropped = _complete_rows(table, features, positions, choices.drop_missing)

    colors = {name: _color(table, name) for name in having(roles, "color") if name in table.columns}
    measured = _measured(table, roles, colors)
    label = next(iter(having(roles, "label")), None)
    kept_ids = tuple(ids[row] for row in rows)
    points = features.values[rows] if dropped else features.values
    summary = f"{counted(len(rows), 'row')} and {counted(len(features.names), 'feature')}"
    metric = table.usual_metric if tuple(feature_columns) == table.usual_features[:1] else "euclidean"
    if is_distances:
        summary, metric = f"the distances between {len(rows):,} points", "precomputed"
    data = Dataset(
        OWN,
        table.name,
        points,
        kept_ids,
        features.names,
        tuple(_labels(table, label)[rows].tolist()) if label else None,
        f"A table with {summary}.",
        opens_with={} if metric == "euclidean" else {"metric": metric},
        class_column=label or "label",
        columns={name: column[rows] for name, column in colors.items()},
        measured=measured and Measured(measured.names, measured.values[rows]),
        own_map=None if positions is None else OwnMap(listed(having(roles, "map")), positions[rows]),
        is_distances=is_distances,
    )
    report = [
        f"Read {summary}." if is_distances else f"Read {summary}: {_names(feature_columns)}.",
        *_role_report(data, roles),
        *dropped,
        *table.report,
        *_number_report(table, feature_columns),
        *table.doubts,
        *doubts.cautions(data, "".join(having(roles, "id"))),
    ]
    return data, report


def check_limits(table: Table, roles: Mapping[str, Role]) -> None:
    """The limits are for files. What a program already holds in memory is its own affair."""
    names, rows = having(roles, "feature"), len(table.lines)
    matrices = [table.matrices[name] for name in names if name in table.matrices]
    columns = len(names) - len(matrices)
    features = columns + sum(len(matrix.names) for matrix in matrices)
    stored = columns * rows + sum(matrix.values.size for matrix in matrices)  # Without sparse zeros
    check_size(table.name, rows, features, stored)


def _names(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names], 6)


def _matrix(table: Table, names: list[str]) -> Measured:
    """These columns and matrices side by side. If one is sparse, so is the whole."""
    matrices = [table.matrices[name] for name in names if name in table.matrices]
    columns = [name for name in names if name in table.columns]
    features = (*(feature for matrix in matrices for feature in matrix.names), *columns)
    parts = [as_numbers(matrix.values) for matrix in matrices]
    if columns:
        parts.append(np.column_stack([table.numbers(name) for name in columns]))
    if len(parts) == 1:
        return Measured(features, parts[0])
    return Measured(features, as_numbers(hstack(parts)) if any(map(issparse, parts)) else np.hstack(parts))


def map_of(table: Table, names: list[str]) -> Floats:
    coordinates = _matrix(table, names) if names else Measured((), np.empty(0))
    if len(coordinates.names) != 2:
        found = f"{len(coordinates.names)}: {_names(names)}" if names else "none"
        raise InputError(f"A map has two coordinates, but {table.name} gives {found}.")
    positions = dense(coordinates.values)
    if np.isinf(positions).any():
        raise InputError(f"The map in {_names(names)} has a coordinate that is not finite.")
    return positions


def ids_of(table: Table, columns: list[str]) -> list[str]:
    """Without a column of ids, the rows are numbered. Dropped rows keep their numbers."""
    if not columns:
        return list(numbered(len(table.lines)))
    rows: dict[str, int] = {}
    for row, text in enumerate(table.texts(columns[0])):
        if not text or text in rows:
            lines = on_lines(table.lines[[rows[text], row] if text else [row]].tolist(), table.line_word)
            cause = f"{lines} both have {quoted(text)}" if text else f"{lines} is empty"
            raise NeedsChoice(f"Column {quoted(columns[0])} cannot give the ids: {cause}.", "id")
        rows[text] = row
    return list(rows)


def _complete_rows(
    table: Table, features: Measured, positions: Floats | None, drop: bool
) -> tuple[np.ndarray, list[str]]:
    """The rows that have every feature and coordinate, and a sentence about the others."""
    missing = features.values != features.values  # Only NaN differs from itself, dense or sparse.
    incomplete = missing.sum(axis=1) > 0
    places = [quoted(features.names[column]) for column in np.flatnonzero(missing.sum(axis=0))]
    if positions is not None and np.isnan(positions).any():
        incomplete |= np.isnan(positions).any(axis=1)
        places.append("your map")
    complete = np.flatnonzero(~incomplete)
    if not places:
        return complete, []
    where = f"{on_lines(table.lines[incomplete].tolist(), table.line_word)}, in {listed(places)}"
    if len(complete) < 3:
        raise NeedsChoice(f"Values are missing on {where}, which leaves under 3 complete rows.", "ignore")
    if not drop:
        raise NeedsChoice(f"Values are missing on {where}.", "drop_missing", "ignore")
    return complete, [f"Dropped {counted(int(incomplete.sum()), 'row')} with missing values: {where}."]


def _labels(table: Table, name: str) -> Column:
    return np.array(["" if is_missing(text) else text[:200] for text in table.texts(name)])


def _color(table: Table, name: str) -> Column:
    """A stray word need not stop a reading here, as it would among the features."""
    if kind_of(table, name) == "numbers":
        with suppress(InputError):
            return table.numbers(name)
    return _labels(table, name)


def _measured(table: Table, roles: Mapping[str, Role], colors: dict[str, Column]) -> Measured | None:
    """The features behind principal components. Columns that become such are taken out of `colors`."""
    for name in having(roles, "measured"):
        if (matrix := table.matrices[name]).values.size <= MAX_VALUES:
            return Measured(matrix.names, as_numbers(matrix.values))
    numbers = [
        name for name, column in colors.items() if column.dtype == float and not np.isnan(column).any()
    ]
    if len(numbers) <= MOST_COLORS:
        return None
    return Measured(tuple(numbers), np.column_stack([colors.pop(name) for name in numbers]))


def _role_report(data: Dataset, roles: Mapping[str, Role]) -> Iterator[str]:
    ids = having(roles, "id")
    yield f"Ids come from {_names(ids)}." if ids else "Rows are numbered from 1."
    yield f"Labels come from {quoted(data.class_column)}." if data.classes else "There are no labels."
    if data.classes and "" in data.classes:
        yield f"There is no label for {counted(data.classes.count(''), 'row')}."
    if data.own_map:
        yield f"Your map comes from {_names(having(roles, 'map'))}."
    if data.measured:
        yield f"{counted(len(data.measured.names), 'measured feature')} can color the map."
    elif having(roles, "measured"):
        yield f"{_names(having(roles, 'measured'))} is left out: it has over {MAX_VALUES:,} values."
    if data.columns:
        yield f"Used only for color: {_names(list(data.columns))}."
    if ignored := having(roles, "ignored"):
        yield f"Ignored: {_names(ignored)}."


def _number_report(table: Table, names: list[str]) -> Iterator[str]:
    if table.mark == ",":
        yield "The decimal mark is a comma."
    units = {name: table.unit(name) for name in names if name in table.columns}
    if removed := [f"{unit} in {quoted(name)}" for name, unit in units.items() if unit]:
        yield f"Units are left off: {listed(removed)}."
