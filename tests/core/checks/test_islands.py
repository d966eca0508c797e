import numpy as np
import pytest

from island_cases import CASES, tally, widest_tear
from umap_lab.core.checks.islands import STRAY, find_islands
from umap_lab.core.checks.links import edge_ends, find_links, weigh_island


def clouds(sizes, features=2, apart=30):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    points = np.random.default_rng(0).normal(size=(len(truth), features))
    points[:, 0] += apart * truth
    return points, truth


def weigh(points, inside):
    return weigh_island(find_links(points), inside)


@pytest.mark.parametrize("kind", CASES)
def test_nine_islands_in_ten_are_called_rightly(kind):
    counts = tally(kind, range(1000, 1008), sizes=(200, 600))
    assert counts.total() >= 20
    assert counts["right"] >= 0.9 * counts.total()


def test_a_line_torn_once_at_its_widest_gap_is_seen_through():
    verdicts = [widest_tear(seed).verdict for seed in range(1000, 1040)]
    assert verdicts.count("joined") >= 36


@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_islands_are_numbered_by_size_in_any_units(unit):
    positions, truth = clouds([50, 200, 100, 1])
    assert (find_islands(positions * unit) == np.array([2, 0, 1, STRAY])[truth]).all()


def test_a_crowded_map_and_a_map_of_one_place_have_their_islands():
    positions, truth = clouds([30_000, 20_000])
    assert (find_islands(positions) == truth).all()
    assert not find_islands(np.ones((5, 2))).any()


@pytest.mark.parametrize("sizes", [[4, 4], [5, 300], [6] * 10])
def test_a_few_points_are_thin_evidence_however_far_they_lie(sizes):
    points, truth = clouds(sizes, features=5)
    assert weigh(points, truth == 0).verdict == "thin"


@pytest.mark.parametrize("features", [4, 10])
@pytest.mark.parametrize("sizes", [[8, 9], [12, 12], [15, 11]])
def test_two_small_clouds_that_lie_well_apart_are_not_called_joined(sizes, features):
    points, truth = clouds(sizes, features, apart=9)
    assert weigh(points, truth == 0).verdict != "joined"
    assert weigh(points, points[:, 1] > np.median(points[:, 1])).verdict == "joined"


def test_half_a_cloud_is_no_island_and_nor_is_a_cloud_less_some_crumbs():
    points, _ = clouds([600], features=5)
    assert weigh(points, points[:, 0] > 0).verdict == "joined"
    assert weigh(points, points[:, 0] < 1.8).verdict == "joined"


@pytest.mark.parametrize("count", [0, 60])
def test_nothing_and_everything_are_no_evidence(count):
    assert weigh(clouds([60])[0], np.arange(60) < count).verdict == "thin"


def test_edges_lead_to_the_points_that_the_group_lists():
    neighbors = np.array([[1, 2], [0, 2], [1, 3], [2, 1]])
    assert edge_ends(neighbors, np.array([True, True, False, False])).tolist() == [1, 1, 2, 0]
