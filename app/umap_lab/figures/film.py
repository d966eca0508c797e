"""The frames of a fit, chosen and paced for the browser to play and scrub by itself."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from umap_lab.core.types import Floats
from umap_lab.figures.curves import lowered_losses
from umap_lab.figures.layout import Box, box_round
from umap_lab.lab import needs
from umap_lab.lab.settings import RUN, Settings
from umap_lab.lab.snapshot import Snapshot

MOST_PLACES, FEWEST_FRAMES = 48_000, 12  # A larger film loses frames, and its points glide between the rest.
FINEST = 2**16 - 1
SECONDS, SECONDS_EDGE_BY_EDGE = 4.5, 15


@dataclass(frozen=True)
class Film:
    steps: list[int]  # The step of each frame
    seconds: list[float]  # When each frame shows
    boxes: list[Box]  # The extent of each frame
    places: NDArray[np.uint16]  # frames × points × 2, from 0 to `FINEST` across each frame's box
    stops: list[int]  # The steps at which Play may come to rest
    losses: list[float]  # The loss that the solver lowers, if the run keeps it
    stated_losses: list[float]  # The loss that the page states


def binary(array: NDArray[Any]) -> dict[str, str]:
    """An array's own bytes, in a form that JSON can carry."""
    return {"type": array.dtype.name, "bytes": base64.b64encode(array.tobytes()).decode()}


def name_of(settings: Settings, stops: tuple[int, ...]) -> str:
    """Changes whenever playback needs other frames."""
    return str(hash((settings.original, settings.values(*RUN), stops)))


def film_of(settings: Settings, stops: tuple[int, ...]) -> Film:
    s = Snapshot(settings)
    steps, maps = s.run.steps, s.run.maps
    times = _pace(maps)
    most = max(FEWEST_FRAMES, MOST_PLACES // maps.shape[1])
    frames = np.arange(len(steps))
    if len(steps) > most:
        frames = np.unique(np.interp(np.linspace(0, 1, most), times, frames).round().astype(int))
    seconds = SECONDS_EDGE_BY_EDGE if needs.PLAIN(s.settings) else SECONDS
    losses = lowered_losses(s)
    return Film(
        steps=[steps[frame] for frame in frames],
        seconds=(seconds * times[frames]).tolist(),
        boxes=[box_round(maps[frame]) for frame in frames],
        places=np.array([np.rint(FINEST * _shares(maps[frame])) for frame in frames], dtype=np.uint16),
        stops=list(stops or steps),
        losses=[losses[frame] for frame in frames] if losses else [],
        stated_losses=[] if s.run.losses is None else s.run.losses[frames].tolist(),
    )


def _shares(places: Floats) -> Floats:
    """From 0 to 1 across the points' extent."""
    low, span = places.min(axis=-2, keepdims=True), np.ptp(places, axis=-2, keepdims=True)
    return (places - low) / np.where(span > 0, span, 1)


def _pace(maps: Floats) -> Floats:
    """Each frame's time, from 0 to 1. The steps that move the points most get most of it."""
    sample = _shares(maps[:, :500])
    moved = np.abs(np.diff(sample, axis=0)).mean(axis=(1, 2))
    times = np.r_[0, np.cumsum((moved + 1e-5) ** 0.7)]
    return times / (times[-1] or 1)
