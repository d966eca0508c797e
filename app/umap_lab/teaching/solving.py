"""Proves that a step can be completed, by finding moves that a learner could make."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, combinations, islice, product
from typing import Any, Literal

import numpy as np
from scipy.spatial import Delaunay, QhullError

from umap_lab.core.types import Floats, Indices, InputError, dense
from umap_lab.data.notation import listed
from umap_lab.lab.settings import SETTINGS, differences
from umap_lab.teaching.changes import has_control
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.groups import rows_of

UNREACHABLE = "The goal cannot be reached with the controls shown."
MOST_TRIES = 3000  # in a search
MOST_PRESSES = 12  # of a button that adds to a setting
LASSO_CORES = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5)  # A learner leaves a group's strays out of the loop.


@dataclass(frozen=True)
class Move:
    """One thing that a learner does, as a method of `Flow` and its arguments."""

    name: Literal["edit", "press", "drag", "submit", "answer"]
    arguments: tuple[Any, ...] = ()

    def made(self, flow: Flow) -> Flow:
        return getattr(flow, self.name)(*self.arguments)


def after(flow: Flow, moves: list[Move]) -> Flow:
    for move in moves:
        flow = move.made(flow)
    return flow


def solved(lesson: Lesson, place: str) -> Flow:
    """The step with a right prediction, at its goal, and not yet explained."""

    def solve() -> Flow:
        flow = Flow.begin(lesson, place)
        while flow.asking in ("prediction", "attempt"):
            flow = after(flow, right_moves(flow))
        return flow

    return lesson.remember(("solved", place), solve)


def right_moves(flow: Flow) -> list[Move]:
    """Moves that give the right answer to what the step is asking now."""
    assert flow.asking and flow.form
    return SOLVERS[flow.form](flow)


def _choose(flow: Flow) -> list[Move]:
    assert flow.asking
    moves = ([Move("answer", (flow.asking, choice.id))] for choice in flow.step.choices(flow.asking))
    return _first_right(flow, moves, "No choice is right.")


def _forecast(flow: Flow) -> list[Move]:
    assert flow.step.forecast
    return [Move("answer", ("prediction", repr(flow.evidence.value(flow.step.forecast.quantity))))]


def _write(flow: Flow) -> list[Move]:
    return [Move("answer", ("explanation", "Any words will do."))]


def _turn(flow: Flow) -> list[Move]:
    """Go to the stated run, by controls or buttons. If none is stated, search."""
    step = flow.step
    presses = _presses(flow)
    if not (run := step.goal or step.solution):
        return _first_right(flow, chain(presses, _settings_to_try(flow)), UNREACHABLE)
    goal, moves, turned = flow.lesson.runs[run], [], flow
    try:
        for name in SETTINGS:
            if name in differences(turned.settings, goal) and name in step.controls:
                moves.append(Move("edit", ({name: goal[name]},)))
                turned = moves[-1].made(turned)
    except InputError as error:
        raise InputError(f"The goal cannot be reached: {error}") from None
    needed = [name for name in differences(turned.settings, goal) if not has_control(step, goal, name)]
    reasons = [f"It needs {listed(needed)}."] if needed else turned.shortfalls
    candidates = [moves, *presses, *(moves + press for press in presses)]
    return _first_right(flow, candidates, " ".join([UNREACHABLE, *reasons]))


def _presses(flow: Flow) -> list[list[Move]]:
    presses = []
    for button in flow.step.buttons:
        if not button.lesson:
            most = MOST_PRESSES if button.add else 1
            presses += [[Move("press", (button,))] * times for times in range(1, most + 1)]
    return presses


def _settings_to_try(flow: Flow) -> Iterator[list[Move]]:
    """One control at a time, then all together."""
    names = [name for name in SETTINGS if name in flow.step.controls]
    if endless := [name for name in names if name in ("sigma", "seed") and name not in flow.limits]:
        raise InputError(
            f"Say under `allowed` which values {listed(endless)} may take, or name a `solution`."
        )
    turns = []
    for name in names:
        allowed = flow.limits.get(name) or flow.settings.allowed(name)
        turns.append([Move("edit", ({name: value},)) for value in allowed.values()])
    yield from ([move] for move in chain(*turns))
    yield from map(list, product(*turns))


def _drag(flow: Flow) -> list[Move]:
    """Drag each point that may move to where the solution has it."""
    step = flow.step
    if not step.solution:
        return _first_right(flow, _presses(flow), "Name a run as the `solution` of this drag.")
    now, solution = flow.evidence.snapshot("now"), flow.evidence.snapshot(step.solution)
    places = solution.positions if step.drag == "map" else dense(solution.features)
    if solution.ids != now.ids or places.shape[1] > 2:
        raise InputError("The solution must have the same points as the start, with at most two features.")
    moves: list[Move] = []
    for row, place in enumerate(places.tolist()):
        x, y = place if len(place) == 2 else (place[0], 0.0)
        if not step.movable or now.ids[row] in step.movable:
            moves.append(Move("drag", (step.drag, row, x, y)))
    reason = " ".join(["The solution does not meet the goal.", *after(flow, moves).shortfalls])
    return _first_right(flow, [moves, *(moves + press for press in _presses(flow))], reason)


def _pick(flow: Flow) -> list[Move]:
    assert flow.step.pick
    now = flow.evidence.snapshot("now")
    rows = rows_of(flow.step.pick, now.dataset)
    moves = ([Move("edit", ({"point": now.ids[row]},)), Move("submit")] for row in rows)
    return _first_right(flow, moves, "No point is right.")


def _lasso(flow: Flow) -> list[Move]:
    """Draw a convex loop round the group, on each picture in turn."""
    assert flow.step.lasso
    now = flow.evidence.snapshot("now")
    group = rows_of(flow.step.lasso, now.dataset)
    loops = (_loop(plane, group, share) for plane in _planes(flow) for share in LASSO_CORES)
    moves = ([Move("edit", ({"selection": tuple(rows.tolist())},)), Move("submit")] for rows in loops)
    reason = (
        "No plain loop on this step's pictures is right. Lower `purity` or `coverage`, or show another map."
    )
    return _first_right(flow, moves if len(group) else [], reason)


def _planes(flow: Flow) -> Iterator[Floats]:
    """The points' places on each picture: the maps, and the source from three sides."""
    now, views = flow.evidence.snapshot("now"), set(flow.step.views)
    if views - {"source", "maps"}:
        yield now.positions
    for other in flow.step.beside:
        yield flow.evidence.snapshot(other.run).positions
    if "source" in views and now.features.shape[1] <= 3:
        yield from (dense(now.features)[:, pair] for pair in combinations(range(now.features.shape[1]), 2))


def _loop(plane: Floats, group: Indices, share: float) -> Indices:
    """All the rows inside the hull of the most central share of a group."""
    from_center = np.linalg.norm(plane[group] - np.median(plane[group], axis=0), axis=1)
    core = group[np.argsort(from_center)[: int(np.ceil(share * len(group)))]]
    try:
        return np.union1d(core, np.flatnonzero(Delaunay(plane[core]).find_simplex(plane) >= 0))
    except (QhullError, ValueError):  # So few points, or so straight a row, enclose no others.
        return core


def _first_right(flow: Flow, candidates: Iterable[list[Move]], otherwise: str) -> list[Move]:
    assert flow.asking
    for moves in islice(candidates, MOST_TRIES):
        with suppress(InputError):
            verdict = after(flow, moves).verdict(flow.asking)
            if verdict and verdict.right:
                return moves
    raise InputError(otherwise)


SOLVERS: dict[str, Callable[[Flow], list[Move]]] = {
    "choice": _choose,
    "number": _forecast,
    "text": _write,
    "sliders": _turn,
    "drag": _drag,
    "pick": _pick,
    "lasso": _lasso,
}
