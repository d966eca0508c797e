"""The commands that set homework and grade it."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.gradebook import add_gradebook_options, roster_in, write_gradebook
from umap_lab.cli.output import check_outputs
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.homework.assignment import Assignment

MOST_SLIPS = 10


def add_assign_options(sub: Parser) -> None:
    sub.add_argument("title", metavar="TITLE", help='such as "Week 3"; best, its name in your gradebook')
    sub.add_argument(
        "--lesson",
        action="append",
        default=[],
        metavar="ID",
        help="a lesson's id, as after ?lesson= in its address, or a lesson file; repeatable",
    )
    sub.add_argument("--lessons", type=Path, metavar="DIR", help="the folder of your own lesson files")
    sub.add_argument("--exercises", type=int, metavar="N", help="how many exercises each student solves")
    sub.add_argument(
        "--kind",
        action="append",
        default=[],
        metavar="KIND",
        help="a kind of exercise; repeatable (default: all)",
    )
    sub.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the JSON file to write"
    )


@command("assign", add_assign_options)
def assign(options: Namespace) -> None:
    """Write an assignment, for students to open on any install or server of UMAP Lab."""
    from umap_lab.homework import formats
    from umap_lab.homework.assignment import composed
    from umap_lab.pages.checking import checked_course
    from umap_lab.teaching.course import BUILT_IN
    from umap_lab.teaching.mistakes import check_name

    on_offer, course = checked_course(options.lessons), {}
    for name in options.lesson:
        if name.lower().endswith(".toml"):
            if not Path(name).is_file():
                raise InputError(f"There is no lesson file at {name}.")
            lesson = checked_course(Path(name))[Path(name).stem]
        else:
            check_name("lesson", name, on_offer)
            lesson = on_offer[name]
        course[lesson.id] = lesson
    check_outputs([options.output], [lesson.path for lesson in course.values()])
    own = [name for name, lesson in course.items() if lesson.path.parent != BUILT_IN]
    exercises = len(options.kind) if options.exercises is None else options.exercises
    assignment = composed(options.title, course, own, exercises, options.kind)
    options.output.write_text(assignment.text, encoding="utf-8")
    print(
        f"Wrote {options.output}, worth {assignment.maximum} points. Students open it under Homework.",
        file=sys.stderr,
    )
    print(formats.FOR_LEARNING, file=sys.stderr)


def add_grade_options(sub: Parser) -> None:
    sub.add_argument("assignment", type=Path, metavar="ASSIGNMENT", help="the file that assign wrote")
    sub.add_argument("hand_ins", type=Path, metavar="HAND_INS", help="a folder or zip of hand-in files")
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the CSV file to write")
    sub.add_argument(
        "--answers", type=Path, metavar="FILE", help="write every answer too, free ones included"
    )


@command("grade", add_grade_options, add_gradebook_options)
def grade(options: Namespace) -> None:
    """Grade a folder or zip of hand-ins into a gradebook."""
    from umap_lab.classroom.export import answers_csv
    from umap_lab.classroom.summaries import common_slips
    from umap_lab.homework.collecting import Collector
    from umap_lab.homework.grading import graded

    check_outputs([options.output, options.answers], [options.assignment, options.hand_ins, options.roster])
    roster = roster_in(options)
    result = graded(_assignment_at(options.assignment), Collector(options.hand_ins))
    for remark in result.remarks:
        print(remark)
    students = [row.student for row in result.gradebook.rows]
    if not students:
        raise InputError(f"{options.hand_ins} holds no hand-in for this assignment, so nothing was written.")
    write_gradebook(result.gradebook, options.output, roster, options.column)
    if options.answers:
        options.answers.write_text(answers_csv(students), encoding="utf-8", newline="")
    slips = common_slips(students)[:MOST_SLIPS]
    print("The commonest slips, with how many students made each:" if slips else "Nobody made a known slip.")
    for slip in slips:
        print(f"{slip.students:5,}  {slip.name}")
    print(f"Wrote {options.output}. Students: {len(students):,}.", file=sys.stderr)


def _assignment_at(path: Path) -> "Assignment":
    from umap_lab.homework import formats
    from umap_lab.homework.assignment import opened

    try:
        with path.open("rb") as source:
            file = formats.read(source.read(formats.MOST_BYTES + 1))
        if not isinstance(file, formats.AssignmentFile):
            raise InputError("It is a hand-in. Name the assignment first, and then the hand-ins.")
        return opened(file)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
