"""The command that writes worksheets."""

import sys
from argparse import Namespace
from pathlib import Path

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.output import check_output
from umap_lab.core.types import InputError


def add_worksheet_options(sub: Parser) -> None:
    sub.add_argument("--seed", required=True, metavar="TEXT", help="any text, such as a student's name")
    sub.add_argument("--count", type=int, default=12, metavar="N", help="default 12")
    sub.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the HTML file to write"
    )
    sub.add_argument("--key", type=Path, metavar="FILE", help="write the worked key too")


@command("worksheet", add_worksheet_options)
def worksheet(options: Namespace) -> None:
    """Write printable exercises, and their worked key."""
    from umap_lab.practice.worksheet import sheet_and_key

    files = [path for path in (options.output, options.key) if path]
    if any(path.suffix.lower() in (".pdf", ".doc", ".docx") for path in files):
        raise InputError("A worksheet is an HTML file. Name it *.html, and print that from a browser.")
    check_output(options.output)
    if options.key:
        check_output(options.key, options.output)
    sheet, key = sheet_and_key(options.seed, options.count)
    options.output.write_text(sheet, encoding="utf-8")
    if options.key:
        options.key.write_text(key, encoding="utf-8")
    print(f"Wrote {' and '.join(map(str, files))}. Print from a browser.", file=sys.stderr)
