import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from umap_lab import embed
from umap_lab.core.curve import fit_curve
from umap_lab.core.quality import new_label_agreement
from umap_lab.core.transform import transform
from umap_lab.core.types import InputError

LABELS = np.arange(270) % 3
POINTS = np.random.default_rng(0).normal(size=(270, 8)) + 10 * np.eye(8)[LABELS]
NEW, TRAINING = POINTS[:54], POINTS[54:]
MAP = embed(TRAINING)
MAP.flags.writeable = False


def place(new, k=15, seed=0):
    return transform(new, TRAINING, MAP, k, fit_curve(0.1), np.random.default_rng(seed))


@pytest.mark.parametrize("seed", range(3))
def test_new_points_land_in_their_own_cluster(seed):
    assert new_label_agreement(place(NEW, seed=seed).positions, LABELS[:54], MAP, LABELS[54:], 5) == 1


def test_a_new_point_starts_at_the_weighted_mean_of_its_neighbors():
    placed = place(NEW)
    assert_allclose(placed.weights, np.exp(-placed.neighbors.distances / placed.sigma[:, None]))
    assert_allclose(placed.weights[:, 1:].sum(axis=1), np.log2(15))
    assert_allclose(placed.start[7], np.average(MAP[placed.neighbors.indices[7]], 0, placed.weights[7]))


@pytest.mark.parametrize("k", [2, 15])
@pytest.mark.parametrize("far", [0, 1e3, 1e9])
def test_a_copy_or_a_far_outlier_lands_beside_a_cluster(far, k):
    assert cdist(place(TRAINING[:1] + far, k).positions, MAP).min() < 1.5


def test_a_point_equally_far_from_all_still_lands_on_the_map():
    placed = place(TRAINING[:1] + 1e100)
    assert placed.neighbors.indices.tolist() == [list(range(15))]
    assert (np.clip(placed.positions, MAP.min(axis=0), MAP.max(axis=0)) == placed.positions).all()


def test_a_point_lands_in_one_place_whatever_is_placed_with_it():
    assert_array_equal(place(NEW[:2]).positions, place(NEW).positions[:2])


@pytest.mark.parametrize(
    ("new", "k", "cause"),
    [
        (NEW[:, :3], 15, "have 3 features"),
        (NEW[:0], 15, "no new points"),
        (NEW * np.nan, 15, "Row 1, feature 1"),
        (NEW[0], 15, "must form a table"),
        (NEW, 217, "from 2 to 216"),
    ],
)
def test_bad_input_names_its_cause(new, k, cause):
    with pytest.raises(InputError, match=cause):
        place(new, k)
