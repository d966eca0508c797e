"""Every use of Panel's private names. pyproject.toml bounds its version for this."""

from functools import partial

from bokeh.document import Document
from panel.io.document import _destroy_document, init_doc
from panel.io.state import state
from panel.viewable import Viewable


def prepare(document: Document) -> None:
    init_doc(document)
    state._connected[document] = True  # Or Panel holds changes back; ours begin only once the page speaks.
    # Bokeh's own `destroy` runs a full garbage collection for every page that closes; Panel's defers it.
    document.destroy = partial(_destroy_document, document)  # type: ignore[method-assign]


def add_root(document: Document, component: Viewable) -> None:
    """Add a component without Panel's template machinery, which costs more than the rest of the page."""
    root = component.get_root(document, preprocess=False)
    root.update(stylesheets=[])  # The stock ones style nothing here, and would be asked of a CDN.
    document.add_root(root)
    document.on_session_destroyed(lambda context: _release(component, root.ref["id"]))


def _release(component: Viewable, ref: str) -> None:
    _, root, _, _ = state._views.pop(ref)
    component._cleanup(root)
