"""The files that every page needs, compressed once and cached by the browser for good."""

import base64
import gzip
import hashlib
import mimetypes
from functools import cache
from pathlib import Path

import bokeh
import panel
from tornado.web import HTTPError, RequestHandler

from umap_lab.core.types import InputError
from umap_lab.pages.page import NOT_UNDERSTOOD
from umap_lab.teaching.templates import ASSETS

BOKEH, PANEL = Path(bokeh.__file__).parent / "server/static/js", Path(panel.__file__).parent / "dist"
LIBRARIES = {
    "bokeh.js": BOKEH / "bokeh.min.js",
    "bokeh-widgets.js": BOKEH / "bokeh-widgets.min.js",
    "bokeh-tables.js": BOKEH / "bokeh-tables.min.js",
    "panel.js": PANEL / "panel.min.js",
}
FILES = LIBRARIES | {
    path.relative_to(ASSETS).as_posix(): path
    for pattern in ("js/boot.js", "fonts/*.woff2", "*.svg", "**/*.png", "**/*.webp")
    for path in sorted(ASSETS.glob(pattern))
}
TEXTS = (".js", ".svg")  # Fonts and pictures are compressed already.
# Built-in types only: a Windows registry may call JavaScript plain text.
TYPES = mimetypes.MimeTypes()
TYPES.add_type("font/woff2", ".woff2")
TYPES.add_type("image/webp", ".webp")


@cache
def version() -> str:
    """Part of every file's address, so that a new release is fetched afresh."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in FILES.values())).hexdigest()[:12]


def url() -> str:
    """Where the files are, as seen from the page."""
    return f"static/{version()}"


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(FILES[name].read_bytes(), compresslevel=6)


def data_url(name: str) -> str:
    """A file for a page that has no route to it, as in a notebook."""
    if name not in FILES:
        raise InputError(NOT_UNDERSTOOD)
    content = base64.b64encode(FILES[name].read_bytes()).decode()
    return f"data:{TYPES.guess_type(name)[0]};base64,{content}"


class StaticFile(RequestHandler):
    def get(self, asked_version: str, name: str) -> None:
        if name not in FILES:
            raise HTTPError(404)
        self.set_header("Content-Type", TYPES.guess_type(name)[0] or "application/octet-stream")
        self.set_header("Vary", "Accept-Encoding")
        if asked_version == version():
            self.set_header("Cache-Control", "public, max-age=31536000, immutable")
        if name.endswith(TEXTS) and "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(compressed(name))
        else:
            self.write(FILES[name].read_bytes())

    def compute_etag(self) -> None:
        """The version in the address does this job, without hashing the file for each visitor."""
