"""Speed and quality of the sampled fit, beside umap-learn in the same run.

pip install -e ".[benchmark]" && python tests/benchmarks/fit.py
"""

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
from umap_lab.core.neighbors import nearest_neighbors

RUNS = 5
K = 15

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


def data_sets():
    """The optimizer's constants were chosen without the last three."""
    centres = np.pad([[-6, 0], [0, 6], [6, 0]], ((0, 0), (0, 6)))
    blobs, _ = datasets.make_blobs(
        [60, 90, 120], centers=centres, cluster_std=[0.3, 0.8, 1.3], random_state=17
    )
    return {
        "three blobs": blobs,
        "digits": datasets.load_digits().data,
        "breast cancer": scale(datasets.load_breast_cancer().data),
        "low rank": datasets.make_low_rank_matrix(3000, 100, effective_rank=5, random_state=0),
        "S curve": datasets.make_s_curve(2500, noise=0.1, random_state=0)[0],
    }


def warm_fits(points):
    """Median seconds and mean trustworthiness of each fit. They take turns, so a busy spell slows all."""
    seconds, scores = {name: [] for name in FITS}, {name: [] for name in FITS}
    for fit in FITS.values():
        fit(points, 0)
    for seed in range(RUNS):
        for name, fit in FITS.items():
            time.sleep(0.2)  # The threads of the last call spin for a while before they rest.
            began = time.perf_counter()
            positions = fit(points, seed)
            seconds[name].append(time.perf_counter() - began)
            scores[name].append(trustworthiness(points, positions, n_neighbors=K))
    return {name: np.median(seconds[name]) for name in FITS}, {name: np.mean(scores[name]) for name in FITS}


def weight_gap(points):
    """The largest difference from umap-learn's graph, among points whose last neighbor is not tied."""
    distances = nearest_neighbors(points, K).distances
    clear = np.flatnonzero(distances[:, -1] > distances[:, -2] * (1 + 1e-5))
    gaps = build_graph(points, K, "umap-learn").union - UMAP(transform_mode="graph").fit(points).graph_
    return abs(gaps.tocsr()[clear][:, clear]).max()


def new_process(points, code):
    """Seconds from launch to exit, and peak memory in MB (Linux). The compile caches on disk are warm."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "points.npy", points)
        report = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        script = f"import numpy; points = numpy.load({str(path)!r}); {code}; {report}"
        began = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-W", "ignore", "-c", script])
        return time.perf_counter() - began, int(peak) / 1024


def against_ours(seconds):
    ratios = (f"{name} {value:.3f} s ({value / seconds['ours']:.1f}×)" for name, value in seconds.items())
    return ", ".join(ratios)


def main():
    warnings.simplefilter("ignore")
    print(f"umap-learn {version('umap-learn')}, NumPy {np.__version__}, {os.cpu_count()} cores")
    sets = data_sets()
    for name, points in sets.items():
        seconds, scores = warm_fits(points)
        print(f"\n{name}, {points.shape[0]} × {points.shape[1]}")
        print("  warm fit:", against_ours(seconds))
        print("  trustworthiness:", ", ".join(f"{fit} {score:.4f}" for fit, score in scores.items()))
        print(f"  largest gap in graph weights: {weight_gap(points):.1e}", flush=True)
    first = {name: new_process(sets["digits"], code)[0] for name, code in FIRST_MAPS.items()}
    print("\nFirst map of digits from a new process:", against_ours(first))
    large, _ = datasets.make_blobs(20_000, 50, centers=10, random_state=0)
    print(
        "20,000 × 50 from a new process: {:.1f} s, {:.0f} MB".format(*new_process(large, FIRST_MAPS["ours"]))
    )


if __name__ == "__main__":
    main()
