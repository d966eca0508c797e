"""An AnnData is judged on what its map was made from."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import random_array

import umap_lab
from umap_lab.core.types import InputError
from umap_lab.data.arrays import as_dataset
from umap_lab.data.choices import Choices
from umap_lab.data.reading import File, read
from umap_lab.lab.settings import Settings

PCA, HARMONY, MAP = (np.random.default_rng(width).normal(size=(40, width)) for width in (8, 6, 2))


def cells(genes=60, obsm=None, **record):
    counts = random_array((40, genes), density=0.5, format="csr", rng=0)
    obs = pd.DataFrame(index=[f"c{n}" for n in range(40)])
    obsm = obsm or {"X_pca": PCA, "X_pca_harmony": HARMONY, "X_umap": MAP}
    return anndata.AnnData(counts, obs, obsm=obsm, uns={"neighbors": {"params": record}} if record else {})


def reading(data, folder, **choices):
    data.write_h5ad(folder / "cells.h5ad")
    return read(File.at(folder / "cells.h5ad"), Choices(**choices))


@pytest.mark.parametrize(
    ("record", "features", "metric"),
    [
        ({"metric": "euclidean"}, PCA, "euclidean"),
        ({"n_pcs": 5}, PCA[:, :5], "euclidean"),
        ({"n_pcs": 8, "metric": "l1"}, PCA, "manhattan"),
        ({"use_rep": "X_pca_harmony", "n_pcs": 4, "metric": "cosine"}, HARMONY[:, :4], "cosine"),
    ],
)
def test_the_features_and_metric_are_those_that_scanpy_recorded(record, features, metric, tmp_path):
    data = reading(cells(**record), tmp_path).dataset
    assert (data.points.tolist(), Settings.of(data)["metric"]) == (features.tolist(), metric)
    expected = umap_lab.assess(features, MAP, 5, metric=metric).scores
    assert umap_lab.assess(cells(**record), neighbors=5).scores == expected
    assert umap_lab.embed(cells(**record)).tolist() == umap_lab.embed(features, metric=metric).tolist()


@pytest.mark.parametrize("data", [cells(use_rep="X", n_pcs=5), cells(n_pcs=0), cells(50, n_pcs=5)])
def test_scanpy_may_have_used_the_genes_themselves(data):
    assert as_dataset(data).points.shape == data.shape


def test_a_choice_overrules_the_record(tmp_path):
    data = reading(cells(use_rep="X_pca_harmony", metric="cosine"), tmp_path, features=("X_pca",)).dataset
    assert (data.points.tolist(), data.usual_metric) == (PCA.tolist(), "euclidean")


@pytest.mark.parametrize(
    ("record", "doubt"), [({"use_rep": "X_scVI"}, "no longer holds"), ({"metric": "dice"}, "does not have")]
)
def test_a_record_that_cannot_be_followed_is_pointed_out(record, doubt, tmp_path):
    assert doubt in " ".join(reading(cells(**record), tmp_path).report)
    with pytest.warns(UserWarning, match=doubt):
        assert as_dataset(cells(**record)).points.tolist() == PCA.tolist()


@pytest.mark.parametrize(("pca", "umap"), [("X_pca", "X_umap"), ("PCA", "UMAP")])
def test_without_a_record_the_usual_keys_are_taken(pca, umap):
    data = as_dataset(cells(obsm={pca: PCA, "A_harmony_umap": -MAP, umap: MAP, "X_tsne": 2 * MAP}))
    assert (data.points.tolist(), data.own_map.name) == (PCA.tolist(), umap)


def test_a_damaged_sparse_matrix_is_refused(tmp_path):
    data = cells()
    data.X.indices[3] = 10**8
    with pytest.raises(InputError, match="must be a table of numbers"):
        reading(data, tmp_path)
