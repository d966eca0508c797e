"""The commands that run a class, and that export its answers."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.output import check_output
from umap_lab.cli.serving import add_serving_options, run_server
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.classroom.gradebook import Gradebook
    from umap_lab.classroom.room import Room


def add_class_options(sub: Parser) -> None:
    sub.add_argument("name", metavar="NAME", help='the name of the class, such as "Period 3"')
    sub.add_argument("--store", type=Path, metavar="FILE", help="default: classes.sqlite in your data folder")


def add_joining_options(sub: Parser) -> None:
    sub.add_argument("--ask-id", action="store_true", help="ask each student for their student id too")


@command("class", add_class_options, add_joining_options, add_serving_options)
def run_class(options: Namespace) -> None:
    """Run a class: print the link for students to join, and the teacher's private link."""
    from umap_lab.classroom.limits import checked_name
    from umap_lab.classroom.room import Room
    from umap_lab.classroom.store import Store, default_path
    from umap_lab.pages.checking import checked_course
    from umap_lab.pages.classroom.links import join_query, teacher_query
    from umap_lab.pages.classroom.site import ClassSite
    from umap_lab.web.server import tidy_prefix
    from umap_lab.web.sockets import listen

    name, course = checked_name(options.name), checked_course(options.lessons)
    options.prefix = tidy_prefix(options.prefix)
    with closing(Store(options.store or default_path(), create=True)) as store:
        room = Room(store, name)
        if options.ask_id:
            room.set_pace(asks_id=True)
        if options.lessons:
            store.note_lessons(room.info.id, options.lessons)
        elif room.info.lessons and (folder := Path(room.info.lessons)).exists():
            course = checked_course(folder)
            print(f"Your own lessons come from {folder}")
        elif room.info.lessons:
            print(f"Your own lessons are no longer in {room.info.lessons}. Name their place with --lessons.")
        site, last_port = ClassSite(course, room), room.info.port
        # The links name the port, and browsers keep their place by it.
        if options.port is None and last_port:
            with suppress(InputError):
                for socket in listen(last_port, options.share):
                    socket.close()
                options.port = last_port

        def announce(own: str, shared: list[str]) -> str:
            room.served_on(port := urlsplit(own).port or 0)
            site.hall.join_links = [address + join_query(room) for address in shared or [own]]
            _introduce(room, moved=last_port not in (0, port))
            _invite(site.hall.join_links, asked_to_share=options.share, shared=bool(shared))
            print(f"\nTeacher's private link (keep it to yourself):\n  {own}{teacher_query(room)}\n")
            return own + teacher_query(room)

        run_server(site, options, announce)


def _introduce(room: "Room", moved: bool) -> None:
    students = room.students.values()
    answers = sum(len(student.answers) for student in students)
    held = f"Students: {len(students):,}. Answers: {answers:,}." if students else "Nobody has joined yet."
    print(f'Class "{room.info.name}". {held}\nIt is kept in {room.store.path}')
    if moved:
        print(
            f"It last ran on port {room.info.port}, so its links have changed. "
            "Students come back with their personal codes, which the teacher's page shows."
        )


def _invite(links: list[str], asked_to_share: bool, shared: bool) -> None:
    import segno

    print(f"\nJoin link for students:\n  {links[0]}")
    if shared:
        segno.make_qr(links[0]).terminal(compact=True, border=2)
        for link in links[1:]:
            print(f"If that does not open, try {link}")
    elif asked_to_share:
        print("This computer is on no network, so only it can open this link. Connect, then start again.")
    else:
        print("Only this computer can open it. To let students in, start again with --share.")


def add_gradebook_options(sub: Parser) -> None:
    group = sub.add_argument_group("filling your course site's gradebook")
    group.add_argument(
        "--roster", type=Path, metavar="FILE", help="its CSV export: write a filled copy of that"
    )
    group.add_argument("--id", metavar="COLUMN", help="the roster's column of student ids")
    group.add_argument(
        "--column", metavar="COLUMN", help="the column to fill (default: the one with this title)"
    )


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
    from umap_lab.classroom.limits import checked_name
    from umap_lab.classroom.splits import follow_splits
    from umap_lab.classroom.store import Store, default_path
    from umap_lab.teaching.course import load_course

    path = options.store or default_path()
    files = [file for file in (options.output, options.summary, options.gradebook) if file]
    if not files:
        raise InputError("Name a file to write, with -o, --summary or --gradebook.")
    if (options.roster or options.lesson) and not options.gradebook:
        raise InputError("--roster and --lesson are for a gradebook. Name its file with --gradebook.")
    check_outputs(files, [options.roster, *(Path(f"{path}{ending}") for ending in ("", "-wal", "-shm"))])
    with closing(Store(path)) as store:
        info = store.find(checked_name(options.name))
        students = store.students(info.id)
    if options.gradebook:
        own = Path(info.lessons) if info.lessons and Path(info.lessons).exists() else None
        course = load_course(own)
        follow_splits(course, students)
        write_gradebook(
            class_gradebook(info.name, course, options.lesson, students), options.gradebook, options
        )
    for file, write in ((options.output, answers_csv), (options.summary, summary_csv)):
        if file:
            file.write_text(write(students), encoding="utf-8", newline="")
    answers = sum(len(student.answers) for student in students)
    names = " and ".join(map(str, files))
    print(f"Wrote {names}. Students: {len(students):,}. Answers: {answers:,}.", file=sys.stderr)


def write_gradebook(gradebook: "Gradebook", file: Path, options: Namespace) -> None:
    from umap_lab.classroom.filling import filled
    from umap_lab.classroom.roster import read_roster

    if options.roster is None:
        file.write_text(gradebook.csv(), encoding="utf-8", newline="")
        return
    copy = filled(read_roster(options.roster, options.id), gradebook, options.column)
    file.write_bytes(copy.content)
    print(*copy.remarks, sep="\n")


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """No file may be written over one that is read, or over another that is written."""
    in_use = [path for path in inputs if path]
    for output in filter(None, outputs):
        check_output(output, *in_use)
        in_use.append(output)
