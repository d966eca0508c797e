"""Every use of Panel's private names. pyproject.toml bounds its version for this."""

from collections.abc import Callable
from typing import Any

from bokeh.document import Document
from bokeh.events import Event
from panel.custom import JSComponent
from panel.io.document import _destroy_document, init_doc
from panel.io.state import set_curdoc, state


class Component(JSComponent):
    """Without the themes, busy indicator and children that this page would pay for at each edit."""

    def _update_design(self, *events: object) -> None:
        self._design = None  # type: ignore[assignment]

    def _process_bokeh_event(self, doc: Document, event: Event) -> None:
        with set_curdoc(doc):
            self._process_event(event)

    def _link_props(self, *arguments: object, **named: object) -> None:
        """Values flow one way. What a browser wants goes through the session, which checks it."""

    def _update_model(
        self, events: object, msg: dict[str, Any], root: object, model: Any, *rest: object
    ) -> None:
        model.data.update(**msg)

    def send(self, text: str) -> None:
        self._send_msg(text)


def prepare(document: Document, on_close: Callable[[], None]) -> None:
    init_doc(document)
    state._connected[document] = True  # Or Panel holds changes back; ours begin only once the page speaks.

    def destroy(session: object) -> None:
        on_close()
        for root in document.roots:
            component, *_ = state._views.pop(root.ref["id"])
            component._cleanup(root)
        _destroy_document(document, session)

    # Bokeh's `destroy`, and its `on_session_destroyed`, collect all garbage for every page that closes.
    document.destroy = destroy  # type: ignore[method-assign]


def add_root(document: Document, component: Component) -> None:
    """Add a component without Panel's template machinery, which costs more than the rest of the page."""
    root = component.get_root(document, preprocess=False)
    root.update(stylesheets=[])  # The stock ones style nothing here, and would be asked of a CDN.
    document.add_root(root)
