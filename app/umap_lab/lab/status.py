"""A snapshot in a few words: the status line, captions, and which numbers and rows stand for it."""

from collections.abc import Collection, Iterable

from umap_lab.lab.expressions import Ref
from umap_lab.lab.needs import FEW_POINTS, UMAP
from umap_lab.lab.parts import has_control
from umap_lab.lab.quantities import QUANTITIES, exists
from umap_lab.lab.settings import SETTINGS, Role, Settings, applies
from umap_lab.lab.snapshot import Snapshot

SUMMARIES = (
    *("loss", "kl", "variance_kept", "components", "edges", "pairs"),
    *("mean_edge_distance", "closest_pair", "a", "b"),
)
MAIN_SETTINGS = {"umap": ("neighbors", "min_dist", "iterations"), "tsne": ("perplexity", "iterations")}
MAIN_NUMBERS = {"umap": ("components", "loss"), "tsne": ("kl",), "pca": ("variance_kept",)}
APPROXIMATE = "Neighbors are approximate"
COUNTING = {
    "paper": "Neighbors counts other points only, as in the UMAP paper",
    "umap-learn": "Neighbors counts the point itself too, as in the umap-learn library",
}


def shown(s: Snapshot, name: str, *args: int) -> str:
    return QUANTITIES[name].format(QUANTITIES[name].value(s, *args))


def summaries(s: Snapshot, names: Iterable[str] = SUMMARIES) -> list[str]:
    """Those of these numbers that this map has."""
    return [name for name in names if exists(s, Ref(name))]


def _worded(settings: Settings, name: str) -> str:
    return f"{settings.declared(name).label} {settings.shown(name)}"


def treatment(settings: Settings) -> list[str]:
    """What was done to the data before it was mapped. A map that is shown without this can mislead."""
    source, words = settings.source, []
    if source.supervision != "none":
        words.append(f"Supervised by {settings.shown('supervision').lower()}")
    if source.standardize == "yes":
        words.append("Standardized")
    if source.principal_components:
        words.append(_worded(settings, "principal_components"))
    return words


def shaping(settings: Settings) -> dict[str, str]:
    """Every setting that had a part in making the map: its label, and its value in words."""
    if settings["method"] == "given":
        return {}  # How it was made is not known.
    unused = {"data", "method"}
    if not UMAP(settings):  # Other maps are only judged by a graph.
        unused |= {"neighbors", "convention", "connectivity"}
    words = {}
    for name in SETTINGS:
        if name in unused or settings.role(name) is Role.VIEW or not applies(settings, name):
            continue
        if name in settings.source.values and settings[name] in ("none", "no", 0):
            continue  # Nothing of this kind was done to the data.
        if has_control(settings.declared(name)):
            words[settings.declared(name).label] = settings.shown(name)
        elif settings[name]:
            words[settings.declared(name).label] = "by hand"
    return words


def caption_of(settings: Settings) -> str:
    chosen = (f"{label} {value}" for label, value in shaping(settings).items())
    return " · ".join([settings.dataset.label, settings.method.title, *chosen])


def status_line(s: Snapshot, hidden: Collection[str] = ()) -> str:
    settings, method = s.settings, s.settings.method
    parts = [s.dataset.label] if UMAP(settings) else [s.dataset.label, method.title]
    parts += treatment(settings)
    parts += [_worded(settings, name) for name in MAIN_SETTINGS.get(method.key, ())]
    if settings["exaggeration"] != 1:
        parts.append(_worded(settings, "exaggeration"))
    parts.append(f"Inspect {settings.view.point}")
    numbers = [name for name in summaries(s, MAIN_NUMBERS.get(method.key, ())) if name not in hidden]
    parts += [f"{QUANTITIES[name].label} {shown(s, name)}" for name in numbers]
    if UMAP(settings) and s.graph.approximate:
        parts.append(APPROXIMATE)
    return " · ".join(parts)


def convention_line(s: Snapshot) -> str:
    """How k counts, after any other choice that changes what the numbers mean."""
    settings = s.settings
    names = ("standardize", "principal_components", "metric", "connectivity")
    parts = [_worded(settings, name) for name in names if settings[name] != SETTINGS[name].default]
    if s.graph.approximate:
        parts.append(f"{APPROXIMATE}: about 98 in 100 of the true ones are found")
    if not UMAP(settings):
        parts.append("The graph is the lab’s own, and did not make this map")
    return " · ".join([*parts, COUNTING[settings.method.convention]])


def listed_rows(s: Snapshot) -> list[int]:
    """The rows of the inspected point's table: all of a few points, or its edges by distance."""
    row = s.row(s.inspected)
    if FEW_POINTS(s.settings):
        return list(range(len(s.ids)))
    return [row.i, *sorted({*row.kept, *row.joined}, key=lambda j: (row.distance[j], j))]
