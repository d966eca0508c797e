"""The command that writes a report on a map."""

import sys
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.fitting import OF_THE_GRAPH, add_fit_options, settings_of
from umap_lab.cli.output import check_output
from umap_lab.cli.tables import DATA_HELP, input_paths
from umap_lab.core.types import InputError

OF_A_FIT = (*OF_THE_GRAPH, "min_dist")


def add_report_options(sub: Parser) -> None:
    sub.add_argument("data", metavar="DATA", help=DATA_HELP)
    add_fit_options(sub, neighbors=15, min_dist=0.1, convention="umap-learn")
    sub.add_argument(
        "--refit",
        action=BooleanOptionalAction,
        default=True,
        help="fit five more maps to see what stays, which takes most of the time (default: yes)",
    )
    sub.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the HTML file to write"
    )


@command("report", add_report_options)
def report(options: Namespace) -> None:
    """Question a map, and write the findings as one HTML file. Data without a map gets one of ours."""
    from umap_lab.lab.settings import LAST
    from umap_lab.lab.snapshot import Snapshot
    from umap_lab.pages.map_report import map_report

    check_output(options.output, *input_paths(options))
    options.solver, options.start = "sampled", "spectral"
    settings = settings_of(options)
    if own := settings.dataset.own_map:
        for name in OF_A_FIT:
            if getattr(options, name) is not None:
                option = name.replace("_", "-")
                raise InputError(
                    f"The report is on {own.name}, which is already made, so --{option} has no use."
                )
        settings = settings.edited({"method": "given"})
    else:
        settings = settings.edited({"iterations": LAST})
    options.output.write_text(map_report(Snapshot(settings), options.refit), encoding="utf-8")
    print(f"Wrote a report on {len(settings.dataset):,} points to {options.output}.", file=sys.stderr)
