"""All that a page shows at one moment, and the pieces that it is made of."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from markupsafe import Markup

from umap_lab.figures.drawing import Drawing
from umap_lab.lab.allowed import Range
from umap_lab.teaching.templates import render


@dataclass(frozen=True)
class SliderState:
    label: str
    value: float
    track: Range  # What the thumb covers; the number field may allow more.
    disabled: bool = False


@dataclass(frozen=True)
class Piece:
    """Some HTML, with the plots and sliders that stand in its slots."""

    html: Markup
    plots: Mapping[str, Drawing] = field(default_factory=dict)
    sliders: Mapping[str, SliderState] = field(default_factory=dict)

    def __html__(self) -> Markup:
        return self.html


Part = Piece | str  # Plain text is escaped; Markup is not.


def holding(html: Markup, parts: Iterable[object]) -> Piece:
    """HTML that was written from these parts, with all of their plots and sliders."""
    pieces = list(_pieces_in(parts))
    plots = {name: drawing for each in pieces for name, drawing in each.plots.items()}
    sliders = {name: slider for each in pieces for name, slider in each.sliders.items()}
    return Piece(html, plots, sliders)


def piece(template: str, **values: object) -> Piece:
    """A filled template. The pieces among its values, in lists too, bring their plots and sliders along."""
    return holding(render(template, **values), values.values())


def joined(parts: Iterable[Part]) -> Piece:
    parts = list(parts)
    return holding(Markup().join(parts), parts)


def _pieces_in(values: Iterable[object]) -> Iterator[Piece]:
    for value in values:
        if isinstance(value, Piece):
            yield value
        elif isinstance(value, list):
            yield from _pieces_in(value)


@dataclass(frozen=True)
class Screen:
    title: str
    regions: Mapping[str, str] = field(default_factory=dict)  # HTML, by the id of the element that holds it
    plots: Mapping[str, Drawing] = field(default_factory=dict)
    sliders: Mapping[str, SliderState] = field(default_factory=dict)
    stored: Mapping[str, str] = field(default_factory=dict)  # For the browser to keep
    # The visitor fills these in, from the page's properties of the same names.
    address: str = ""
    link: str = ""
    moment: str = ""

    def showing(self, **regions: Part) -> Self:
        """This screen with these regions filled."""
        added = joined(regions.values())
        html = {name: Markup.escape(part) for name, part in regions.items()}
        return replace(
            self,
            regions={**self.regions, **html},
            plots={**self.plots, **added.plots},
            sliders={**self.sliders, **added.sliders},
        )
