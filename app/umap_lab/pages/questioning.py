"""The actions with which a learner questions a map, in the open lab and in lessons alike."""

from typing import Annotated

import numpy as np
from pydantic import Field

from umap_lab.core.types import InputError
from umap_lab.data.dataset import matching
from umap_lab.data.notation import quoted
from umap_lab.lab.colors import LABEL, OF_THE_DATA, SCORES
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.survey import islands
from umap_lab.pages.page import Outcome, action
from umap_lab.pages.stage_page import StagePage, pick

Typed = Annotated[str, Field(max_length=1000)]
Next = StagePage | Outcome


def rows_named(page: StagePage, text: str) -> list[int]:
    """The one row with just this name, or else all whose names contain it."""
    ids = page.settings.prepared.fitted.ids
    if not text.strip():
        raise InputError("Type a part of a row’s name.")
    names = [text.strip()] if text.strip() in ids else matching(ids, text, most=len(ids))
    if not names:
        raise InputError(f"No row has {quoted(text)} in its name. The names look like {quoted(ids[0])}.")
    found = set(names)
    return [row for row, name in enumerate(ids) if name in found]


@action
def find_row(page: StagePage, text: Typed) -> Next:
    """Inspect the row that is meant. If several could be, select them all."""
    rows = rows_named(page, text)
    return pick(page, rows[0]) if len(rows) == 1 else page.changed({"selection": rows, "marks": "no"})


@action
def compare_with_row(page: StagePage, text: Typed) -> Next:
    rows = rows_named(page, text)
    if len(rows) > 1:
        raise InputError(f"{len(rows):,} rows have {quoted(text)} in their names. Type more of the name.")
    return page.changed({"rival": rows})


@action
def point_at(page: StagePage, row: int) -> Next:
    """While the map is colored by distance in the data, the color follows the pointer."""
    return pick(page, row) if page.settings["color"] == "distance" else page


@action
def select_label(page: StagePage, label: int) -> Next:
    return page.changed({"selection": _rows_labelled(page, label), "marks": "no"})


@action
def compare_with_label(page: StagePage, label: int) -> Next:
    return page.changed({"rival": _rows_labelled(page, label)})


def _rows_labelled(page: StagePage, label: int) -> list[int]:
    s = Snapshot(page.settings)
    if not 0 <= label < len(s.class_names):
        raise InputError("That label is no longer in the data.")
    return np.flatnonzero(s.class_of == label).tolist()


@action
def select_island(page: StagePage, island: int) -> Next:
    island_of = islands(Snapshot(page.settings))
    if not 0 <= island <= island_of.max():
        raise InputError("That island is no longer on the map.")
    return page.changed({"selection": np.flatnonzero(island_of == island).tolist(), "marks": "no"})


@action
def keep_for_comparison(page: StagePage) -> Next:
    """Make the selection the second group, so that the next selection is set against it."""
    if not page.settings["selection"]:
        return page
    return page.changed({"rival": list(page.settings["selection"]), "selection": []})


@action
def forget_comparison(page: StagePage) -> Next:
    return page.changed({"rival": []})


@action
def clear_selection(page: StagePage) -> Next:
    return page.changed({"selection": [], "rival": []})


@action
def color_by(page: StagePage, variable: Typed) -> Next:
    """Color by a feature or column, even if a score has the same name."""
    is_shadowed = variable == LABEL or variable in SCORES
    return page.changed({"color": OF_THE_DATA + variable if is_shadowed else variable})
