"""The web server: one page, its files, a health check, and Bokeh's websocket."""

import asyncio
import errno
import gc
import logging
import re
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bokeh.application import Application
from bokeh.application.handlers.function import FunctionHandler
from bokeh.protocol.message import Message
from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from bokeh.server.views.ws import WSHandler
from bokeh.util.token import generate_jwt_token, generate_session_id
from threadpoolctl import threadpool_limits
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from tornado.web import RedirectHandler, RequestHandler
from tornado.websocket import WebSocketHandler

from umap_lab.core.types import InputError
from umap_lab.pages.page import Visit
from umap_lab.pages.site import Site
from umap_lab.teaching.templates import render
from umap_lab.web import static
from umap_lab.web.connection import Connection
from umap_lab.web.plot import plot_item
from umap_lab.web.session import Session

DEFAULT_PORT = 5006
LARGEST_MESSAGE = 2 * 2**20  # An upload comes in smaller pieces.
TOKEN_SECONDS = 86_400
# Bokeh and Panel compile their components in the browser, hence eval and blob.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; connect-src 'self' blob:; base-uri 'none'"
)


class Page(RequestHandler):
    """The empty page. Its session begins with the websocket, so any replica may serve either."""

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Content-Security-Policy", CONTENT_POLICY)
        self.set_header("Referrer-Policy", "no-referrer")
        token = generate_jwt_token(generate_session_id(), expiration=TOKEN_SECONDS)
        start = {"token": token, "plot": plot_item()}
        self.write(
            render(
                "page",
                static=f"static/{static.version()}",
                files=static.FILES,
                libraries=static.LIBRARIES,
                modules=static.MODULES,
                start=start,
            )
        )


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


def listen(port: int | None, share: bool) -> list[socket.socket]:
    """Take the port asked for; without one, the default port or the next free one."""
    address = "0.0.0.0" if share else "127.0.0.1"
    # The same port on each start keeps the progress that browsers hold for it.
    for candidate in (*range(DEFAULT_PORT, DEFAULT_PORT + 20), 0) if port is None else (port,):
        try:
            return bind_sockets(candidate, address, backlog=1024)
        except OSError as error:
            cause = (
                "is already in use"
                if error.errno == errno.EADDRINUSE
                else f"is closed to us ({error.strerror})"
            )
    raise InputError(f"Port {candidate} {cause}. Choose another with --port.")


def application(site: Site, prefix: str) -> BokehTornado:
    lab = Application(FunctionHandler(lambda document: Connection(site.open, document)))  # type: ignore[arg-type]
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
        ("/", Page),
        ("/health", Health),
        ("/ws", Socket, socket_options),
        (r"/static/(\w+)/(.+)", static.StaticFile),
        *site.routes(),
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


def serve(site: Site, sockets: list[socket.socket], prefix: str, ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C."""
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    sys.setswitchinterval(0.001)  # Work in a thread must hand the interpreter back quickly.
    # Idle BLAS threads spin, on cores that the pages need.
    with threadpool_limits(1), suppress(KeyboardInterrupt):
        asyncio.run(_serve(site, sockets, prefix, ready))


async def _serve(site: Site, sockets: list[socket.socket], prefix: str, ready: Callable[[], None]) -> None:
    loop, app = asyncio.get_running_loop(), application(site, prefix)
    http = HTTPServer(app, max_body_size=LARGEST_MESSAGE)
    http.add_sockets(sockets)
    server = BaseServer(IOLoop.current(), app, http)
    server.start()
    _warm_up(site)
    stop = asyncio.Event()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
    ready()
    try:
        await stop.wait()
    finally:
        http.stop()
        for session in list(Session.live):
            session.close()  # This stops any fit that the page is waiting for.


def _warm_up(site: Site) -> None:
    """Spare the first learner the one-off work, and the collector the objects that never die."""
    plot_item()
    for name in static.FILES:
        static.compressed(name)
    Site(site.course).open(Visit("?lesson=eight-points", {})).render()
    gc.freeze()
    gc.set_threshold(3000, 3, 100)  # A full collection stops every page, so it should be rare.
