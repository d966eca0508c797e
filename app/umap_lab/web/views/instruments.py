"""The views with a knob of their own: calibration, the rival weightings, and the one-pair calculator."""

import math

from markupsafe import Markup

from umap_lab.figures import curves, pictures
from umap_lab.figures.typeset import formula
from umap_lab.lab.allowed import Range
from umap_lab.lab.expressions import Ref
from umap_lab.lab.notation import fixed, listed
from umap_lab.lab.quantities import look_up
from umap_lab.lab.quantities.calculator import POWER, PULL, PUSH, TARGET
from umap_lab.lab.quantities.instruments import bracket
from umap_lab.lab.quantities.registry import label_of
from umap_lab.teaching.glossary import with_terms
from umap_lab.web.scene import HIDDEN, Scene, table
from umap_lab.web.views.registry import facts, hand_sized, remark, scrolling, split, stack, view
from umap_lab.web.views.tables import own_facts

CALCULATOR = ("pair_u", "pair_v", "pair_distance", "pair_q")
WRAPS = Markup('<div class="wraps">{}</div>')  # A cell that may break, so that its table fits a phone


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


@view("Distances", suits=hand_sized)
def distances(scene: Scene) -> Markup:
    s, rows = scene.snapshot, range(len(scene.snapshot.ids))
    cells = (
        [
            scene.picker(i),
            *("" if i == j else scene.number("distance", i, j, decimals=2) for j in rows),
            HIDDEN if scene.hides("edges") else listed([s.ids[j] for j in s.row(i).kept], 7),
        ]
        for i in rows
    )
    caption, header = "Every distance, and whom each point keeps", ["From", *(f"to {name}" for name in s.ids)]
    return scrolling(caption, table(caption, [*header, "Neighbors kept"], cells, s.inspected))


def _of_the_point(scene: Scene) -> str:
    return f"of {scene.snapshot.settings.point}"


@view("Weights by distance", _of_the_point, gives_away=("rho", "u", "trial_u"))
def decay(scene: Scene) -> Markup:
    row = scene.snapshot.row(scene.snapshot.inspected)
    marked = (
        scene.marked[1] if len(scene.marked) == 2 and scene.marked[0] == row.i != scene.marked[1] else None
    )
    return scene.plot("decay", curves.decay_curve(row, row.trial_sigma, marked))


def _shows_the_solution(scene: Scene) -> bool:
    """The search's trials would show a learner who is turning σ where to stop."""
    return "sigma" not in scene.controls and not scene.hides("sigma")


@view("Row sum by σ", _of_the_point, gives_away=("rho", "u", "trial_u", "trial_sum", "target"))
def row_sum(scene: Scene) -> Markup:
    row = scene.snapshot.row(scene.snapshot.inspected)
    trials = len(row.search) if _shows_the_solution(scene) else 0
    return scene.plot(
        "row-sum", curves.row_sum_curve(row, sigma_track(scene).high, trials, ring_at_trial=False)
    )


@view("Calibration", gives_away=("rho", "u", "trial_u", "trial_sum", "target"))
def calibration(scene: Scene) -> Markup:
    turned = _shows_the_solution(scene) and scene.snapshot.settings.sigma
    back = Markup('<button data-edit="sigma" value="">Solved σ</button>') if turned else ""
    top = stack(knobs(scene, "sigma"), back, own_facts(scene, "trial_sum", "target"), kind="knobs")
    return stack(top, split(decay(scene), row_sum(scene)))


@view("Weights by hand", _of_the_point)
def row_steps(scene: Scene) -> Markup:
    """The directed weight, one operation to a column, at the learner's σ if there is one."""
    s, i = scene.snapshot, scene.snapshot.inspected
    width, weight, total = (
        ("sigma", "u", "row_sum") if s.settings.sigma is None else ("trial_sigma", "trial_u", "trial_sum")
    )
    cells: list[list[str]] = [
        [
            scene.picker(j),
            *(scene.number(name, i, j, decimals=3) for name in ("distance", "gap", "scaled_gap")),
            scene.number(weight, i, j, bar="graph"),
        ]
        for j in s.row(i).kept
    ]
    header = ["To", "Distance d", "Gap", "Gap / σ", "Weight u"]
    caption = f"The weights that {s.ids[i]} gives, step by step"
    return stack(
        own_facts(scene, "rho", width, total),
        scrolling(caption, table(caption, header, cells)),
        remark("Gap = max(0, d − ρ), and u = exp(−Gap / σ)."),
    )


def _trials_shown(scene: Scene) -> int | None:
    """How much of the search to show: None for all. While σ is a question, no control can run it further."""
    if scene.hides("sigma"):
        limit = scene.limits.get("trials")
        return limit.values()[0] if limit else 1
    return scene.snapshot.settings.trials if "trials" in scene.controls else None


@view("σ search", _of_the_point, gives_away=("rho", "search_sigma", "target"))
def search(scene: Scene) -> Markup:
    s, row = scene.snapshot, scene.snapshot.row(scene.snapshot.inspected)
    shown = row.search[: _trials_shown(scene)]
    target = look_up(s, Ref("target"))[1]

    def verdict(row_sum: float) -> str:
        if row.floored:
            return "on the floor"
        return "found" if row_sum == row.search[-1][1] else "too small" if row_sum < target else "too large"

    def left_open(trials: int) -> str:
        low, high = bracket(s, row.i, trials)
        return (
            ""
            if row.floored
            else f"{fixed(low)} to {fixed(high)}"
            if high < math.inf
            else f"above {fixed(low)}"
        )

    cells = [
        [str(n), fixed(sigma), fixed(row_sum), verdict(row_sum), WRAPS.format(left_open(n))]
        for n, (sigma, row_sum) in enumerate(shown, 1)
    ]
    header = ["Trial", "σ", "Row sum", "The sum is", "Bracket left"]
    trials = table("Trials of the search, latest first", header, cells[::-1], 0)
    sums = curves.row_sum_curve(
        row, 2 * row.search[0][0], len(shown), ring_at_trial=True, whole=not scene.hides("sigma")
    )
    plot = scene.plot("search", sums)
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


@view("Union", lambda scene: "with its rivals dashed", gives_away=("calc_w",))
def union(scene: Scene) -> Markup:
    settings = scene.snapshot.settings
    return scene.plot("union", curves.union_curve(settings.pair_u, settings.pair_v))


@view("Map curve", lambda scene: "solid; it imitates the dashed curve", gives_away=("calc_q",))
def pair_curve(scene: Scene) -> Markup:
    return scene.plot("pair-curve", pictures.calculator_curve(scene.snapshot))


@view("One pair's loss", gives_away=("calc_w", "calc_q", "calc_loss"))
def pair_loss(scene: Scene) -> Markup:
    return scene.plot("pair-loss", pictures.calculator_loss(scene.snapshot))


def _steps(scene: Scene, caption: str, formulas: dict[str, str]) -> Markup:
    """A calculation, one line to a quantity, each with its formula in LaTeX."""
    cells = (
        [WRAPS.format(with_terms(label_of(scene.snapshot, Ref(name)))), formula(latex), scene.number(name)]
        for name, latex in formulas.items()
    )
    return scrolling(caption, table(caption, ["Step", "Formula", "Value"], cells))


@view("Union by hand")
def union_steps(scene: Scene) -> Markup:
    formulas = {
        "pair_u": r"u(i \to j)",
        "pair_v": r"u(j \to i)",
        "calc_sum": "u + v",
        "calc_overlap": "uv",
        "calc_w": "u + v - uv",
    }
    return _steps(scene, "The union, step by step", formulas)


@view("q by hand")
def curve_steps(scene: Scene) -> Markup:
    formulas = {
        "pair_distance": "D",
        "a": "a",
        "b": "b",
        "calc_power": POWER,
        "calc_q": rf"1 / (1 + a \cdot {POWER})",
        "calc_target": TARGET,
    }
    return _steps(scene, "The map membership, step by step", formulas)


@view("Loss by hand")
def loss_steps(scene: Scene) -> Markup:
    formulas = {
        "calc_w": "w",
        "calc_q": "q",
        "calc_pull": PULL,
        "calc_push": PUSH,
        "calc_loss": r"\text{both halves, added}",
    }
    return _steps(scene, "The pair's loss, step by step", formulas)


@view("One pair")
def calculator(scene: Scene) -> Markup:
    s = scene.snapshot
    plots: list[Markup] = []
    if s.settings.pair_q is None and not scene.hides("calc_q"):
        plots.append(pair_curve(scene))
    if not scene.hides("calc_w", "calc_q", "calc_loss"):
        plots.append(pair_loss(scene))
    numbers = facts(scene, ["calc_w", "calc_q", "calc_loss"])
    return stack(
        knobs(scene, *CALCULATOR),
        numbers,
        split(*plots) if plots else remark("Its curves open once you have answered."),
    )
