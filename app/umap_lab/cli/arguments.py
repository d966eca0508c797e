"""Every command, with its options."""

import argparse
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from umap_lab.cli.classroom import export, run_class
from umap_lab.cli.fitting import embed, inspect
from umap_lab.cli.serving import serve
from umap_lab.cli.teaching import check, worksheet
from umap_lab.core.types import InputError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parser() -> Parser:
    top = Parser(
        prog="umap-lab", description="An interactive course on how UMAP works. With no command, it serves."
    )
    top.add_argument("--version", action="version", version=f"umap-lab {version('umap-lab')}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], int | None]) -> Parser:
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

    sub = command("class", run_class)
    add_class_options(sub)
    add_serving_options(sub)

    sub = command("export", export)
    add_class_options(sub)
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="a row for each answer")
    sub.add_argument("--summary", type=Path, metavar="FILE", help="write a row for each student too")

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


def add_class_options(sub: Parser) -> None:
    sub.add_argument("name", metavar="NAME", help='the name of the class, such as "Period 3"')
    sub.add_argument("--store", type=Path, metavar="FILE", help="default: classes.sqlite in your data folder")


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
