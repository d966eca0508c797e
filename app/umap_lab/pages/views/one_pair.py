"""The views of one pair by itself, from its two weights to its loss."""

from umap_lab.figures import curves, one_pair, pictures
from umap_lab.figures.typeset import formula
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import UMAP
from umap_lab.lab.quantities import look_up
from umap_lab.lab.quantities.calculator import POWER, PULL, PUSH, TARGET
from umap_lab.lab.quantities.registry import label_of
from umap_lab.pages.controls import knobs
from umap_lab.pages.parts import WRAPS, facts, plot, remark, scrolling, split, stack, table
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.glossary import with_terms

CALCULATOR = ("pair_u", "pair_v", "pair_distance", "pair_q")
USUAL_REACH = 3  # The map distance by which the curve has done most of its falling


@view("Union", lambda scene: "with its rivals dashed", gives_away=("calc_w",))
def union(scene: Scene) -> Part:
    settings = scene.settings
    return plot("union", curves.union_curve(settings.scratch.pair_u, settings.scratch.pair_v))


@view("Map curve", lambda scene: "solid; it imitates the dashed curve", needs=(UMAP,), gives_away=("calc_q",))
def pair_curve(scene: Scene) -> Part:
    return plot("pair-curve", pictures.calculator_curve(scene.snapshot))


@view("One pair's loss", needs=(UMAP,), gives_away=("calc_w", "calc_q", "calc_loss"))
def pair_loss(scene: Scene) -> Part:
    return plot("pair-loss", pictures.calculator_loss(scene.snapshot))


@view("The union", lambda scene: "is the striped share of the square")
def square(scene: Scene) -> Part:
    scratch = scene.settings.scratch
    return plot("square", one_pair.covered_square(scratch.pair_u, scratch.pair_v))


@view("Two dots on a map", lambda scene: f"at Min distance {scene.settings.shown('min_dist')}", needs=(UMAP,))
def two_dots(scene: Scene) -> Part:
    limit = scene.limit("pair_distance")
    farthest = limit.values()[-1] if limit else USUAL_REACH
    return plot("two-dots", one_pair.two_dots(scene.snapshot, farthest, not scene.hides("calc_q")))


@view("One pair's loss", lambda scene: "is its two halves added", (UMAP,), gives_away=("calc_w", "calc_q"))
def two_halves(scene: Scene) -> Part:
    w, q = (look_up(scene.snapshot, Ref(name))[1] for name in ("calc_w", "calc_q"))
    shows_halves = not scene.hides("calc_pull", "calc_push")
    return plot("two-halves", one_pair.two_halves(w, q, shows_halves, not scene.hides("calc_loss")))


def _steps(scene: Scene, caption: str, formulas: dict[str, str]) -> Part:
    """A calculation, one line to a quantity, each with its formula in LaTeX."""
    cells = (
        [WRAPS.format(with_terms(label_of(scene.snapshot, Ref(name)))), formula(latex), scene.number(name)]
        for name, latex in formulas.items()
    )
    return scrolling(caption, table(caption, ["Step", "Formula", "Value"], cells))


@view("Union by hand")
def union_steps(scene: Scene) -> Part:
    formulas = {
        "pair_u": r"u(i \to j)",
        "pair_v": r"u(j \to i)",
        "calc_sum": "u + v",
        "calc_overlap": "uv",
        "calc_w": "u + v - uv",
    }
    return _steps(scene, "The union, step by step", formulas)


@view("q by hand", needs=(UMAP,))
def curve_steps(scene: Scene) -> Part:
    formulas = {
        "pair_distance": "D",
        "a": "a",
        "b": "b",
        "calc_power": POWER,
        "calc_q": rf"1 / (1 + a \cdot {POWER})",
        "calc_target": TARGET,
    }
    return _steps(scene, "The map membership, step by step", formulas)


@view("Loss by hand", needs=(UMAP,))
def loss_steps(scene: Scene) -> Part:
    formulas = {
        "calc_w": "w",
        "calc_q": "q",
        "calc_pull": PULL,
        "calc_push": PUSH,
        "calc_loss": r"\text{both halves, added}",
    }
    return _steps(scene, "The pair's loss, step by step", formulas)


@view("One pair", needs=(UMAP,))
def calculator(scene: Scene) -> Part:
    s = scene.snapshot
    plots: list[Part] = []
    if s.settings.scratch.pair_q is None and not scene.hides("calc_q"):
        plots.append(pair_curve(scene))
    if not scene.hides("calc_w", "calc_q", "calc_loss"):
        plots.append(pair_loss(scene))
    numbers = facts(scene, ["calc_w", "calc_q", "calc_loss"])
    return stack(
        knobs(scene, *CALCULATOR),
        numbers,
        split(*plots) if plots else remark("Its curves open once you have answered."),
    )
