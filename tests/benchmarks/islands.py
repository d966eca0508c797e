"""How often the island verdict is right on generated cases, and how long a lasso takes to answer.

python tests/benchmarks/islands.py [verdicts] [library] [lasso]
"""

from collections import Counter

from measuring import run_parts, show

from island_cases import CASES, tally, widest_tear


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


if __name__ == "__main__":
    for part in run_parts([verdicts, library]):
        part()
