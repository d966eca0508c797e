"""A seed's exercises on paper, and their worked key. Each is one HTML file that needs nothing else."""

import base64
from dataclasses import dataclass

from markupsafe import Markup

from umap_lab.core.types import InputError
from umap_lab.figures.points import map_of, source_graph
from umap_lab.figures.svg import svg
from umap_lab.lab.snapshot import Snapshot
from umap_lab.practice import sets
from umap_lab.practice.exercise import Exercise
from umap_lab.practice.kinds import KINDS
from umap_lab.teaching.templates import ASSETS, render

MOST_EXERCISES = 200
FIGURE = (300, 185)
FONTS = {"Inter": "inter.woff2", "STIX Two Math": "stix-two-math.woff2"}


@dataclass(frozen=True)
class Entry:
    number: int
    title: str
    exercise: Exercise

    def figure(self, solved: bool) -> Markup:
        exercise = self.exercise
        s = Snapshot(exercise.solved if solved else exercise.settings)
        edges = solved or "edges" not in exercise.hidden
        if "map" not in exercise.views:
            return svg(source_graph(s, exercise.pair, edges), *FIGURE)
        drawing = map_of(s, exercise.pair, spokes=False)
        drawing.x_label, drawing.y_label = "map x", "map y"
        return svg(drawing, *FIGURE)


def sheet_and_key(seed: str, count: int) -> tuple[str, str]:
    seed = sets.read_seed(seed)
    if not 1 <= count <= MOST_EXERCISES:
        raise InputError(f"A worksheet holds from 1 to {MOST_EXERCISES} exercises, not {count}.")
    entries = [
        Entry(number, KINDS[kind].title, sets.exercise(seed, kind, round_))
        for number, (kind, round_) in enumerate(map(sets.place_of, range(1, count + 1)), 1)
    ]
    fonts = {
        family: base64.b64encode((ASSETS / "fonts" / name).read_bytes()).decode()
        for family, name in FONTS.items()
    }
    sheet, key = (
        render("worksheet", seed=seed, entries=entries, fonts=fonts, key=key) for key in (False, True)
    )
    return sheet, key
