"""The findings on a map, with their figures, as one HTML file that needs nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from markupsafe import Markup

from umap_lab.core.checks import links
from umap_lab.core.checks.islands import map_width
from umap_lab.core.types import Flags, Floats, Indices
from umap_lab.data.notation import listed
from umap_lab.figures.coloring import Coloring, by_label, by_values
from umap_lab.figures.drawing import Dot, Key
from umap_lab.figures.palette import RAMP
from umap_lab.figures.points import cloud_of
from umap_lab.figures.svg import svg
from umap_lab.lab.assessment import DESCRIBED, Assessment
from umap_lab.lab.contrast import differing_columns
from umap_lab.lab.diagnostics import dominant_feature
from umap_lab.lab.saved_rows import assessment_of
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import shaping
from umap_lab.lab.verdicts import how_well
from umap_lab.teaching.templates import render

MOST_DRAWN = 10_000  # points in a figure
LIKE_CHANCE = 0.55  # A random map's trustworthiness is about 0.5.
WORST = 10  # points are listed
VERDICTS = {"backed": "backed", "joined": "not backed", "thin": "thin evidence"}


@dataclass(frozen=True)
class Figure:
    title: str
    picture: Markup
    key: Key


def map_report(s: Snapshot, refit: bool) -> str:
    found = assessment_of(s, refit)
    island = found.points["island"].to_numpy()
    described = found.islands.head(DESCRIBED)
    by_island = _by_island(np.where(island <= DESCRIBED, island - 1, -1), list(map(str, described.index)))
    return str(
        render(
            "questions/report",
            s=s,
            found=found,
            origin=_origin(s),
            findings=list(_findings(s, found)),
            figures=list(_figures(s, found)),
            islands=described,
            columns={n: _columns_of(s, island == n) for n in described.index},
            refits=[
                _figure(f"k {each.k}, seed {each.seed}", each.positions, by_island) for each in found.refits
            ],
            first_map=_figure("This map", s.positions, by_island),
            worst=found.points.sort_values(["recall", "trustworthiness"]).head(WORST),
            most_drawn=MOST_DRAWN,
            verdicts=VERDICTS,
            links=links,
            ramp=RAMP,
            share=share,
        )
    )


def share(value: float) -> str:
    """A whole percentage that is never rounded to all or none."""
    if 0.99 < value < 1:
        return "over 99%"
    if 0 < value < 0.01:
        return "under 1%"
    return f"{value:.0%}"


def _origin(s: Snapshot) -> str:
    """How the map was made, as far as we know."""
    settings, own = s.settings, s.dataset.own_map
    if settings["method"] == "given" and own:
        return f"The map ({own.name}) was made elsewhere, so its settings are not known."
    chosen = (f"{label}: {value}." for label, value in shaping(settings).items())
    return " ".join([f"UMAP Lab made the map with {settings.method.title}.", *chosen])


def _findings(s: Snapshot, found: Assessment) -> Iterator[str]:
    scores = found.scores
    yield f"The map keeps {share(scores['recall'])} of each point’s {found.neighbors} nearest neighbors."
    yield f"It keeps the order of distances {how_well(scores['distance_correlation'])}."
    if s.settings["method"] == "given" and scores["trustworthiness"] < LIKE_CHANCE:
        yield "A random map does about as well. Check that the map has the data’s rows, in the same order."
    if len(found.islands) < 2:
        yield "It does not fall into islands."
    else:
        yield f"It shows {len(found.islands):,} islands."
        for verdict, words in (
            ("backed", "The data backs {}."),
            (
                "joined",
                "The data does not back {}: there the points carry on into others, with no clear gap.",
            ),
            ("thin", "The evidence on {} is thin."),
        ):
            if numbers := [str(n) for n in found.islands.index[found.islands["verdict"] == verdict]]:
                yield words.format(f"island{'s' if len(numbers) > 1 else ''} {listed(numbers, 12)}")
    if found.refits:
        yield f"In five refits, the points keep {share(scores['stability'])} of their map neighbors nearby."
    if finding := dominant_feature(s):
        yield str(finding)


def _columns_of(s: Snapshot, inside: Flags) -> list[str]:
    if inside.all():
        return []
    return [f"{name} ({words})" for name, words in differing_columns(s.dataset, inside, ~inside)]


def _figures(s: Snapshot, found: Assessment) -> Iterator[Figure]:
    points, island = found.points, found.points["island"].to_numpy()
    if s.class_names:
        yield _figure(f"By {s.dataset.class_column}", s.positions, by_label(s.class_of, s.class_names, ""))
    verdict_of = np.array([-1, *map(list(VERDICTS).index, found.islands["verdict"])])
    by_verdict = _by_island(verdict_of[island], list(VERDICTS.values()))
    yield _figure("Does the data back each island?", s.positions, by_verdict, island)
    yield _figure("Share of neighbors kept", s.positions, by_values(points["recall"].to_numpy(), "", (0, 1)))
    if found.refits:
        yield _figure(
            "Stability over five refits", s.positions, by_values(points["stability"].to_numpy(), "", (0, 1))
        )


def _by_island(kind: Indices, names: list[str]) -> Coloring:
    """Like labels, but a point without one is on none of these islands."""
    coloring = by_label(kind, names, "")
    entries = (entry if entry.style else replace(entry, name="elsewhere") for entry in coloring.key.entries)
    return replace(coloring, key=Key(entries=tuple(entries)))


def _figure(title: str, positions: Floats, coloring: Coloring, island: Indices | None = None) -> Figure:
    """With `island`, the largest islands carry their numbers."""
    drawn = np.random.default_rng(0).permutation(len(positions))[:MOST_DRAWN]
    drawing = cloud_of(positions[drawn], replace(coloring, style=coloring.style[drawn]), title)
    if island is not None:
        lift = 0.04 * map_width(positions)
        for number in range(1, min(island.max(), DESCRIBED) + 1):
            members = positions[island == number]
            x, y = members[members[:, 1].argmax()]
            drawing.dots.append(Dot(x, y + lift, row=number, name=str(number)))
    return Figure(title, svg(drawing, 520, 440), coloring.key)
