"""Start the server, and say where it is."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.arguments import Parser, command

if TYPE_CHECKING:
    from umap_lab.pages.site import Site


def add_serving_options(sub: Parser) -> None:
    sub.add_argument("--port", type=port, metavar="N", help="default: 5006, or the next free one")
    sub.add_argument("--no-browser", action="store_true", help="do not open a browser")
    sub.add_argument("--share", action="store_true", help="listen on the local network too")
    sub.add_argument("--prefix", default="", metavar="P", help="serve under this path, as behind a proxy")
    sub.add_argument("--lessons", type=Path, metavar="DIR", help="serve your own lesson files too")


def port(text: str) -> int:
    if not 0 <= (number := int(text)) < 2**16:
        raise ValueError(text)
    return number


@command("serve", add_serving_options)
def serve(options: Namespace) -> None:
    """Serve the course, and open it in a browser."""
    from umap_lab.pages.checking import checked_course
    from umap_lab.pages.site import Site

    def announce(own: str, shared: list[str]) -> str:
        print(f"UMAP Lab is at {own}", *(f"On the local network: {address}" for address in shared), sep="\n")
        return own

    run_server(Site(checked_course(options.lessons)), options, announce)


def run_server(site: "Site", options: Namespace, announce: Callable[[str, list[str]], str]) -> None:
    """`announce` is told this machine's address and the shared ones, and returns the link to open."""
    import threading
    import webbrowser

    from umap_lab.classroom.limits import MOST_STUDENTS
    from umap_lab.web import server
    from umap_lab.web.addresses import local_addresses
    from umap_lab.web.sockets import Connections, listen, raise_socket_limit

    prefix = server.tidy_prefix(options.prefix)
    sockets = listen(options.port, options.share)
    connections = Connections(raise_socket_limit())

    def ready() -> None:
        hosts = ["127.0.0.1", *(local_addresses() if options.share else ())]
        own, *shared = (f"http://{host}:{sockets[0].getsockname()[1]}{prefix}/" for host in hosts)
        link = announce(own, shared)
        if connections.most_pages < MOST_STUDENTS:
            print(f"This system lets the server hold up to {connections.most_pages} open pages.")
        print("Press Ctrl-C to stop.")
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    server.serve(site, sockets, prefix, connections, ready)
