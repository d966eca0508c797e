"""Tables as the usual tools write them. All of those in inputs/ hold the points of clean.csv."""

import gzip
import io
import pickle
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy.io import mmwrite
from scipy.sparse import csr_matrix, issparse, save_npz
from scipy.spatial.distance import cdist

import umap_lab
from umap_lab.core.types import InputError
from umap_lab.data import formats, limits
from umap_lab.data.arrays import as_dataset
from umap_lab.data.choices import Choices, NeedsChoice
from umap_lab.data.reading import File, read

INPUTS = Path(__file__).parent / "inputs"
CLEAN = pd.read_csv(INPUTS / "clean.csv", index_col=0, float_precision="round_trip")
POINTS, IDS = CLEAN.to_numpy(), tuple(CLEAN.index)
MAP = pd.DataFrame(POINTS[:, :2] * 3, index=CLEAN.index, columns=["x", "y"])
PLAIN = CLEAN.set_axis(["length", "width", "depth", "mass"], axis=1)
CODES = np.arange(24) % 3


def file(source):
    if isinstance(source, pd.DataFrame):
        return File("mine.csv", source.to_csv().encode())
    return File("mine", source) if isinstance(source, bytes) else File.at(INPUTS / source)


def opened(source, own_map=None, columns=None, **choices):
    others = (None if each is None else file(each) for each in (own_map, columns))
    return read(file(source), Choices(**choices), *others).dataset


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def cells():
    counts = csr_matrix(np.random.default_rng(0).poisson(0.5, (24, 9)).astype("float32"))
    obs = pd.DataFrame({"leiden": pd.Categorical(CODES.astype(str)), "n_counts": CODES + 9.0}, index=IDS)
    return anndata.AnnData(counts, obs, obsm={"X_pca": POINTS, "X_tsne": -MAP.values, "X_umap": MAP.values})


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("with-map-and-counts.csv", {}),
        ("with-cluster-codes.csv", {}),
        ("missing-labels.csv", {}),
        ("features-in-rows.csv", {"transpose": True}),
        ("workbook.xlsx", {}),
        ("windows-excel.csv", {}),
        ("vectors.tsv", {"columns": "metadata.tsv"}),
        ("vector-in-one-column.csv", {}),
    ],
)
def test_each_file_gives_the_clean_points(name, options):
    data = opened(name, **options)
    assert (data.ids, data.points.tolist()) == (IDS, POINTS.tolist())


def test_what_stands_beside_the_points():
    seurat = opened("with-map-and-counts.csv")
    assert seurat.own_map.positions[0].tolist() == [1.49, 14.9]
    assert (seurat.class_column, seurat.columns["nCount_RNA"][0]) == ("seurat_clusters", 1061)
    scanpy = opened("with-cluster-codes.csv")
    assert (scanpy.classes[:3], scanpy.columns["batch"][:3].tolist()) == (("0", "1", "2"), ["0", "1", "0"])
    assert opened("missing-labels.csv").classes.count("") == 6
    assert opened("windows-excel.csv").classes[0] == "Adélie"
    assert opened("vectors.tsv", columns="metadata.tsv").classes[0] == "a"
    for labels in (("a", "b"), ("B cell", "T cell"), ("0", "1")):
        assert opened("vectors.tsv", columns="\n".join(labels * 12).encode()).classes[:2] == labels
    only_a_map = CLEAN[[]].assign(UMAP_1=MAP.x, UMAP_2=MAP.y, nCount_RNA=CODES)
    assert opened(only_a_map).features == ("UMAP_1", "UMAP_2")


@pytest.mark.parametrize(
    "source", ["distances.csv", written(lambda to: np.savetxt(to, cdist(POINTS, POINTS)))]
)
def test_distances_are_known_by_their_shape(source):
    data = opened(source)
    assert data.is_distances and data.opens_with == {"metric": "precomputed"}
    np.testing.assert_allclose(data.points, cdist(POINTS, POINTS), atol=1e-8)
    assert not opened(source, distances=False).is_distances


@pytest.mark.parametrize(
    "axes",
    ["UMAP_1 UMAP_2", "umap1 umap2", "X_umap-0 X_umap-1", "tSNE.1 tSNE.2", "umap_x umap_y", "x_tsne y_tsne"],
)
def test_a_map_however_it_is_spelled(axes):
    data = opened(PLAIN.join(MAP.set_axis(axes.split(), axis=1)))
    assert (data.points.tolist(), data.own_map.positions.tolist()) == (POINTS.tolist(), MAP.values.tolist())


@pytest.mark.parametrize(
    "heading",
    ["louvain", "leiden_0.5", "RNA_snn_res.0.8", "cluster_id", "kmeans", "Batch", "donor", "total_counts"],
)
def test_codes_and_counts_are_no_features(heading):
    data = opened(PLAIN.assign(**{heading: CODES}))
    assert data.features == tuple(PLAIN) and heading in data.variables


@pytest.mark.parametrize("heading", ["cluster_size", "batch_size", "children", "sample_1"])
def test_other_whole_numbers_stay_features(heading):
    assert opened(PLAIN.assign(**{heading: CODES})).features[-1] == heading


@pytest.mark.parametrize(
    ("source", "remedy", "answer"),
    [
        ("features-in-rows.csv", "transpose", False),
        (CLEAN.set_axis(["e1", "e2", "e3", "e4"], axis=1).join(MAP), "map", ("x", "y")),
        (CLEAN.set_axis(["e1", "e2", "e3", "e4"], axis=1).assign(k=CODES), "features", ("k",)),
        (CLEAN.T.corr(), "distances", False),
    ],
)
def test_an_ambiguous_table_is_asked_about(source, remedy, answer):
    with pytest.raises(NeedsChoice) as asked:
        opened(source)
    error = pickle.loads(pickle.dumps(asked.value))
    assert "(this)" in error.worded({remedy: "this"}) and "--" not in str(error)
    assert len(opened(source, **{remedy: answer})) >= 4


@pytest.mark.parametrize(
    "write",
    [
        lambda to: np.save(to, POINTS),
        lambda to: np.save(to, POINTS.reshape(24, 2, 2)),
        CLEAN.to_parquet,
        pd.DataFrame({"text": IDS, "vector": list(POINTS)}).to_parquet,
        lambda to: to.write(gzip.compress(CLEAN.to_csv(sep="\t").encode())),
        lambda to: CLEAN.to_excel(to, startrow=2, startcol=1),
        lambda to: to.write(pd.DataFrame({"text": IDS, "vector": list(POINTS)}).to_csv().encode()),
    ],
)
def test_other_kinds_of_file(write):
    assert opened(written(write)).points.tolist() == POINTS.tolist()


def test_an_h5ad_file(tmp_path):
    cells().write_h5ad(path := tmp_path / "cells.h5ad")
    data = opened(path)
    assert (data.ids, data.points.tolist(), data.class_column) == (IDS, POINTS.tolist(), "leiden")
    assert (data.own_map.name, data.measured.values.shape) == ("X_umap", (24, 9))
    other = opened(path, features=("X",), map=("X_tsne",))
    assert issparse(other.points) and other.own_map.positions.tolist() == (-MAP.values).tolist()
    assert len(opened(path, transpose=True)) == 9

    with h5py.File(path, "a") as content:
        content["uns/elsewhere"] = h5py.ExternalLink("other.h5", "/")
    with pytest.raises(InputError, match="refers to other files"):
        opened(path)


def test_a_map_is_matched_by_id_or_else_by_order():
    for own_map in (MAP[::-1], MAP.reset_index(drop=True), written(lambda to: np.save(to, MAP))):
        assert opened("clean.csv", own_map).own_map.positions.tolist() == MAP.values.tolist()
    assert opened(PLAIN, map=("mass", "length")).own_map.positions[0].tolist() == [0.659, -0.652]


@pytest.mark.parametrize(
    ("own_map", "cause"),
    [
        (MAP[1:], "no row for 1 of the 24 points, such as “c1”"),
        (MAP.rename(index=str.upper), "its own ids look like “C1”"),
        (MAP[1:].reset_index(drop=True), "has 23 rows and the data has 24"),
        (MAP.reset_index(drop=True)[::-1], "Give both files the same ids"),
        (pd.concat([MAP, MAP.rename(index=str.upper)]), "maps other data"),
        (PLAIN, "A map has two coordinates"),
    ],
)
def test_a_mismatched_map_is_refused_with_its_cause(own_map, cause):
    with pytest.raises(InputError, match=cause):
        opened("clean.csv", own_map)


@pytest.mark.parametrize(
    "content", [b"PK\3\4\0", b"PAR1\0", b"\x93NUMPY\0", b"\x89HDF\0", b"\x1f\x8b\0", b"\xd0\0"]
)
def test_a_damaged_file_gets_one_line(content):
    with pytest.raises(InputError, match=r"^mine [^\n]*read[^\n]*$"):
        opened(content)


def other_hdf5(to):
    with h5py.File(to, "w") as content:
        content["matrix"] = POINTS


@pytest.mark.parametrize(
    "write",
    [
        lambda to: mmwrite(to, cells().X),
        lambda to: save_npz(to, cells().X),
        lambda to: to.write(b"1 1:0.5 3:2.5\n0 2:1.5 3:0.1\n1 1:0.2 2:0.7\n"),
        other_hdf5,
    ],
)
def test_other_files_of_matrices_are_neither_misread_nor_called_damaged(write):
    with pytest.raises(InputError, match="not a kind of file that can be read"):
        opened(written(write))


def test_row_numbers_that_could_be_ids_are_not_guessed_at():
    shuffled, numbered_map = PLAIN.reset_index(drop=True)[::-1], MAP.reset_index(drop=True)
    with pytest.raises(InputError, match="the same numbers in another order"):
        opened(shuffled, numbered_map)
    assert opened(shuffled, numbered_map.rename_axis("id")).own_map.positions[0].tolist() == [*MAP.values[-1]]


def test_limits_on_what_is_packed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 90)
    for write in (CLEAN.to_parquet, CLEAN.to_csv, CLEAN.to_excel, lambda to: np.save(to, POINTS)):
        with pytest.raises(InputError, match="more than 90 stored values"):
            opened(written(write))
    with pytest.raises(InputError, match="Unpacked, mine is larger than 250 MB"):
        opened(gzip.compress(b"1,2\n" * 2**18) * 251)


def test_a_missing_reader_is_named(monkeypatch):
    monkeypatch.setattr(formats, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install ..\[files\]"):
        opened("workbook.xlsx")


def test_data_from_python():
    for points in (POINTS, POINTS.tolist(), CLEAN, cells()):
        data = as_dataset(points, MAP.values)
        assert (data.points.tolist(), data.own_map.positions.tolist()) == (
            POINTS.tolist(),
            MAP.values.tolist(),
        )
    assert POINTS.flags.writeable and issparse(as_dataset(cells().X).points)
    assert as_dataset(CLEAN, MAP[::-1]).own_map.positions.tolist() == MAP.values.tolist()
    assert as_dataset(cells(), "X_tsne").own_map.name == "X_tsne"
    with pytest.warns(UserWarning, match="Not used as features: “leiden”"):
        assert as_dataset(PLAIN.assign(leiden=CODES)).features == tuple(PLAIN)
    with pytest.warns(UserWarning, match="could be codes"):
        assert len(as_dataset(pd.DataFrame(POINTS).assign(k=CODES)).features) == 5
    with pytest.raises(InputError, match="24 × 2 numbers, not 23 × 2"):
        as_dataset(POINTS, MAP.values[1:])


def test_embed_warns_of_a_dominant_feature():
    with pytest.warns(UserWarning, match="One feature dominates: mass holds") as caught:
        umap_lab.embed(PLAIN.assign(mass=PLAIN.mass * 1000), method="pca")
    assert caught[0].filename == __file__


def test_the_order_of_columns_changes_neither_distances_nor_a_map():
    distances = pd.read_csv(INPUTS / "distances.csv", index_col=0)
    assert opened(distances.iloc[:, ::-1]).points.tolist() == opened(distances).points.tolist()
    with pytest.raises(NeedsChoice, match="“c24” lacks its row or its column"):
        opened(distances.iloc[:, :-1])
    swapped = CLEAN.assign(UMAP_2=MAP.y, UMAP_1=MAP.x)
    assert opened(swapped).own_map.positions.tolist() == MAP.values.tolist()


def test_a_workbook_opens_at_its_first_table_or_at_the_sheet_named():
    def write(to):
        with pd.ExcelWriter(to) as book:
            pd.DataFrame({"About": ["Measured in spring"]}).to_excel(book, sheet_name="Notes", index=False)
            CLEAN.to_excel(book, sheet_name="Cells")
            PLAIN.to_excel(book, sheet_name="Sizes")

    assert opened(written(write)).features == tuple(CLEAN)
    assert opened(written(write), sheet="Sizes").features == tuple(PLAIN)
