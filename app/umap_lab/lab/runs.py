"""A whole fit, recorded frame by frame."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from umap_lab.core.curve import Curve
from umap_lab.core.descent import STEPS, Objective, Step, descend
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.sampled_loss import estimate_losses
from umap_lab.core.sampling import sampled_fit
from umap_lab.core.start import Start
from umap_lab.core.types import Floats, Progress, stage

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


@dataclass(frozen=True)
class Run:
    steps: list[int]  # The step of each frame
    maps: Floats  # frames × n × 2
    losses: Floats
    rates: Floats | None = None  # The full-pair solver's rate into each frame
    sampled_losses: Floats | None = None  # The loss that the sampled solver lowers
    estimated: bool = False  # Whether the losses come from a sample of pairs

    def __post_init__(self) -> None:
        self.maps.flags.writeable = False


def fixed_start(n: int) -> Floats:
    """The same eight places whatever the data, then a sunflower spiral for any further points."""
    further = np.arange(len(EIGHT), n)
    angle, radius = further * GOLDEN_ANGLE, np.sqrt(further / len(EIGHT))
    return np.vstack([EIGHT[:n], np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])])


def record_run(
    union: csr_array,
    features: Floats,
    curve: Curve,
    solver: str,
    start: Start | Literal["fixed"],
    seed: int,
    steps: list[int],
    progress: Progress,
) -> Run:
    if start == "fixed":
        positions, rng = fixed_start(len(features)), np.random.default_rng(seed)
        epochs = sampled_fit(union, curve, positions, rng, progress=stage(progress, 0, 0.9))
    else:
        epochs = seeded_fit(union, features, curve, start, seed, stage(progress, 0, 0.9))

    if solver == "sampled":
        maps = np.array([positions for epoch, positions in enumerate(epochs) if epoch in steps])
        losses = estimate_losses(union, curve, maps, stage(progress, 0.9, 1))
        return Run(steps, maps, losses.full, sampled_losses=losses.sampled, estimated=not losses.exact)

    taken: list[Step] = []
    for step in descend(Objective(union.toarray(), curve), next(epochs)):
        progress(len(taken) / STEPS)
        taken.append(step)
    return Run(
        steps,
        maps=np.array([step.positions for step in taken]),
        losses=np.array([step.loss for step in taken]),
        rates=np.array([step.rate for step in taken]),
    )
