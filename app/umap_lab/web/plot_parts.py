"""Drawings as the browser gets them: in parts, so that a pick or a color sends no position again."""

import hashlib
import weakref
from collections.abc import Mapping, Sequence
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
import orjson
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike

from umap_lab.data.dataset import Dataset, numbered
from umap_lab.figures.drawing import Drawing
from umap_lab.figures.film import binary, name_of
from umap_lab.figures.layout import (
    Box,
    Frame,
    Turn,
    extent,
    flattened,
    name_labels,
    pivot,
    place_labels,
)
from umap_lab.figures.sprites import inks

NOTHING = b"null"
NOT_MARKS = ("settings", "stops", "selection", "rival")
KEPT_BYTES = 16 * 2**20
# Labels choose their sides in a small frame. In a larger one they have only more room.
SMALL_MAP, SMALL_GRAPH, FONT = (320, 280), (300, 150), 13

as_json = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY)
_parts_by_drawing: dict[int, dict[str, bytes]] = {}
_points_by_data: weakref.WeakKeyDictionary[Dataset, bytes] = weakref.WeakKeyDictionary()


def plot_parts(plots: Mapping[str, Drawing]) -> dict[str, bytes]:
    """JSON by the name of its part, such as `places:map`. A session sends those that have changed."""
    return {
        f"{kind}:{name}": part for name, drawing in plots.items() for kind, part in _parts(drawing).items()
    }


def _parts(drawing: Drawing) -> dict[str, bytes]:
    """Learners who look at one scene share its drawings, and so their parts."""
    if id(drawing) not in _parts_by_drawing:
        flat = flattened(drawing, Turn())
        box = extent(flat)
        _parts_by_drawing[id(drawing)] = {"plot": _marks(drawing, flat, box), **_arrays(drawing, box)}
        weakref.finalize(drawing, _parts_by_drawing.pop, id(drawing), None)
    return _parts_by_drawing[id(drawing)]


def _marks(drawing: Drawing, flat: Drawing, box: Box) -> bytes:
    """All but the arrays, with the layout that the browser follows."""
    cloud, settings, run = drawing.cloud, drawing.settings, None
    if drawing.plays and settings:
        run = {"name": name_of(settings, drawing.stops), "step": settings["iterations"]}
    frame = Frame.round(box, *(SMALL_MAP if drawing.equal else SMALL_GRAPH), drawing.equal, 3 * FONT)
    placed = place_labels(flat, [*flat.labels, *name_labels(flat)], frame, FONT)
    labels = [*drawing.labels, *name_labels(drawing)]
    changes: dict[str, Any] = {
        "labels": [
            vars(label) | {"side": each.side, "is_name": n >= len(drawing.labels)}
            for n, (label, each) in enumerate(zip(labels, placed, strict=True))
        ],
        "box": list(box),
        "pivot": pivot(drawing) if drawing.turnable else None,
        "cloud": cloud and {"styles": cloud.styles, "size": cloud.size, "unselected": cloud.unselected},
        "run": run,
    }
    return as_json({name: value for name, value in vars(drawing).items() if name not in NOT_MARKS} | changes)


def _arrays(drawing: Drawing, box: Box) -> dict[str, bytes]:
    parts = dict.fromkeys(("places", "style", "points", "neighbors", "edges"), NOTHING)
    parts |= {"selection": _rows(drawing.selection), "rival": _rows(drawing.rival)}
    if cloud := drawing.cloud:
        parts["places"] = _packed(cloud.places, _precision(box))
        parts["style"] = _packed(cloud.style, "u1" if len(cloud.styles) <= 256 else "<u4")
        if cloud.edges is not None:
            parts["edges"] = _packed(cloud.edges, "<u2")
        if cloud.data:
            parts["points"] = _points(cloud.data)
        if cloud.neighbors is not None:
            parts["neighbors"] = _packed(cloud.neighbors, "<u2" if len(cloud.places) <= 2**16 else "<u4")
    return parts


def _precision(box: Box) -> str:
    """Four bytes a number will do, unless the points are vast, minute, or far from 0 for their spread."""
    spread, farthest = max(box.right - box.left, box.top - box.bottom), max(map(abs, box))
    return "<f4" if 1e-20 < spread < 1e20 and farthest < 50 * spread else "<f8"


def _rows(rows: Sequence[int]) -> bytes:
    """One bit for each row, up to the last that is among them."""
    return _packed(np.packbits(np.bincount(rows) > 0), "u1") if len(rows) else NOTHING


def _packed(values: ArrayLike, kind: str) -> bytes:
    return _encoded(np.ascontiguousarray(values), kind)


def _digest(array: np.ndarray, kind: str) -> tuple[object, ...]:
    return hashlib.sha1(array.data, usedforsecurity=False).digest(), array.shape, array.dtype, kind


@cached(LRUCache(KEPT_BYTES, getsizeof=len), key=_digest, lock=Lock())
def _encoded(array: np.ndarray, kind: str) -> bytes:
    return as_json(binary(array.astype(kind)))


def _points(data: Dataset) -> bytes:
    """Each point's name, and where its picture is to be found."""
    if data not in _points_by_data:
        names = None if data.ids == numbered(len(data)) else data.ids  # The browser can count for itself.
        pictures = None
        if data.picture:
            pixels = None if data.sprites else binary(inks(data, slice(None)))
            pictures = {"shape": data.picture, "sheet": data.sprites, "pixels": pixels}
        _points_by_data[data] = as_json({"count": len(data), "names": names, "pictures": pictures})
    return _points_by_data[data]
