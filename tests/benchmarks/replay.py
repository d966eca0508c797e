"""Do the lessons' claims hold for real UMAP? Replays them with other maps in place of ours.

    pip install -e ".[benchmark]" && python tests/benchmarks/replay.py [LESSON ...] [--seeds 3] [--numbers]

Each finished UMAP map is fitted again from every start, and by umap-learn's default on the same graph. Every
choice, forecast, goal, pick and lasso is then judged again, and each verdict that changes is printed.

A step that names its start keeps that start, under umap-learn too. One that names the full-pair or the plain
solver keeps that solver. To name one is to offer its control, or to say it in the step's own words, as in
"from a random start", "the PCA start" or "this lab's solver". Maps placed by hand or stopped early stay.

umap-learn takes long to load, so its maps are kept in the user's cache folder for the next run.
"""

import argparse
import re
import sys
import warnings
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import numpy as np
from joblib import Memory
from scipy.sparse import coo_matrix

from umap_lab.core.sampled_loss import estimate_losses
from umap_lab.core.types import InputError
from umap_lab.lab import needs, snapshot
from umap_lab.lab.quantities import WHOLES
from umap_lab.lab.runs import Run
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot
from umap_lab.teaching.claims import QUOTATION
from umap_lab.teaching.course import BUILT_IN, lesson_paths, load_lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.solving import after, right_moves

STARTS = ("spectral", "pca", "random")
A_START = r"\W*(fixed|spectral|PCA|random)\b"
NAMES_START = re.compile(rf"{A_START}\W+(start|scatter)|\bstart\w* (from|at|to) (a |the )?{A_START}", re.I)
NAMES_SOLVER = re.compile(r"full-pair|one edge at a time|(this lab's|plain) (solver|optimizer)", re.I)
SHOWN_TEXTS = {"title", "text", "question", "task", "why", "takeaway"}

OUR_FIT, OUR_REMEMBER, OUR_STORED_RUN = Snapshot.fit, Snapshot.remember, snapshot.stored_run


@Memory(Path.home() / ".cache" / "umap-lab-replay", verbose=0).cache
def library_map(union, features, metric, min_dist, start, seed, library_version):
    """umap-learn's layout of our graph, with its default for everything else."""
    from umap.umap_ import find_ab_params, simplicial_set_embedding

    a, b = find_ab_params(1.0, min_dist)
    with warnings.catch_warnings(action="ignore"):
        positions, _ = simplicial_set_embedding(
            features,
            coo_matrix(union, dtype=np.float32),
            n_components=2,
            initial_alpha=1.0,
            a=a,
            b=b,
            gamma=1.0,
            negative_sample_rate=5,
            n_epochs=None,
            init=start,
            random_state=np.random.RandomState(seed),
            metric=metric,
            metric_kwds={},
            densmap=False,
            densmap_kwds={},
            output_dens=False,
        )
    return positions.astype(float)


@dataclass(frozen=True)
class World:
    """Another way to make a step's maps."""

    library: bool
    start: str | None  # None keeps each run's own.
    shift: int  # Added to every seed
    keeps_solver: bool

    def __str__(self):
        name = "umap-learn" if self.library else f"{self.start} start"
        return f"{name}, seed +{self.shift}" if self.shift else name

    def replaces(self, run):
        if not needs.UMAP(run) or run["layout"] or run["iterations"] != run.allowed("iterations").high:
            return False
        if self.library:
            return needs.SAMPLED(run) or not self.keeps_solver
        return self.start != run["start"] or self.shift > 0

    def fit(self, s):
        run = s.settings
        start, seed = self.start or run["start"], run["seed"] + self.shift
        if not self.library:
            return Snapshot(run.replaced(start=start, seed=seed)).run
        if start == "fixed":
            start = s.at_step(0).positions
        recipe = (s.union, s.features, run["metric"], run["min_dist"], start, seed, version("umap-learn"))
        maps = library_map(*recipe)[None]
        losses = estimate_losses(s.union, s.curve, maps)
        return Run([run["iterations"]], maps, losses.full, sampled_losses=losses.sampled)


@contextmanager
def living_in(world):
    """Every snapshot gets its map from this world, and shares no result about that map with ours."""

    def fit(s):
        if not world.replaces(s.settings):
            return OUR_FIT(s)
        with patch.multiple(Snapshot, fit=OUR_FIT, remember=OUR_REMEMBER):
            return world.fit(s)

    def remember(s, name, role, compute):
        is_about_map = role.value >= Role.MAP.value and world.replaces(s.settings)
        return OUR_REMEMBER(s, (name, world) if is_about_map else name, role, compute)

    def stored_run(run):
        return None if world.replaces(run) else OUR_STORED_RUN(run)

    with (
        patch.multiple(Snapshot, fit=fit, remember=remember),
        patch.object(snapshot, "stored_run", stored_run),
    ):
        yield


def worlds_of(step, seeds):
    words = " ".join(step.model_dump(include=SHOWN_TEXTS).values())
    keeps_start = "start" in step.controls or bool(NAMES_START.search(words))
    keeps_solver = "solver" in step.controls or bool(NAMES_SOLVER.search(words))
    for shift in range(seeds):
        yield World(True, None if keeps_start else "spectral", shift, keeps_solver)
        if not keeps_start:
            yield from (World(False, start, shift, keeps_solver) for start in STARTS)


def our_moves(lesson, place):
    """The moves that give each right answer on our own maps."""
    flow, moves = Flow.begin(lesson, place), {}
    while part := flow.asking:
        moves[part] = right_moves(flow)
        flow = after(flow, moves[part])
    return moves


def evidence_for(claim, evidence):
    def shown(side):
        value = evidence.value(side)
        return f"{side} ({value:.4g})" if isinstance(side, str) and np.isscalar(value) else side

    return "; ".join(f"{shown(left)} {sign} {shown(right)}" for left, sign, right in claim)


def changes(lesson, place, moves):
    """Each verdict that differs from ours, and the flow at the step's end."""
    flow, found = Flow.begin(lesson, place), []
    step = flow.step
    for part, form in step.forms.items():
        if form == "choice":
            ours = moves[part][0].arguments[1]
            for choice in step.predictions if part == "prediction" else step.explanations:
                if (holds := flow.evidence.is_right(choice)) != (choice.id == ours):
                    change = f"{part} {choice.id} becomes {'right' if holds else 'wrong'}"
                    found.append((change, evidence_for(choice.claim, flow.evidence)))
        elif form == "number":
            ours, value = float(moves[part][0].arguments[1]), flow.evidence.value(step.forecast.quantity)
            if abs(value - ours) > step.forecast.tolerance:
                found.append((f"forecast {step.forecast.quantity} is {ours:.4g} here", f"{value:.4g}"))
        answered = after(flow, moves[part])
        verdict = answered.verdict(part)  # A goal that is not reached has none.
        if form in ("sliders", "pick", "lasso") and not (verdict and verdict.right):
            try:
                answered = after(flow, right_moves(flow))  # Another point or setting may do as well.
            except InputError:
                reason = verdict.feedback if verdict else " ".join(answered.shortfalls)
                found.append((f"the {part} cannot be made", reason))
                break
        flow = answered
    return found, flow


def quoted_numbers(flow):
    step = flow.step
    names = [f"{match['run']}.{match['quantity']}" for match in QUOTATION.finditer(step.model_dump_json())]
    names += [f"now.{name}" for name in (*step.watch, *step.readouts) if name not in WHOLES]
    return {name: flow.evidence.fill(f"{{{name}}}") for name in names}


def replay(lesson, place, seeds, with_numbers):
    """Print what changes in one step, and say how many verdicts do."""
    moves = our_moves(lesson, place)
    changed, numbers = defaultdict(list), defaultdict(dict)
    for world in (None, *worlds_of(lesson.steps[place], seeds)):
        with living_in(world) if world else nullcontext():
            found, flow = changes(replace(lesson), place, moves)  # A copy remembers no verdict.
            for verdict, evidence in found:
                changed[verdict].append(f"{world}: {evidence}")
            for name, value in quoted_numbers(flow).items() if with_numbers else ():
                numbers[name][str(world or "ours")] = value
    for verdict, cases in changed.items():
        print(f"{lesson.id}, {place}: {verdict}", *cases, sep="\n    ", flush=True)
    for name, values in numbers.items():
        if len(set(values.values())) > 1:
            print(f"({place}) {name}:", " | ".join(f"{world} {value}" for world, value in values.items()))
    return len(changed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="ids of built-in lessons (default: all)")
    parser.add_argument("--steps", nargs="+", metavar="ID", help="only these steps")
    parser.add_argument("--seeds", type=int, default=1, help="how many seeds to try each way with")
    parser.add_argument("--numbers", action="store_true", help="also list each number shown that varies")
    options = parser.parse_args()
    paths = {path.stem: path for path in lesson_paths(BUILT_IN)}
    if unknown := set(options.lessons) - paths.keys():
        parser.error(f"There is no lesson {', '.join(sorted(unknown))}. Choose from {', '.join(paths)}.")
    total = 0
    for name in options.lessons or paths:
        lesson = load_lesson(paths[name])
        places = [place for place in lesson.experiments if place in (options.steps or lesson.experiments)]
        count = sum(replay(lesson, place, options.seeds, options.numbers) for place in places)
        print(f"{name}: {count} changed verdicts in {len(places)} steps", flush=True)
        total += count
    sys.exit(1 if total else 0)


if __name__ == "__main__":
    main()
