"""The way into a class and out again: joining, coming back with a personal code, and leaving."""

from dataclasses import dataclass, field

from umap_lab.classroom.codes import matches, read_code, spaced
from umap_lab.classroom.limits import RateLimit
from umap_lab.classroom.names import LONGEST_ID, LONGEST_NAME
from umap_lab.classroom.records import Student
from umap_lab.classroom.room import TOO_MANY_TRIES, Room
from umap_lab.core.types import InputError
from umap_lab.pages.classroom import links
from umap_lab.pages.page import Outcome, Page, action
from umap_lab.pages.screen import Screen
from umap_lab.teaching.templates import render


@dataclass(frozen=True, kw_only=True)
class Door(Page):
    """The join form."""

    room: Room
    invited: bool  # Whether this browser has shown the class code already
    note: str = ""
    tries: RateLimit = field(default_factory=lambda: RateLimit(10, 10, TOO_MANY_TRIES))

    @property
    def address(self) -> str:
        return links.join_query(self.room) if self.invited else ""

    def render(self) -> Screen:
        room = self.room
        form = render("classroom/join", door=self, room=room, longest=LONGEST_NAME, longest_id=LONGEST_ID)
        return Screen(f"Join {room.info.name}").showing(page=form)


@dataclass(frozen=True, kw_only=True)
class Profile(Page):
    """A student's name, student id and personal code, and the way to leave."""

    room: Room
    student: Student

    def render(self) -> Screen:
        room, student = self.room, self.student
        return Screen(room.info.name).showing(
            heading=render("classroom/class_heading", room=room),
            page=render(
                "classroom/me", room=room, student=student, code=spaced(student.code), longest_id=LONGEST_ID
            ),
        )


@action
def join(door: Door, name: str, code: str = "", student_id: str = "") -> Outcome:
    door.tries.spend()
    if not door.invited and not matches(read_code(code), door.room.info.code):
        raise InputError("That is not this class's code. Check it on the board.")
    student = door.room.join(name, student_id)
    welcome = (
        f"Welcome, {student.name}. Your personal code is {spaced(student.code)}. "
        "Choose your name at the top to see it again."
    )
    return Outcome(Profile(room=door.room, student=student), welcome)


@action
def come_back(door: Door, code: str) -> Outcome:
    door.tries.spend()
    student = door.room.with_code(code)
    return Outcome(Profile(room=door.room, student=student), f"Welcome back, {student.name}.")


@action
def identify(profile: Profile, student_id: str) -> Outcome:
    profile.room.identify(profile.student, student_id)
    return Outcome(profile, f"Your student id is {profile.student.school_id}.")


@action
def leave(profile: Profile) -> Door:
    return Door(room=profile.room, invited=True)
