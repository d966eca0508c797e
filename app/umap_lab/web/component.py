"""The page as a Panel component, and its sliders. It is the same on our server as in a notebook.

`_esm`, `_render_policy`, `_handle_msg` and `_send_msg` are how Panel has a subclass declare and speak.
"""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import orjson
import param
from panel.custom import JSComponent
from panel.io.document import hold
from panel.io.state import state
from panel.viewable import Children
from panel.widgets.base import WidgetBase

from umap_lab.pages.screen import SliderState
from umap_lab.teaching.templates import ASSETS, render
from umap_lab.web.plot import plot_item
from umap_lab.web.session import Open, Session

SCRIPTS, STYLES = ASSETS / "js", ASSETS / "css"
NOT_MODULES = ("boot.js", "component.js", "slider.js")  # These are loaded by the page's HTML, or by Panel.
# Panel's box round a slider must take no room, and pass on the page's color and font.
SEE_THROUGH = ":host, div { display: contents; color: inherit; font: inherit; }"


@cache
def bundle_text() -> str:
    """All that the browser needs to build the page. It travels in the model, so no host need serve it."""
    modules = (path for path in SCRIPTS.glob("*.js") if path.name not in NOT_MODULES)
    bundle = {
        "scripts": {path.name: path.read_text(encoding="utf-8") for path in modules},
        "markup": str(render("shell")),
        "plotSetup": plot_item(),
    }
    return orjson.dumps(bundle).decode()


@cache
def styles() -> str:
    paths = sorted(STYLES.glob("*.css"), key=lambda path: (path.name != "base.css", path.name))
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


class Unthemed(JSComponent):
    """A component with no styles but its own."""

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        # A private name. Without it, Panel 1.9 asks its CDN for the styles of each slider that a notebook
        # gains after the first render, even with inline resources. tests/browser/test_python_lab.py shows it.
        return super()._get_properties(doc) | {"stylesheets": self.stylesheets}


class Slider(Unthemed, WidgetBase):
    """A range input with a number field beside it. Panel's own sliders have no accessible name.

    Setting `value`, here or in the browser, proposes an edit. If the session refuses, the value goes back.
    """

    _esm = (SCRIPTS / "slider.js").read_text(encoding="utf-8")

    setting = param.String(constant=True)
    value = param.Number(allow_None=True)
    start = param.Number()
    end = param.Number()
    step = param.Number()


class Page(Unthemed):
    """Carries each action to its session, and each frame back."""

    _esm = (SCRIPTS / "component.js").read_text(encoding="utf-8")
    _render_policy = "manual"  # A new slider must not rebuild the page around it.

    bundle_text = param.String(constant=True)
    static_url = param.String(constant=True, doc="Where our own server has the fonts and pictures")
    sliders = Children(item_type=Slider)

    def __init__(self, open_visitor: Open, **params: Any) -> None:
        super().__init__(bundle_text=bundle_text(), stylesheets=[styles()], margin=0, **params)
        self.session = Session(open_visitor, self._show)
        self.showing = False
        self.after_frame: Callable[[], None] = lambda: None
        if state.curdoc and state.curdoc.session_context:
            state.on_session_destroyed(lambda context: self.session.close())

    def _handle_msg(self, data: object) -> None:
        request = self.session.receive(data)
        if request.action == "open" or self.session.loop is None:
            # Until the browser has drawn the document, Panel drops the changes that are made to it.
            state.onload(self.session.start)

    def _show(self, frame: str, sliders: Mapping[str, SliderState]) -> None:
        known = {slider.setting: slider for slider in self.sliders}
        new = [self._new_slider(name, shown) for name, shown in sliders.items() if name not in known]
        with hold():  # So that all goes in one message
            for name in sliders.keys() & known.keys():
                self._update_slider(known[name], sliders[name])
            if new:
                self.sliders = [*self.sliders, *new]
            self._send_msg(frame)
        self.after_frame()

    def _update_slider(self, slider: Slider, shown: SliderState) -> None:
        changes = {
            key: value for key, value in _slider_params(shown).items() if getattr(slider, key) != value
        }
        if not changes:
            return
        self.showing = True
        try:
            slider.param.update(changes)
        finally:
            self.showing = False

    def _new_slider(self, name: str, shown: SliderState) -> Slider:
        slider = Slider(setting=name, stylesheets=[SEE_THROUGH], **_slider_params(shown))
        slider.param.watch(partial(self._propose, name), "value")
        return slider

    def _propose(self, name: str, change: param.parameterized.Event) -> None:
        if not self.showing:
            self.session.perform("edit", name=name, value="" if change.new is None else change.new)


def _slider_params(shown: SliderState) -> dict[str, Any]:
    return {
        "label": shown.label,
        "value": shown.value,
        "start": shown.track.low,
        "end": shown.track.high,
        "step": shown.track.step,
    }
