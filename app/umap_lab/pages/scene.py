"""What a view draws from. It is frozen and hashable, so that learners can share one drawing of it."""

from dataclasses import dataclass

from markupsafe import Markup, escape
from propcache import cached_property

from umap_lab.data.dataset import OWN
from umap_lab.data.notation import fixed
from umap_lab.figures.pictures import points_of
from umap_lab.lab import needs
from umap_lab.lab.allowed import Allowed
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import QUANTITIES
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

USUAL_DECIMALS, ALL_DECIMALS = 3, 6
HIDDEN = Markup('<span class="hidden-value" role="img" aria-label="hidden until you answer">?</span>')


def token(ref: Ref) -> str:
    """A number's name as the page sends it back."""
    name = ":".join([ref.name, *map(str, ref.args)])
    return name if ref.step is None else f"{name}@{ref.step}"


@dataclass(frozen=True)
class Scene:
    settings: Settings

    # What the page offers
    views: tuple[str, ...] = ()  # The pictures
    controls: tuple[str, ...] = ()  # The settings in the bar below them
    readouts: tuple[str, ...] = ()  # The numbers in that bar, named as in lesson text
    tabs: tuple[str, ...] = ()  # The views in the Numbers drawer
    beside: tuple[tuple[str, Settings], ...] = ()  # Other runs to compare with, each with its caption
    limits: tuple[tuple[str, Allowed], ...] = ()  # Controls that allow less than their setting does
    can_reset: bool = True
    gestures: frozenset[str] = frozenset()  # Of lasso, drag-map, drag-source, draw and autoplay

    # What it holds back
    hidden: frozenset[str | Ref] = frozenset()  # Whole quantities, or single numbers, that show as "?"
    locked: bool = False  # No control works, except the choice of a point.

    # Where attention is
    pair: tuple[int, ...] = ()  # The points that a question is about
    picks: tuple[int, ...] = ()  # The points that the learner has picked as an answer
    drawer_open: bool = False
    tab: str = ""
    first_card: Ref | None = None  # The card that is open until the learner chooses a number
    trail: tuple[Ref, ...] = ()  # The cards followed since; the last one is open.
    enlarged: str = ""  # The pane that fills the window
    decimals: int = USUAL_DECIMALS  # At most

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.settings)

    @cached_property
    def others(self) -> dict[str, Snapshot]:
        """The runs beside this one, by caption."""
        return {caption: Snapshot(settings) for caption, settings in self.beside}

    @property
    def chosen(self) -> Ref | None:
        """The number whose card the learner has opened."""
        return self.trail[-1] if self.trail else None

    @cached_property
    def marked(self) -> list[int]:
        """The point or pair that the open card, or else the question, is about."""
        return points_of(self.snapshot, self.chosen) if self.chosen else list(self.pair)

    @cached_property
    def hidden_names(self) -> set[str]:
        return {entry if isinstance(entry, str) else entry.name for entry in self.hidden}

    @property
    def is_common(self) -> bool:
        """Whether other learners may well want this very scene, as in one class. Never an upload."""
        runs = [self.settings, *(settings for _, settings in self.beside)]
        return all(needs.FEW_POINTS(run) and run["data"] != OWN for run in runs)

    def allowed(self, name: str) -> Allowed:
        return self.limit(name) or self.settings.allowed(name)

    def limit(self, name: str) -> Allowed | None:
        return dict(self.limits).get(name)

    def hides(self, *names: str) -> bool:
        """Whether any number of these quantities is hidden."""
        return not self.hidden_names.isdisjoint(names)

    def fixed(self, value: float) -> str:
        """A value that has no card, to as many decimals as the numbers round it."""
        return fixed(value, self.decimals)

    def number(self, name: str, *args: int, decimals: int | None = None, bar: str = "") -> Markup:
        """A number that opens its card. `bar` draws a share from 0 to 1 behind it, in that style."""
        ref, quantity = Ref(name, args), QUANTITIES[name]
        if self.hidden and not self.hidden.isdisjoint((name, ref)):
            return HIDDEN
        if decimals is None and quantity.decimals is not None:
            decimals = min(quantity.decimals, self.decimals)
        value = quantity.value(self.snapshot, *args)
        return self.button(ref, quantity.format(value, decimals), bar, value)

    def button(self, ref: Ref, text: str, bar: str = "", value: float = 1, extra: str = "") -> Markup:
        style = f' style="--share:{value:.0%}"' if bar else ""
        kind = f"n {bar}" if value else f"n {bar} zero"
        if self.hidden:  # A card would lead to the hidden numbers.
            return Markup(f'<span class="{kind}"{style}>{text}</span>')
        current = ' aria-current="true"' if ref == self.chosen else ""
        return Markup(
            f'<button class="{kind}" data-ref="{token(ref)}"{style}{current}{extra}>{text}</button>'
        )

    def picker(self, i: int) -> Markup:
        """A point's name, which makes it the inspected point."""
        current = ' aria-current="true"' if i == self.snapshot.inspected else ""
        return Markup(f'<button class="pick" data-row="{i}"{current}>{escape(self.snapshot.ids[i])}</button>')
