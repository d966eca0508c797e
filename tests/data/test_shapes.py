import numpy as np
import pytest
from scipy.spatial.distance import cdist

from umap_lab.core.types import InputError
from umap_lab.data.shapes import MAX_SIZE, MIN_SIZE, SHAPES


def by_class(name, size=600):
    data = SHAPES[name].make(size)
    return {each: data.points[np.array(data.classes) == each] for each in set(data.classes)}


@pytest.mark.parametrize("size", [MIN_SIZE, 21, 333, MAX_SIZE])
@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_has_the_size_asked_for_and_repeats(name, size):
    data = SHAPES[name].make(size)
    assert data.name == name
    assert data.points.shape == (size, len(data.features))
    assert len(data.classes) == size
    assert 2 <= len(set(data.classes)) <= 10
    assert np.array_equal(data.points, SHAPES[name].make(size).points)


@pytest.mark.parametrize("size", [MIN_SIZE - 1, MAX_SIZE + 1])
def test_other_sizes_are_refused(size):
    with pytest.raises(InputError, match="20 to 20,000"):
        SHAPES["ring"].make(size)


def test_unequal_clusters_are_as_the_note_says():
    tight, wide, far = map(by_class("unequal-clusters").get, ["Tight", "Wide", "Far"])
    assert wide.std(axis=0).mean() / tight.std(axis=0).mean() == pytest.approx(5, rel=0.1)
    gaps = cdist([tight.mean(axis=0)], [wide.mean(axis=0), far.mean(axis=0)])[0]
    assert gaps[1] / gaps[0] == pytest.approx(5, rel=0.1)


def test_the_inner_cluster_is_inside_the_outer():
    radii = {name: np.linalg.norm(points, axis=1) for name, points in by_class("nested-clusters").items()}
    assert radii["Inner"].max() < radii["Outer"].min()


@pytest.mark.parametrize("size", [101, 600])
def test_the_rings_are_linked_and_do_not_touch(size):
    rings = by_class("linked-rings", size)
    assert cdist(rings["Ring 1"], rings["Ring 2"]).min() > 0.7
    assert np.linalg.norm(rings["Ring 2"], axis=1).min() < 0.15  # It passes through the centre of ring 1.
