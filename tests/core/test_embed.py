import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import pdist, squareform
from threadpoolctl import threadpool_info, threadpool_limits

from umap_lab import embed
from umap_lab.core.curve import fit_curve
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.graph import build_graph
from umap_lab.core.quality import label_agreement
from umap_lab.core.types import InputError

LABELS = np.arange(150) % 3
POINTS = np.random.default_rng(0).normal(size=(150, 6)) + 10 * np.eye(6)[LABELS]


@pytest.mark.parametrize("points", [POINTS, np.tile(POINTS[:6], (40, 1))], ids=["plain", "duplicates"])
def test_one_seed_gives_one_map(points):
    assert_array_equal(embed(points, seed=3), embed(points.tolist(), seed=3))
    assert not np.allclose(embed(points, seed=3), embed(points, seed=4))


def test_the_stages_give_the_same_map():
    union = build_graph(POINTS, 10, "umap-learn").union
    *_, positions = seeded_fit(union, np.asfortranarray(POINTS), fit_curve(0.3), seed=5)
    assert_array_equal(embed(POINTS, 10, 0.3, 5), positions)


def test_threads_change_no_map_and_get_their_limit_back():
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        maps = list(pool.map(embed, [POINTS] * 4))
        assert threadpool_info() == before
    assert_array_equal(maps, [embed(POINTS)] * 4)


@pytest.mark.parametrize("min_dist", [0, 0.1, 1])
@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_clusters_stay_apart(scale, min_dist):
    assert label_agreement(embed(POINTS * scale, min_dist=min_dist), LABELS, 5) > 0.99


@pytest.mark.parametrize(("n", "k"), [(3, 2), (3, 3), (8, 2), (150, 2), (150, 150)])
def test_the_ends_of_the_range_give_a_map(n, k):
    positions = embed(POINTS[:n], k)
    assert positions.shape == (n, 2)
    assert 1 < np.ptp(positions) < 100


def test_raising_from_progress_cancels_the_fit():
    def give_up(done, positions=None):
        reports.append(done)
        if done > 0.5:
            raise TimeoutError

    reports = []
    with pytest.raises(TimeoutError):
        list(seeded_fit(build_graph(POINTS, 10).union, POINTS, fit_curve(0.1), progress=give_up))
    assert reports[-1] < 0.51
    assert np.diff(reports).min() > -1e-12


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"points": [[1, 2], [3], [4, 5]]}, "table of numbers"),
        ({"points": [["a"], ["b"], ["c"]]}, "table of numbers"),
        ({"points": POINTS * 1j}, "real numbers"),
        ({"points": POINTS[0]}, "must form a table"),
        ({"points": None}, "must form a table"),
        ({"points": POINTS[:2]}, "at least 3 points"),
        ({"points": np.ones((20, 2))}, "identical"),
        ({"points": [[1, 2], [3, None], [4, 5]]}, "Row 2, feature 2"),
        ({"points": np.ma.masked_equal(POINTS, POINTS[4, 2])}, "Row 5, feature 3"),
        ({"neighbors": 151}, "from 2 to 150"),
        ({"neighbors": 2.5}, "whole number"),
        ({"min_dist": np.nan}, "from 0 to 1"),
        ({"min_dist": "0.1"}, "must be a number"),
        ({"metric": "taxi"}, "one of euclidean"),
        ({"method": "t-SNE"}, "one of umap, tsne, pca"),
        ({"start": "here"}, "one of spectral"),
        ({"method": "pca", "metric": "cosine"}, "only Euclidean"),
        ({"method": "tsne", "perplexity": 150}, "from 1 to 149"),
        ({"method": "tsne", "exaggeration": np.nan}, "from 1 to 100"),
        ({"seed": -1}, "seed"),
        ({"seed": None}, "seed"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        embed(**{"points": POINTS, **arguments})


@pytest.mark.parametrize("method", ["umap", "pca"])
def test_a_data_frame_gives_the_map_of_its_numbers(method):
    frame = pd.DataFrame(POINTS, columns=list("abcdef")).assign(kind=[f"kind {label}" for label in LABELS])
    assert_array_equal(embed(frame, method=method), embed(POINTS, method=method))


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_a_data_frame_of_distances_is_not_read_as_features(metric):
    distances, names = squareform(pdist(POINTS[:30])), [f"point {row}" for row in range(30)]
    frame = pd.DataFrame(distances, names, names)
    assert_array_equal(embed(frame, metric=metric), embed(distances, metric="precomputed"))


def test_embedding_loads_no_web_library():
    code = "import sys, umap_lab; umap_lab.embed([[0], [1], [3]], 3); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "umap_lab.core.fast.sampling" in loaded
    assert not {"panel", "bokeh", "scipy.stats", "openTSNE", "numba", "pandas"} & set(loaded)
