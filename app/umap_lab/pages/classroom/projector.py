"""The view for the wall: how to join, and the vote. It has no actions, no names and no secret."""

from umap_lab.classroom.codes import spaced
from umap_lab.classroom.pacing import Hold
from umap_lab.classroom.questions import explanation_question, prediction_question
from umap_lab.classroom.summaries import Spread, first_answers, spread, votes
from umap_lab.pages.classroom.live import ClassPage, qr_code
from umap_lab.pages.screen import Screen
from umap_lab.teaching.templates import render


class Projector(ClassPage):
    def render(self) -> Screen:
        room, pace, link = self.room, self.room.pace, self.join_links[0]
        page = render(
            "classroom/projector",
            room=room,
            hold=pace.hold,
            spread=pace.hold and self._spread(pace.hold),
            counted=pace.bars or not pace.voting,
            shared=self.shared,
            address=link.partition("?")[0].removeprefix("http://").rstrip("/"),
            code=spaced(room.info.code),
            qr=qr_code(link),
        )
        return Screen(f"Projector · {room.info.name}").showing(page=page)

    def _spread(self, hold: Hold) -> Spread:
        lesson, students = self.course[hold.lesson], self.room.students.values()
        if why := hold.stage == "explained" and explanation_question(lesson, hold.step):
            return spread(why, {"First": first_answers(why, students)})
        question = prediction_question(lesson, hold.step)
        return spread(question, votes(question, students, hold.vote), hold.revealed)
