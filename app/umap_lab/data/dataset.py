"""A table of source points."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from umap_lab.core.distances import Metric
from umap_lab.core.graph import check_points
from umap_lab.core.types import Floats, Indices, InputError, Points, dense
from umap_lab.data.notation import quoted
from umap_lab.data.results import Results

HAND_SIZED = 16  # Up to this many points, the page labels and tabulates every one.
OWN = "own"  # The name of all data that a user brings, so that no link carries a file's name
SPRITES_PER_ROW = 60

Result = TypeVar("Result")
Column = NDArray[Any]  # One value for each point: floats with NaN for none, or strings with "" for none


def numbered(count: int, prefix: str = "") -> tuple[str, ...]:
    """Names for rows or columns that come without any."""
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def is_text(column: Column) -> bool:
    return column.dtype.kind != "f"


@dataclass(frozen=True, eq=False)
class Measured:
    """Named features, such as the genes behind principal components. A zero means that none was found."""

    names: tuple[str, ...]
    values: Points


@dataclass(frozen=True, eq=False)
class OwnMap:
    """Positions that were made elsewhere, with settings that we do not know."""

    name: str
    positions: Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str  # What links and lesson files call it
    label: str  # What the page calls it
    points: Points
    ids: tuple[str, ...]
    features: tuple[str, ...]
    classes: tuple[str, ...] | None = None  # One label for each point, or "" for a point without one
    note: str = ""  # What it is and whose it is, in a sentence or two
    picture: tuple[int, int] | None = None  # Rows and columns, where the features are pixels
    opens_with: Mapping[str, object] = field(default_factory=dict)  # The settings under which its note holds
    class_column: str = "label"  # What the classes are called, such as "species"
    columns: Mapping[str, Column] = field(default_factory=dict)  # They color a map, and never shape it.
    measured: Measured | None = None  # Where the features are principal components, what they were made of
    own_map: OwnMap | None = None
    sprites: str | None = None  # An asset with every point's picture: the tile numbered by its id, row by row
    is_distances: bool = False  # If so, row i of the points holds the distances from point i to every point.

    def __post_init__(self) -> None:
        check_points(self.points, "precomputed" if self.is_distances else "euclidean")
        if len(set(self.ids)) != len(self):
            raise InputError("Each point needs an id of its own.")
        if isinstance(self.points, np.ndarray):
            self.points.flags.writeable = False

    def __getstate__(self) -> dict[str, Any]:
        """What is remembered stays in the process that computed it."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    def __len__(self) -> int:
        return self.points.shape[0]

    @property
    def hand_sized(self) -> bool:
        return len(self) <= HAND_SIZED

    @property
    def usual_metric(self) -> Metric:
        """How its distances are measured, unless the user says otherwise."""
        return cast(Metric, self.opens_with.get("metric", "euclidean"))

    def row(self, point: str) -> int:
        """The row of the point with this id."""
        if point not in self._rows:
            raise InputError(
                f"{self.label} has no point {point[:40]!r}; its ids run from {self.ids[0]} to {self.ids[-1]}."
            )
        return self._rows[point]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {point: row for row, point in enumerate(self.ids)}

    @property
    def named_features(self) -> Measured:
        """The features that tell a reader most: the measured ones if there are any, and else the points'."""
        return self.measured or Measured(self.features, self.points)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """Every name that `values` takes: the classes, other columns, measured features and features."""
        classes = [self.class_column] if self.classes else []
        measured = self.measured.names if self.measured else ()
        return tuple(dict.fromkeys([*classes, *self.columns, *measured, *self.features]))

    def values(self, name: str) -> Column:
        """Each point's value of one of the `variables`."""
        if self.classes and name == self.class_column:
            return np.array(self.classes)
        if name in self.columns:
            return self.columns[name]
        for table in (self.named_features, Measured(self.features, self.points)):
            if name in table.names:
                return dense(table.values[:, [table.names.index(name)]]).ravel().astype(float)
        raise InputError(f"{self.label} has no feature or column {quoted(name)}.")

    def take(self, rows: Indices) -> "Dataset":
        """The same data with only these rows, in this order."""
        ids = tuple(self.ids[row] for row in rows)
        return replace(
            self,
            points=self.points[np.ix_(rows, rows)] if self.is_distances else self.points[rows],
            ids=ids,
            features=ids if self.is_distances else self.features,
            classes=self.classes and tuple(self.classes[row] for row in rows),
            columns={name: column[rows] for name, column in self.columns.items()},
            measured=self.measured and replace(self.measured, values=self.measured.values[rows]),
            own_map=self.own_map and replace(self.own_map, positions=self.own_map.positions[rows]),
        )

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Compute a result once for all learners. It is kept on the data, and so goes when an upload goes."""
        return self._results.remember(key, compute)

    @cached_property
    def _results(self) -> Results:
        return Results([self, *vars(self).values()])


def matching(names: Iterable[str], typed: str, most: int = 12) -> list[str]:
    """The names that contain what was typed, in any case. Those that equal it or begin with it come first."""
    wanted = typed.strip().casefold()
    found = [name for name in names if wanted in name.casefold()]
    found.sort(key=lambda name: (name.casefold() != wanted, not name.casefold().startswith(wanted)))
    return found[:most]
