"""A class's site: who a visitor is, and so which page they get."""

from umap_lab.classroom.codes import matches
from umap_lab.classroom.pacing import stages_of
from umap_lab.classroom.room import DELETED, Room
from umap_lab.classroom.splits import follow_splits
from umap_lab.core.types import InputError
from umap_lab.lab.links import read_query
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.closed import Closed
from umap_lab.pages.classroom.hall import Hall
from umap_lab.pages.classroom.live import TeacherTab
from umap_lab.pages.classroom.projector import Wall
from umap_lab.pages.classroom.student import StudentVisitor
from umap_lab.pages.classroom.teacher import open_teacher_page
from umap_lab.pages.classroom.teacher_lab import TeacherLab
from umap_lab.pages.page import Outcome, Visit
from umap_lab.pages.site import Site, open_visit
from umap_lab.pages.visitor import Visitor
from umap_lab.teaching.course import Course

NEEDS_LINK = "This page needs the teacher's private link, which the command printed when it started."


class ClassSite(Site):
    """Nobody sees a lesson without joining, so a held vote holds on every page that it serves."""

    def __init__(self, course: Course, room: Room) -> None:
        super().__init__(course)
        self.hall = Hall(course, room)
        follow_splits(course, room.students.values())
        self._drop_stale_orders()

    def _drop_stale_orders(self) -> None:
        """The lessons may have lost the step at which the class was held, or the data that was sent."""
        room = self.hall.room
        if hold := room.pace.hold:
            steps = self.course[hold.lesson].experiments if hold.lesson in self.course else {}
            if hold.step not in steps or hold.stage not in stages_of(steps[hold.step]):
                room.set_pace(hold=None)
        if room.pace.sent and self.hall.lab_of(room.pace.sent) is None:
            room.set_pace(sent=None)

    def open(self, visit: Visit) -> Visitor:
        hall, room = self.hall, self.hall.room
        if room.deleted:
            return Visitor(Outcome(Closed(DELETED)))
        try:
            fields = read_query(visit.query)
        except InputError:
            fields = {}
        view, key, code = (fields.pop(name, None) for name in links.FIELDS)
        remembers_secret = matches(visit.stored.get(links.teacher_key(room), ""), room.info.secret)
        teaches = remembers_secret if key is None else matches(key, room.info.secret)
        student = room.with_token(visit.stored.get(links.student_key(room), ""))
        if view == links.PROJECTOR and matches(key or "", room.info.projector):
            return Wall(hall, takes_clicker=remembers_secret)
        if view == links.TEACHER and teaches:
            return TeacherTab(hall, Outcome(open_teacher_page(hall)))
        # The header's links are the same for everyone.
        plain_link = view is None and code is None and "lesson" in fields
        if teaches and (view == links.LAB or (plain_link and not student)):
            return TeacherLab(hall, open_visit(self.course, Visit(links.query_of(fields), visit.stored)))
        if view in (links.TEACHER, links.LAB, links.PROJECTOR):
            return Visitor(Outcome(Closed(NEEDS_LINK)))
        return StudentVisitor(hall, student, view, code, fields)
