"""The page's Panel components."""

import param
from panel.widgets.base import WidgetBase

from umap_lab.pages.screen import SliderState
from umap_lab.teaching.templates import ASSETS
from umap_lab.web.internals import Component


class Slider(Component, WidgetBase):
    """A native range input with a number field beside it. It shows what the session has accepted."""

    _esm = (ASSETS / "js" / "slider.js").read_text(encoding="utf-8")

    setting = param.String()
    value = param.Number(default=0)
    start = param.Number()
    end = param.Number()
    step = param.Number()
    disabled = param.Boolean()

    def display(self, state: SliderState) -> None:
        track = state.track
        wanted = {"value": state.value, "start": track.low, "end": track.high, "step": track.step}
        wanted["disabled"] = state.disabled
        if changes := {name: value for name, value in wanted.items() if getattr(self, name) != value}:
            self.param.update(changes)


class Screen(Component):
    """Carries each action to the server, and each frame back."""

    _esm = "export function render({ model }) { window.umapLab.connect(model); }"
