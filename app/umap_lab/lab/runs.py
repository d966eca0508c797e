"""A map with the frames that led to it, by any method. These functions run in the workers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from random import Random

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core import plain
from umap_lab.core.curve import Curve
from umap_lab.core.descent import STEPS, Objective, Step, descend
from umap_lab.core.distances import Metric
from umap_lab.core.embedding import seeded_fit, tsne_fit, tsne_steps
from umap_lab.core.fast.sampling import sampled_fit
from umap_lab.core.pca import pca_map
from umap_lab.core.sampled_loss import estimate_losses
from umap_lab.core.start import Start
from umap_lab.core.types import Floats, Points, Progress, stage

# The start of the eight points in the UMAP playground of AI Grounds
EIGHT = [
    (-0.8, -0.2),
    (0.1, 0.7),
    (0.6, -0.5),
    (-0.4, 0.6),
    (0.8, 0.2),
    (-0.1, -0.7),
    (-0.6, 0.5),
    (0.4, -0.6),
]
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
SPARE_EPOCHS = 1.2  # The plain solver draws its edges by chance, and must not run out of epochs early.


@dataclass(frozen=True)
class Visit:
    """One iteration of the plain solver: an edge pulls both its ends, then five random points push one."""

    epoch: int
    rate: float
    edge: tuple[int, int]  # Its first end is the one that is pushed.
    strangers: list[int]  # They may repeat, or be the pushed point itself, which does nothing.
    path: Floats  # Where the first end stood: before, after the pull, and after each push


@dataclass(frozen=True)
class Run:
    steps: list[int]  # The value of Iterations at each frame
    maps: Floats  # frames × n × 2
    losses: Floats | None = None  # UMAP's loss or t-SNE's KL divergence; a map that is not fitted has none.
    rates: Floats | None = None  # The rate into each frame, where a line search chose it
    sampled_losses: Floats | None = None  # The loss that sampling lowers
    estimated: bool = False  # Whether the losses come from a sample of pairs
    visits: tuple[Visit, ...] = ()  # The plain solver's; the first leads from frame 0 to frame 1.

    def __post_init__(self) -> None:
        self.maps.flags.writeable = False


def still(positions: Floats) -> Run:
    """A map that has no frames before it."""
    return Run([0], np.array([positions], dtype=float))


def fixed_start(n: int) -> Floats:
    """The same eight places whatever the data, then a sunflower spiral for any further points."""
    further = np.arange(len(EIGHT), n)
    angle, radius = further * GOLDEN_ANGLE, np.sqrt(further / len(EIGHT))
    return np.vstack([EIGHT[:n], np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])])


def pca_run(features: Points, metric: Metric, progress: Progress) -> Run:
    return still(pca_map(features, metric, progress))


def tsne_run(
    features: Points,
    metric: Metric,
    perplexity: float,
    exaggeration: float,
    start: Start,
    seed: int,
    steps: list[int],
    progress: Progress,
) -> Run:
    frames = tsne_fit(features, perplexity, start, seed, exaggeration, metric, progress)
    numbered = zip(tsne_steps(features.shape[0]), frames, strict=True)
    return _recorded((frame for step, frame in numbered if step in steps), steps)


def umap_run(
    union: csr_array,
    features: Points,
    metric: Metric,
    curve: Curve,
    solver: str,
    start: Start | Floats,
    seed: int,
    steps: list[int],
    progress: Progress,
) -> Run:
    """`start` is a name, or the positions."""
    fitting = stage(progress, 0, 0.9)
    if isinstance(start, str):
        epochs = seeded_fit(union, features, curve, start, seed, fitting, metric)
    else:
        epochs = sampled_fit(union, curve, start, np.random.default_rng(seed), progress=fitting)

    if solver == "full-pair":
        frames = descend(Objective(union.toarray(), curve), next(epochs))
        return _recorded(_reporting(frames, progress), steps)
    if solver == "plain":
        run = _plain_run(union, curve, next(epochs), seed, steps)
    else:
        run = Run(steps, _chosen_frames(epochs, steps, union.shape[0]))
    losses = estimate_losses(union, curve, run.maps, stage(progress, 0.9, 1))
    return replace(run, losses=losses.full, sampled_losses=losses.sampled, estimated=not losses.exact)


def first_steps(union: csr_array, curve: Curve, start: Floats, count: int) -> Run:
    """The beginning of a full-pair run."""
    frames = descend(Objective(union.toarray(), curve), start)
    return _recorded(islice(frames, count + 1), list(range(count + 1)))


def _reporting(frames: Iterable[Step], progress: Progress) -> Iterator[Step]:
    for step, frame in enumerate(frames):
        progress(step / STEPS, frame.positions)
        yield frame


def _recorded(frames: Iterable[Step], steps: list[int]) -> Run:
    taken = list(frames)
    return Run(
        steps,
        maps=np.array([frame.positions for frame in taken]),
        losses=np.array([frame.loss for frame in taken]),
        rates=np.array([frame.rate for frame in taken]),
    )


def _chosen_frames(epochs: Iterable[Floats], steps: list[int], n: int) -> Floats:
    maps = np.empty((len(steps), n, 2))
    for epoch, positions in enumerate(epochs):
        if epoch in steps:
            maps[steps.index(epoch)] = positions
    return maps


def _plain_run(union: csr_array, curve: Curve, start: Floats, seed: int, steps: list[int]) -> Run:
    """The published loop, with just so many epochs that its rate runs down over the visits shown."""
    edges = {(int(i), int(j)): float(w) for (i, j), w in sorted(union.todok().items())}
    epochs = ceil(SPARE_EPOCHS * steps[-1] / union.sum())
    maps, visits = [start], []
    for turn in islice(plain.optimize(edges, start.tolist(), curve, epochs, Random(seed)), steps[-1]):
        visits.append(Visit(turn.epoch, turn.rate, turn.edge, turn.strangers, _path(maps[-1], turn, curve)))
        maps.append(np.array(turn.positions))
    return Run(steps, np.array(maps), visits=tuple(visits))


def _path(before: Floats, turn: plain.Visit, curve: Curve) -> Floats:
    """Play one visit again, and note each place of the point that is pushed."""
    positions = before.tolist()
    point, neighbor = (positions[end] for end in turn.edge)
    path = [point.copy()]
    plain.pull(point, neighbor, curve, turn.rate)
    path.append(point.copy())
    for stranger in turn.strangers:
        plain.push(point, positions[stranger], curve, turn.rate)
        path.append(point.copy())
    return np.array(path)
