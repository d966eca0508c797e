"""The command that exports a class's answers."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.classroom import add_class_options
from umap_lab.cli.gradebook import add_gradebook_options, roster_in, write_gradebook
from umap_lab.cli.output import check_outputs
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.classroom.records import Student
    from umap_lab.teaching.course import Course


def add_export_options(sub: Parser) -> None:
    sub.add_argument("-o", "--output", type=Path, metavar="FILE", help="write a row for each answer")
    sub.add_argument("--summary", type=Path, metavar="FILE", help="write a row for each student")
    sub.add_argument("--gradebook", type=Path, metavar="FILE", help="write each student's points")
    sub.add_argument(
        "--lesson",
        action="append",
        metavar="ID",
        help="a lesson to give points for (default: all that were begun)",
    )


@command("export", add_class_options, add_export_options, add_gradebook_options)
def export(options: Namespace) -> None:
    """Write a class's answers as CSV, a summary for each student, or their points."""
    from umap_lab.classroom.export import answers_csv, class_gradebook, summary_csv
    from umap_lab.classroom.names import checked_name
    from umap_lab.classroom.splits import follow_splits
    from umap_lab.classroom.store import Store, default_path

    path = options.store or default_path()
    files = [file for file in (options.output, options.summary, options.gradebook) if file]
    if not files:
        raise InputError("Name a file to write, with -o, --summary or --gradebook.")
    if (options.roster or options.lesson) and not options.gradebook:
        raise InputError("--roster and --lesson are for a gradebook. Name its file with --gradebook.")
    check_outputs(files, [options.roster, *(Path(f"{path}{ending}") for ending in ("", "-wal", "-shm"))])
    roster = roster_in(options)
    with closing(Store(path)) as store:
        info = store.find(checked_name(options.name))
        students = store.students(info.id)
    course = _course(info.lessons_folder, is_needed=options.gradebook is not None)
    follow_splits(course, students)
    if options.gradebook:
        _name_lost_lessons(course, students)
        gradebook = class_gradebook(info.name, course, options.lesson, students)
        write_gradebook(gradebook, options.gradebook, roster, options.column)
    for file, write in ((options.output, answers_csv), (options.summary, summary_csv)):
        if file:
            file.write_text(write(students), encoding="utf-8", newline="")
    answers = sum(len(student.answers) for student in students)
    names = " and ".join(map(str, files))
    print(f"Wrote {names}. Students: {len(students):,}. Answers: {answers:,}.", file=sys.stderr)


def _course(own_lessons: Path | None, is_needed: bool) -> "Course":
    """Answers carry their own wording, so a mistake in a lesson file stops only the gradebook."""
    from umap_lab.teaching.course import load_course

    try:
        return load_course(own_lessons)
    except InputError:
        if is_needed:
            raise
        return {}


def _name_lost_lessons(course: "Course", students: Iterable["Student"]) -> None:
    from umap_lab.data.notation import quoted

    answered = {
        answer.lesson for student in students for answer in student.answers if answer.kind != "exercise"
    }
    for name in sorted(answered - course.keys()):
        print(f"Students answered in {quoted(name)}, but its lesson file is gone, so it gives no points.")
