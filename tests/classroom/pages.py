"""A class without a server: pages are opened straight on its site, which is much quicker."""

import base64
import re

from classroom.school import LESSON, NAME, rows_of
from umap_lab.classroom.room import Room
from umap_lab.classroom.store import Store
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.live import Live
from umap_lab.pages.classroom.site import ClassSite
from umap_lab.pages.page import Visit
from umap_lab.teaching.course import load_course

COURSE = load_course()
RIGHT_PREDICTION, RIGHT_EXPLANATION = (
    [choice.id for choice in getattr(COURSE[LESSON].experiments["neighbors"], kind)].index(name)
    for kind, name in (("predictions", "join"), ("explanations", "reach"))
)
WRONG_PREDICTION = (RIGHT_PREDICTION + 1) % 4
WRONG_EXPLANATIONS = [position for position in range(3) if position != RIGHT_EXPLANATION]
TABLE = b"name,x,y\nA,0,1\nB,1,5\nC,3,2\nD,6,7\nE,1234567,8\n"


class Page:
    def __init__(self, site, query, stored=None):
        self.site, self.stored, self.frames = site, dict(stored or {}), []
        self.visitor = site.open(Visit(query.replace("#", "&"), self.stored))
        self.message = self.visitor.greeting
        if not isinstance(self.visitor, Live):  # It would start a thread, and `look` renders anyway.
            self.visitor.attach(lambda: None)
        self.look()

    def look(self):
        self.message = self.visitor.catch_up() or self.message
        self.frames.append(frame := self.visitor.render())
        self.stored |= frame.stored
        return frame

    def do(self, action, /, **arguments):
        outcome = self.visitor.act(action, arguments)
        self.message = outcome.notice
        self.look()
        return outcome.reply

    def html(self, region="page"):
        return str(self.look().regions.get(region, ""))

    def text(self, region="page"):
        return " ".join(re.sub(r"<[^>]*>", " ", self.html(region)).split())

    def visit(self, query=None):
        """The same browser, in another tab. Without a query it is a reload."""
        return Page(self.site, self.look().address if query is None else query, self.stored)

    def vote(self, **answer):
        self.do("vote", ballot=re.search(r'data-ballot="(.+?)"', self.html("guide"))[1], **answer)

    @property
    def student(self):
        return self.visitor.student


class Classroom:
    def __init__(self, path, course=COURSE, name=NAME):
        self.path, self.room = path, Room(Store(path, create=True), name)
        self.site = ClassSite(course, self.room)
        self.site.hall.join_links = ["http://127.0.0.1:5006/" + links.join_query(self.room)]

    def restart(self, course=COURSE):
        self.room.store.close()
        self.__init__(self.path, course, self.room.info.name)

    def open(self, query="", stored=None):
        return Page(self.site, query, stored)

    def door(self):
        return self.open(links.join_query(self.room))

    def student(self, name="Ana", **more):
        """They have gone to the eight points, unless the class is held."""
        (page := self.open(f"{links.join_query(self.room)}&lesson={LESSON}")).do("join", name=name, **more)
        return page

    def teacher(self):
        return self.open(links.teacher_query(self.room))

    def projector(self):
        return self.open(links.projector_query(self.room))

    def exported(self, kind="answers"):
        return rows_of(self.teacher().do("download", kind=kind)["download"]["text"])


def uploaded(page, table=TABLE):
    lab = page.visit("?lesson=explore")
    piece = base64.b64encode(table).decode()
    lab.do("send_piece", slot="data", name="t.csv", size=len(table), offset=0, piece=piece)
    lab.do("open_file", slot="data")
    lab.do("edit", name="neighbors", value=3)
    lab.do("pin")
    assert "t.csv" in lab.text("status")
    return lab
