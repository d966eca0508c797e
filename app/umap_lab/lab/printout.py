"""A snapshot as text, JSON or CSV: what `umap-lab inspect` and `umap-lab embed` write."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from umap_lab.core.types import dense
from umap_lab.data.notation import fixed, listed, short
from umap_lab.data.spreadsheet import to_csv
from umap_lab.lab.diagnostics import diagnose
from umap_lab.lab.expressions import Equation, Ref, SymbolWriter, Value, Writer
from umap_lab.lab.needs import UMAP
from umap_lab.lab.quantities import QUANTITIES, derive, exists, look_up, term
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import convention_line, listed_rows, shown, status_line, summaries


def as_json(s: Snapshot) -> dict[str, Any]:
    rows = [s.row(i) for i in range(len(s.ids))]
    return {
        "settings": s.settings.as_text() | {"convention": s.settings.method.convention},
        "ids": s.ids,
        "points": dense(s.dataset.points).tolist(),
        "neighbors": [[s.ids[j] for j in row.kept] for row in rows],
        **{name: [getattr(row, name) for row in rows] for name in ("rho", "sigma", "floored")},
        "distances": [row.distance.tolist() for row in rows],
        "directed": [row.u.tolist() for row in rows],
        "union": [row.w.tolist() for row in rows],
        "positions": s.positions.tolist(),
        **({"q": [row.q.tolist() for row in rows]} if UMAP(s.settings) else {}),
        **{
            name: (float if QUANTITIES[name].decimals else int)(look_up(s, Ref(name))[1])
            for name in summaries(s)
        },
        "diagnostics": [asdict(finding) for finding in diagnose(s)],
    }


def map_csv(s: Snapshot) -> str:
    """The fitted points, then any new points."""
    ids = [*s.ids, *s.settings.prepared.new_ids]
    places = [*s.positions.tolist(), *(s.placement.positions.tolist() if s.placement else ())]
    return to_csv(["id", "x", "y"], ([name, *place] for name, place in zip(ids, places, strict=True)))


def as_text(s: Snapshot, with_derivations: bool) -> str:
    i, name = s.inspected, s.settings.view.point
    sections = [
        [status_line(s), convention_line(s), *filter(None, [s.dataset.note])],
        [" · ".join(f"{QUANTITIES[summary].label} {shown(s, summary)}" for summary in summaries(s))],
        [
            f"{name}: ρ {shown(s, 'rho', i)} · σ {shown(s, 'sigma', i)} · row sum {shown(s, 'row_sum', i)}",
            *_table(
                ["Point", "Source", "Map", "Distance", f"u({name}→j)", f"u(j→{name})", "Union w", "Map q"],
                [_pair_cells(s, i, j) for j in listed_rows(s)],
            ),
        ],
        _table(
            ["Point", "ρ", "σ", "Row sum", "Component", "Neighbors"],
            [_own_cells(s, j) for j in listed_rows(s)],
        ),
        [str(finding) for finding in diagnose(s)],
    ]
    if with_derivations:
        sections.append([f"Where {name}'s numbers come from", *_chains(s, i)])
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _pair_cells(s: Snapshot, i: int, j: int) -> list[str]:
    source = ", ".join(map(short, dense(s.dataset.points[[j]])[0, :3]))
    if len(s.dataset.features) > 3:
        source += ", …"
    numbers = [shown(s, "distance", i, j), shown(s, "u", i, j), shown(s, "u", j, i)]
    position = ", ".join(map(fixed, s.positions[j]))
    return [
        s.ids[j],
        source,
        position,
        *numbers,
        shown(s, "w", i, j),
        shown(s, "q", i, j) if UMAP(s.settings) else "–",
    ]


def _own_cells(s: Snapshot, i: int) -> list[str]:
    numbers = [shown(s, name, i) for name in ("rho", "sigma", "row_sum", "component")]
    return [s.ids[i], *numbers, listed([s.ids[j] for j in s.row(i).kept])]


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return ["  ".join(map(str.rjust, cells, widths)) for cells in (header, *rows)]


def _chains(s: Snapshot, i: int) -> Iterator[str]:
    """Each number of point i's table, after the numbers that it rests on."""
    seen: set[Ref] = set()

    def chain(value: Value) -> Iterator[str]:
        assert value.ref
        seen.add(value.ref)
        derivation = derive(s, value.ref)
        worked = derivation.expression
        for part in (*(worked.terms() if worked else ()), *derivation.see):
            if part.ref and part.ref not in seen and part.ref.step is None and part.ref.name not in ends:
                yield from chain(part)
        yield f"\n{value.label} = {value.text}\n  {derivation.sentence}"
        if worked:
            sign = " " if isinstance(worked, Equation) else "="
            yield from (f"  {sign} {line}" for line in (SymbolWriter().write(worked), Writer().write(worked)))
        if derivation.see:
            yield "  See " + ", ".join(f"{part.label} = {part.text}" for part in derivation.see)

    ends = {"feature", "neighbors", "min_dist", "connectivity", "rate"}
    pairs = [Ref(name, (i, j)) for j in listed_rows(s) if j != i for name in ("distance", "w", "pair_loss")]
    for ref in (Ref("rho", (i,)), Ref("sigma", (i,)), Ref("row_sum", (i,)), *pairs):
        if ref not in seen and exists(s, ref):
            yield from chain(term(s, ref))
