"""The options for reading data, as typed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import umap_lab
from umap_lab.cli import main

INPUTS = Path(__file__).parent / "inputs"
POINTS = pd.read_csv(INPUTS / "clean.csv", index_col=0, float_precision="round_trip").to_numpy()


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    shutil.copytree(INPUTS, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(line.split()), *capfd.readouterr())


@pytest.mark.parametrize("method", ["umap", "tsne", "pca"])
def test_each_method_writes_the_map_that_python_gives(run, method):
    assert run(f"embed features-in-rows.csv --transpose --method {method} -o map.csv")[0] == 0
    np.testing.assert_allclose(pd.read_csv("map.csv", index_col=0), umap_lab.embed(POINTS, method=method))


@pytest.mark.parametrize("data", ["distances.csv", "vectors.tsv --columns metadata.tsv"])
def test_the_same_points_give_the_same_graph(run, data):
    def union(source):
        return json.loads(run(f"inspect {source} --json")[1])["union"]

    np.testing.assert_allclose(union(data), union("clean.csv"), atol=1e-6)


def test_a_dominant_feature_is_reported_until_it_is_standardized(run):
    assert "body_mass_g holds 100.0%" in run("embed penguins --method pca -o map.csv")[2]
    assert "dominates" not in run("embed penguins --method pca --standardize -o map.csv")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("embed features-in-rows.csv -o a.csv", "(--transpose or --no-transpose)"),
        ("open features-in-rows.csv", "(--transpose or --no-transpose)"),
        ("open clean.csv --map nowhere.csv", "Cannot read nowhere.csv"),
        ("open clean.csv --map X_umap", "There is no column “X_umap”"),
        ("embed vectors.tsv --columns metadata.tsv -o metadata.tsv", "Name another file"),
        ("embed blobs --method tsne --min-dist 0.3 -o a.csv", "t-SNE has no use for --min-dist"),
        ("embed blobs --method tsne --neighbors 50 -o a.csv", "--neighbors. t-SNE takes --perplexity"),
        ("embed blobs --method tsne --connectivity 2 -o a.csv", "Only UMAP has a use for --connectivity"),
        ("embed blobs --method pca --convention paper -o a.csv", "Only UMAP has a use for --convention"),
        ("embed blobs --method pca --metric cosine -o a.csv", "cannot use the cosine metric"),
        ("embed blobs --method pca --metric manhattan -o a.csv", "cannot use the manhattan metric"),
        ("embed blobs --metric precomputed -o a.csv", "a square table of distances"),
        ("embed blobs --transpose -o a.csv", "is built in"),
    ],
)
def test_a_mistake_gets_one_line(run, line, cause):
    code, _, err = run(line)
    assert code == 2 and len(err.splitlines()) == 1 and cause in err


@pytest.mark.parametrize("option", ["--standardize", "--principal-components 2", "--metric cosine"])
def test_distances_have_no_features_to_treat(run, option):
    code, _, err = run(f"embed distances.csv {option} -o map.csv")
    assert code == 2 and "holds distances" in err
