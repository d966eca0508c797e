"""The `umap-lab` command. Each subcommand imports only what it needs, so that it starts quickly."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings
    from umap_lab.web.site import Site

Options = argparse.Namespace
TABLE_OPTIONS = ("id", "label", "ignore", "feature", "drop_missing", "decimal", "header")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", line_buffering=True)  # type: ignore[union-attr]
    try:
        options = parser().parse_args(words)
        return options.run(options) or 0
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        cause = (
            f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else error
        )
        print(f"umap-lab: {cause}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def parser() -> Parser:
    top = Parser(
        prog="umap-lab", description="An interactive course on how UMAP works. With no command, it serves."
    )
    top.add_argument("--version", action="version", version=f"umap-lab {version('umap-lab')}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[Options], int | None]) -> Parser:
        sub = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        return sub

    add_serving_options(command("serve", serve))

    sub = command("inspect", inspect)
    sub.add_argument(
        "data", nargs="?", default="two-groups", metavar="DATA", help="a built-in name or a table file"
    )
    add_fit_options(sub, neighbors=3, min_dist=0.2, convention="paper")
    sub.add_argument("--iterations", metavar="I", help="the step to show, 0 to 200 (default 0)")
    sub.add_argument("--point", metavar="ID", help="inspect this point, and derive its numbers")
    sub.add_argument("--json", action="store_true", help="print one JSON object at full precision")

    sub = command("embed", embed)
    sub.add_argument("data", metavar="DATA", help="a built-in name or a table file")
    add_fit_options(sub, neighbors=15, min_dist=0.1, convention="umap-learn")
    sub.add_argument("--seed", metavar="N", help="default 0")
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the CSV file to write")

    sub = command("worksheet", worksheet)
    sub.add_argument("--seed", required=True, metavar="TEXT", help="any text, such as a student's name")
    sub.add_argument("--count", type=int, default=12, metavar="N", help="default 12")
    sub.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the HTML file to write"
    )
    sub.add_argument("--key", type=Path, metavar="FILE", help="write the worked key too")

    command("check", check).add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="default: the built-in lessons"
    )
    return top


def add_serving_options(sub: Parser) -> None:
    sub.add_argument("--port", type=port, metavar="N", help="default: 5006, or the next free one")
    sub.add_argument("--no-browser", action="store_true", help="do not open a browser")
    sub.add_argument("--share", action="store_true", help="listen on the local network too")
    sub.add_argument("--prefix", default="", metavar="P", help="serve under this path, as behind a proxy")
    sub.add_argument("--lessons", type=Path, metavar="DIR", help="serve your own lesson files too")


def add_fit_options(sub: Parser, neighbors: int, min_dist: float, convention: str) -> None:
    sub.set_defaults(defaults={"neighbors": neighbors, "min_dist": min_dist, "convention": convention})
    sub.add_argument("--neighbors", metavar="K", help=f"default {neighbors}")
    sub.add_argument("--min-dist", metavar="M", help=f"default {min_dist}")
    sub.add_argument(
        "--convention",
        metavar="paper|umap-learn",
        help=f"whether k counts the point itself (default {convention})",
    )
    sub.add_argument("--metric", metavar="euclidean|manhattan|cosine", help="default euclidean")
    sub.add_argument("--connectivity", metavar="C", help="local connectivity (default 1)")
    sub.add_argument(
        "--standardize", action="store_const", const="yes", help="scale each feature to standard deviation 1"
    )
    sub.add_argument("--size", metavar="N", help="the number of points of a built-in shape")
    table = sub.add_argument_group("reading a table file")
    table.add_argument("--id", metavar="COLUMN", help="the column of ids")
    table.add_argument("--label", metavar="COLUMN", help="the column of labels")
    table.add_argument("--ignore", action="append", metavar="COLUMN", help="leave a column out")
    table.add_argument(
        "--feature", action="append", metavar="COLUMN", help="use a column that looks like ids"
    )
    table.add_argument(
        "--drop-missing", action="store_const", const=True, help="drop rows with missing values"
    )
    table.add_argument("--decimal", choices=[".", ","], help="the decimal mark")
    table.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether there is a header row"
    )


def port(text: str) -> int:
    if not 0 <= (number := int(text)) < 2**16:
        raise ValueError(text)
    return number


def serve(options: Options) -> None:
    """Serve the course, and open it in a browser."""
    from umap_lab.web.site import Site, checked_course

    def announce(own: str, shared: list[str]) -> str:
        print(f"UMAP Lab is at {own}", *(f"On the local network: {address}" for address in shared), sep="\n")
        return own

    run_server(Site(checked_course(options.lessons)), options, announce)


def run_server(site: "Site", options: Options, announce: Callable[[str, list[str]], str]) -> None:
    """`announce` is told this machine's address and the shared ones, and returns the link to open."""
    import threading
    import webbrowser

    from umap_lab.web import server
    from umap_lab.web.addresses import local_addresses

    prefix, sockets = server.tidy_prefix(options.prefix), server.listen(options.port, options.share)

    def ready() -> None:
        hosts = ["127.0.0.1", *(local_addresses() if options.share else ())]
        own, *shared = (f"http://{host}:{sockets[0].getsockname()[1]}{prefix}/" for host in hosts)
        link = announce(own, shared)
        print("Press Ctrl-C to stop.")
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    server.serve(site, sockets, prefix, ready)


def inspect(options: Options) -> None:
    """Print what the page shows for a full-pair fit."""
    from umap_lab.lab import report
    from umap_lab.lab.settings import FULL_PAIR_LIMIT
    from umap_lab.lab.snapshot import Snapshot

    settings = settings_of(options)
    if len(settings.dataset) > FULL_PAIR_LIMIT:
        count = f"{len(settings.dataset):,}"
        raise InputError(
            f"The full-pair solver takes up to {FULL_PAIR_LIMIT} points, not {count}. Use umap-lab embed."
        )
    snapshot = Snapshot(settings)
    print(
        json.dumps(report.as_json(snapshot))
        if options.json
        else report.as_text(snapshot, options.point is not None)
    )


def embed(options: Options) -> None:
    """Make a sampled fit, and write its map as CSV."""
    from umap_lab.lab.report import map_csv
    from umap_lab.lab.snapshot import Snapshot

    check_output(options.output, Path(options.data))
    settings = settings_of(options).edited({"solver": "sampled", "start": "spectral"})
    options.output.write_text(map_csv(Snapshot(settings)), encoding="utf-8", newline="")
    print(
        f"Wrote {len(settings.dataset):,} points to {options.output}, with {settings.neighbors} neighbors.",
        file=sys.stderr,
    )


def worksheet(options: Options) -> None:
    """Write printable exercises, and their worked key."""
    from umap_lab.practice.worksheet import sheet_and_key

    check_output(options.output)
    if options.key:
        check_output(options.key, options.output)
    sheet, key = sheet_and_key(options.seed, options.count)
    options.output.write_text(sheet, encoding="utf-8")
    if options.key:
        options.key.write_text(key, encoding="utf-8")


def check(options: Options) -> int:
    """Audit lesson files by replaying them."""
    from umap_lab.teaching.course import BUILT_IN, lesson_paths
    from umap_lab.web.site import problems_of

    failed = False
    for path, problems in problems_of(lesson_paths(options.folder or BUILT_IN)):
        print("\n".join(problems) or f"{path.name}: ok", file=sys.stderr if problems else sys.stdout)
        failed |= bool(problems)
    return int(failed)


def check_output(output: Path, *inputs: Path) -> None:
    """Refuse before the work is done, and never write over what is being read."""
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"{output} cannot be written: name a file in a folder that exists.")
    if any(output.resolve() == path.resolve() for path in inputs):
        raise InputError(f"{output} is in use by this command already. Name another file.")


def settings_of(options: Options) -> "Settings":
    from dataclasses import replace

    from umap_lab.lab.catalogue import LABELS
    from umap_lab.lab.notation import listed
    from umap_lab.lab.settings import FIELDS, Settings

    given = {name: value for name, value in vars(options).items() if name in FIELDS and value is not None}
    base = Settings(**options.defaults)
    if options.data not in LABELS:
        if not Path(options.data).exists():
            raise InputError(f"{options.data} is neither a file nor one of {listed([*LABELS], 30, 'or')}.")
        from umap_lab.lab.table import OWN, Choices, read_file

        o = options
        choices = Choices(
            o.id,
            o.label,
            (*(o.ignore or ()),),
            (*(o.feature or ()),),
            bool(o.drop_missing),
            o.decimal,
            o.header,
        )
        reading = read_file(Path(options.data), choices)
        print(*reading.report, sep="\n", file=sys.stderr)
        base, given["data"] = replace(base, shelf=(reading.dataset,)), OWN
    elif any(getattr(options, name) is not None for name in TABLE_OPTIONS):
        raise InputError(f"{options.data} is built in, so the options for reading a table do not apply.")
    return base.edited(given)
