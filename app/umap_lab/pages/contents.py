"""The Lessons page: the course, with this browser's progress."""

from umap_lab.pages.activity import Activity, Visit
from umap_lab.pages.frame import Frame
from umap_lab.pages.guided import stored_flow
from umap_lab.teaching.course import Course, Lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.templates import render


class Contents(Activity):
    def __init__(self, course: Course, visit: Visit, fields: dict[str, str]) -> None:
        self.flows = [self.flow_of(lesson, visit) for lesson in course.values()]

    def flow_of(self, lesson: Lesson, visit: Visit) -> Flow:
        return stored_flow(lesson, visit) or Flow.begin(lesson)

    def render(self) -> Frame:
        regions = {"heading": "Lessons", "page": render("contents", flows=self.flows)}
        return Frame("Lessons", regions, address="?lesson=lessons", link="?lesson=lessons")
