"""The views of the fit: its summaries, its forces, its line search and its scores."""

from umap_lab.figures import curves
from umap_lab.figures.forces import tip_to_tail
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import FEW_POINTS, FULL_PAIR, MANY_POINTS, SAMPLED, UMAP
from umap_lab.lab.quantities import look_up
from umap_lab.lab.status import listed_rows
from umap_lab.pages.parts import empty, facts, plot, remark, scrolling, split, stack, table
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, piece
from umap_lab.pages.views.registry import view


@view("Fit", needs=(UMAP,))
def fit(scene: Scene) -> Part:
    s, row = scene.snapshot, scene.snapshot.row(scene.snapshot.inspected)
    apart = [] if scene.hides("q") else [float(row.map_distance[j]) for j in listed_rows(s) if j != row.i]
    marked = float(s.row(scene.marked[0]).map_distance[scene.marked[1]]) if len(scene.marked) == 2 else None
    return piece(
        "fit",
        scene=scene,
        sampled=SAMPLED(scene.settings),
        few=FEW_POINTS(scene.settings),
        estimated=s.loss_is_estimated,
        losses="" if scene.hides("loss") else plot("losses", curves.bare(curves.loss_by_step(s))),
        curve=plot("curve", curves.bare(curves.map_curve(s, apart, marked))),
    )


@view("Forces", needs=(FEW_POINTS, FULL_PAIR), gives_away=("tension", "w", "q"))
def forces(scene: Scene) -> Part:
    s, i = scene.snapshot, scene.snapshot.inspected
    row = s.row(i)
    cells = [
        [
            scene.picker(j),
            "pulls" if row.tension[j] > 0 else "pushes",
            *(scene.number(name, i, j, decimals=3) for name in ("w", "q")),
            *(scene.number(name, i, j) for name in ("force_x", "force_y")),
        ]
        for j in row.others
    ]
    cells.append(["Net", "−gradient", "", "", scene.number("net_force_x", i), scene.number("net_force_y", i)])
    caption = f"Forces on {s.ids[i]}"
    return split(
        stack(plot("forces", tip_to_tail(row)), remark("Solid arrows pull; dashed ones push.")),
        scrolling(caption, table(caption, ["Point", "It", "w", "q", "Force x", "Force y"], cells)),
    )


@view("Line search", needs=(FULL_PAIR,), gives_away=("loss", "rate"))
def line_search(scene: Scene) -> Part:
    s = scene.snapshot
    if not s.line_search:
        return empty("No step has been taken yet. Raise Iterations to see how one is chosen.")
    before, taken = s.at_step(s.frame - 1).loss, look_up(s, Ref("rate"))[1]
    cells = []
    for halvings, (rate, loss) in enumerate(s.line_search):
        trial, change = str(halvings + 1), f"{loss - before:+.2e}".replace("-", "−")
        if rate == taken:
            cells.append([trial, scene.number("rate"), scene.number("loss"), change, "taken"])
        else:
            fraction = f"1/{2**halvings:,}" if halvings else "1"
            cells.append([trial, fraction, scene.fixed(loss), change, "too far"])
    words = (
        f"Iteration {s.frame} starts at loss {scene.fixed(before)}, "
        "and halves the rate until the loss does not rise."
    )
    trials = table(
        "Rates tried",
        ["Trial", "Rate", "Loss", "Change", "Verdict"],
        cells,
        len(s.line_search) - 1 if taken else None,
    )
    return stack(
        remark(words),
        split(plot("line-search", curves.line_search_curve(s)), scrolling("Rates tried", trials)),
    )


SCORES = {
    "recall": "Are source neighbors also neighbors on the map?",
    "trustworthiness": "Are map neighbors at least near in the source?",
    "distance_correlation": "Do all pairs, near and far, keep their order of distance?",
}


@view("Scores", needs=(MANY_POINTS,))
def scores(scene: Scene) -> Part:
    s, asked = scene.snapshot, dict(SCORES)
    if s.dataset.classes:
        asked["label_agreement"] = "Do map neighbors share a label?"
        if s.placement:
            asked["new_label_agreement"] = "Do new points land among their own label?"
    entries = (stack(facts(scene, [name]), remark(question)) for name, question in asked.items())
    return scrolling("Scores", stack(remark("Each score is 1 at best."), stack(*entries, kind="panels")))


@view("q and its aim", needs=(UMAP,), gives_away=("q", "mean_q", "mean_target"))
def aims(scene: Scene) -> Part:
    plots = (
        stack(remark(caption), plot(f"q-{aim}", curves.q_against(scene.snapshot, aim, formula)))
        for aim, caption, formula in (
            ("w", "The full-pair aim", "w"),
            ("target", "The sampled aim", "w/(w + r)"),
        )
    )
    return stack(facts(scene, ["mean_w", "mean_target", "mean_q"]), split(*plots))
