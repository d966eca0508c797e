"""The step at which the class is held: first its ballot, and then the step itself."""

from dataclasses import dataclass, replace

from umap_lab.classroom.answers import lesson_answer
from umap_lab.classroom.pacing import Hold
from umap_lab.classroom.questions import questions_of
from umap_lab.classroom.records import Answer, Student
from umap_lab.core.types import InputError
from umap_lab.pages.lesson import LessonPage, entry_at
from umap_lab.pages.page import Outcome, Said, action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, joined
from umap_lab.pages.stage_page import Looking
from umap_lab.teaching.answers import as_answer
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
        progress = self.own_flow.progress().model_copy(update={"step": self.own_place})
        return {storage_key(self.flow.lesson): progress.model_dump_json()}

    def guide(self, scene: Scene) -> Part:
        flow, truth = self.flow, ""
        # Only someone who has committed to a prediction has earned the answer.
        if self.hold.revealed and flow.phase == "try" and "prediction" in flow.step.forms:
            truth = questions_of(flow.lesson, flow.place)["prediction"].truth
        return joined([super().guide(scene), render("classroom/held", truth=truth, phase=flow.phase)])


@dataclass(frozen=True, kw_only=True)
class Ballot(HeldStep):
    """The stage stands at the step's start, and only a vote touches the student's own flow."""

    behind: Flow
    cast: Answer | None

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

    def offered_scene(self) -> Scene:
        return replace(super().offered_scene(), locked=True)

    def guide(self, scene: Scene) -> Part:
        question = questions_of(self.flow.lesson, self.flow.place)["prediction"]
        return render("classroom/ballot", ballot=self, flow=self.flow, question=question)


def held_step(page: LessonPage, hold: Hold, student: Student) -> HeldStep:
    """The held step, laid over the student's page of the same lesson or over the hold before."""
    course = page.course
    own, own_place = (
        (page.own_flow, page.own_place) if isinstance(page, HeldStep) else (page.flow, page.flow.place)
    )
    there = own.go(hold.step)
    if hold.stage != "vote":
        looking = page.looking if page.flow.place == hold.step else Looking()
        return HeldStep(course=course, flow=there, hold=hold, own_place=own_place, looking=looking)
    cast = student.vote(hold.lesson, hold.step, hold.vote)
    start = Flow.begin(own.lesson, hold.step)
    return Ballot(course=course, flow=start, hold=hold, own_place=own_place, behind=there, cast=cast)


@action
def vote(page: Ballot, ballot: str, choice: int = -1, value: str = "") -> Outcome:
    """Vote for a choice, a number, or the points that are picked or lassoed now."""
    if ballot != page.name:
        raise InputError("The class has moved on to another question. Please look again.")
    flow = page.flow
    if flow.form == "choice":
        raw = entry_at(flow.step.predictions, choice).id
    else:
        raw = value if flow.form == "number" else as_answer(flow.lesson, flow.step, flow.settings)
    voted = page.behind.predict(raw)
    assert voted.record.prediction
    if page.cast and page.cast.raw == voted.record.prediction:
        return Outcome(page)
    cast = lesson_answer(flow.lesson, flow.place, "prediction", voted.record.prediction)
    cast = cast._replace(vote=page.hold.vote)
    return Outcome(replace(page, behind=voted, cast=cast), record=(Said("prediction"),))
