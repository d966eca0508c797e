"""The views that are tables of numbers."""

from collections.abc import Callable

import numpy as np
from markupsafe import Markup, escape

from umap_lab.data.notation import fixed, listed
from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import FEW_POINTS, MANY_POINTS, UMAP
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.quantities.registry import label_of
from umap_lab.lab.status import listed_rows
from umap_lab.pages.parts import facts, remark, scrolling, stack, table
from umap_lab.pages.scene import HIDDEN, Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.glossary import with_terms
from umap_lab.teaching.templates import render

MOST_FEATURES = 3  # in a table's Data column
MOST_ROWS = 60
COMMA = Markup(", ")


def own_facts(scene: Scene, *names: str) -> Markup:
    """Numbers of the inspected point, in a line."""
    i = scene.snapshot.inspected
    return facts(scene, [Ref(name, (i,) * len(QUANTITIES[name].kinds)) for name in names])


def _rows(scene: Scene) -> list[int]:
    return listed_rows(scene.snapshot)[:MOST_ROWS]


def _source(scene: Scene, j: int) -> Markup:
    count = len(scene.snapshot.dataset.features)
    shown = [scene.number("feature", j, f) for f in range(min(count, MOST_FEATURES))]
    return COMMA.join([*shown, *["…"] * (count > MOST_FEATURES)])


def _weights(scene: Scene, i: int, j: int) -> list[Markup]:
    pairs = (("u", i, j), ("u", j, i), ("w", i, j))
    return [scene.number("distance", i, j), *(scene.number(*pair, bar="graph") for pair in pairs)]


def _pair_table(scene: Scene, with_map: bool) -> Part:
    s, i, name, rows = scene.snapshot, scene.snapshot.inspected, scene.settings.view.point, _rows(scene)
    with_q = with_map and UMAP(scene.settings)
    columns: dict[str, Callable[[int], Markup]] = {"Point": scene.picker}
    if FEW_POINTS(scene.settings):
        columns["Data"] = lambda j: _source(scene, j)
    if with_map:
        columns["Map"] = lambda j: COMMA.join([scene.number("x", j), scene.number("y", j)])
    own_name = name if len(name) <= 5 else "i"  # A long one would push the last columns out of view.
    header = [*columns, "Distance", f"u({own_name}→j)", f"u(j→{own_name})", "Union w"]
    if with_q:
        header.append("Map q")
    cells = (
        [
            *(cell(j) for cell in columns.values()),
            *_weights(scene, i, j),
            *([scene.number("q", i, j, bar="map")] if with_q else []),
        ]
        for j in rows
    )
    caption = f"{name} and each other point" if FEW_POINTS(s.settings) else f"{name} and its neighbors"
    own = own_facts(scene, "rho", "sigma", "row_sum", "target")
    flag = "σ is on its floor: the neighbors within ρ already fill the target."
    flagged = s.row(i).floored and not scene.hides("sigma", "row_sum")
    return stack(
        own, remark(flag) if flagged else "", scrolling(caption, table(caption, header, cells, rows.index(i)))
    )


@view("Pairs")
def point(scene: Scene) -> Part:
    return _pair_table(scene, with_map=UMAP(scene.settings))


@view("Graph weights")
def graph_table(scene: Scene) -> Part:
    return _pair_table(scene, with_map=False)


@view("All points")
def all_points(scene: Scene) -> Part:
    s, rows = scene.snapshot, _rows(scene)
    floors = s.graph.calibration.floored[rows].any() and not scene.hides("sigma")
    cells = (
        [
            scene.picker(i),
            *(scene.number(name, i) for name in ("rho", "sigma", "row_sum")),
            HIDDEN if scene.hides("edges") else listed([s.ids[j] for j in s.row(i).kept], 7),
            scene.number("degree", i),
            HIDDEN if scene.hides("components") else scene.number("component", i),
            *(["on its floor" if s.row(i).floored else "solved"] if floors else []),
        ]
        for i in rows
    )
    header = ["Point", "ρ", "σ", "Row sum", "Neighbors kept", "Edges", "Component"]
    header += ["Its σ is"] if floors else []
    caption = "Every point" if FEW_POINTS(s.settings) else f"{s.settings.view.point} and its neighbors"
    return scrolling(caption, table(caption, header, cells, rows.index(s.inspected)))


@view("Lost and false", needs=(MANY_POINTS,))
def neighborhood(scene: Scene) -> Part:
    s, row = scene.snapshot, scene.snapshot.row(scene.snapshot.inspected)
    found = [j for j in row.kept if j not in row.lost]
    kinds = {
        "lost: landed far away": row.lost,
        "false: near only on the map": row.false,
        "found again": found,
    }
    cells = (
        [
            scene.picker(j),
            s.dataset.classes[j] if s.dataset.classes else "",
            kind,
            *(
                scene.number(name, row.i, j)
                for name in ("source_rank", "map_rank", "distance", "map_distance")
            ),
        ]
        for kind, rows in kinds.items()
        for j in rows[:MOST_ROWS]
    )
    header = ["Point", "Label", "Neighbor", "Data rank", "Map rank", "Data distance", "Map distance"]
    k = len(row.kept)
    words = f"Of the {k} true neighbors of {s.ids[row.i]}, {len(found)} are among its {k} nearest on the map."
    return stack(remark(words), scrolling("Neighbors", table("True and false neighbors", header, cells)))


MATRICES = {"u": "Directed weight u", "w": "Union w", "q": "Map q", "pair_loss": "Share of the loss"}


@view("Heat maps", needs=(FEW_POINTS, UMAP), gives_away=("u", "w", "q", "pair_loss", "edges"))
def matrices(scene: Scene) -> Part:
    s, n = scene.snapshot, len(scene.snapshot.ids)
    grids = []
    for name, title in MATRICES.items():
        values = np.array([getattr(s.row(i), name) for i in range(n)])
        largest = (values.max() or 1) if name == "pair_loss" else 1
        # The side of each square goes with the root of the value, so that its area goes with the value.
        sides = np.sqrt(np.maximum(values, 0) / largest)
        cells = [
            [_square(scene, Ref(name, (i, j)), values[i, j], sides[i, j]) for j in range(n)] for i in range(n)
        ]
        grids.append((with_terms(title), title, cells))
    return render("matrices", scene=scene, grids=grids)


def _square(scene: Scene, ref: Ref, value: float, side: float) -> Markup:
    words = escape(f"{label_of(scene.snapshot, ref)} = {fixed(value)}")
    paired = " paired" if len(scene.marked) == 2 and set(ref.args) == set(scene.marked) else ""
    style = "graph" if ref.name in ("u", "w") else "map"
    return scene.button(ref, "", f"square {style}{paired}", side, f' title="{words}" aria-label="{words}"')


@view("Formulas", needs=(UMAP,))
def formulas(scene: Scene) -> Part:
    return scrolling("Formulas", render("formulas"))
