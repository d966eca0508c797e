"""Scores and evidence in plain words."""

from umap_lab.core.checks.links import FEWEST_POINTS, Evidence
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import look_up
from umap_lab.lab.snapshot import Snapshot

HEADLINES = {
    "backed": "The data backs it as an island",
    "joined": "The data does not back it as an island",
    "thin": "The evidence is thin",
}


def caption(s: Snapshot) -> str:
    """The one score that goes beside a map's title."""
    _, percent = look_up(s, Ref("neighbors_kept"))
    return f"keeps {percent:.0f}% of neighbors"


def how_well(correlation: float) -> str:
    """A distance correlation as an adverb."""
    for least, words in ((0.9, "very well"), (0.7, "well"), (0.4, "roughly")):
        if correlation >= least:
            return words
    return "poorly"


def reason(evidence: Evidence) -> str:
    """Why an island gets its verdict."""
    if evidence.verdict == "backed":
        return "A gap parts these points from the rest."
    if evidence.verdict == "joined":
        return "These points carry on into others, with no clear gap."
    if evidence.size < FEWEST_POINTS:
        return "So few points can lie apart by chance."
    if evidence.is_closed:
        return "These points are each other’s nearest, but they are too few to show how wide the gap is."
    if not evidence.middle:
        return "These points are hardly linked, so there is nothing to compare their shore with."
    return "The data thins out round these points, but not enough to call it a gap."
