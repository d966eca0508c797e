"""The step at which the class is held: first its ballot, and then the step itself."""

from dataclasses import dataclass, replace

from umap_lab.classroom.pacing import Hold
from umap_lab.classroom.questions import prediction_question
from umap_lab.classroom.records import Answer, Student
from umap_lab.core.types import InputError
from umap_lab.pages.lesson import LessonPage, entry_at, stored_flow
from umap_lab.pages.page import Outcome, Said, action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, joined
from umap_lab.teaching.course import Course
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.progress import storage_key
from umap_lab.teaching.templates import render


@dataclass(frozen=True, kw_only=True)
class HeldStep(LessonPage):
    hold: Hold
    own_place: str  # The step of this lesson to which the student returns afterward

    @property
    def own_flow(self) -> Flow:
        """The student's way through the lesson, with what they have said while held."""
        return self.flow

    def progress(self) -> dict[str, str]:
        flow = self.own_flow.go(self.own_place)
        return {storage_key(flow.lesson): flow.progress().model_dump_json()}

    def guide(self, scene: Scene) -> Part:
        flow = self.flow
        # Only someone who has committed to a prediction has earned the answer.
        revealed = self.hold.revealed and flow.phase == "try"
        truth = prediction_question(flow.lesson, flow.place).truth if revealed else ""
        return joined(
            [super().guide(scene), render("classroom/held", truth=truth, done=flow.phase == "done")]
        )


@dataclass(frozen=True, kw_only=True)
class Ballot(HeldStep):
    """The stage stands at the step's start, and only a vote touches the student's own flow."""

    student: Student
    behind: Flow

    @property
    def own_flow(self) -> Flow:
        return self.behind

    @property
    def name(self) -> str:
        return f"{self.hold.lesson}/{self.hold.step}/{self.hold.vote}"

    @property
    def moment(self) -> str:
        return f"vote/{self.name}"

    @property
    def link(self) -> str:
        return f"{self.address}&step={self.flow.place}"

    @property
    def cast(self) -> Answer | None:
        return self.student.vote(self.hold.lesson, self.hold.step, self.hold.vote)

    def offered_scene(self) -> Scene:
        return replace(super().offered_scene(), locked=True)

    def guide(self, scene: Scene) -> Part:
        return render("classroom/ballot", ballot=self, flow=self.flow, fill=self.flow.evidence.fill)


def held_step(course: Course, hold: Hold, student: Student) -> HeldStep:
    lesson = course[hold.lesson]
    own = stored_flow(lesson, student.work.progress) or Flow.begin(lesson)
    there = own.go(hold.step)
    if hold.stage != "vote":
        return HeldStep(course=course, flow=there, hold=hold, own_place=own.place)
    return Ballot(
        course=course, flow=there.withdraw(), hold=hold, own_place=own.place, student=student, behind=there
    )


@action
def vote(page: Ballot, ballot: str, choice: int = -1, value: str = "") -> Outcome:
    if ballot != page.name:
        raise InputError("The class has moved on to another question. Please look again.")
    experiment = page.flow.step
    voted = page.behind.withdraw().predict(
        value if experiment.forecast else entry_at(experiment.predictions, choice).id
    )
    is_repeated = page.cast is not None and voted.record.prediction == page.behind.record.prediction
    return Outcome(replace(page, behind=voted), record=() if is_repeated else (Said("prediction"),))
