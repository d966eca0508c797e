"""The views of how one point's distances become weights."""

import math

from markupsafe import Markup

from umap_lab.data.notation import listed
from umap_lab.figures import curves, one_row
from umap_lab.figures.drawing import Drawing
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import FEW_POINTS, Need
from umap_lab.lab.quantities import look_up
from umap_lab.lab.quantities.instruments import bracket
from umap_lab.pages.controls import knobs, sigma_track
from umap_lab.pages.parts import WRAPS, plot, remark, scrolling, split, stack, table
from umap_lab.pages.scene import HIDDEN, Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.pages.views.tables import own_facts

ON_A_LINE = Need(
    "a handful of points with one feature", lambda s: FEW_POINTS(s) and len(s.dataset.features) == 1
)


@view("Distances", needs=(FEW_POINTS,))
def distances(scene: Scene) -> Part:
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
    return f"of {scene.settings.view.point}"


def _on_the_line(scene: Scene, name: str, drawing: Drawing) -> Part:
    """A stray tap must not swap the picture for another point's, so taps count only where a step asks."""
    drawing.tap = "pick" if "point" in scene.controls else ""
    if "drag-source" in scene.gestures and not scene.locked:
        drawing.drag = "source"
    return plot(name, drawing)


@view("Who keeps whom", lambda scene: "each point has a lane of its own", needs=(ON_A_LINE,))
def lanes(scene: Scene) -> Part:
    s = scene.snapshot
    untold = {ref.args[0] for ref in scene.hidden if isinstance(ref, Ref) and ref.name == "u"}
    if scene.hidden & {"u", "edges"}:
        untold = set(range(len(s.ids)))
    return _on_the_line(scene, "lanes", one_row.lanes(s, untold))


@view("Weights", lambda scene: f"that {scene.settings.view.point} gives", (ON_A_LINE,), gives_away=("rho",))
def hill(scene: Scene) -> Part:
    row = scene.snapshot.row(scene.snapshot.inspected)
    drawing = one_row.hill(row, not scene.hides("sigma"), not scene.hides("u", "trial_u"))
    return _on_the_line(scene, "hill", drawing)


@view("Row sum", lambda scene: f"{scene.settings.view.point}'s weights, stacked", gives_away=("target",))
def tower(scene: Scene) -> Part:
    row = scene.snapshot.row(scene.snapshot.inspected)
    return plot("tower", one_row.tower(row, not scene.hides("u", "trial_u", "row_sum", "trial_sum")))


@view("Weights by distance", _of_the_point, gives_away=("rho", "u", "trial_u"))
def decay(scene: Scene) -> Part:
    row = scene.snapshot.row(scene.snapshot.inspected)
    is_its_pair = len(scene.marked) == 2 and scene.marked[0] == row.i and scene.marked[1] != row.i
    marked = scene.marked[1] if is_its_pair else None
    return plot("decay", curves.decay_curve(row, row.trial_sigma, marked))


def _shows_the_solution(scene: Scene) -> bool:
    """The search's trials would show a learner who is turning σ where to stop."""
    return "sigma" not in scene.controls and not scene.hides("sigma")


@view("Row sum by σ", _of_the_point, gives_away=("rho", "u", "trial_u", "trial_sum", "target"))
def row_sum(scene: Scene) -> Part:
    row = scene.snapshot.row(scene.snapshot.inspected)
    trials = len(row.search) if _shows_the_solution(scene) else 0
    return plot("row-sum", curves.row_sum_curve(row, sigma_track(scene).high, trials, ring_at_trial=False))


@view("Calibration", gives_away=("rho", "u", "trial_u", "trial_sum", "target"))
def calibration(scene: Scene) -> Part:
    turned = _shows_the_solution(scene) and scene.settings.scratch.sigma
    back = Markup('<button data-edit="sigma" value="">Solved σ</button>') if turned else ""
    top = stack(knobs(scene, "sigma"), back, own_facts(scene, "trial_sum", "target"), kind="knobs")
    return stack(top, split(decay(scene), row_sum(scene)))


@view("Weights by hand", _of_the_point)
def row_steps(scene: Scene) -> Part:
    """The directed weight, one operation to a column, at the learner's σ if there is one."""
    s, i = scene.snapshot, scene.snapshot.inspected
    width, weight, total = "sigma", "u", "row_sum"
    if s.settings.scratch.sigma is not None:
        width, weight, total = "trial_sigma", "trial_u", "trial_sum"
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
        limit = scene.limit("trials")
        return limit.values()[0] if limit else 1
    return scene.settings.scratch.trials if "trials" in scene.controls else None


@view("The search for σ", lambda scene: "each bar is a bracket", gives_away=("search_sigma",))
def narrowing(scene: Scene) -> Part:
    row = scene.snapshot.row(scene.snapshot.inspected)
    return plot("narrowing", one_row.narrowing(row, _trials_shown(scene) or len(row.search)))


@view("σ search", _of_the_point, gives_away=("rho", "search_sigma", "target"))
def search(scene: Scene) -> Part:
    s, row = scene.snapshot, scene.snapshot.row(scene.snapshot.inspected)
    shown = row.search[: _trials_shown(scene)]
    target = look_up(s, Ref("target"))[1]

    def verdict(row_sum: float) -> str:
        if row.floored:
            return "on the floor"
        if row_sum == row.search[-1][1]:
            return "found"
        return "too small" if row_sum < target else "too large"

    def left_open(trials: int) -> str:
        if row.floored:
            return ""
        low, high = bracket(s, row.i, trials)
        if math.isinf(high):
            return f"above {scene.fixed(low)}"
        return f"{scene.fixed(low)} to {scene.fixed(high)}"

    cells = [
        [str(n), scene.fixed(sigma), scene.fixed(row_sum), verdict(row_sum), WRAPS.format(left_open(n))]
        for n, (sigma, row_sum) in enumerate(shown, 1)
    ]
    header = ["Trial", "σ", "Row sum", "The sum is", "Bracket left"]
    trials = table("Trials of the search, latest first", header, cells[::-1], 0)
    sums = curves.row_sum_curve(
        row, 2 * row.search[0][0], len(shown), ring_at_trial=True, whole=not scene.hides("sigma")
    )
    return stack(own_facts(scene, "rho", "target"), split(plot("search", sums), scrolling("Trials", trials)))


@view("Weightings", needs=(FEW_POINTS,))
def weightings(scene: Scene) -> Part:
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
