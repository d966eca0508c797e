"""What a quantity, view or control needs of the data and the method. Each condition is written here once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scipy.sparse import issparse

from umap_lab.core.distances import unit_of
from umap_lab.core.embedding import EXACT_TSNE_UP_TO
from umap_lab.lab.what_if import MOST_PLACED, can_be_edited

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings


@dataclass(frozen=True)
class Need:
    words: str  # Completes the sentence "This needs …"
    holds: Callable[["Settings"], bool]

    def __call__(self, settings: "Settings") -> bool:
        return self.holds(settings)


def unmet(needs: Iterable[Need], settings: "Settings") -> Need | None:
    """The first of these needs that the settings do not meet."""
    return next((need for need in needs if not need(settings)), None)


def met(needs: Iterable[Need], settings: "Settings") -> bool:
    return unmet(needs, settings) is None


FEW_POINTS = Need("so few points that each can be named and listed", lambda s: s.dataset.hand_sized)
MANY_POINTS = Need("more than a handful of points", lambda s: not FEW_POINTS(s))
ALL_PAIRS = Need(f"at most {MOST_PLACED} points", lambda s: len(s.dataset) <= MOST_PLACED)
LABELS = Need("points with labels", lambda s: any(s.dataset.classes or ()))
FEATURES = Need("features, not a table of distances", lambda s: not s.dataset.is_distances)
VARIANCES = Need(
    "features whose squares are neither too large nor too small for a computer",
    lambda s: FEATURES(s) and 1e-140 < s.dataset.remember("unit", lambda: unit_of(s.dataset.points)) < 1e140,
)
DENSE = Need(
    "a table of features that is not sparse", lambda s: FEATURES(s) and not issparse(s.dataset.points)
)
PICTURES = Need("points that are pictures", lambda s: s.dataset.picture is not None)
EDITABLE = Need(
    f"a handful of points, or at most {MOST_PLACED} with two features",
    lambda s: DENSE(s) and can_be_edited(s.original),
)
FLAT = Need("data with two features, to be drawn on", lambda s: EDITABLE(s) and len(s.dataset.features) == 2)

UMAP = Need("a UMAP map", lambda s: s["method"] == "umap")
TSNE = Need("a t-SNE map", lambda s: s["method"] == "tsne")
PCA = Need("a PCA map", lambda s: s["method"] == "pca")
EXACT_TSNE = Need(
    f"a t-SNE map of at most {EXACT_TSNE_UP_TO} points",
    lambda s: TSNE(s) and len(s.dataset) <= EXACT_TSNE_UP_TO,
)
FRAMES = Need("a map that is fitted step by step", lambda s: UMAP(s) or TSNE(s))
FULL_PAIR = Need("UMAP's full-pair solver", lambda s: UMAP(s) and s["solver"] == "full-pair")
SAMPLED = Need("UMAP's sampled solver", lambda s: UMAP(s) and s["solver"] == "sampled")
PLAIN = Need("the solver that takes one edge at a time", lambda s: UMAP(s) and s["solver"] == "plain")
HAND_LAYOUT = Need("a UMAP map whose points can be moved by hand", lambda s: UMAP(s) and ALL_PAIRS(s))
NEW_POINTS = Need("new points on the map", lambda s: bool(s.prepared.new_ids))
