"""What a view draws from, and the parts that it draws with: numbers, plots, controls and tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup, escape
from propcache import cached_property

from umap_lab.data import catalogue
from umap_lab.data.table import OWN
from umap_lab.figures.drawing import Drawing
from umap_lab.figures.pictures import points_of
from umap_lab.lab.allowed import Allowed, Options, Range
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.settings import FIELDS
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.frame import SliderState
from umap_lab.teaching.glossary import with_terms
from umap_lab.teaching.templates import render

# Where a field allows more than a thumb can pick from
TRACKS = {"size": Range(100, 5000, 100), "seed": Range(0, 20)}
MOST_BUTTONS, MOST_LISTED = 4, 60  # More options make a menu, and more than that a text field.
HIDDEN = Markup('<span class="hidden-value" role="img" aria-label="hidden until you answer">?</span>')


def token(ref: Ref) -> str:
    """A number's name as the page sends it back."""
    return ":".join([ref.name, *map(str, ref.args)]) + ("" if ref.step is None else f"@{ref.step}")


@dataclass
class Scene:
    snapshot: Snapshot
    controls: Sequence[str] = ()  # The settings in the bar above the views
    limits: Mapping[str, Allowed] = field(default_factory=dict)
    hidden: frozenset[str | Ref] = frozenset()  # Whole quantities, or single numbers, that show as "?"
    beside: Mapping[str, Snapshot] = field(default_factory=dict)  # Other runs to compare with, by caption
    locked: bool = False  # No control works, except the choice of a point.
    chosen: Ref | None = None  # The number whose card is open
    tab: str = ""
    # Filled as the views are drawn
    plots: dict[str, Drawing] = field(default_factory=dict)
    sliders: dict[str, SliderState] = field(default_factory=dict)

    @cached_property
    def marked(self) -> list[int]:
        """The point or pair that the open card is about."""
        return points_of(self.snapshot, self.chosen) if self.chosen else []

    @cached_property
    def hidden_names(self) -> set[str]:
        return {entry if isinstance(entry, str) else entry.name for entry in self.hidden}

    @property
    def is_common(self) -> bool:
        """Whether other learners may well want this very scene, as in one class. Never an upload."""
        settings = self.snapshot.settings
        return settings.dataset.hand_sized and not self.beside and all(d.name != OWN for d in settings.shelf)

    def hides(self, *names: str) -> bool:
        """Whether any number of these quantities is hidden."""
        return not self.hidden_names.isdisjoint(names)

    def number(self, name: str, *args: int, decimals: int | None = None, bar: str = "") -> Markup:
        """A number that opens its card. `bar` draws a share from 0 to 1 behind it, in that style."""
        ref, quantity = Ref(name, args), QUANTITIES[name]
        if self.hidden and not self.hidden.isdisjoint((name, ref)):
            return HIDDEN
        value = quantity.value(self.snapshot, *args)
        return self.button(ref, quantity.format(value, decimals), bar, value)

    def button(self, ref: Ref, text: str, bar: str = "", value: float = 1, extra: str = "") -> Markup:
        style = f' style="--share:{value:.0%}"' if bar else ""
        kind = f"n {bar}{'' if value else ' zero'}"
        if self.hidden:  # A card would lead to the hidden numbers.
            return Markup(f'<span class="{kind}"{style}>{text}</span>')
        current = ' aria-current="true"' * (ref == self.chosen)
        return Markup(
            f'<button class="{kind}" data-ref="{token(ref)}"{style}{current}{extra}>{text}</button>'
        )

    def picker(self, i: int) -> Markup:
        """A point's name, which makes it the inspected point."""
        current = ' aria-current="true"' * (i == self.snapshot.inspected)
        return Markup(f'<button class="pick" data-row="{i}"{current}>{escape(self.snapshot.ids[i])}</button>')

    def plot(self, name: str, drawing: Drawing) -> Markup:
        self.plots[name] = drawing
        return Markup(
            '<div class="plot" id="plot-{0}" data-slot="plot:{0}" role="img" aria-label="{1}"></div>'
        ).format(name, drawing.description)

    def control(self, name: str, track: Range | None = None, value: float | None = None) -> Markup:
        settings, label = self.snapshot.settings, FIELDS[name].label
        allowed = self.limits.get(name) or settings.allowed(name)
        value = getattr(settings, name) if value is None else value
        disabled = self.locked and name != "point"
        if isinstance(allowed, Range):
            track = allowed if name in self.limits else track or TRACKS.get(name, allowed)
            self.sliders[name] = SliderState(label, value or 0, track, disabled)
            return Markup(f'<div class="slot" id="slot-{name}" data-slot="slider:{name}"></div>')
        count = len(allowed.labels)
        kind = (
            "text"
            if count > MOST_LISTED
            else "menu"
            if count > MOST_BUTTONS or name == "point"
            else "buttons"
        )
        groups = _grouped(name, allowed) if kind == "menu" else {}
        return render(
            "control",
            name=name,
            label=label,
            kind=kind,
            options=allowed.labels,
            groups=groups,
            value=value,
            disabled=disabled,
        )


def _grouped(name: str, options: Options) -> dict[str, Mapping[object, str]]:
    if name != "data" or not options.labels.keys() >= catalogue.LABELS.keys():
        return {"": options.labels}
    own = {key: label for key, label in options.labels.items() if key not in catalogue.LABELS}
    return {**catalogue.GROUPS, **({"From lessons and from you": own} if own else {})}


def table(
    caption: str, header: Iterable[str], rows: Iterable[Sequence[str]], current: int | None = None
) -> Markup:
    """A table whose first cell in each row is its heading. Arrow keys move among its buttons."""
    head = "".join(f'<th scope="col">{with_terms(name)}</th>' for name in header)
    body = "".join(
        f"<tr{' class=current' * (n == current)}><th scope=row>{escape(first)}</th>"
        f"<td>{'</td><td>'.join(map(escape, rest))}</td></tr>"
        for n, (first, *rest) in enumerate(rows)
    )
    return Markup(
        f'<table data-grid aria-label="{escape(caption)}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
