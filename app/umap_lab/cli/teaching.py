"""The commands that prepare a class: worksheets, and the audit of lesson files."""

import sys
from argparse import Namespace

from umap_lab.cli.output import check_output
from umap_lab.core.types import InputError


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


def check(options: Namespace) -> int:
    """Audit lesson files by replaying them."""
    from umap_lab.pages.site import problems_of
    from umap_lab.teaching.course import BUILT_IN, lesson_paths, load_lesson

    failed = False
    for path, problems in problems_of(lesson_paths(options.folder or BUILT_IN)):
        if problems:
            print(*problems, sep="\n", file=sys.stderr)
            failed = True
        else:
            print(f"{path.name}: ok", *load_lesson(path).report, sep="\n  ")
    return int(failed)
