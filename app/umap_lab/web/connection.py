"""Join one Bokeh document, and the Panel components in it, to one session."""

from collections.abc import Callable
from functools import partial

from bokeh.document import Document

from umap_lab.pages.page import Visit
from umap_lab.pages.screen import SliderState
from umap_lab.pages.visitor import Visitor
from umap_lab.web import internals
from umap_lab.web.session import Session
from umap_lab.web.widgets import Screen, Slider


class Connection:
    def __init__(self, open_activity: Callable[[Visit], Visitor], document: Document) -> None:
        self.document = document
        self.session = Session(open_activity, self._send)
        self.screen = Screen()
        self.screen.on_msg(lambda event: self.session.receive(event.data))
        self.sliders: dict[str, Slider] = {}
        internals.prepare(document, on_close=self.session.close)
        # The page has its own way back after a lost connection, which also outlasts a restart.
        document.config.update(reconnect_session=False, notify_connection_status=False, notifications=None)
        internals.add_root(document, self.screen)

    def _send(self, frame: str, sliders: dict[str, SliderState] | None) -> None:
        self.document.add_next_tick_callback(partial(self._push, frame, sliders or {}))

    def _push(self, frame: str, sliders: dict[str, SliderState]) -> None:
        for name, state in sliders.items():
            if name in self.sliders:
                self.sliders[name].display(state)
            else:
                self.sliders[name] = slider = Slider(setting=name, label=state.label)
                slider.display(state)
                internals.add_root(self.document, slider)
        self.screen.send(frame)
