"""The small picture on each card. A quantity names its picture; `PICTURES` holds them by that name."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from umap_lab.core.types import dense
from umap_lab.figures import curves, forces, points
from umap_lab.figures.drawing import ACCENT, INK, SOURCE, Cloud, Dot, Drawing, Label, Line, curve, faded
from umap_lab.lab import needs
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES, look_up
from umap_lab.lab.quantities.by_hand import worst_pair
from umap_lab.lab.quantities.instruments import rival_row
from umap_lab.lab.quantities.layout import closest
from umap_lab.lab.snapshot import Snapshot

Picture = Callable[[Snapshot, list[int], Ref], Drawing]
MOST_DOTS = 300


def points_of(s: Snapshot, ref: Ref) -> list[int]:
    """The point or pair that a number is about."""
    if ref.name == "closest_pair":
        return list(closest(s))
    if ref.name == "worst_pair_loss":
        return list(worst_pair(s))
    return [n for kind, n in zip(QUANTITIES[ref.name].kinds, ref.args, strict=True) if kind == "point"]


def picture_of(s: Snapshot, ref: Ref) -> Drawing | None:
    s, draw = s.at_step(ref.step), PICTURES.get(QUANTITIES[ref.name].picture)
    if draw is None:
        return None
    # Cards of many settings have the same picture, and can share one SVG of it.
    return replace(draw(s, points_of(s, ref), ref), settings=None, plays="")


def _bars(description: str, bars: list[tuple[str, float]], span: float = 0) -> Drawing:
    drawing = Drawing(
        description,
        axes="x",
        x_span=(0, 2 * max(span, *(v for _, v in bars)) or 1),
        y_span=(-len(bars) + 0.5, 0.5),
    )
    for n, (name, value) in enumerate(bars):
        drawing.lines.append(Line([0, value], [-n, -n], color=SOURCE, width=10))
        drawing.labels.append(Label(value, -n, text=name, gap=4, side=(1, 0)))
    return drawing


def _feature(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    i, f = ref.args
    values = dense(
        (s.dataset.points if ref.name == "feature" else s.settings.prepared.features)[:, [f]]
    ).ravel()
    return Drawing(
        f"{s.ids[i]} among all values of {s.dataset.features[f]}",
        [
            *(Dot(x, 0, color=SOURCE, size=7) for x in values[:MOST_DOTS].tolist()),
            curves.ring(float(values[i]), 0),
        ],
        labels=[Label(float(values[i]), 0, text=s.ids[i], gap=10)],
        axes="x",
        x_label=s.dataset.features[f],
        y_span=(-1, 1),
    )


def _gaps(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    gaps = np.abs(np.subtract(*dense(s.features[about])))
    widest = sorted(np.argsort(-gaps)[:4])
    return _bars(
        "The gap in each feature", [(f"gap in {s.feature_names[f]}", float(gaps[f])) for f in widest]
    )


def _union(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    i, j = about
    bars = [look_up(s, part) for part in (Ref("u", (i, j)), Ref("u", (j, i)), Ref("w", (i, j)))]
    drawing = _bars("The two directed weights and their union", bars, span=1)
    drawing.lines[-1].color = INK
    return drawing


def _decay(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    row = s.row(about[0])
    sigma = row.trial_sigma if QUANTITIES[ref.name].picture == "trial" else row.sigma
    return curves.decay_curve(row, sigma, about[1] if len(set(about)) == 2 else None)


def _rival(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    row, weights = s.row(about[0]), rival_row(s, about[0], ref.name.removesuffix("_sum"))
    nearest = sorted(row.others, key=row.distance.__getitem__)[:MOST_DOTS]
    places = {j: (float(row.distance[j]), float(weights[j])) for j in (*nearest, *about[1:])}
    return Drawing(
        f"The weights that {s.ids[row.i]} gives in this way, by distance",
        [
            *(Dot(*places[j], color=SOURCE, size=7) for j in nearest),
            *(curves.ring(*places[j]) for j in about[1:]),
        ],
        labels=[Label(*places[j], text=s.ids[j]) for j in about[1:]],
        x_label="distance d in the data",
        y_label="weight",
        x_span=(0, 0),
        y_span=curves.UNIT,
    )


def _target(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    k = s.settings["neighbors"]
    ks = np.linspace(2, max(16, 1.5 * k), 30)
    dot = Dot(k, float(np.log2(k)), color=ACCENT)
    return Drawing("log₂ k against k", [dot], [curve(ks, np.log2(ks), SOURCE)], x_label="k", y_span=(0, 1))


def _small(drawing: Drawing) -> Drawing:
    """A card has room for the points and their lines only."""
    drawing = replace(drawing, axes="", ruler=False, x_label="", y_label="")
    drawing.dots = [replace(dot, size=0.7 * dot.size) for dot in drawing.dots]
    drawing.lines = [replace(line, width=0.6 * line.width) for line in drawing.lines]
    if cloud := drawing.cloud:
        every = slice(None, None, -(-len(cloud.places) // MOST_DOTS))
        styles = [(faded(color, 0.45), marker) for color, marker in cloud.styles]
        drawing.cloud = Cloud(cloud.places[every], cloud.style[every], styles, 3)
        drawing.selection = drawing.rival = ()
    return drawing


def _curve(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    apart = [float(s.row(about[0]).map_distance[about[1]])] if len(about) == 2 else []
    return curves.map_curve(s, apart, *apart)


def _pair_loss(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    return curves.pair_loss_curve(*(look_up(s, Ref(name, ref.args))[1] for name in ("w", "q", "pair_loss")))


def calculator_loss(s: Snapshot) -> Drawing:
    return curves.pair_loss_curve(*(look_up(s, Ref(name))[1] for name in ("calc_w", "calc_q", "calc_loss")))


def calculator_curve(s: Snapshot) -> Drawing:
    return curves.map_curve(s, [s.settings.scratch.pair_distance], s.settings.scratch.pair_distance)


def _forces(s: Snapshot, about: list[int], ref: Ref) -> Drawing:
    return (
        forces.tip_to_tail(s.row(about[0]))
        if needs.FEW_POINTS(s.settings)
        else _small(points.map_of(s, about))
    )


PICTURES: dict[str, Picture] = {
    "feature": _feature,
    "gaps": _gaps,
    "decay": _decay,
    "trial": _decay,
    "rival": _rival,
    "target": _target,
    "union": _union,
    "source": lambda s, about, ref: _small(points.source_graph(s, about)),
    "map": lambda s, about, ref: _small(points.map_of(s, about, spokes=False, label_all=False)),
    "curve": _curve,
    "pair_loss": _pair_loss,
    "loss": lambda s, about, ref: curves.loss_by_step(s),
    "forces": _forces,
    "calculator": lambda s, about, ref: calculator_loss(s),
    "calculator_curve": lambda s, about, ref: calculator_curve(s),
}
