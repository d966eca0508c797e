"""What the data says about a snapshot's map and its selection, whichever method or settings made the map."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from umap_lab.core import quality
from umap_lab.core.checks import stability
from umap_lab.core.checks.features import Profile, effect_sizes, profile
from umap_lab.core.checks.islands import find_islands
from umap_lab.core.checks.links import Evidence, Links, edge_ends, find_links, weigh_island
from umap_lab.core.types import Flags, Floats, Indices
from umap_lab.data.dataset import Result
from umap_lab.lab.progress import long_job
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot


def _of_source(s: Snapshot, name: Hashable, compute: Callable[[], Result]) -> Result:
    """Share a result among all maps of the same points, whatever their k."""
    return s.settings.original.remember((name, s.settings.source), compute)


def _measured(s: Snapshot, stage: str, job: Callable[..., Result]) -> Result:
    return _of_source(s, stage, lambda: long_job(stage, len(s.ids), job, s.features, s.settings["metric"]))


def judged(s: Snapshot) -> int:
    return quality.judged_count(len(s.ids))


def links(s: Snapshot) -> Links:
    return _measured(s, "Linking neighbors", find_links)


def true_neighbors(s: Snapshot) -> Indices:
    return links(s).neighbors[:, : judged(s)]


def kept_shares(s: Snapshot) -> Floats:
    """For each point, the share of its nearest in the data that are its nearest on the map too."""
    return s.computed("Scoring the map", Role.STEP, quality.point_recall, true_neighbors(s), s.positions)


def islands(s: Snapshot) -> Indices:
    return s.remember("islands", Role.STEP, lambda: find_islands(s.positions))


def other_fits(s: Snapshot) -> list[stability.Fit]:
    return _measured(s, "Refitting five times", stability.fit_again)


def refits(s: Snapshot) -> list[stability.Refit]:
    return s.computed("Aligning the refits", Role.STEP, stability.compare, other_fits(s), s.positions)


def everyone(s: Snapshot) -> Profile:
    return _of_source(s, "profile", lambda: profile(s.dataset.named_features.values, np.arange(len(s.ids))))


@dataclass(frozen=True)
class Group:
    """The selected rows, set against a second group or else against all the rest."""

    inside: Flags
    others: Flags
    has_rival: bool
    profile: Profile
    others_profile: Profile
    ends: Indices  # For each point, how many of the selected points have it among their nearest
    evidence: Evidence

    @property
    def size(self) -> int:
        return int(self.inside.sum())

    @property
    def effects(self) -> Floats:
        return effect_sizes(self.profile, self.others_profile)


def _flags(s: Snapshot, name: str) -> Flags:
    flags = np.zeros(len(s.ids), bool)
    flags[np.fromiter(s.settings[name], np.intp)] = True
    return flags


def _weighed(s: Snapshot, inside: Flags, rival: Flags) -> Group:
    has_rival = bool(rival.sum() > 1)  # A single row is what one point is compared with.
    others, table = rival if has_rival else ~inside, s.dataset.named_features.values
    return Group(
        inside,
        others,
        has_rival,
        profile(table, np.flatnonzero(inside)),
        profile(table, np.flatnonzero(others)),
        edge_ends(true_neighbors(s), inside),
        weigh_island(links(s), inside),
    )


_groups: WeakKeyDictionary[Snapshot, Group] = WeakKeyDictionary()  # A page asks dozens of times.


def group(s: Snapshot) -> Group:
    """It is shared like any result, so that a card or another color does not weigh it again."""
    if s not in _groups:
        inside = _flags(s, "selection")
        rival = _flags(s, "rival") & ~inside
        key = ("group", np.packbits([inside, rival]).tobytes())
        _groups[s] = _of_source(s, key, lambda: _weighed(s, inside, rival))
    return _groups[s]
