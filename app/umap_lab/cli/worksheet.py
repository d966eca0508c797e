"""The command that writes worksheets."""

import sys
from argparse import Namespace
from pathlib import Path

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.output import check_outputs
from umap_lab.core.types import InputError


def add_worksheet_options(sub: Parser) -> None:
    whose = sub.add_mutually_exclusive_group(required=True)
    whose.add_argument("--seed", metavar="TEXT", help="any text, such as a student's name")
    whose.add_argument(
        "--roster", type=Path, metavar="FILE", help="a sheet for each student in this CSV file"
    )
    sub.add_argument("--id", metavar="COLUMN", help="the roster's column of student ids")
    sub.add_argument("--count", type=int, default=12, metavar="N", help="default 12")
    sub.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the HTML file to write"
    )
    sub.add_argument("--key", type=Path, metavar="FILE", help="write the key too")


@command("worksheet", add_worksheet_options)
def worksheet(options: Namespace) -> None:
    """Write printable exercises, and their key."""
    from umap_lab.classroom.roster import read_roster
    from umap_lab.practice.worksheet import class_sheets_and_key, sheet_and_key

    files = [path for path in (options.output, options.key) if path]
    if any(path.suffix.lower() in (".pdf", ".doc", ".docx") for path in files):
        raise InputError("A worksheet is an HTML file. Name it *.html, and print that from a browser.")
    if options.id and not options.roster:
        raise InputError("--id names a column of a roster. Give its file with --roster.")
    check_outputs(files, [options.roster])
    if options.roster:
        people = read_roster(options.roster, options.id).people
        students = [(person.id or person.name, person.name) for person in people]
        sheet, key = class_sheets_and_key(students, options.count)
    else:
        sheet, key = sheet_and_key(options.seed, options.count)
    options.output.write_text(sheet, encoding="utf-8")
    if options.key:
        options.key.write_text(key, encoding="utf-8")
    print(f"Wrote {' and '.join(map(str, files))}. Print from a browser.", file=sys.stderr)
