"""The views with a knob of their own: calibration, the rival weightings, and the one-pair calculator."""

import math

from markupsafe import Markup

from umap_lab.figures import curves, pictures
from umap_lab.lab.allowed import Range
from umap_lab.lab.expressions import Ref
from umap_lab.lab.notation import fixed
from umap_lab.lab.quantities import look_up
from umap_lab.web.scene import Scene, table
from umap_lab.web.views.registry import facts, hand_sized, remark, scrolling, split, stack, view
from umap_lab.web.views.tables import own_facts

CALCULATOR = ("pair_u", "pair_v", "pair_distance", "pair_q")


def sigma_track(scene: Scene) -> Range:
    """Round steps up to a few times the reach of the neighbors. The track gives no hint of the answer."""
    if isinstance(limit := scene.limits.get("sigma"), Range):
        return limit
    row = scene.snapshot.row(scene.snapshot.inspected)
    widest = max(2 * row.kept_distances[-1] - row.rho, 1.5 * row.sigma, 1e-100)
    step = 10.0 ** math.floor(math.log10(widest / 60))
    return Range(step, float(f"{widest:.2g}"), step)


def control_for(scene: Scene, name: str) -> Markup:
    """A setting's control. Two settings follow a computed value until the learner turns them."""
    s = scene.snapshot
    if name == "sigma":
        return scene.control(name, sigma_track(scene), float(f"{s.row(s.inspected).trial_sigma:.4g}"))
    return scene.control(name, value=round(look_up(s, Ref("calc_q"))[1], 3) if name == "pair_q" else None)


def knobs(scene: Scene, *names: str) -> Markup:
    """A view's own controls, unless the lesson has put its choice of them in the bar."""
    if set(names) & set(scene.controls) or scene.hidden:
        return Markup()
    return stack(*(control_for(scene, name) for name in names if name != "pair_q"), kind="knobs")


@view("Calibration", gives_away=("rho", "u", "trial_u", "trial_sum", "target"))
def calibration(scene: Scene) -> Markup:
    s, row = scene.snapshot, scene.snapshot.row(scene.snapshot.inspected)
    marked = (
        scene.marked[1] if len(scene.marked) == 2 and scene.marked[0] == row.i != scene.marked[1] else None
    )
    decay = scene.plot("decay", curves.decay_curve(row, row.trial_sigma, marked))
    # The search's trials would show a learner who is turning σ where to stop.
    trials = 0 if "sigma" in scene.controls or scene.hides("sigma") else len(row.search)
    sums = curves.row_sum_curve(row, sigma_track(scene).high, trials, ring_at_trial=False)
    back = (
        Markup('<button data-edit="sigma" value="">Solved σ</button>') if trials and s.settings.sigma else ""
    )
    top = stack(knobs(scene, "sigma"), back, own_facts(scene, "trial_sum", "target"), kind="knobs")
    return stack(top, split(decay, scene.plot("row-sum", sums)))


@view("σ search", gives_away=("rho", "sigma", "search_sigma", "target"))
def search(scene: Scene) -> Markup:
    s, row = scene.snapshot, scene.snapshot.row(scene.snapshot.inspected)
    shown = row.search[: s.settings.trials] if "trials" in scene.controls else row.search
    target = look_up(s, Ref("target"))[1]

    def verdict(row_sum: float) -> str:
        if row.floored:
            return "on the floor"
        return (
            "found"
            if row_sum == row.search[-1][1]
            else "too small: raise σ"
            if row_sum < target
            else "too large: lower σ"
        )

    cells = [
        [str(n), fixed(sigma), fixed(row_sum), verdict(row_sum)]
        for n, (sigma, row_sum) in enumerate(shown, 1)
    ]
    trials = table(
        "Trials of the search, latest first", ["Trial", "σ", "Row sum", "The sum is"], cells[::-1], 0
    )
    plot = scene.plot(
        "search", curves.row_sum_curve(row, 2 * row.search[0][0], len(shown), ring_at_trial=True)
    )
    return stack(own_facts(scene, "rho", "target"), split(plot, scrolling("Trials", trials)))


@view("Weightings", suits=hand_sized)
def weightings(scene: Scene) -> Markup:
    s, i = scene.snapshot, scene.snapshot.inspected
    columns = {"u": "row_sum", "knn": "knn_sum", "gaussian": "gaussian_sum", "tsne": "tsne_sum"}
    cells: list[list[str]] = [
        [
            scene.picker(j),
            scene.number("distance", i, j, decimals=3),
            *(scene.number(name, i, j, decimals=3, bar="graph") for name in columns),
        ]
        for j in sorted(s.row(i).others, key=lambda j: s.row(i).source_rank[j])
    ]
    cells.insert(0, ["Row sum", "", *(scene.number(name, i, decimals=3) for name in columns.values())])
    caption = f"Four ways to weigh the neighbors of {s.ids[i]}"
    header = ["Point", "Distance", "UMAP", "Hard kNN", "Fixed Gaussian", "t-SNE"]
    return stack(
        knobs(scene, "bandwidth", "perplexity"), scrolling(caption, table(caption, header, cells, 0))
    )


@view("One pair")
def calculator(scene: Scene) -> Markup:
    s = scene.snapshot
    plots: list[Markup] = []
    if s.settings.pair_q is None and not scene.hides("calc_q"):
        plots.append(scene.plot("pair-curve", pictures.calculator_curve(s)))
    if not scene.hides("calc_w", "calc_q", "calc_loss"):
        plots.append(scene.plot("pair-loss", pictures.calculator_loss(s)))
    numbers = facts(scene, ["calc_w", "calc_q", "calc_loss"])
    return stack(
        knobs(scene, *CALCULATOR),
        numbers,
        split(*plots) if plots else remark("Its curves open once you have answered."),
    )
