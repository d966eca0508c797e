"""How `grade` and `export` write points: as a plain gradebook, or into a copy of a roster."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.arguments import Parser
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.classroom.gradebook import Gradebook
    from umap_lab.classroom.roster import Roster


def add_gradebook_options(sub: Parser) -> None:
    group = sub.add_argument_group("filling your course site's gradebook")
    group.add_argument(
        "--roster", type=Path, metavar="FILE", help="its CSV export: write a filled copy of that"
    )
    group.add_argument("--id", metavar="COLUMN", help="the roster's column of student ids")
    group.add_argument(
        "--column", metavar="COLUMN", help="the column to fill (default: the one with this title)"
    )


def roster_in(options: Namespace) -> "Roster | None":
    from umap_lab.classroom.roster import read_roster

    if options.roster:
        return read_roster(options.roster, options.id)
    if options.id or options.column:
        raise InputError("A column can be named only in a roster. Give its file with --roster.")
    return None


def write_gradebook(gradebook: "Gradebook", file: Path, roster: "Roster | None", column: str | None) -> None:
    from umap_lab.classroom.filling import filled

    if roster is None:
        file.write_text(gradebook.csv(), encoding="utf-8", newline="")
        return
    copy = filled(roster, gradebook, column)
    file.write_bytes(copy.content)
    print(*copy.remarks, sep="\n")
