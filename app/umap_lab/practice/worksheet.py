"""Exercises on paper, and their key. Each is one HTML file that needs nothing else."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from umap_lab.core.types import InputError
from umap_lab.figures.points import map_of, source_graph
from umap_lab.figures.svg import svg
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice import sets
from umap_lab.practice.answers import Choice
from umap_lab.practice.exercise import Exercise
from umap_lab.practice.kinds import KINDS
from umap_lab.teaching.templates import ASSETS, render

MOST_EXERCISES = 200  # on one sheet,
MOST_IN_ALL = 6000  # and on a class's sheets together
FIGURE = (300, 185)
FONTS = {"Inter": "inter.woff2", "STIX Two Math": "stix-two-math.woff2"}


@dataclass(frozen=True)
class Entry:
    number: int
    title: str
    exercise: Exercise

    @property
    def short_answer(self) -> str:
        """A choice goes by its place, since its wording would fill a line of the compact key."""
        form, answer = self.exercise.form, self.exercise.answer
        if isinstance(form, Choice):
            return f"box {form.options.index(answer) + 1}"
        return self.exercise.written(answer)

    def figure(self, solved: bool) -> Markup:
        exercise = self.exercise
        s = Snapshot(exercise.solved if solved else exercise.settings)
        edges = solved or "edges" not in exercise.hidden
        if "map" not in exercise.views:
            return svg(source_graph(s, exercise.pair, edges), *FIGURE)
        drawing = map_of(s, exercise.pair, spokes=False)
        drawing.x_label, drawing.y_label = "map x", "map y"
        return svg(drawing, *FIGURE)


@dataclass(frozen=True)
class Sheet:
    seed: str
    name: str  # Of the student; without one, the sheet has a line for it.
    entries: list[Entry]


def sheet_and_key(seed: str, count: int) -> tuple[str, str]:
    """One seed's sheet, and a key that works each answer out."""
    sheets = [_sheet(seed, "", count)]
    return _page("sheet", sheets), _page("worked", sheets)


def class_sheets_and_key(students: Sequence[tuple[str, str]], count: int) -> tuple[str, str]:
    """A sheet for each seed and name, each from a new page, and one key with the answers alone."""
    if len(students) * count > MOST_IN_ALL:
        raise InputError(
            f"{len(students):,} sheets of {count} exercises are more than {MOST_IN_ALL:,} exercises, "
            "which is the limit. Lower --count, or split the roster."
        )
    sheets = [_sheet(seed, name, count) for seed, name in students]
    return _page("sheet", sheets), _page("compact", sheets)


def _sheet(seed: str, name: str, count: int) -> Sheet:
    seed = sets.read_seed(seed)
    if not 1 <= count <= MOST_EXERCISES:
        raise InputError(f"A worksheet holds from 1 to {MOST_EXERCISES} exercises, not {count}.")
    entries = []
    for number in range(1, count + 1):
        kind, round_ = sets.place_of(number)
        entries.append(Entry(number, KINDS[kind].title, sets.exercise(seed, kind, round_)))
    return Sheet(seed, name, entries)


def _page(form: Literal["sheet", "worked", "compact"], sheets: list[Sheet]) -> str:
    fonts = {
        family: base64.b64encode((ASSETS / "fonts" / name).read_bytes()).decode()
        for family, name in FONTS.items()
    }
    return render("worksheet", page=form, sheets=sheets, fonts=fonts)
