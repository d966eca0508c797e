"""The commands that fit a map to built-in data or to a table file."""

import json
import sys
from argparse import BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.output import check_output
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings

TABLE_OPTIONS = ("id", "label", "ignore", "feature", "drop_missing", "decimal", "header")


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
    table.add_argument("--header", action=BooleanOptionalAction, help="whether there is a header row")


def add_inspect_options(sub: Parser) -> None:
    sub.add_argument(
        "data", nargs="?", default="two-groups", metavar="DATA", help="a built-in name or a table file"
    )
    add_fit_options(sub, neighbors=3, min_dist=0.2, convention="paper")
    sub.add_argument("--iterations", metavar="I", help="the step to show, 0 to 200 (default 0)")
    sub.add_argument("--point", metavar="ID", help="inspect this point, and derive its numbers")
    sub.add_argument("--json", action="store_true", help="print one JSON object at full precision")


@command("inspect", add_inspect_options)
def inspect(options: Namespace) -> None:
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


def add_embed_options(sub: Parser) -> None:
    sub.add_argument("data", metavar="DATA", help="a built-in name or a table file")
    add_fit_options(sub, neighbors=15, min_dist=0.1, convention="umap-learn")
    sub.add_argument("--seed", metavar="N", help="default 0")
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the CSV file to write")


@command("embed", add_embed_options)
def embed(options: Namespace) -> None:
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


def settings_of(options: Namespace) -> "Settings":
    from umap_lab.data.catalogue import LABELS
    from umap_lab.data.notation import listed
    from umap_lab.lab.settings import FIELDS, Settings

    given = {name: value for name, value in vars(options).items() if name in FIELDS and value is not None}
    base = Settings(data="", **options.defaults)  # Choosing the data then fits the defaults to its rows.
    if options.data not in LABELS:
        if not Path(options.data).exists():
            raise InputError(f"{options.data} is neither a file nor one of {listed([*LABELS], 30, 'or')}.")
        from umap_lab.data.table import OWN, Choices, read_file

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
