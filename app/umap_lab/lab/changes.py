"""How one graph or map differs from another of the same data. Points are matched by id."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from umap_lab.core.checks.stability import align
from umap_lab.core.types import Floats, Indices, Progress, blocks
from umap_lab.lab.progress import long_job
from umap_lab.lab.settings import RUN, Role
from umap_lab.lab.snapshot import Snapshot

NOTICEABLE = 5e-7
MOST_LISTED = 30
MAP_NEIGHBORS = 15
ABSENT = -1


@dataclass(frozen=True)
class GraphChanges:
    changed_points: int  # Those whose neighbors differ
    neighbors: list[tuple[str, list[str], list[str]]]  # The first of them, with those gained and those lost
    changed_pairs: int  # Those whose union weight differs
    weights: list[tuple[str, str, float]]  # The pairs that changed most, with their old weight


@dataclass(frozen=True)
class MapChanges:
    count: int  # How many nearest points on the map were compared
    kept: Floats  # For each point now, the share of those that both maps agree on; NaN for a new point
    moved: float  # The median point's move once the maps are aligned, as a share of the map's width

    @property
    def sentence(self) -> str:
        kept = float(np.nanmean(self.kept))
        if kept == 1 and self.moved < 0.005:
            return "The two maps are the same, apart from their position, size, turn or mirroring."
        nearest = f"{kept:.0%} of a point's {self.count} nearest points are the same on both maps"
        if self.count == 1:
            nearest = f"{kept:.0%} of the points have the same nearest point on both maps"
        return (
            f"On average, {nearest}. When one map is turned and resized to fit the other, "
            f"a typical point has moved {self.moved:.0%} of the map's width."
        )


def same_points(before: Snapshot, after: Snapshot) -> bool:
    """Whether an id means the same point in both. Other data may use the same ids for other points."""
    return before.settings.original is after.settings.original


def places_in(other: Snapshot, s: Snapshot) -> Indices:
    """For each point of `s`, its row in `other`, or ABSENT."""
    if not same_points(other, s):
        return np.full(len(s.ids), ABSENT)
    if other.ids == s.ids:
        return np.arange(len(s.ids))
    row_of = {name: row for row, name in enumerate(other.ids)}
    return np.array([row_of.get(name, ABSENT) for name in s.ids])


def graph_changes(before: Snapshot, after: Snapshot) -> GraphChanges | None:
    """None for graphs of different data."""
    if not same_points(before, after):
        return None
    key = ("graph changes", before.settings.values(Role.SOURCE, Role.GRAPH))
    return after.remember(key, Role.GRAPH, lambda: _compare_graphs(before, after))


def _compare_graphs(before: Snapshot, after: Snapshot) -> GraphChanges:
    # Number the points of both: those of `after` by their rows, and those that have gone after them.
    numbers = places_in(after, before)
    gone = np.flatnonzero(numbers == ABSENT)
    numbers[gone] = len(after.ids) + np.arange(len(gone))
    names = [*after.ids, *(before.ids[row] for row in gone)]
    points, neighbors = _neighbor_changes(before, after, numbers, names)
    pairs, weights = _weight_changes(before, after, numbers, names)
    return GraphChanges(points, neighbors, pairs, weights)


def _neighbor_changes(
    before: Snapshot, after: Snapshot, numbers: Indices, names: list[str]
) -> tuple[int, list[tuple[str, list[str], list[str]]]]:
    old, new = before.graph.neighbors.indices, after.graph.neighbors.indices
    old_row = places_in(before, after)
    changed = np.ones(len(new), dtype=bool)
    if old.shape[1] == new.shape[1]:
        for block in blocks(*new.shape):
            differs = np.sort(numbers[old[old_row[block]]]) != np.sort(new[block])
            changed[block] = differs.any(axis=1) | (old_row[block] == ABSENT)
    listed = []
    for row in np.flatnonzero(changed)[:MOST_LISTED]:
        had = [] if old_row[row] == ABSENT else numbers[old[old_row[row]]].tolist()
        has = new[row].tolist()
        gained, lost = [names[j] for j in has if j not in had], [names[j] for j in had if j not in has]
        listed.append((names[row], gained, lost))
    return int(changed.sum()), listed


def _weight_changes(
    before: Snapshot, after: Snapshot, numbers: Indices, names: list[str]
) -> tuple[int, list[tuple[str, str, float]]]:
    old, new, size = before.union, after.union, len(names)
    if before.ids != after.ids:
        edges = old.tocoo()
        old = type(old)((edges.data, (numbers[edges.row], numbers[edges.col])), shape=(size, size))
        new = new.copy()
        new.resize((size, size))
    count = 0
    largest: list[tuple[float, int, int]] = []
    # A block of rows at a time, so that two large graphs need little memory beside their own.
    for block in blocks(size, 1 + (old.nnz + new.nnz) // size):
        change = abs(new[block] - old[block]).tocoo()
        rows = change.row + block.start
        noticed = np.flatnonzero((change.data > NOTICEABLE) & (rows < change.col))
        count += len(noticed)
        if len(noticed) > MOST_LISTED:
            noticed = noticed[np.argpartition(-change.data[noticed], MOST_LISTED)[:MOST_LISTED]]
        largest += zip(-change.data[noticed], rows[noticed], change.col[noticed], strict=True)
    return count, [(names[i], names[j], float(old[i, j])) for _, i, j in sorted(largest)[:MOST_LISTED]]


def map_changes(before: Snapshot, after: Snapshot) -> MapChanges | None:
    """None unless the maps share three points. One graph can give very different maps, as two seeds do."""

    def compare() -> MapChanges | None:
        old_row = places_in(before, after)
        shared = np.flatnonzero(old_row != ABSENT)
        if len(shared) < 3:
            return None
        maps = (before.positions[old_row[shared]], after.positions[shared])
        count, agreed, moved = long_job("Comparing the maps", len(shared), _compare_maps, *maps)
        kept = np.full(len(after.ids), np.nan)
        kept[shared] = agreed
        return MapChanges(count, kept, moved)

    if not same_points(before, after):
        return None
    return after.remember(("map changes", before.settings.values(*RUN, Role.STEP)), Role.STEP, compare)


def _compare_maps(old: Floats, new: Floats, progress: Progress) -> tuple[int, Floats, float]:
    count = min(MAP_NEIGHBORS, max(1, len(new) // 3))
    # Each list also holds the point itself, on which the two always agree.
    lists = [KDTree(positions).query(positions, count + 1)[1] for positions in (old, new)]
    progress(0.9)
    together = np.sort(np.hstack(lists))
    agreed = np.maximum(0, (together[:, 1:] == together[:, :-1]).sum(axis=1) - 1) / count
    width = np.ptp(new, axis=0).max()
    if not width or not np.ptp(old, axis=0).any():  # A layout by hand may pile all points on one spot.
        return count, agreed, 1.0
    return count, agreed, float(np.median(np.linalg.norm(align(old, new) - new, axis=1)) / width)
