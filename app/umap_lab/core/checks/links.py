"""Whether the data backs a group of points as an island.

Two points are linked if each counts the other among its nearest in the data. The link weighs as much as they
have neighbors in common. A real island has far less weight across its shore than across a cut through its
middle. A piece that a map tore off a ring, or carved out of noise, has about as much or more. Neither the map
nor the settings that made it have any say.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from umap_lab.core.distances import Metric
from umap_lab.core.neighbors import nearest_neighbors
from umap_lab.core.quality import shared_counts
from umap_lab.core.types import Flags, Floats, Indices, Points, Progress, blocks, no_progress, stage

REACH = 30  # neighbors. It must step over the chance gaps in a sample, which is where a map tears.
LEAST_REACH = 15
BACKED_BELOW = 0.15  # The weight across the shore, as a share of that across the middle
JOINED_ABOVE = 0.25
FEWEST_POINTS = 10  # Fewer may huddle together by chance.
FEWEST_LINKS = 10  # across the shore, to deny an island of that many points or more
FEWEST_CLOSED = 8  # Fewer points than this may all be each other's nearest by chance.
STRAY_ABOVE = 0.9  # A stray has more than this share of its links' weight on the other side.
MOST_STRAYS = 0.05  # of the group; any more are no accident.

Verdict = Literal["backed", "joined", "thin"]


@dataclass(frozen=True)
class Links:
    """Each pair of points that list each other, once."""

    neighbors: Indices  # Each point's list, nearest first
    first: Indices
    second: Indices
    rank: Indices  # The later of the two places at which they list each other, from 1
    length: Floats
    weight: Floats

    def weight_by_point(self, which: Indices | slice = slice(None)) -> Floats:
        """For each point, the weight of those of these links that end at it."""
        n, weight = len(self.neighbors), self.weight[which]
        at_first, at_second = (np.bincount(end[which], weight, n) for end in (self.first, self.second))
        return np.add(at_first, at_second, dtype=float)


@dataclass(frozen=True)
class Evidence:
    size: int  # of the group, or of the rest if that is smaller
    reach: int
    shore_links: int  # from the group to the other points
    shore: float  # Their weight
    middle: float  # The weight across a typical cut through the group
    is_closed: bool  # Whether links leave the group only because it is too small to fill its points' lists

    @property
    def ratio(self) -> float:
        return self.shore / self.middle if self.middle else float(self.shore > 0)

    @property
    def verdict(self) -> Verdict:
        has_links_out = self.shore_links >= min(FEWEST_LINKS, self.size) and not self.is_closed
        if self.ratio > JOINED_ABOVE and has_links_out:
            return "joined"
        if self.middle and self.ratio < BACKED_BELOW and self.size >= FEWEST_POINTS:
            return "backed"
        return "thin"


def find_links(points: Points, metric: Metric = "euclidean", progress: Progress = no_progress) -> Links:
    count = min(REACH, points.shape[0] - 1)
    neighbors = nearest_neighbors(points, count, metric, stage(progress, 0, 0.9), exact=False)
    lists = neighbors.indices
    n, k = lists.shape
    listing, listed = np.repeat(np.arange(n), k), lists.ravel()
    place = np.tile(np.arange(1, k + 1), n)
    place_back = csr_array((place, (listing, listed)), shape=(n, n))[listed, listing]
    mutual = (place_back > 0) & (listing < listed)
    first, second = listing[mutual], listed[mutual]
    common = np.empty(len(first))
    for block in blocks(len(first), 2 * k, stage(progress, 0.9, 1)):
        common[block] = shared_counts(lists[first[block]], lists[second[block]])
    rank = np.maximum(place, place_back)[mutual]
    # Each also has the other, so that two points with the same neighbors weigh 1.
    return Links(lists, first, second, rank, neighbors.distances.ravel()[mutual], (common + 1) / k)


def without_strays(links: Links, inside: Flags) -> Flags:
    """Put a few points that a lasso missed, or caught by mistake, on the side where their links are.

    One such point would otherwise bring all of its links to the shore.
    """
    crossing = np.flatnonzero(inside[links.first] != inside[links.second])
    strays = links.weight_by_point(crossing) > STRAY_ABOVE * links.weight_by_point()
    are_few = strays.sum() <= MOST_STRAYS * min(inside.sum(), (~inside).sum())
    return inside ^ strays if are_few else inside


def weigh_island(links: Links, group: Flags) -> Evidence:
    inside = without_strays(links, group)
    size = int(min(inside.sum(), (~inside).sum()))
    # A small group has too few members to fill long lists, so they would lead out of it however far it lay.
    reach = int(np.clip(size - 1, LEAST_REACH, REACH))
    counted = links.rank <= reach
    first_inside, second_inside = inside[links.first], inside[links.second]
    within = counted & first_inside & second_inside
    elsewhere = counted & ~first_inside & ~second_inside
    crossing = counted & (first_inside != second_inside)
    is_closed = FEWEST_CLOSED <= size <= LEAST_REACH and bool((links.rank[crossing] >= size).all())
    if size <= LEAST_REACH and within.any():
        # Even the shortest lists lead out of so few points, so leave out the links that leap a clear gap.
        crossing &= links.length <= 2 * links.length[within].max()
    # Beside a few crumbs any mainland would look well apart, so the middle counts for no more than they do.
    middle = min(weight_across_middle(links, within, inside), links.weight[elsewhere].sum())
    shore = float(links.weight[crossing].sum())
    return Evidence(size, reach, int(crossing.sum()), shore, float(middle), is_closed)


def weight_across_middle(links: Links, within: Flags, inside: Flags) -> float:
    """Line the group up by walking along its links, and take the median cut in the line's middle half."""
    if not within.any():
        return 0.0
    size, number = int(inside.sum()), np.cumsum(inside) - 1
    own = np.flatnonzero(within)
    first, second, weight = number[links.first[own]], number[links.second[own]], links.weight[own]
    walk = reverse_cuthill_mckee(csr_array((weight, (first, second)), shape=(size, size)))  # Breadth first
    place = np.argsort(walk)
    ends = place[first], place[second]
    begun = np.bincount(np.minimum(*ends), weight, size)
    ended = np.bincount(np.maximum(*ends), weight, size)
    across = np.cumsum(begun - ended)[:-1]
    quarter = len(across) // 4
    return max(0.0, float(np.median(across[quarter : len(across) - quarter])))


def edge_ends(neighbors: Indices, inside: Flags) -> Indices:
    """For each point, how many of the group's members count it among their nearest."""
    return np.bincount(neighbors[inside].ravel(), minlength=len(inside))
