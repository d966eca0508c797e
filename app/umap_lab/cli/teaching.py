"""The command that audits lesson files."""

import sys
from argparse import Namespace
from pathlib import Path

from umap_lab.cli.arguments import Parser, command


def add_check_options(sub: Parser) -> None:
    sub.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="default: the built-in lessons")


@command("check", add_check_options)
def check(options: Namespace) -> int:
    """Audit lesson files by replaying them."""
    from umap_lab.pages.checking import problems_of
    from umap_lab.teaching.course import BUILT_IN, lesson_paths, load_lesson

    failed = False
    for path, problems in problems_of(lesson_paths(options.folder or BUILT_IN)):
        if problems:
            print(*problems, sep="\n", file=sys.stderr)
            failed = True
        else:
            print(f"{path.name}: ok", *load_lesson(path).report, sep="\n  ")
    return int(failed)
