"""A class's site: who a visitor is, and so which page they get."""

from umap_lab.classroom.codes import matches
from umap_lab.classroom.room import DELETED, Room
from umap_lab.core.types import InputError
from umap_lab.lab.links import read_query
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.live import Live
from umap_lab.pages.classroom.projector import Projector
from umap_lab.pages.classroom.student import StudentVisitor
from umap_lab.pages.classroom.teacher import open_teacher_page
from umap_lab.pages.classroom.teacher_lab import TeacherLab, opens
from umap_lab.pages.page import Outcome, Visit
from umap_lab.pages.site import Site, open_visit
from umap_lab.pages.visitor import Visitor
from umap_lab.teaching.course import Course

NEEDS_LINK = "This page needs the teacher's private link, which the command printed when it started."


class ClassSite(Site):
    """Nobody sees a lesson without joining, so a held vote holds on every page that it serves."""

    def __init__(self, course: Course, room: Room) -> None:
        super().__init__(course)
        self.room = room
        self._drop_stale_orders()
        self.join_links: list[str] = []  # The likeliest first; known once the server listens

    def _drop_stale_orders(self) -> None:
        """The lessons may have lost the step at which the class was held, or the data that was sent."""
        course, hold, sent = self.course, self.room.pace.hold, self.room.pace.sent
        if hold and not (hold.lesson in course and hold.step in course[hold.lesson].experiments):
            self.room.set_pace(hold=None)
        if sent and not opens(course, sent.query):
            self.room.set_pace(sent=None)

    def open(self, visit: Visit) -> Visitor:
        room = self.room
        if room.deleted:
            return Visitor(Outcome(Closed(DELETED)))
        try:
            fields = read_query(visit.query)
        except InputError:
            fields = {}
        view, key, code = (fields.pop(name, None) for name in links.FIELDS)
        secret = visit.stored.get(links.teacher_key(room), "") if key is None else key
        teaches = matches(secret, room.info.secret)
        student = room.with_token(visit.stored.get(links.student_key(room), ""))
        if view == links.PROJECTOR and matches(key or "", room.info.projector):
            return Live(Projector(course=self.course, room=room, join_links=self.join_links))
        if view == links.TEACHER and teaches:
            return Live(open_teacher_page(self.course, room, self.join_links))
        # The header's links are the same for everyone.
        plain_link = view is None and code is None and "lesson" in fields
        if teaches and (view == links.LAB or (plain_link and not student)):
            return TeacherLab(
                self.course, room, open_visit(self.course, Visit(links.query_of(fields), visit.stored))
            )
        if view in (links.TEACHER, links.LAB, links.PROJECTOR):
            return Visitor(Outcome(Closed(NEEDS_LINK)))
        return StudentVisitor(self.course, room, student, view, code, fields)
