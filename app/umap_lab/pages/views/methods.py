"""How t-SNE, PCA and the published sampling loop arrive at their maps."""

from umap_lab.data.notation import listed
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import EXACT_TSNE, PCA, PLAIN, VARIANCES
from umap_lab.lab.quantities.pca import heaviest_features
from umap_lab.lab.quantities.tsne import tensions
from umap_lab.pages.parts import empty, facts, remark, scrolling, stack, table
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view

MOST_FEATURES = 30


@view("p and q", needs=(EXACT_TSNE,))
def tsne_pairs(scene: Scene) -> Part:
    s, i = scene.snapshot, scene.snapshot.inspected
    cells = (
        [
            scene.picker(j),
            scene.number("distance", i, j),
            scene.number("tsne_conditional", i, j, bar="graph"),
            scene.number("tsne_conditional", j, i, bar="graph"),
            *(scene.number(name, i, j) for name in ("tsne_p", "tsne_q", "kl_term")),
        ]
        for j in s.row(i).others
    )
    name = s.ids[i] if len(s.ids[i]) <= 5 else "i"
    header = ["Point", "Distance", f"p(j | {name})", f"p({name} | j)", "Data p", "Map q", "KL term"]
    caption = f"{s.ids[i]} and each other point"
    own = facts(scene, [Ref("tsne_bandwidth", (i,)), "tsne_total", "kl"])
    return stack(own, scrolling(caption, table(caption, header, cells)))


@view("t-SNE's forces", needs=(EXACT_TSNE,), gives_away=("tsne_p", "tsne_q", "tsne_force_x", "tsne_force_y"))
def tsne_forces(scene: Scene) -> Part:
    s, i = scene.snapshot, scene.snapshot.inspected
    pulls = tensions(s)[i] > 0
    cells = [
        [
            scene.picker(j),
            "pulls" if pulls[j] else "pushes",
            *(scene.number(name, i, j) for name in ("tsne_p", "tsne_q", "tsne_force_x", "tsne_force_y")),
        ]
        for j in s.row(i).others
    ]
    cells.append(
        ["Net", "", "", "", scene.number("tsne_net_force_x", i), scene.number("tsne_net_force_y", i)]
    )
    caption = f"Forces on {s.ids[i]}"
    return stack(
        remark("A pair pulls while its q is below its p times Exaggeration, and pushes while it is above."),
        scrolling(caption, table(caption, ["Point", "It", "p", "q", "Force x", "Force y"], cells)),
    )


@view("Loadings", needs=(PCA, VARIANCES), gives_away=("loading_1", "loading_2"))
def loadings(scene: Scene) -> Part:
    s = scene.snapshot
    cells = (
        [
            s.dataset.features[f],
            *(scene.number(name, f) for name in ("feature_variance", "loading_1", "loading_2")),
        ]
        for f in heaviest_features(s, MOST_FEATURES)
    )
    return stack(
        facts(scene, ["share_1", "share_2", "variance_kept"]),
        remark("A loading says how much a feature counts toward an axis. Those that count most come first."),
        scrolling("Loadings", table("Loadings", ["Feature", "Variance", "On PC1 (x)", "On PC2 (y)"], cells)),
    )


@view("One edge", needs=(PLAIN,))
def visit(scene: Scene) -> Part:
    s, turn = scene.snapshot, scene.snapshot.visit
    if turn is None:
        return empty("No edge has pulled yet. Raise Iterations by one to watch the first.")
    point, neighbor = (s.ids[end] for end in turn.edge)
    words = (
        f"The edge from {point} to {neighbor} pulled both of its ends together. Then {point} was pushed by "
        f"five points drawn at random: {listed([s.ids[j] for j in turn.strangers])}."
    )
    if turn.edge[0] in turn.strangers:
        words += " A point that draws itself is not pushed that time."
    causes = [f"{neighbor} pulls", *(f"{s.ids[j]} pushes" for j in turn.strangers)]
    moves = turn.path[1:] - turn.path[:-1]
    cells = ([cause, *map(scene.fixed, move)] for cause, move in zip(causes, moves, strict=True))
    caption = f"How {point} moved"
    return stack(
        remark(words),
        facts(scene, [Ref("w", turn.edge)]),
        scrolling(caption, table(caption, ["In turn", f"{point} moves in x", "and in y"], cells)),
    )
