"""The commands that prepare a class: worksheets, and the audit of lesson files."""

import sys
from argparse import Namespace

from umap_lab.cli.output import check_output


def worksheet(options: Namespace) -> None:
    """Write printable exercises, and their worked key."""
    from umap_lab.practice.worksheet import sheet_and_key

    check_output(options.output)
    if options.key:
        check_output(options.key, options.output)
    sheet, key = sheet_and_key(options.seed, options.count)
    options.output.write_text(sheet, encoding="utf-8")
    if options.key:
        options.key.write_text(key, encoding="utf-8")


def check(options: Namespace) -> int:
    """Audit lesson files by replaying them."""
    from umap_lab.teaching.course import BUILT_IN, lesson_paths
    from umap_lab.web.site import problems_of

    failed = False
    for path, problems in problems_of(lesson_paths(options.folder or BUILT_IN)):
        print("\n".join(problems) or f"{path.name}: ok", file=sys.stderr if problems else sys.stdout)
        failed |= bool(problems)
    return int(failed)
