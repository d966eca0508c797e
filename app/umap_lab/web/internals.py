"""Every use of Panel's private names. pyproject.toml bounds its version for this."""

from collections.abc import Callable

from bokeh.document import Document
from panel.io.document import _destroy_document, init_doc
from panel.io.state import state
from panel.viewable import Viewable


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


def add_root(document: Document, component: Viewable) -> None:
    """Add a component without Panel's template machinery, which costs more than the rest of the page."""
    root = component.get_root(document, preprocess=False)
    root.update(stylesheets=[])  # The stock ones style nothing here, and would be asked of a CDN.
    document.add_root(root)
