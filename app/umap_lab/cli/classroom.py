"""The command that runs a class."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.serving import add_serving_options, run_server

if TYPE_CHECKING:
    from umap_lab.classroom.room import Room


def add_class_options(sub: Parser) -> None:
    sub.add_argument("name", metavar="NAME", help='the name of the class, such as "Period 3"')
    sub.add_argument("--store", type=Path, metavar="FILE", help="default: classes.sqlite in your data folder")


def add_joining_options(sub: Parser) -> None:
    sub.add_argument("--ask-id", action="store_true", help="ask each student for their student id too")


@command("class", add_class_options, add_joining_options, add_serving_options)
def run_class(options: Namespace) -> None:
    """Run a class: print the link for students to join, and the teacher's private link."""
    from umap_lab.classroom.names import checked_name
    from umap_lab.classroom.room import Room
    from umap_lab.classroom.store import Store, default_path
    from umap_lab.pages.checking import checked_course
    from umap_lab.pages.classroom.links import join_query, teacher_query
    from umap_lab.pages.classroom.site import ClassSite
    from umap_lab.web.server import tidy_prefix
    from umap_lab.web.sockets import is_free

    name, course = checked_name(options.name), checked_course(options.lessons)
    options.prefix = tidy_prefix(options.prefix)
    with closing(Store(options.store or default_path(), create=True)) as store:
        room = Room(store, name)
        if options.ask_id:
            room.set_pace(asks_id=True)
        if options.lessons:
            store.note_lessons(room.info.id, options.lessons)
        elif folder := room.info.lessons_folder:
            course = checked_course(folder)
            print(f"Your own lessons come from {folder}")
        elif room.info.lessons:
            print(f"Your own lessons are no longer in {room.info.lessons}. Name their place with --lessons.")
        site, last_port = ClassSite(course, room), room.info.port
        # The links name the port, and browsers keep their place by it.
        if options.port is None and last_port and is_free(last_port, options.share):
            options.port = last_port

        def announce(own: str, shared: list[str]) -> str:
            port = urlsplit(own).port or 0
            room.served_on(port)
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
