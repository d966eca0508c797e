"""How a view is declared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from umap_lab.lab.needs import Need, met
from umap_lab.pages.parts import empty, remark, stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, Piece, joined

CONCEALED = empty("This would give the answer away. It opens once you have answered.")


@dataclass(frozen=True)
class Pane:
    """A titled box on the stage."""

    name: str
    title: str
    note: str
    content: Part


Draw = TypeVar("Draw", bound=Callable[[Scene], Part | list[Pane]])


@dataclass(frozen=True)
class View:
    name: str
    title: str
    function: Callable[[Scene], Part | list[Pane]]
    note: Callable[[Scene], str]  # Beside the title, when the view has a pane to itself
    needs: tuple[Need, ...]
    compares: bool  # Whether it needs another run beside the current one
    gives_away: tuple[str, ...]  # The view is closed while any of these quantities is hidden.

    def suits(self, scene: Scene) -> bool:
        """A page leaves out the views that do not."""
        return met(self.needs, scene.settings) and (bool(scene.beside) or not self.compares)

    def panes(self, scene: Scene) -> list[Pane]:
        """The view on the stage. Most fill one pane; a few, such as other maps, bring several."""
        drawn = CONCEALED if scene.hides(*self.gives_away) else self.function(scene)
        return drawn if isinstance(drawn, list) else [Pane(self.name, self.title, self.note(scene), drawn)]

    def draw(self, scene: Scene) -> Piece:
        """The view without a pane round it, as in the drawer or the guide."""
        panes = self.panes(scene)
        if len(panes) == 1:
            return joined([panes[0].content])
        return stack(*(stack(remark(pane.title), pane.content) for pane in panes), kind="panels")


VIEWS: dict[str, View] = {}


def view(
    title: str,
    note: Callable[[Scene], str] = lambda scene: "",
    needs: tuple[Need, ...] = (),
    compares: bool = False,
    gives_away: tuple[str, ...] = (),
) -> Callable[[Draw], Draw]:
    """Lesson files name the view by its function, with hyphens."""

    def register(function: Draw) -> Draw:
        name = function.__name__.strip("_").replace("_", "-")
        VIEWS[name] = View(name, title, function, note, needs, compares, gives_away)
        return function

    return register
