"""What a browser has been sent of the screen, so that only the parts that change are sent again."""

from collections.abc import Mapping

import orjson

from umap_lab.pages.screen import Screen
from umap_lab.web.plot_parts import plot_parts

Part = str | bytes  # Text, or JSON that is already written


class Sent:
    def __init__(self) -> None:
        self.parts: dict[str, Part | None] = {}

    def start_again(self) -> None:
        """The browser may be another one now. What it has is unknown, so every part counts as changed."""
        self.parts = dict.fromkeys(self.parts)

    def changes_to(self, screen: Screen) -> dict[str, object]:
        emptied = {name: "" for name in self.parts if name.startswith("region:")}
        return self.changed(
            {
                "title": screen.title,
                "address": screen.address,
                "link": screen.link,
                "moment": screen.moment,
                # A vote locks every slider of a class at once. Through their models, that doubles its cost.
                "locked": " ".join(name for name, slider in screen.sliders.items() if slider.disabled),
                **emptied,
                **{f"region:{name}": html for name, html in screen.regions.items()},
                **{f"store:{key}": value for key, value in screen.stored.items()},
                **plot_parts(screen.plots),
            }
        )

    def changed(self, parts: Mapping[str, Part]) -> dict[str, object]:
        """Those of the parts that the browser lacks, ready for orjson. They count as sent from now on."""
        new = {name: part for name, part in parts.items() if self.parts.get(name) != part}
        self.parts |= new
        return {
            name: orjson.Fragment(part) if isinstance(part, bytes) else part for name, part in new.items()
        }
