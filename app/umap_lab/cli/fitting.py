"""The commands that fit a map to built-in data or to a table file."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.output import check_output
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings

TABLE_OPTIONS = ("id", "label", "ignore", "feature", "drop_missing", "decimal", "header")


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
