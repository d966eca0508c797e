"""Maps whose islands are known to be real or not, on which the island verdict is judged.

The thresholds were chosen on seeds under 1,000. The tests and the benchmark use later ones.
"""

from collections import Counter

import numpy as np

from umap_lab.core.checks.islands import find_islands
from umap_lab.core.checks.links import find_links, weigh_island
from umap_lab.core.curve import fit_curve
from umap_lab.core.embedding import seeded_fit
from umap_lab.core.graph import build_graph
from umap_lab.core.types import last


def clusters(rng, n):
    """Two to six clouds of unequal counts, spreads and shapes, 6 to 12 of their widest spreads apart."""
    count, features = rng.integers(2, 7), rng.choice([2, 5, 10, 50])
    sizes = 12 + rng.multinomial(n - 12 * count, rng.dirichlet(np.full(count, 2)))
    apart, centres = rng.uniform(6, 12), [np.zeros(features)]
    while len(centres) < count:
        step = rng.normal(size=features)
        centre = centres[rng.integers(len(centres))] + apart * step / np.linalg.norm(step)
        if np.linalg.norm(np.array(centres) - centre, axis=1).min() >= 0.999 * apart:
            centres.append(centre)
    truth = np.repeat(np.arange(count), sizes)
    spreads = rng.uniform(0.5, 1, (count, 1)) * rng.uniform(0.5, 1, (count, features))
    return np.array(centres)[truth] + spreads[truth] * rng.normal(size=(n, features)), truth, 15


def strand(rng, along, n):
    """Points strewn at random along a curve, so with chance gaps, and a k small enough to tear it there."""
    features = rng.choice([3, 10, 30])
    points = rng.normal(0, rng.choice([0.002, 0.005, 0.01]), (n, features))
    points[:, :2] += along
    return points, np.zeros(n, int), int(rng.integers(4, 16))


def ring(rng, n):
    angle = rng.uniform(0, 2 * np.pi, n)
    return strand(rng, np.column_stack([np.cos(angle), np.sin(angle)]), n)


def line(rng, n):
    return strand(rng, np.column_stack([rng.uniform(0, 6, n), np.zeros(n)]), n)


def noise(rng, n):
    draw = rng.normal if rng.random() < 0.5 else rng.uniform
    return draw(size=(n, rng.choice([2, 5, 10, 50]))), np.zeros(n, int), int(rng.integers(2, 5))


CASES = {"clusters": clusters, "ring": ring, "line": line, "noise": noise}


def own_fit(points, k, seed):
    graph = build_graph(points, k, "umap-learn")
    start = "random" if seed % 2 else "spectral"
    return last(seeded_fit(graph.union, points, fit_curve(0.1), start, seed))


def judged_islands(kind, seed, sizes=(200, 1500), fit=own_fit):
    """For each island of one map: whether it truly stands apart, and the evidence on it."""
    rng = np.random.default_rng(seed)
    points, truth, k = CASES[kind](rng, int(rng.integers(*sizes)))
    island = find_islands(fit(points, k, seed))
    links = find_links(points)
    for number in range(island.max() + 1):
        inside = island == number
        if inside.mean() < 0.95:  # An island that is nearly the whole map makes no claim.
            held = np.bincount(truth[inside], minlength=truth.max() + 1) / np.bincount(truth)
            yield (
                bool(((held < 0.05) | (held > 0.95)).all() and held.max() > 0.95),
                weigh_island(links, inside),
            )


def tally(kind, seeds, **options):
    """How many islands are called rightly, called wrongly, and said to have thin evidence."""
    counts = Counter()
    for seed in seeds:
        for real, evidence in judged_islands(kind, seed, **options):
            right = "backed" if real else "joined"
            counts[{right: "right", "thin": "thin"}.get(evidence.verdict, "wrong")] += 1
    return counts


def widest_tear(seed, n=600):
    """The hardest case: a line with one shore, torn where its sample happens to be thinnest."""
    points, _, _ = line(np.random.default_rng(seed), n)
    along = np.sort(points[:, 0])[n // 10 : -n // 10]
    inside = points[:, 0] <= along[np.diff(along).argmax()]
    return weigh_island(find_links(points), inside)
