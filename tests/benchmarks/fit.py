"""Speed and quality of the sampled fit, beside umap-learn in the same run.

pip install -e ".[benchmark]" && python tests/benchmarks/fit.py [PART ...] [--rows 6000 20000]

The clothes are the files of Fashion-MNIST, which Debian packages as dataset-fashion-mnist.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.manifold import trustworthiness
from sklearn.preprocessing import scale
from umap import UMAP

import umap_lab
from umap_lab.core.graph import build_graph
from umap_lab.core.neighbors import nearest_neighbors, neighbors_among
from umap_lab.core.pca import principal_components
from umap_lab.data.catalogue import built_in

K = 15
JUDGED = 3000  # rows behind a neighbor recall
TARGETS = {6000: "3×", 20_000: "2×", 60_000: "1×, and aim for 2×"}

# umap-learn runs without a seed, since a seed confines it to one thread.
FITS = {
    "ours": lambda points, seed: umap_lab.embed(points, seed=seed),
    "fastest": lambda points, seed: UMAP(compatibility_layout=False).fit_transform(points),
    "default": lambda points, seed: UMAP().fit_transform(points),
}
FIRST_MAPS = {
    "ours": "import umap_lab; umap_lab.embed(points)",
    "fastest": "import umap; umap.UMAP(compatibility_layout=False).fit_transform(points)",
    "default": "import umap; umap.UMAP().fit_transform(points)",
}


def warm_fits(points, names, runs, score):
    """Print each fit's median time and mean score. They take turns, so a busy spell slows all."""
    for name in names:
        FITS[name](points[:12_000], 0)  # Enough rows to compile what umap-learn runs on large data
    results = {name: [] for name in names}
    for seed in range(runs):
        for name in names:
            time.sleep(0.2)  # The threads of the last call spin for a while before they rest.
            began, used = time.perf_counter(), time.process_time()
            positions = FITS[name](points, seed)
            results[name].append((time.perf_counter() - began, time.process_time() - used, score(positions)))
    print("  warm fit:", against_ours({name: np.median(results[name], axis=0)[0] for name in names}))
    print("  processor time:", against_ours({name: np.median(results[name], axis=0)[1] for name in names}))
    scores = (f"{name} {np.mean(results[name], axis=0)[2]:.4f}" for name in names)
    print(f"  {score.__name__}:", ", ".join(scores), flush=True)


def against_ours(seconds):
    ratios = (f"{name} {value:.3f} s ({value / seconds['ours']:.1f}×)" for name, value in seconds.items())
    return ", ".join(ratios)


def heading(name, points, target=None):
    print(f"\n{name}, {points.shape[0]:,} × {points.shape[1]}", f"(target {target})" if target else "")


def compare_small(name, points):
    def trust(positions):
        return trustworthiness(points, positions, n_neighbors=K)

    heading(name, points)
    warm_fits(points, list(FITS), 3, trust)
    # Compare only points whose last neighbor is not tied.
    distances = nearest_neighbors(points, K).distances
    clear = np.flatnonzero(distances[:, -1] > distances[:, -2] * (1 + 1e-5))
    gaps = build_graph(points, K, "umap-learn").union - UMAP(transform_mode="graph").fit(points).graph_
    print(f"  largest gap in graph weights: {abs(gaps.tocsr()[clear][:, clear]).max():.1e}")


def compare_large(name, points, target=None):
    def nearest(table):
        return neighbors_among(table[:JUDGED], table, K + 1).indices[:, 1:]

    def share_found(found):
        return (true[:, :, None] == found[:, None]).any(axis=2).mean()

    def recall(positions):
        return share_found(nearest(positions))

    heading(name, points, target)
    true = nearest(points)
    warm_fits(points, ["ours", "fastest"], 3, recall)
    in_graph = build_graph(points, K).neighbors.indices[:JUDGED]
    print(f"  true neighbors in our graph: {share_found(in_graph):.3f}")


def new_process(points, code):
    """Seconds from launch to exit, and peak memory in MB (Linux). The compile caches on disk are warm."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "points.npy", points)
        report = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        script = f"import numpy; points = numpy.load({str(path)!r}); {code}; {report}"
        began = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-W", "ignore", "-c", script])
        return time.perf_counter() - began, int(peak) / 1024


def small(options):
    """The optimizer's constants were chosen without the last three."""
    centres = np.pad([[-6, 0], [0, 6], [6, 0]], ((0, 0), (0, 6)))
    blobs, _ = datasets.make_blobs(
        [60, 90, 120], centers=centres, cluster_std=[0.3, 0.8, 1.3], random_state=17
    )
    compare_small("three blobs", blobs)
    compare_small("digits", datasets.load_digits().data)
    compare_small("breast cancer", scale(datasets.load_breast_cancer().data))
    compare_small("low rank", datasets.make_low_rank_matrix(3000, 100, effective_rank=5, random_state=0))
    compare_small("S curve", datasets.make_s_curve(2500, noise=0.1, random_state=0)[0])


def clothes(options):
    pixels = gzip.decompress((options.fashion / "train-images-idx3-ubyte.gz").read_bytes())
    points = principal_components(np.frombuffer(pixels, np.uint8, offset=16).reshape(-1, 784), 50).scores
    for rows in options.rows:
        compare_large("Fashion-MNIST", points[:rows], TARGETS.get(rows))


def others(options):
    """The constants for large data were chosen with these and the clothes."""
    compare_large("mammoth", np.asarray(built_in("mammoth", 10_000).points, float))
    compare_large("round clusters", datasets.make_blobs(20_000, 50, centers=10, random_state=0)[0])
    classes, _ = datasets.make_classification(
        20_000, 40, n_informative=8, n_redundant=32, n_classes=8, class_sep=2, random_state=0
    )
    compare_large("skewed classes", classes)
    rng = np.random.default_rng(0)
    compare_large("curved solid", np.sin(rng.random((15_000, 3)) @ rng.normal(0, 2, (3, 30))))


def untuned(options):
    """These had no part in choosing any constant."""
    rng = np.random.default_rng(7)
    compare_large("noisy S curve", datasets.make_s_curve(12_000, noise=0.05, random_state=7)[0])
    programs, genes = rng.dirichlet(np.full(12, 0.1), 30_000), rng.gamma(0.3, 3, (12, 400))
    compare_large(
        "simulated counts", principal_components(np.log1p(rng.poisson(programs @ genes)), 40).scores
    )
    walks = rng.normal(size=(40, 1000, 20)).cumsum(axis=1).reshape(-1, 20)
    compare_large("random walks", walks + rng.normal(0, 3, walks.shape))
    hidden = datasets.make_blobs(100_000, 8, centers=25, cluster_std=2, random_state=7)[0]
    compare_large("bent clusters", np.tanh(hidden @ rng.normal(0, 0.1, (8, 50))))


def cold(options):
    digits = datasets.load_digits().data
    first = {name: new_process(digits, code)[0] for name, code in FIRST_MAPS.items()}
    print("\nFirst map of digits from a new process:", against_ours(first))
    large, _ = datasets.make_blobs(100_000, 50, centers=10, random_state=0)
    seconds, peak = new_process(large, FIRST_MAPS["ours"])
    print(f"100,000 × 50 from a new process: {seconds:.1f} s, {peak:.0f} MB (target 1,500 MB)")


def main():
    parts = {part.__name__: part for part in (small, clothes, others, untuned, cold)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--rows", nargs="+", type=int, default=list(TARGETS), help="sizes of the clothes")
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"No part {min(unknown)}. Choose from {', '.join(parts)}.")
    warnings.simplefilter("ignore")
    print(f"umap-learn {version('umap-learn')}, NumPy {np.__version__}, {os.cpu_count()} cores")
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
