"""The settings that are made on a picture, read from a link, a lesson file or a page, and written as text."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted, read_number
from umap_lab.lab import needs
from umap_lab.lab.allowed import Range
from umap_lab.lab.what_if import Rows, read_rows, write_numbers, write_rows

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings

Layout = tuple[tuple[float, float], ...]
BITS = "bits:"
LONGEST_SPANS = 500  # characters
FARTHEST = 1000  # from the origin that a point can be placed


def _read_points(_: "Settings", given: object) -> Rows | None:
    if isinstance(given, str):
        return read_rows(given) if given else None
    if given is None or isinstance(given, tuple):
        return given
    raise InputError("Points are written like P1:0,1,2;P2:3,4,5.")


def _read_retired(_: "Settings", given: object) -> int:
    return int(Range(0, 10**9).read("Retired names", given))


def _read_layout(settings: "Settings", given: Any) -> Layout | None:
    """One x and y for each point: as pairs, or as text such as `0,1;2,3`."""
    if given is None or (isinstance(given, str) and not given):
        return None
    if not needs.HAND_LAYOUT(settings):
        raise InputError(f"A layout needs {needs.HAND_LAYOUT.words}.")
    if isinstance(given, str):
        given = [[read_number(number) for number in pair.split(",")] for pair in given.split(";")]
    count = len(settings.prepared.fitted)
    try:
        positions = np.array(given, dtype=float)
    except (TypeError, ValueError):
        positions = np.empty(0)
    if positions.shape != (count, 2):
        raise InputError(f"A layout needs an x and a y for each of the {count} points.")
    if not (np.abs(positions) <= FARTHEST).all():
        raise InputError(f"Each x and y of a layout must be from −{FARTHEST} to {FARTHEST}.")
    return tuple((x, y) for x, y in positions.tolist())


def _read_selection(settings: "Settings", given: Any) -> tuple[int, ...]:
    """Rows counted from 0, as numbers or as text such as `0-4,9`; or a list of ids and labels."""
    count = len(settings.prepared.fitted)
    if isinstance(given, str):
        return _read_bits(given, count) if given.startswith(BITS) else _read_spans(given, count)
    if given is None:
        return ()
    if not isinstance(given, Sequence | np.ndarray):
        raise InputError("A selection is a list of points.")
    if len(given) and all(isinstance(name, str) for name in given):
        return _rows_named(settings, set(given))
    if not len(given):
        return ()
    are_whole = all(issubclass(kind, int | np.integer) for kind in set(map(type, given)))
    if not are_whole or min(given) < 0 or max(given) >= count:
        raise InputError(f"Selected rows must be whole numbers from 0 to {count - 1}.")
    return tuple(np.flatnonzero(np.bincount(given)).tolist())


def _rows_named(settings: "Settings", names: set[str]) -> tuple[int, ...]:
    """A name is a point's id, or else a label that stands for all of its points."""
    dataset = settings.prepared.fitted
    classes = dataset.classes or [""] * len(dataset)
    labels = names.difference(dataset.ids)
    if unknown := labels.difference(classes):
        raise InputError(f"{dataset.label} has no point or label {quoted(min(unknown))}.")
    return tuple(row for row, name in enumerate(dataset.ids) if name in names or classes[row] in labels)


def _read_spans(text: str, count: int) -> tuple[int, ...]:
    chosen = np.zeros(count, dtype=bool)
    for span in filter(None, text.split(",")):
        ends = re.fullmatch(r"\s*([0-9]{1,9})(?:-([0-9]{1,9}))?\s*", span)
        if not ends or not int(ends[1]) <= int(ends[2] or ends[1]) < count:
            raise InputError(f"{quoted(span)} is not a row or a span of rows from 0 to {count - 1}.")
        chosen[int(ends[1]) : int(ends[2] or ends[1]) + 1] = True
    return tuple(np.flatnonzero(chosen).tolist())


def _read_bits(text: str, count: int) -> tuple[int, ...]:
    try:
        packed = np.frombuffer(urlsafe_b64decode(text.removeprefix(BITS)), dtype=np.uint8)
    except ValueError:
        raise InputError("The selection is cut short or garbled.") from None
    rows = np.flatnonzero(np.unpackbits(packed))
    if (rows >= count).any():
        raise InputError(f"Selected rows must be from 0 to {count - 1}.")
    return tuple(rows.tolist())


def _write_selection(selection: tuple[int, ...]) -> str:
    """Thousands of scattered rows would make a link too long to open, so they are written as one bit each."""
    spans = _write_spans(selection)
    if len(spans) <= LONGEST_SPANS:
        return spans
    return BITS + urlsafe_b64encode(np.packbits(np.bincount(selection)).tobytes()).decode()


def _write_spans(selection: tuple[int, ...]) -> str:
    rows = np.array(selection)
    begins_span = np.diff(rows, prepend=-2) > 1
    ends_span = np.roll(begins_span, -1)
    spans = zip(rows[begins_span].tolist(), rows[ends_span].tolist(), strict=True)
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in spans)


@dataclass(frozen=True)
class Form:
    read: Callable[["Settings", Any], Any]
    write: Callable[[Any], str]


FORMS = {
    "points": Form(_read_points, write_rows),
    "retired": Form(_read_retired, str),
    "layout": Form(_read_layout, lambda layout: ";".join(map(write_numbers, layout))),
    "selection": Form(_read_selection, _write_selection),
    "rival": Form(_read_selection, _write_selection),
}
