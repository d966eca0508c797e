"""A student at work. What the teacher shows lies over their own page, which waits untouched beneath it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from umap_lab.classroom.pacing import Hold
from umap_lab.classroom.records import Student, Work
from umap_lab.core.types import InputError
from umap_lab.lab.links import EXPLORE
from umap_lab.pages.classroom import links
from umap_lab.pages.classroom.hall import Hall
from umap_lab.pages.classroom.held import HeldStep, held_step
from umap_lab.pages.classroom.policy import HELD, answers_to_keep, perform_if_allowed, work_after
from umap_lab.pages.lesson import LessonPage, stored_flow
from umap_lab.pages.open_lab import open_lab
from umap_lab.pages.page import PLACE, Outcome, Page, action, action_of, perform
from umap_lab.pages.practice import Practice
from umap_lab.pages.screen import Screen
from umap_lab.pages.site import open_page, page_named
from umap_lab.pages.stage_page import StagePage
from umap_lab.pages.visitor import Refresh
from umap_lab.practice.drill import PRACTICE
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.templates import render

BAD_LINK = "This link does not work, so you are back at your own place."


class Desk:
    """Every change is saved before it is shown."""

    def __init__(self, hall: Hall, student: Student, fields: dict[str, str], wants_sent: bool) -> None:
        self.hall, self.course, self.room, self.student = hall, hall.course, hall.room, student
        self.refresh: Refresh | None = None  # This tab's, which need not hear of its own changes
        self.pace = self.room.pace  # As last followed
        self.held: HeldStep | None = None
        self.sent: Page | None = None  # The teacher's lab, while the student is in it
        with student.lock:
            # The stored progress as the page on top last knew it, and as the student's own page did
            self.progress = self.own_progress = student.work.progress
            try:
                self.greeting = self._begin(fields, wants_sent)
            except InputError as error:
                self._begin({}, wants_sent=False)
                self.greeting = f"{BAD_LINK} {error}"

    @property
    def page(self) -> Page:
        """The page on top."""
        return self.sent or self.held or self.own

    @property
    def moment(self) -> str:
        """A sent lab must not pass for the student's own, to which the browser would bring their upload."""
        if self.sent and self.pace.sent:
            return f"sent {self.pace.sent.id} {self.sent.moment.removeprefix(EXPLORE)}"
        return self.page.moment

    @property
    def is_behind(self) -> bool:
        """Whether the teacher has moved the class, or the student has moved on in another window."""
        pace = self.room.pace
        return (pace.hold, pace.sent) != (self.pace.hold, self.pace.sent) or self._has_moved_elsewhere()

    def act(self, name: str, arguments: Mapping[str, Any]) -> Outcome:
        with self.student.lock:
            seen = self.moment
            self.catch_up()
            if self.moment != seen:
                raise InputError("This page had moved on. Please look again.")
            if action_of(self, name):
                return perform(self, name, arguments)
            if self.sent and name == "send_piece":  # Their upload would go when the teacher's lab does.
                raise InputError("This is your teacher's lab. Choose Back to my work to open your own data.")
            outcome = perform_if_allowed(self.page, name, arguments)
            if self.sent:  # Playing with the teacher's lab changes nothing of the student's.
                self.sent = outcome.state
                return outcome
            self._save(outcome)
            if isinstance(outcome.state, HeldStep):
                self.held = outcome.state
            else:
                self.own = outcome.state
                self.own_progress = self.progress
        return outcome

    def catch_up(self) -> str:
        if not self.is_behind:
            return ""
        with self.student.lock:
            before, self.pace = self.pace, self.room.pace
            if self.pace.sent != before.sent:
                self.sent = self.open_sent()
            if self.pace.voting:
                self.sent = None
            return self._settle()

    def render(self) -> Screen:
        screen = self.page.render()
        heading = render(
            "classroom/student_heading",
            heading="From your teacher" if self.sent else screen.regions["heading"],
            student=self.student,
            shows_sent=self.sent is not None,
            sent=self.pace.sent,
        )
        return replace(screen, stored={} if self.sent else screen.stored).showing(heading=heading)

    @property
    def address(self) -> str:
        """A reload under a hold must lead back to the student's own page afterward."""
        if self.sent:
            return f"{self.sent.address}&{links.VIEW}={links.SENT}"
        return self.own.address

    def open_sent(self, own_edits: dict[str, str] | None = None) -> Page | None:
        sent = self.pace.sent
        if sent and own_edits:
            return open_lab(self.course, {}, own_edits).state
        return self.hall.lab_of(sent) if sent else None

    def _begin(self, fields: dict[str, str], wants_sent: bool) -> str:
        sent, hold = self.pace.sent, self.pace.hold
        is_unseen = sent is not None and sent.id != self.student.work.seen
        if wants_sent or is_unseen:
            keeps_edits = wants_sent and not is_unseen and fields.get("lesson") == EXPLORE and len(fields) > 1
            self.sent = self.open_sent(fields if keeps_edits else None)
        own_fields = {} if wants_sent else fields
        name = page_named(self.course, self._stored(), own_fields)
        opened = self._open_own({**own_fields, "lesson": name})
        if not hold:
            return self._settle(opened) or opened.notice
        asks_for_another = bool(own_fields) and name not in (hold.lesson, self._stored().get(PLACE))
        return self._settle() or (HELD if asks_for_another else "")

    def _stored(self) -> dict[str, str]:
        """A store of format 1 names the student's own page in their spot alone."""
        work = self.student.work
        return {PLACE: work.spot.page, **work.progress}

    def _open_own(self, fields: dict[str, str]) -> Outcome:
        if fields["lesson"] == PRACTICE:
            fields = {**fields, "seed": self.student.seed}
        opened = open_page(self.course, self._stored(), fields)
        if isinstance(opened.state, Practice):
            opened = replace(opened, state=replace(opened.state, seed_is_fixed=True))
        self.own, self.own_name = opened.state, fields["lesson"]
        self.own_progress = self.student.work.progress
        return opened

    def _settle(self, opened: Outcome | None = None) -> str:
        """Bring the page on top up to date, and note where the student now is."""
        hold = self.pace.hold
        if not hold and self._differs(self.own, self.own_progress):
            looking = self.own.looking if isinstance(self.own, StagePage) else None
            self._open_own({"lesson": self.own_name})
            if looking and isinstance(self.own, StagePage):
                self.own = replace(self.own, looking=looking)
        self.held = self._held_at(hold) if hold else None
        self.progress = self.student.work.progress
        try:
            self._save(opened or Outcome(self.held or self.own))
        except InputError as error:  # They can still look.
            return str(error)
        self.own_progress = self.own_progress if self.held else self.progress
        return ""

    def _held_at(self, hold: Hold) -> HeldStep:
        lesson, page = self.course[hold.lesson], self.held or self.own
        # A hold reaches a whole hall at once, and reading a flow from the store is most of its cost.
        if not isinstance(page, LessonPage) or page.flow.lesson is not lesson or self._has_moved_elsewhere():
            flow = stored_flow(lesson, self.student.work.progress) or Flow.begin(lesson)
            page = LessonPage(course=self.course, flow=flow)
        return held_step(page, hold, self.student)

    def _save(self, outcome: Outcome) -> None:
        before: Work = self.student.work
        work = work_after(before, outcome)
        if self.sent and self.pace.sent:
            work = work.model_copy(update={"seen": self.pace.sent.id})
        answers = answers_to_keep(outcome)
        for answer in answers:
            self.room.save(self.student, work, answer)
        if not answers and work != before:
            self.room.save(self.student, work)
        if self.student.work is not before:
            self.room.refresh(self.student, but=self.refresh)
        self.progress = self.student.work.progress

    def _has_moved_elsewhere(self) -> bool:
        return self._differs(self.held or self.own, self.progress)

    def _differs(self, page: Page, known: Mapping[str, str]) -> bool:
        """Whether the stored progress of this page is no longer what it was."""
        stored = self.student.work.progress
        if stored is known:
            return False
        return any(stored.get(key) != known.get(key) for key in page.progress().keys() - {PLACE})


@action
def show_sent(desk: Desk, shown: bool) -> Outcome:
    """Go to the lab that the teacher has sent, or back to one's own work."""
    desk.sent = desk.open_sent() if shown and not desk.pace.voting else None
    return Outcome(desk.page)
