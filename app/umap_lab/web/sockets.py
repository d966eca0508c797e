"""The port to listen on, and how many connections the system lets one process hold."""

import errno
import socket
import sys
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.netutil import bind_sockets

from umap_lab.core.types import InputError

DEFAULT_PORT = 5006
THIS_MACHINE, EVERY_ADAPTER = "127.0.0.1", "0.0.0.0"
IDLE_SECONDS = 5  # A browser fetches a page's files over six connections, and would hold them for an hour.
WANTED_DESCRIPTORS = 10_240  # The most that macOS grants
WINDOWS_SOCKETS = 512  # Python's select() takes no more there, and Tornado depends on it.
RESERVED = 64  # For the workers' pipes, the class store and templates
FOR_LOADING = 24  # For the connections over which the last pages fetch their files


def listen(port: int | None, share: bool) -> list[socket.socket]:
    """Take the port asked for; without one, the default port or the next free one."""
    address = EVERY_ADAPTER if share else THIS_MACHINE
    # The same port on each start keeps the progress that browsers hold for it.
    candidates = [*range(DEFAULT_PORT, DEFAULT_PORT + 20), 0] if port is None else [port]
    for candidate in candidates:
        try:
            _check_free(THIS_MACHINE if share else EVERY_ADAPTER, candidate)
            return bind_sockets(candidate, address, backlog=1024)
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
            cause = "is already in use" if in_use else f"is closed to us ({error.strerror})"
    raise InputError(f"Port {candidate} {cause}. Choose another with --port.")


def is_free(port: int, share: bool) -> bool:
    try:
        for listener in listen(port, share):
            listener.close()
    except InputError:
        return False
    return True


def _check_free(address: str, port: int) -> None:
    """macOS and Windows let two servers take one port at our two addresses, and one then hides the other."""
    with socket.socket() as trial:
        if sys.platform != "win32":  # Or the closed connections of the last run would count as a server.
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        trial.bind((address, port))


def raise_socket_limit() -> int:
    """Ask for more descriptors than macOS's default of 256. Returns how many connections may be open."""
    if sys.platform == "win32":
        return WINDOWS_SOCKETS - RESERVED
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = WANTED_DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, WANTED_DESCRIPTORS)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    granted = WANTED_DESCRIPTORS if soft == resource.RLIM_INFINITY else soft
    return granted - RESERVED


class Connections:
    """The open connections. Past the system's limit, the whole server would fail, not only the newcomer."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.most_pages = most - FOR_LOADING
        self.streams: WeakSet[IOStream] = WeakSet()

    def exceed(self, count: int) -> bool:
        return len(self.streams) > count and sum(not stream.closed() for stream in self.streams) > count


class BoundedServer(HTTPServer):
    def initialize(self, application: Any, connections: Connections, **options: Any) -> None:  # type: ignore[override]
        super().initialize(application, idle_connection_timeout=IDLE_SECONDS, **options)
        self.connections = connections

    def handle_stream(self, stream: IOStream, address: Any) -> None:
        self.connections.streams.add(stream)
        if self.connections.exceed(self.connections.most):
            stream.close()
        else:
            super().handle_stream(stream, address)
