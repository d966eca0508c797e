"""`umap_lab.assess`, as a notebook uses it."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

from umap_lab.core import quality
from umap_lab.core.types import InputError
from umap_lab.lab import assessment
from umap_lab.lab.assessment import assess

POINTS = np.random.default_rng(0).normal(size=(240, 6))
POINTS[:100, 0] += 30
POSITIONS = POINTS[:, :2].copy()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_the_scores_are_scikit_learns(metric):
    found = assess(POINTS, POSITIONS, neighbors=10, metric=metric)
    expected = trustworthiness(POINTS, POSITIONS, n_neighbors=10, metric=metric)
    assert found.scores["trustworthiness"] == pytest.approx(expected, abs=1e-12)
    in_data = NearestNeighbors(n_neighbors=10, metric=metric).fit(POINTS).kneighbors()[1]
    on_map = NearestNeighbors(n_neighbors=10).fit(POSITIONS).kneighbors()[1]
    shares = [len(set(first) & set(second)) / 10 for first, second in zip(in_data, on_map, strict=True)]
    assert found.points["recall"].tolist() == shares


def test_continuity_is_trustworthiness_the_other_way_round():
    expected = trustworthiness(POSITIONS, POINTS, n_neighbors=15)
    assert assess(POINTS, POSITIONS).scores["continuity"] == pytest.approx(expected, abs=1e-12)


def test_it_stays_exact_where_the_page_samples(monkeypatch):
    monkeypatch.setattr(quality, "MOST_ROWS", 50)
    assert assess(POINTS, POSITIONS).points["trustworthiness"].notna().all()
    monkeypatch.setattr(assessment, "EXACT_ROWS", 100)
    found = assess(POINTS, POSITIONS)
    assert found.points["trustworthiness"].count() == 50
    assert "a sample of 50" in found.notes[0]


def test_every_form_of_the_data_gives_the_same_scores():
    expected = pytest.approx(assess(POINTS, POSITIONS).scores)
    assert assess(csr_array(POINTS), POSITIONS).scores == expected
    assert assess(cdist(POINTS, POINTS), POSITIONS, metric="precomputed").scores == expected
    frame = pd.DataFrame(POINTS, [f"row {n}" for n in range(240)], list("abcdef"))
    found = assess(frame, POSITIONS)
    assert found.scores == expected
    assert found.points.index.equals(frame.index)
    assert found.features.query("island == 2").iloc[0]["feature"] == "a"


def test_an_anndata_brings_its_own_map():
    anndata = pytest.importorskip("anndata")
    cells = anndata.AnnData(np.abs(POINTS), obsm={"X_pca": POINTS, "X_umap": POSITIONS})
    cells.obs["recall"] = assess(cells).points["recall"]
    assert cells.obs["recall"].tolist() == assess(POINTS, POSITIONS).points["recall"].tolist()


def test_islands_and_their_gap_through_refits():
    found = assess(POINTS, POSITIONS, refit=True)
    assert found.islands["verdict"].tolist() == ["backed", "backed"]
    assert found.gaps[["island", "other", "refits_apart"]].to_numpy().tolist() == [[1, 2, 5]]
    assert found.points["stability"].between(0, 1).all()


def test_a_map_of_one_place_is_assessed():
    found = assess(POINTS, np.zeros((240, 2)), refit=True)
    assert found.scores["distance_correlation"] == 0
    assert found.islands["verdict"].tolist() == ["thin"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"positions": None}, "no map to assess"),
        ({"positions": POSITIONS[:-1]}, "240 × 2"),
        ({"positions": POSITIONS * np.nan}, "finite"),
        ({"neighbors": 120}, "from 1 to 119"),
        ({"neighbors": 2.5}, "whole number"),
        ({"metric": "taxi"}, "one of euclidean"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        assess(**{"points": POINTS, "positions": POSITIONS} | arguments)
