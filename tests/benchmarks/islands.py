"""How often the island verdict is right on generated cases, and how long a lasso takes to answer.

python tests/benchmarks/islands.py [verdicts] [library] [lasso]
"""

from collections import Counter

import numpy as np
from measuring import run_parts, show, spread, timed

from island_cases import CASES, tally, widest_tear
from umap_lab.data.arrays import as_dataset
from umap_lab.data.catalogue import built_in
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.open_lab import OpenLab
from umap_lab.pages.page import Outcome
from umap_lab.pages.visitor import Visitor


def show_tally(what, counts):
    shares = (f"{counts[name] / counts.total():.1%} {name}" for name in ("right", "thin", "wrong"))
    show(f"{what}: {counts.total():,} islands", ", ".join(shares), "90% right")


def verdicts():
    for kind in CASES:
        show_tally(f"{kind}, 100 maps", tally(kind, range(2000, 2100)))
    outcome = {"joined": "right", "thin": "thin", "backed": "wrong"}
    torn = Counter(outcome[widest_tear(seed).verdict] for seed in range(2000, 2200))
    show_tally("a line torn once, at its widest gap", torn)


def library():
    """The same on maps that umap-learn made. It needs the benchmark extra."""
    from umap import UMAP

    def fit(points, k, seed):
        return UMAP(n_neighbors=k, random_state=seed, n_jobs=1).fit_transform(points).astype(float)

    for kind in CASES:
        show_tally(f"{kind}, 10 maps by umap-learn", tally(kind, range(3000, 3010), fit=fit))


def lasso():
    """The server's time from a lasso to the whole screen, once the data's links are known."""
    rng = np.random.default_rng(0)
    kind = rng.integers(10, size=100_000)
    points = (
        3 * rng.normal(size=(10, 50))[kind] + rng.normal(size=(len(kind), 8)) @ rng.normal(size=(8, 50)) / 3
    )
    large = as_dataset(points, 20 * rng.normal(size=(10, 2))[kind] + rng.normal(size=(len(kind), 2)))
    for settings, target in (
        (Settings.of(built_in("digits", 0)), "60 ms"),
        (Settings.of(large, method="given"), "200 ms"),
    ):
        lab, seconds = Visitor(Outcome(OpenLab(current=settings, tool="ask"))), []
        lab.render()
        across = Snapshot(settings).positions[:, 0]
        for share in np.linspace(0.05, 0.5, 10):
            rows = np.flatnonzero(across < np.quantile(across, share)).tolist()
            with timed(seconds):
                lab.act("select", {"rows": rows})
                lab.render()
        show(f"A lasso of 5% to 50% of {len(across):,} points", spread(seconds), target)


if __name__ == "__main__":
    for part in run_parts([verdicts, library, lasso]):
        part()
