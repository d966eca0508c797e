"""How a view is declared, and the few shapes that views are made of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities.registry import label_of
from umap_lab.pages.scene import Scene
from umap_lab.teaching.glossary import with_terms

Draw = Callable[[Scene], Markup]
CONCEALED = Markup('<p class="empty">This would give the answer away. It opens once you have answered.</p>')
WRAPS = Markup('<div class="wraps">{}</div>')  # A cell that may break, so that its table fits a phone


@dataclass(frozen=True)
class View:
    title: str
    drawn: Draw
    note: Callable[[Scene], str]  # Beside the title, when the view has a pane to itself
    suits: Callable[[Scene], bool]
    gives_away: tuple[str, ...]  # The view is closed while any of these quantities is hidden.

    def draw(self, scene: Scene) -> Markup:
        return CONCEALED if scene.hides(*self.gives_away) else self.drawn(scene)


VIEWS: dict[str, View] = {}


def view(
    title: str,
    note: Callable[[Scene], str] = lambda scene: "",
    suits: Callable[[Scene], bool] = lambda scene: True,
    gives_away: tuple[str, ...] = (),
) -> Callable[[Draw], Draw]:
    """Lesson files name the view by its function, with hyphens."""

    def register(draw: Draw) -> Draw:
        VIEWS[draw.__name__.strip("_").replace("_", "-")] = View(title, draw, note, suits, gives_away)
        return draw

    return register


def hand_sized(scene: Scene) -> bool:
    return scene.snapshot.dataset.hand_sized


def stack(*parts: str, kind: str = "stack") -> Markup:
    """Parts one above another; with kind `split`, side by side."""
    return Markup('<div class="{}">{}</div>').format(kind, Markup().join(parts))


def split(*parts: str) -> Markup:
    return stack(*parts, kind="split")


def remark(text: str) -> Markup:
    return Markup('<p class="remark">{}</p>').format(with_terms(text))


def scrolling(label: str, content: Markup) -> Markup:
    return Markup('<div class="scroll" role="group" aria-label="{}" data-scrolls>{}</div>').format(
        label, content
    )


def facts(scene: Scene, refs: Iterable[Ref | str], kind: str = "facts") -> Markup:
    """Labelled numbers in a line; with kind `tiles`, each under its label."""
    entries = (
        Markup("<div><dt>{}</dt><dd>{}</dd></div>").format(
            with_terms(label_of(scene.snapshot, ref)), scene.number(ref.name, *ref.args)
        )
        for ref in (Ref(ref) if isinstance(ref, str) else ref for ref in refs)
    )
    return Markup('<dl class="{}">{}</dl>').format(kind, Markup().join(entries))
