"""Makes a table of an AnnData, and finds out what its map was made from."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from umap_lab.core.distances import Metric
from umap_lab.data.dataset import Measured, numbered
from umap_lab.data.frames import frame_table
from umap_lab.data.notation import quoted
from umap_lab.data.table.table import Table, distinct_names

FEW_GENES = 50  # With no more than this, scanpy looks for neighbors in X itself.
METRICS: dict[str, Metric] = {
    "euclidean": "euclidean",
    "l2": "euclidean",
    "manhattan": "manhattan",
    "cityblock": "manhattan",
    "l1": "manhattan",
    "cosine": "cosine",
}


def anndata_table(data: Any, name: str) -> Table:
    """Its `obs` are the columns. `X`, `raw`, the layers and `obsm` are matrices, each under its key."""
    matrices = _matrices(data)
    table = frame_table(data.obs.rename_axis("name"), name)
    columns = {f"{key} (obs)" if key in matrices else key: cells for key, cells in table.columns.items()}
    usual = (*filter(_is_pca, matrices), "X")
    table = replace(table, columns=columns, matrices=matrices, usual_features=usual)
    match data.uns.get("neighbors"):
        case {"params": Mapping() as record}:
            return _as_recorded(table, record, data.n_vars)
    return table


def _is_pca(key: str) -> bool:
    return key.lower() in ("x_pca", "pca")  # Files from R have the second.


def _matrices(data: Any) -> dict[str, Measured]:
    genes = tuple(distinct_names(map(str, data.var_names)))
    matrices = {} if data.X is None else {"X": Measured(genes, data.X)}
    if data.raw is not None:
        matrices["raw"] = Measured(tuple(distinct_names(map(str, data.raw.var_names))), data.raw.X)
    for key, values in data.obsm.items():
        if values.ndim == 2:
            names = numbered(values.shape[1], "PC" if _is_pca(key) else f"{key} ")
            matrices[key] = Measured(names, values.to_numpy() if hasattr(values, "iloc") else values)
    for key, values in data.layers.items():
        if key and key not in matrices:
            matrices[key] = Measured(genes, values)
    return matrices


def _as_recorded(table: Table, record: Mapping[str, Any], genes: int) -> Table:
    """scanpy records where it looked for neighbors. Judged on other features, its map would be wronged."""
    count = str(record.get("n_pcs", ""))
    key = str(record.get("use_rep") or ("X" if count == "0" or genes <= FEW_GENES else "X_pca"))
    if key not in table.matrices:
        doubt = f"The file says that its neighbors were found in {quoted(key)}, which it no longer holds."
        return replace(table, doubts=(doubt,))

    matrices, whole = dict(table.matrices), table.matrices[key]
    if key != "X" and count.isdecimal() and 0 < int(count) < len(whole.names):
        key = f"{key}, first {count}"
        matrices[key] = Measured(whole.names[: int(count)], whole.values[:, : int(count)])
    table = replace(table, matrices=matrices, usual_features=(key, *table.usual_features))

    metric = str(record.get("metric", "euclidean"))
    found = f"The file says that its neighbors were found in {quoted(key)}, by the {quoted(metric)} metric"
    if metric not in METRICS:
        return replace(table, doubts=(f"{found}, which UMAP Lab does not have.",))
    return replace(table, usual_metric=METRICS[metric], report=(f"{found}.",))
