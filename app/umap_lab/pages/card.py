"""The card that says where a number comes from."""

from markupsafe import Markup, escape

from umap_lab.figures.pictures import picture_of
from umap_lab.figures.svg import svg
from umap_lab.figures.typeset import worked
from umap_lab.lab.expressions import Equation, Ref, Value
from umap_lab.lab.needs import EXACT_TSNE, UMAP
from umap_lab.lab.quantities import derive, exists, term
from umap_lab.lab.snapshot import Snapshot
from umap_lab.pages.scene import Scene, token
from umap_lab.teaching.templates import render

PICTURE_SIZE = 280, 96


def trail_of(scene: Scene) -> tuple[Ref, ...]:
    """The cards that led to the open one, and that one. Until a number is chosen, it is an example."""
    if scene.trail:
        return scene.trail
    return (scene.first_card or _example(scene.snapshot),)


def _example(s: Snapshot) -> Ref:
    """A number that is typical of the method."""
    if UMAP(s.settings) or EXACT_TSNE(s.settings):
        second_neighbor = s.row(s.inspected).kept[:2][-1]
        return Ref("u" if UMAP(s.settings) else "tsne_p", (s.inspected, second_neighbor))
    return next(ref for ref in (Ref("variance_kept"), Ref("neighbors_kept")) if exists(s, ref))


def card(scene: Scene) -> Markup:
    if scene.hidden:
        return render("card_closed")
    trail, s = trail_of(scene), scene.snapshot
    ref = trail[-1]

    def link(value: Value) -> Markup:
        assert value.ref
        # A value in a card about an earlier step belongs to that step too.
        target = value.ref if value.ref.step is not None else value.ref._replace(step=ref.step)
        label = escape(value.label)
        return Markup(
            f'<button class="n" data-ref="{token(target)}" data-deeper '
            f'title="{label}" aria-label="{label}, {value.text}">{value.text}</button>'
        )

    derivation = derive(s, ref)
    expression, picture = derivation.expression, picture_of(s, ref)
    return render(
        "card",
        value=term(s, ref),
        derivation=derivation,
        worked=worked(expression, link) if expression else "",
        equation=isinstance(expression, Equation),
        link=link,
        picture=picture and svg(picture, *PICTURE_SIZE),
        chosen=scene.chosen is not None,
        depth=len(trail),
    )
