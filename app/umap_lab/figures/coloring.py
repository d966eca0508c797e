"""How points are colored, and the key to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from umap_lab.core.types import Floats, Indices
from umap_lab.data.dataset import OWN, Column, is_text
from umap_lab.figures.drawing import FAINT, SOURCE, Entry, Key, Style, class_style
from umap_lab.figures.palette import NO_COLOR, RAMP
from umap_lab.lab.colors import LABEL, SCORES, color_values
from umap_lab.lab.needs import FEW_POINTS
from umap_lab.lab.snapshot import Snapshot

NO_VALUE: Style = (NO_COLOR, "circle")
Span = tuple[float, float]
GROUP = "group"
MOST_ENTRIES = 200
EXTREME = (
    0.01  # This share of the points at each end take the end's color, so that outliers flatten no scale.
)


@dataclass(frozen=True, eq=False)
class Coloring:
    style: Indices  # Each point's place in `styles`; 0 is for points without a value.
    styles: list[Style]
    key: Key


def coloring_of(s: Snapshot) -> Coloring:
    """The colors that these settings ask for. They are the same in every view of the points."""
    color = s.settings.view.color
    is_by_group = color in (LABEL, GROUP) and GROUP in s.dataset.columns and not s.class_names
    if is_by_group and FEW_POINTS(s.settings) and s.dataset.name != OWN:
        # A few named points without labels may still come in groups, for the eye to follow.
        return replace(by_values(s.dataset.columns[GROUP], ""), key=Key())
    if color == LABEL:
        return label_coloring(s)
    if color in SCORES:
        return by_values(color_values(s), SCORES[color].label, SCORES[color].span)
    title = s.settings.shown("color")
    measured = s.dataset.measured
    return by_values(color_values(s), title, zero_is_none=bool(measured and color in measured.names))


def label_coloring(s: Snapshot) -> Coloring:
    data = s.settings.original
    usual = data.remember("usual labels", lambda: sorted(set(data.classes or ()) - {""}))
    return by_label(s.class_of, s.class_names, "", usual)


def by_values(values: Column, title: str, span: Span | None = None, zero_is_none: bool = False) -> Coloring:
    """Text gets a color for each word, and numbers get the ordered scale: over `span`, or over their own."""
    if is_text(values):
        names = np.unique(values[values != ""])
        return by_label(np.where(values == "", -1, np.searchsorted(names, values)), names.tolist(), title)
    if zero_is_none:
        return _by_number(np.where(values == 0, np.nan, values), title, span, "not found")
    return _by_number(values, title, span, "none")


def by_label(label_of: Indices, names: list[str], title: str, usual: Sequence[str] = ()) -> Coloring:
    """`label_of` gives each point's place in `names`, or −1.

    The `usual` labels keep their colors, whichever others come or go.
    """
    if not names:
        return Coloring(np.zeros(len(label_of), dtype=int), [(SOURCE, "circle")], Key())
    order = {
        name: n
        for n, name in enumerate(
            dict.fromkeys([*sorted(usual, key=_naturally), *sorted(names, key=_naturally)])
        )
    }
    styles = [NO_VALUE, *(class_style(order[name]) for name in names)]
    listed = sorted(enumerate(names, 1), key=lambda numbered: order[numbered[1]])[:MOST_ENTRIES]
    entries = [Entry(name, *styles[n], style=n) for n, name in listed]
    if len(names) > MOST_ENTRIES:
        entries.append(Entry(f"and {len(names) - MOST_ENTRIES:,} more labels", FAINT, hollow=True))
    if (label_of < 0).any():
        entries.append(Entry("no label", *NO_VALUE, style=0))
    return Coloring(label_of + 1, styles, Key(title, tuple(entries)))


def _naturally(name: str) -> str:
    """Sorts cluster 2 before cluster 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name)


def _by_number(values: Floats, title: str, span: Span | None, missing: str) -> Coloring:
    known = np.isfinite(values)
    style = np.zeros(len(values), dtype=int)
    styles = [NO_VALUE, *((color, "circle") for color in RAMP)]
    entries = () if known.all() else (Entry(missing, *NO_VALUE, style=0),)
    if not known.any():
        return Coloring(style, styles, Key(title, entries))

    least, most = values[known].min(), values[known].max()
    low = float(np.quantile(values[known], EXTREME, method="lower"))
    high = float(np.quantile(values[known], 1 - EXTREME, method="higher"))
    if span or low == high:
        low, high = span or (least, most)
    share = (values[known].clip(low, high) - low) / (high - low or 1)
    style[known] = 1 + np.rint(share * (len(RAMP) - 1))
    ends = _end(low, "≤ " if least < low else ""), _end(high, "≥ " if most > high else "")
    return Coloring(style, styles, Key(title, entries, ends))


def _end(value: float, sign: str) -> str:
    digits = f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"
    return sign + digits.replace("-", "−")
