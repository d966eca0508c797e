"""How a tool is declared. Each is a tab of the open lab's left column."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part

if TYPE_CHECKING:
    from umap_lab.pages.open_lab.state import OpenLab

Draw = Callable[["OpenLab", Scene], Part]


@dataclass(frozen=True)
class Tool:
    title: str
    order: int
    draw: Draw
    suits: Callable[["OpenLab"], bool]
    gestures: Callable[["OpenLab"], Collection[str]]  # What the pictures offer while this tool is open


TOOLS: dict[str, Tool] = {}


def tool(
    name: str,
    title: str,
    order: int,
    suits: Callable[["OpenLab"], bool] = lambda lab: True,
    gestures: Callable[["OpenLab"], Collection[str]] = lambda lab: (),
) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        TOOLS[name] = Tool(title, order, draw, suits, gestures)
        return draw

    return register
