"""Large pictures of how a point chooses its neighbors and weighs them."""

import math

import numpy as np

from umap_lab.core.calibration import decay
from umap_lab.core.types import Floats, dense
from umap_lab.data.notation import fixed
from umap_lab.figures.curves import MOST_NAMED
from umap_lab.figures.drawing import (
    ACCENT,
    FAINT,
    GREY,
    INK,
    MAP,
    SOURCE,
    Dot,
    Drawing,
    Label,
    curve,
    faded,
)
from umap_lab.figures.points import number_line
from umap_lab.figures.source import source_coordinates
from umap_lab.lab.quantities.instruments import bracket
from umap_lab.lab.snapshot import Row, Snapshot

TRIALS_WRITTEN_OUT = 8
CENTERED, ABOVE, RIGHT = (0, 0), (0, -1), (1, 0)  # Where a label stands, from its place
FLOOR = -0.09  # Where the points stand, just below the weight 0


def _places(s: Snapshot) -> Floats:
    return source_coordinates(s)[:, 0]


def _ends(s: Snapshot) -> tuple[float, float]:
    """The line also holds the unedited points, so that it keeps still while one is dragged."""
    places = _places(s)
    if s.settings["standardize"] == "no":
        places = np.append(places, dense(s.settings.original.points))
    return float(places.min()), float(places.max())


def _points_in_a_row(s: Snapshot, description: str, height: float) -> Drawing:
    drawing, places = number_line(s, weights=False), _places(s)
    drawing.description, drawing.x_label = description, "place on the line"
    for dot in drawing.dots:
        covered = np.count_nonzero(places[: dot.row] == dot.x)  # A copy stands below its original.
        dot.y = height - 0.12 * int(covered)
    drawing.x_span = _ends(s)
    return drawing


def lanes(s: Snapshot, untold: set[int]) -> Drawing:
    """Below the points, a lane for each, which reaches as far as the neighbors that it keeps."""
    drawing, places = _points_in_a_row(s, "Whom each point keeps", 0), _places(s)
    left, right = _ends(s)
    bottom, margin = -len(places) - 0.4, left - 0.3 * (right - left)
    drawing.x_span = (margin, right)
    drawing.y_span = (bottom, 0.3)
    drawing.lines += [curve([x, x], [0, bottom], FAINT, 1, dashed=True) for x in places]
    for i, name in enumerate(s.ids):
        x, y = float(places[i]), -1.0 - i
        kept = [] if i in untold else sorted(s.row(i).kept)
        color = ACCENT if s.marks_shown and i == s.inspected else SOURCE
        if kept:
            reach = places[[i, *kept]]
            drawing.lines.append(curve([reach.min(), reach.max()], [y, y], faded(color, 0.25), 14))
        drawing.dots += [Dot(float(places[j]), y, color=color, name=s.ids[j]) for j in kept]
        drawing.dots.append(Dot(x, y, color=color, size=12, hollow=True))
        words = f"{name} keeps" if kept else f"{name} keeps ?"
        drawing.labels.append(Label(margin, y, text=words, color=color, gap=0, side=RIGHT))
    return drawing


def hill(row: Row, shows_sigma: bool, shows_weights: bool) -> Drawing:
    """The weight that a point would give at each place on the line: flat out to ρ, and then fading."""
    s, places = row.snapshot, _places(row.snapshot)
    drawing = _points_in_a_row(s, f"The weights that {s.ids[row.i]} gives, fading with distance", FLOOR)
    drawing.axes, drawing.y_label, drawing.y_span = "xy", "weight", (FLOOR, 1.24)
    center, sigma = float(places[row.i]), row.trial_sigma
    side = 1 if places.max() - center >= center - places.min() else -1
    brink = center + side * row.rho
    _add_measure(drawing, center, brink, f"ρ = {row.rho:.3g}", INK, -side)
    if shows_sigma and sigma > 0.01 * row.rho:
        _add_measure(drawing, brink, brink + side * sigma, f"σ = {sigma:.3g}", ACCENT, side)

    if shows_weights:
        reach = places[[row.i, *row.kept]]
        corners = np.clip([center - row.rho, center + row.rho], reach.min(), reach.max())
        xs = np.union1d(np.linspace(reach.min(), reach.max(), 120), corners)
        drawing.lines.append(curve(xs, decay(np.abs(xs - center), row.rho, sigma), SOURCE, 3))
    weights = dict(zip(row.kept, decay(row.kept_distances, row.rho, sigma).tolist(), strict=True))
    for j in row.others:
        x = float(places[j])
        if j not in weights:
            drawing.labels.append(Label(x, 0, text="not kept", color=GREY, gap=4, side=ABOVE))
        elif shows_weights:
            drawing.lines.append(curve([x, x], [0, weights[j]], faded(SOURCE, 0.4), 14))
            drawing.dots.append(Dot(x, weights[j], color=SOURCE, size=9))
            downhill = (0.6 if x >= center else -0.6, -1)  # The curve leaves this corner free.
            number = fixed(weights[j], 2)
            drawing.labels.append(Label(x, weights[j], text=number, color=SOURCE, gap=6, side=downhill))
        else:
            drawing.lines.append(curve([x, x], [0, 1], FAINT, 2, dashed=True))
            drawing.labels.append(Label(x, 0, text="?", color=SOURCE, side=(1, -1)))
    return drawing


def _add_measure(drawing: Drawing, start: float, end: float, text: str, color: str, lean: int) -> None:
    """A length, drawn as a line with a tick at each end. Its name leans away from the next one's."""
    height, tick = 1.18, 1.15
    drawing.lines.append(curve([start, start, end, end], [tick, height, height, tick], color, 2))
    drawing.labels.append(
        Label((start + end) / 2, height, text=text, color=color, gap=4, side=(0.6 * lean, -1))
    )


def tower(row: Row, shows_weights: bool) -> Drawing:
    """The weights stacked one on another, nearest first, against the total that they must reach."""
    s, target = row.snapshot, math.log2(row.snapshot.settings["neighbors"])
    drawing = Drawing(
        f"The weights of {s.ids[row.i]} in a stack, beside their target",
        lines=[curve([-1, 0.15], [target, target], MAP, 2, dashed=True)],
        labels=[Label(-1, target, text=f"target {target:.3g}", color=MAP, gap=2, side=(1, -1))],
        axes="",
        x_span=(-1, 1),
        y_span=(0, 1.3 * target),
    )
    drawing.lines.append(curve([-1, 1], [0, 0], GREY, 1))
    if not shows_weights:
        drawing.labels.append(Label(0, target / 2, text="?", color=SOURCE))
        return drawing
    weights = decay(row.kept_distances, row.rho, row.trial_sigma)
    tops = np.cumsum(weights)
    for n, (j, weight, top) in enumerate(zip(row.kept, weights.tolist(), tops.tolist(), strict=True)):
        color = faded(SOURCE, 0.5 if n % 2 else 0.85)
        drawing.lines.insert(0, curve([0, 0], [top - weight, top], color, 56))
        if len(row.kept) <= MOST_NAMED:
            words = f"to {s.ids[j]}"
            drawing.labels.append(Label(0, top - weight / 2, text=words, color=SOURCE, gap=38, side=RIGHT))
    return drawing


def narrowing(row: Row, trials: int) -> Drawing:
    """The search for σ from the top down: each trial, with the bracket that it leaves."""
    tried, target = row.search[:trials], math.log2(row.snapshot.settings["neighbors"])
    widest = max(sigma for sigma, _ in tried)
    drawing = Drawing(
        "Each trial of the search, and the bracket that it leaves",
        axes="x",
        x_label="σ",
        x_span=(0, 2.8 * widest),  # The labels stand right of every bracket, on a phone too.
        y_span=(-max(len(tried), 8) - 0.5, -0.5),
    )
    for n, (sigma, row_sum) in enumerate(tried, 1):
        low, high = bracket(row.snapshot, row.i, n)
        if high < math.inf:
            drawing.lines.append(curve([low, high], [-n, -n], faded(ACCENT, 0.3), 16))
        verdict, color = ("too small", SOURCE) if row_sum < target else ("too large", MAP)
        drawing.dots.append(Dot(sigma, -n, color=color, size=14, tip=f"Trial {n}"))
        if n > len(tried) - TRIALS_WRITTEN_OUT:
            decimals = max(2, n // 3)  # About three halvings settle one more digit.
            number = fixed(sigma, decimals)
            is_short = decimals <= 3  # A phone has no room for a long number and its verdict.
            verdict = f"{number} is {verdict}" if is_short else number
        words = f"Trial {n}: {verdict}"
        drawing.labels.append(Label(widest, -n, text=words, color=color, gap=16, side=RIGHT))
    return drawing
