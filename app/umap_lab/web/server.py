"""The web server: one page, its files, a health check, and Bokeh's websocket."""

import asyncio
import gc
import logging
import re
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from bokeh.application.handlers.document_lifecycle import DocumentLifecycleHandler
from bokeh.application.handlers.function import FunctionHandler
from bokeh.document import Document
from bokeh.protocol.message import Message
from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from bokeh.server.views.ws import WSHandler
from bokeh.util.token import generate_jwt_token, generate_session_id
from panel.io.application import Application
from threadpoolctl import threadpool_limits
from tornado.ioloop import IOLoop
from tornado.web import RedirectHandler, RequestHandler
from tornado.websocket import WebSocketHandler

from umap_lab.core.types import InputError
from umap_lab.pages.page import Visit
from umap_lab.pages.site import Site
from umap_lab.teaching.templates import render
from umap_lab.web import static
from umap_lab.web.component import Page, bundle_text
from umap_lab.web.housekeeping import keep_house
from umap_lab.web.session import Session
from umap_lab.web.slow_work import threads
from umap_lab.web.sockets import BoundedServer, Connections

LARGEST_MESSAGE = 12 * 2**20  # All of a browser's storage, escaped as JSON. An upload comes in pieces.
LARGEST_BODY = 2**20
TOKEN_SECONDS = 86_400
# Bokeh and Panel compile their components in the browser, hence eval and blob.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; connect-src 'self' blob:; base-uri 'none'"
)
FULL = "This server holds as many pages as its system allows. This one will try again by itself."


class Home(RequestHandler):
    """The empty page. Its session begins with the websocket, so any replica may serve either."""

    def initialize(self, connections: Connections) -> None:
        self.connections = connections

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        if self.connections.exceed(self.connections.most_pages):
            self.set_status(503)
            self.set_header("Refresh", "10")
            self.write(FULL)
            return
        self.set_header("Content-Security-Policy", CONTENT_POLICY)
        self.set_header("Referrer-Policy", "no-referrer")
        token = generate_jwt_token(generate_session_id(), expiration=TOKEN_SECONDS)
        self.write(render("page", static=static.url(), libraries=static.LIBRARIES, token=token))


class Health(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"status": "ok"})


class NotFound(RequestHandler):
    def initialize(self, home: str) -> None:
        self.home = home

    def prepare(self) -> None:
        self.set_status(404)
        self.finish(render("not_found", home=self.home))


class Socket(WSHandler):
    def check_origin(self, origin: str) -> bool:
        """Only this site's own page may connect, under whatever name or proxy it was reached."""
        return WebSocketHandler.check_origin(self, origin)

    def open(self) -> None:
        self.set_nodelay(True)
        super().open()

    async def send_message(self, message: Message[Any]) -> None:
        """Bokeh acknowledges every action, though the page waits for nothing but the next frame."""
        if message.msgtype != "OK":
            await super().send_message(message)


def tidy_prefix(prefix: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_/.~-]*", prefix):
        raise InputError("A prefix is a path of letters, digits and hyphens, such as /umap.")
    return "".join(f"/{part}" for part in prefix.split("/") if part)


def fill_document(site: Site, document: Document) -> None:
    page = Page(site.open, static_url=static.url(), sizing_mode="stretch_width")
    page.server_doc(document, location=False)
    # The page has its own way back after a lost connection, which also outlasts a restart.
    document.config.update(reconnect_session=False, notify_connection_status=False, notifications=None)


def application(site: Site, prefix: str, connections: Connections) -> BokehTornado:
    lab = Application(FunctionHandler(partial(fill_document, site)))
    lab.add(DocumentLifecycleHandler())
    app = BokehTornado(
        {"/": lab},
        prefix=prefix,
        websocket_max_message_size_bytes=LARGEST_MESSAGE,
        check_unused_sessions_milliseconds=1000,
        unused_session_lifetime_milliseconds=1000,
        # Tornado pings. Bokeh's own pings would drop a sleeping laptop's page twice, and log an error.
        keep_alive_milliseconds=0,
        websocket_ping_interval=20,
        log_function=lambda handler: None,
    )
    socket_options = {"application_context": app.applications["/"], "bokeh_websocket_path": f"{prefix}/ws"}
    routes: list[Any] = [
        ("/", Home, {"connections": connections}),
        ("/health", Health),
        ("/ws", Socket, socket_options),
        (r"/static/(\w+)/(.+)", static.StaticFile),
    ]
    routes = [(re.escape(prefix) + pattern, *rest) for pattern, *rest in routes]
    if prefix:
        routes += [
            ("/health", Health),
            (f"{re.escape(prefix)}|/", RedirectHandler, {"url": f"{prefix}/", "permanent": False}),
        ]
    # These come before Bokeh's own routes, and the last one hides those.
    app.add_handlers(".*", [*routes, (".*", NotFound, {"home": f"{prefix}/"})])
    return app


def serve(
    site: Site, sockets: list[socket.socket], prefix: str, connections: Connections, ready: Callable[[], None]
) -> None:
    """Serve until Ctrl-C."""

    async def run() -> None:
        loop = asyncio.get_running_loop()
        app = application(site, prefix, connections)
        http = BoundedServer(app, connections, max_body_size=LARGEST_BODY)
        http.add_sockets(sockets)
        BaseServer(IOLoop.current(), app, http).start()
        _warm_up(site)
        stop = asyncio.Event()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
        housekeeping = asyncio.create_task(keep_house())
        ready()
        threads.submit(_draw_first_page, site)  # It is done by the time that a browser has started.
        try:
            await stop.wait()
        finally:
            housekeeping.cancel()
            http.stop()
            for session in list(Session.live):
                session.close()  # This stops any fit that the page is waiting for.

    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    sys.setswitchinterval(0.001)  # Work in a thread must hand the interpreter back quickly.
    # Idle BLAS threads spin, on cores that the pages need.
    with threadpool_limits(1), suppress(KeyboardInterrupt):
        asyncio.run(run())


def _draw_first_page(site: Site) -> None:
    Site(site.course).open(Visit("", {})).render()


def _warm_up(site: Site) -> None:
    """Spare the first learner the one-off work, and the collector the objects that never die."""
    bundle_text()
    for name in static.LIBRARIES:
        static.compressed(name)
    Site(site.course).open(Visit("?lesson=eight-points", {})).render()
    gc.freeze()
    gc.set_threshold(3000, 3, 100)  # A full collection stops every page, so it should be rare.
