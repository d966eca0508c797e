"""The few shapes that views are made of."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

from umap_lab.figures.drawing import Drawing
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities.registry import QUANTITIES, label_of
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, Piece, holding
from umap_lab.teaching.glossary import with_terms

WRAPS = Markup('<div class="wraps">{}</div>')  # A cell that may break, so that its table fits a phone


def plot(name: str, drawing: Drawing) -> Piece:
    """A live plot. Under the same name it stays one plot from screen to screen, and its points glide."""
    slot = Markup('<div class="plot" id="plot-{0}" data-slot="plot:{0}"></div>')
    return Piece(slot.format(name), plots={name: drawing})


def stack(*parts: Part, kind: str = "stack") -> Piece:
    """Parts one above another, or as the CSS class `kind` lays them out."""
    return holding(Markup('<div class="{}">{}</div>').format(kind, Markup().join(parts)), parts)


def split(*parts: Part) -> Piece:
    """Parts side by side."""
    return stack(*parts, kind="split")


def scrolling(label: str, content: Part) -> Piece:
    box = Markup('<div class="scroll" role="group" aria-label="{}" data-scrolls>{}</div>')
    return holding(box.format(label, content), [content])


def remark(text: str) -> Markup:
    return Markup('<p class="remark">{}</p>').format(with_terms(text))


def empty(text: str) -> Markup:
    """Says why a pane has nothing to show yet."""
    return Markup('<p class="empty">{}</p>').format(text)


def facts(
    scene: Scene, refs: Iterable[Ref | str], kind: str = "facts", decimals: int | None = None
) -> Markup:
    """Labelled numbers in a line; with kind `tiles`, each under its label."""
    entries = []
    for given in refs:
        ref = Ref(given) if isinstance(given, str) else given
        label = with_terms(label_of(scene.snapshot, ref))
        most = None if decimals is None else min(decimals, QUANTITIES[ref.name].decimals or 0)
        number = scene.number(ref.name, *ref.args, decimals=most)
        entries.append(Markup("<div><dt>{}</dt><dd>{}</dd></div>").format(label, number))
    return Markup('<dl class="{}">{}</dl>').format(kind, Markup().join(entries))


def table(
    caption: str, header: Iterable[str], rows: Iterable[Sequence[str]], current: int | None = None
) -> Markup:
    """A table whose first cell in each row is its heading. Arrow keys move among its buttons."""
    head = "".join(f'<th scope="col">{with_terms(name)}</th>' for name in header)
    body = "".join(_table_row(cells, place == current) for place, cells in enumerate(rows))
    return Markup(
        f'<table data-grid aria-label="{escape(caption)}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def _table_row(cells: Sequence[str], is_current: bool) -> str:
    heading, *rest = map(escape, cells)
    opening = "<tr class=current>" if is_current else "<tr>"
    return f"{opening}<th scope=row>{heading}</th><td>{'</td><td>'.join(rest)}</td></tr>"
