"""How one graph differs from another. Points are matched by id."""

from umap_lab.lab.snapshot import Snapshot

NOTICEABLE = 5e-7


def changed_neighbors(before: Snapshot, after: Snapshot) -> list[tuple[str, list[str], list[str]]]:
    """Each point whose neighbors changed, with those it gains and those it loses."""
    old, new = (
        {
            name: [s.ids[j] for j in kept]
            for name, kept in zip(s.ids, s.graph.neighbors.indices.tolist(), strict=True)
        }
        for s in (before, after)
    )
    return [
        (
            name,
            [j for j in kept if j not in old.get(name, ())],
            [j for j in old.get(name, ()) if j not in kept],
        )
        for name, kept in new.items()
        if set(kept) != set(old.get(name, ()))
    ]


def changed_weights(before: Snapshot, after: Snapshot) -> list[tuple[str, str, float]]:
    """Each pair whose union weight changed, with its old weight, the largest change first."""
    old, new = (
        {
            (min(s.ids[i], s.ids[j]), max(s.ids[i], s.ids[j])): w
            for i, j, w in zip(*(c.tolist() for c in s.edges), strict=True)
        }
        for s in (before, after)
    )
    change = {pair: abs(new.get(pair, 0) - old.get(pair, 0)) for pair in old | new}
    changed = sorted(
        (pair for pair in change if change[pair] > NOTICEABLE), key=change.__getitem__, reverse=True
    )
    return [(*pair, old.get(pair, 0)) for pair in changed]
