"""The functions behind the numbers, each with the current case marked on it."""

import math
from dataclasses import replace

import numpy as np

from umap_lab.core.calibration import decay
from umap_lab.core.curve import target_curve
from umap_lab.core.graph import fuzzy_union
from umap_lab.core.loss import pair_loss
from umap_lab.figures.drawing import (
    ACCENT,
    FAINT,
    GREY,
    INK,
    MAP,
    SOURCE,
    Cloud,
    Dot,
    Drawing,
    Label,
    Line,
    curve,
)
from umap_lab.lab import needs
from umap_lab.lab.quantities.sampling import edge_memberships
from umap_lab.lab.snapshot import Row, Snapshot

UNIT = (0.0, 1.0)
MOST_NAMED = 8  # neighbors on one curve
MOST_EDGES = 3000  # drawn in a scatter of edges


def ring(x: float, y: float) -> Dot:
    return Dot(x, y, color=ACCENT, size=15, hollow=True)


def upright(x: float, height: float, color: str) -> Line:
    return curve([x, x], [0, height], color, 1, dashed=True)


def decay_curve(row: Row, sigma: float, marked: int | None = None) -> Drawing:
    ids, shown = row.snapshot.ids, [*row.kept, *([] if marked is None else [marked])]
    reach = 1.15 * row.distance[shown].max() or 1
    distances = np.r_[0, row.rho + (reach - row.rho) * np.linspace(0, 1, 40) ** 2]
    drawing = Drawing(
        f"The weights of {ids[row.i]}'s neighbors, falling with distance past ρ",
        lines=[
            upright(row.rho, 1, GREY),
            curve(distances, decay(distances, row.rho, sigma), SOURCE),
        ],
        labels=[Label(row.rho, 0.08, text="ρ", color=GREY, gap=3)],
        x_label="distance d in the data",
        y_label="u",
        y_span=(0, 1.2),  # Room for a name above the full weight
    )
    weights = dict(zip(row.kept, decay(row.kept_distances, row.rho, sigma).tolist(), strict=True))
    for j, weight in weights.items():
        drawing.dots.append(Dot(float(row.distance[j]), weight, size=8, tip=ids[j]))
        if len(row.kept) <= MOST_NAMED:
            drawing.labels.append(
                Label(float(row.distance[j]), weight, text=ids[j], gap=8 if j == marked else 5)
            )
    if marked is not None:
        drawing.dots.append(ring(float(row.distance[marked]), weights.get(marked, 0)))
    return drawing


def row_sum_curve(row: Row, widest: float, trials: int, ring_at_trial: bool, whole: bool = True) -> Drawing:
    """The row sum against σ, with the search's first trials, and a ring at the last or at the learner's σ.

    Unless `whole`, the curve itself is left out, since it shows where the search will end.
    """
    tried, target = row.search[:trials], float(np.log2(row.snapshot.settings["neighbors"]))
    widest = max(widest, row.trial_sigma, *(sigma for sigma, _ in tried))
    sigmas = widest * np.linspace(0.02, 1, 40) ** 2
    sums = decay(row.kept_distances, row.rho, sigmas[:, None]).sum(axis=1)
    drawing = Drawing(
        "The row sum, rising with σ through the target log₂ k",
        lines=[curve([0, widest], [target] * 2, GREY, 1, dashed=True)],
        labels=[Label(0.85 * widest, target, text="log₂ k", color=GREY, gap=2)],
        dots=[Dot(sigma, row_sum, size=7, tip=f"Trial {n}") for n, (sigma, row_sum) in enumerate(tried, 1)],
        x_label="σ",
        y_label="row sum",
    )
    if whole:
        drawing.lines.append(curve(sigmas, sums, SOURCE))
    drawing.labels += [Label(*trial, text=str(n), gap=9) for n, trial in enumerate(tried[:3], 1)]
    drawing.dots.append(
        ring(*(tried[-1] if ring_at_trial else (row.trial_sigma, row.sum_at(row.trial_sigma))))
    )
    return drawing


def union_curve(u: float, v: float) -> Drawing:
    """w against v at this u, beside three other ways to join two weights."""
    vs = np.union1d(np.linspace(0, 1, 21), [u])
    rivals = {"sum": u + vs, "larger": np.maximum(u, vs), "mean": (u + vs) / 2}
    named_at = {"sum": -3, "larger": 12 if u < 0.5 else 7, "mean": 3}
    w = fuzzy_union(u, v)
    return Drawing(
        "The union w against v. It lies between the larger of the two weights and their sum",
        lines=[
            *(curve(vs, values, GREY, 1, dashed=True) for values in rivals.values()),
            curve(vs, fuzzy_union(np.array(u), vs), SOURCE, 2.5),
        ],
        dots=[Dot(v, w, size=8), ring(v, w)],
        labels=[
            Label(v, w, text="w", color=SOURCE, gap=10),
            *(
                Label(float(vs[n]), float(rivals[name][n]), text=name, color=GREY, gap=5)
                for name, n in named_at.items()
            ),
        ],
        x_label="v",
        y_label="joined weight",
        y_span=UNIT,
    )


def map_curve(s: Snapshot, distances: list[float], marked: float | None = None) -> Drawing:
    reach = max(3, marked or 0, *distances)
    samples = reach * np.linspace(0, 1, 48) ** 1.5
    drawing = Drawing(
        "The map curve: q falls with map distance, close to its dashed target",
        lines=[
            curve(samples, target_curve(samples, s.settings["min_dist"]), GREY, 1.5, dashed=True),
            curve(samples, s.curve.q(samples**2), MAP),
        ],
        dots=[
            Dot(x, y, size=7)
            for x, y in zip(distances, s.curve.q(np.square(distances)).tolist(), strict=True)
        ],
        x_label="map distance D",
        y_label="q",
        y_span=UNIT,
    )
    if marked is not None:
        drawing.dots.append(ring(marked, float(s.curve.q(np.square(marked)))))
    return drawing


def loss_by_step(s: Snapshot) -> Drawing:
    steps, losses = s.run.steps[: s.frame + 1], lowered_losses(s)[: s.frame + 1]
    return Drawing(
        f"The loss over {steps[-1]} iterations",
        lines=[curve(steps, losses, MAP)],
        dots=[Dot(steps[-1], losses[-1], color=MAP, size=9)],
        x_label="iterations",
        x_span=(0, s.run.steps[-1]),
        y_span=(0, losses[0]),
        plays="losses",
        settings=s.settings,
    )


def lowered_losses(s: Snapshot) -> list[float]:
    """The loss that this run's solver works on, at every frame; none, if the run keeps none."""
    losses = s.run.losses if s.run.sampled_losses is None else s.run.sampled_losses
    return [] if losses is None else losses.tolist()


def pair_loss_curve(w: float, q: float, loss: float) -> Drawing:
    memberships = 1 / (1 + np.exp(np.linspace(4.6, -4.6, 50)))
    losses = pair_loss(np.array(w), (1 - memberships) / memberships)
    return Drawing(
        "One pair's loss against q, which is 0 where q equals w",
        lines=[upright(w, float(losses.max()), SOURCE), curve(memberships, losses, MAP)],
        dots=[Dot(q, loss, size=8), ring(q, loss)],
        labels=[Label(w, 0.8 * float(losses.max()), text="w", color=SOURCE, gap=3)],
        x_label="q",
        y_label="loss",
        x_span=UNIT,
    )


def line_search_curve(s: Snapshot) -> Drawing:
    before = lowered_losses(s)[s.frame - 1]
    trials, changes = range(1, len(s.line_search) + 1), [loss - before for _, loss in s.line_search]
    drawing = Drawing(
        "How much each rate tried would change the loss",
        lines=[curve([0, len(trials) + 1], [0, 0], GREY, 1, dashed=True), curve(trials, changes, FAINT, 1.5)],
        x_label="trial",
        y_label="change in loss",
    )
    for trial, change in zip(trials, changes, strict=True):
        refused = change > 0
        drawing.dots.append(
            Dot(trial, change, color=MAP, marker="x" if refused else "circle", hollow=refused)
        )
    if changes[-1] <= 0:
        drawing.dots.append(ring(trials[-1], changes[-1]))
    return drawing


def q_against(s: Snapshot, aim: str, words: str) -> Drawing:
    """Every edge's q against what a solver aims it at. On the diagonal, the aim is met."""
    edges = edge_memberships(s)
    shown = slice(None, None, math.ceil(len(edges["q"]) / MOST_EDGES))
    places = np.column_stack([edges[aim][shown], edges["q"][shown]])
    size = 8 if needs.FEW_POINTS(s.settings) else 3
    return Drawing(
        f"Each edge's q against {words}",
        lines=[curve(UNIT, UNIT, INK, 1, dashed=True)],
        cloud=Cloud(places, np.zeros(len(places), dtype=int), [(MAP, "circle")], size),
        x_label=words,
        y_label="q",
    )


def bare(drawing: Drawing) -> Drawing:
    """Without axis titles, for a small plot whose heading names them."""
    return replace(drawing, x_label="", y_label="")
