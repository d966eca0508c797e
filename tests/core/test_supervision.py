import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from umap_lab.core.curve import fit_curve
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.graph import build_graph
from umap_lab.core.quality import label_agreement, new_label_agreement
from umap_lab.core.supervision import supervise
from umap_lab.core.transform import transform
from umap_lab.core.types import InputError

POINTS, NEW = np.random.default_rng(0).normal(size=(2, 240, 8))
LABELS, NEW_LABELS = np.random.default_rng(1).integers(3, size=(2, 240))
UNION = build_graph(POINTS, 15).union


def test_the_graph_keeps_its_edges_and_its_local_connectivity():
    before = UNION.toarray()
    after = supervise(UNION, LABELS).toarray()
    assert_array_equal(after > 0, before > 0)
    assert_array_equal(after, after.T)
    assert_allclose(after.max(axis=1), 1)
    assert_array_equal(UNION.toarray(), before)


@pytest.mark.parametrize("seed", range(3))
def test_meaningless_labels_separate_and_new_points_expose_it(seed):
    curve = fit_curve(0.1)
    *_, positions = seeded_fit(supervise(UNION, LABELS), POINTS, curve, seed=seed)
    placed = transform(NEW, POINTS, positions, 15, curve, np.random.default_rng(seed)).positions
    assert label_agreement(positions, LABELS, 10) > 0.9
    assert new_label_agreement(placed, NEW_LABELS, positions, LABELS, 10) < 0.45


def test_each_point_needs_a_label():
    with pytest.raises(InputError, match="5 labels for 240 points"):
        supervise(UNION, LABELS[:5])
