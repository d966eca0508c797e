"""Write peers.json: what umap-learn and scikit-learn compute for small inputs.

pip install -e ".[benchmark]" && python tests/reference/derive_peers.py
"""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
from sklearn.manifold import trustworthiness
from sklearn.manifold._utils import _binary_search_perplexity
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.neighbors import NearestNeighbors, kneighbors_graph
from sklearn.preprocessing import StandardScaler
from umap import UMAP
from umap.umap_ import smooth_knn_dist

K = 6
rng = np.random.default_rng(1)
points = (rng.normal(size=(20, 5)) * [1, 2, 3, 1, 0.5] + 1).round(3)
positions = (points[:, 1:3] + rng.normal(size=(20, 2))).round(3)
labels = rng.integers(-1, 3, 20)
with_duplicate = np.vstack([points[:-1], points[[0]]])
with_constant = np.column_stack([points, np.full(20, 7.0)])


def graph(table, y=None, **options):
    fitted = UMAP(n_neighbors=options.pop("k", K), transform_mode="graph", **options).fit(table, y)
    return fitted.graph_.toarray().astype(float).round(7)


def tsne_row(perplexity):
    squared = euclidean_distances(points, squared=True).astype(np.float32)
    return _binary_search_perplexity(squared, perplexity, 0)[0, 1:]


def map_score(table, **options):
    maps = (UMAP(random_state=seed, **options).fit_transform(table) for seed in range(5))
    return np.mean([trustworthiness(table, found, n_neighbors=15) for found in maps])


def new_point_sigma():
    """As `UMAP.transform` finds it."""
    distances, _ = NearestNeighbors(n_neighbors=K).fit(points[:15]).kneighbors(points[15:])
    sigma, _ = smooth_knn_dist(distances.astype(np.float32), float(K), local_connectivity=0.0)
    return sigma


def default_scores(table):
    maps = [UMAP(random_state=seed).fit_transform(table) for seed in range(5)]
    kept = [kneighbors_graph(table, 15).multiply(kneighbors_graph(found, 15)).sum() for found in maps]
    return {"trustworthiness": map_score(table), "recall": np.mean(kept) / (15 * len(table))}


cloud = np.random.RandomState(0).normal(size=(400, 6))
peers = {
    "versions": {name: version(name) for name in ("umap-learn", "scikit-learn")},
    "k": K,
    "points": points,
    "positions": positions,
    "labels": labels,
    "connectivity": {c: graph(points, local_connectivity=c) for c in (0.5, 1.5, 2, 3)},
    # No point has just one of the two copies as its last neighbor, so no tie decides.
    "connectivity_with_duplicate": {c: graph(with_duplicate, k=19, local_connectivity=c) for c in (0.5, 1.5)},
    "metric": {metric: graph(points, metric=metric) for metric in ("euclidean", "manhattan", "cosine")},
    "supervised": graph(points, labels),
    "standardized": StandardScaler().fit_transform(with_constant),
    "hard_knn": kneighbors_graph(points, K).toarray()[0, 1:],
    "gaussian": {h: rbf_kernel(points[:1], points[1:], gamma=1 / (2 * h * h))[0] for h in (0.5, 3)},
    "tsne": {perplexity: tsne_row(perplexity) for perplexity in (2, 5, 12)},
    "trustworthiness": {
        metric: {k: trustworthiness(points, positions, n_neighbors=k, metric=metric) for k in (1, 5, 9)}
        for metric in ("euclidean", "manhattan", "cosine")
    },
    "new_point_sigma": new_point_sigma(),
    "default_on_250": default_scores(cloud[:250]),
    "cloud_trustworthiness": max(map_score(cloud), map_score(cloud, compatibility_layout=False)),
}
lines = (
    f"{json.dumps(name)}: {json.dumps(value, default=np.ndarray.tolist)}" for name, value in peers.items()
)
Path(__file__).with_name("peers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
