"""A class's addresses, and the keys under which a browser keeps its place in the class."""

from collections.abc import Mapping
from urllib.parse import urlencode

from umap_lab.classroom.room import Room

VIEW = "class"  # The query field that picks one of these:
TEACHER, LAB, PROJECTOR, ME, SENT = "teacher", "lab", "projector", "me", "sent"
FIELDS = (VIEW, "key", "join")


def query_of(fields: Mapping[str, str]) -> str:
    return "?" + urlencode(fields)


def join_query(room: Room) -> str:
    return f"?join={room.info.code}"


# A key stands after the #, where no proxy logs it.
def teacher_query(room: Room) -> str:
    return f"?{VIEW}={TEACHER}#key={room.info.secret}"


def projector_query(room: Room) -> str:
    return f"?{VIEW}={PROJECTOR}#key={room.info.projector}"


# Several classes, and the plain course, may take turns on one address.
def student_key(room: Room) -> str:
    return f"class:{room.info.code}:student"


def teacher_key(room: Room) -> str:
    return f"class:{room.info.code}:teacher"
