"""What the data says about a snapshot's map and its selection, whichever method or settings made the map."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
from propcache import cached_property

from umap_lab.core import quality
from umap_lab.core.checks import stability
from umap_lab.core.checks.features import Profile, effect_sizes, profile
from umap_lab.core.checks.islands import find_islands
from umap_lab.core.checks.links import Evidence, Links, edge_ends, find_links, weigh_island
from umap_lab.core.types import Flags, Floats, Indices
from umap_lab.data.dataset import Dataset, Result
from umap_lab.lab.progress import long_job
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot


def _of_source(s: Snapshot, name: str, compute: Callable[[], Result]) -> Result:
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


class Group:
    """The selected rows, set against a second group or else against all the rest."""

    def __init__(self, dataset: Dataset, links: Links, rows: tuple[int, ...], rival: tuple[int, ...]) -> None:
        self.dataset, self.links = dataset, links
        self.inside = self._flags(rows)
        second = self._flags(rival) & ~self.inside
        self.has_rival = bool(second.sum() > 1)  # A single row is what one point is compared with.
        self.others = second if self.has_rival else ~self.inside
        self.size = int(self.inside.sum())

    def _flags(self, rows: tuple[int, ...]) -> Flags:
        flags = np.zeros(len(self.dataset), bool)
        flags[np.fromiter(rows, np.intp, len(rows))] = True
        return flags

    @cached_property
    def profile(self) -> Profile:
        return profile(self.dataset.named_features.values, np.flatnonzero(self.inside))

    @cached_property
    def others_profile(self) -> Profile:
        return profile(self.dataset.named_features.values, np.flatnonzero(self.others))

    @cached_property
    def effects(self) -> Floats:
        return effect_sizes(self.profile, self.others_profile)

    @cached_property
    def ends(self) -> Indices:
        """For each point, how many of the selected points have it among their nearest."""
        return edge_ends(self.links.neighbors[:, : quality.judged_count(len(self.dataset))], self.inside)

    @cached_property
    def evidence(self) -> Evidence:
        return weigh_island(self.links, self.inside)


_groups: WeakKeyDictionary[Snapshot, Group] = WeakKeyDictionary()


def group(s: Snapshot) -> Group:
    """It is kept with the snapshot. Among the data's few shared results, lassos would crowd out the fit."""
    if s not in _groups:
        _groups[s] = Group(s.dataset, links(s), s.settings["selection"], s.settings["rival"])
    return _groups[s]
