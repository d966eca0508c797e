"""The one policy of a class: what a hold allows, and what the class keeps of a student's page."""

from collections.abc import Mapping
from typing import Any

from umap_lab.classroom.answers import exercise_step
from umap_lab.classroom.records import Answer, Spot, Work
from umap_lab.core.types import InputError
from umap_lab.lab.links import EXPLORE, Link
from umap_lab.pages.classroom.held import Ballot, HeldStep
from umap_lab.pages.lesson import LessonPage
from umap_lab.pages.open_lab import OpenLab
from umap_lab.pages.page import Outcome, Page, perform
from umap_lab.pages.practice import Practice
from umap_lab.pages.recording import answers_in
from umap_lab.practice.drill import PRACTICE

HELD = "Your teacher is keeping the class together at this step."
LOCKED = "The controls open once your teacher closes the vote."
ONLY_LOOKING = (
    *("pick", "select", "point_at", "select_label", "clear_selection", "find_row", "enlarge", "save_plot"),
    *("show_numbers", "show_tab", "show_decimals", "choose", "back"),
)
MOVING_ON = ("start_over", "step_through")


def perform_if_allowed(page: Page, name: str, arguments: Mapping[str, Any]) -> Outcome:
    """A held student stays at the step. Until the vote closes they may look, but try nothing."""
    if isinstance(page, HeldStep) and name in MOVING_ON:
        raise InputError(HELD)
    if isinstance(page, Ballot):
        inspects = name == "edit" and arguments.get("name") == "point"
        if not (name == "vote" or name in ONLY_LOOKING or inspects):
            raise InputError(LOCKED)
    outcome = perform(page, name, arguments)
    after = outcome.state
    if isinstance(after, HeldStep) and after.flow.place != after.hold.step:
        raise InputError(HELD)
    if isinstance(after, Ballot) and _looks_ahead(after):
        raise InputError(LOCKED)
    return outcome


def _looks_ahead(ballot: Ballot) -> bool:
    """Whether an open card is about a later iteration, and so would show the outcome."""
    return any(
        ref.step is not None and ref.step > ballot.settings["iterations"] for ref in ballot.looking.trail
    )


def answers_to_keep(outcome: Outcome) -> list[Answer]:
    page = outcome.state
    if isinstance(page, Ballot):
        return [page.cast] if page.cast and outcome.record else []
    return answers_in(outcome)


def work_after(work: Work, outcome: Outcome) -> Work:
    """A student's stored work, brought up to date with their page."""
    page = outcome.state
    changes: dict[str, object] = {"progress": {**work.progress, **outcome.set_aside, **page.progress()}}
    if isinstance(page, OpenLab):
        changes |= {"spot": Spot(page=EXPLORE), "settings": page.link}
    elif isinstance(page, Practice):
        phase = "solve" if page.drill.is_open else "done"
        step = exercise_step(page.drill.kind.id, page.drill.work.round)
        changes |= {"spot": Spot(page=PRACTICE, step=step, phase=phase), "settings": ""}
    elif isinstance(page, LessonPage):
        flow, lesson = page.flow, page.flow.lesson.id
        has_voted = isinstance(page, Ballot) and page.cast is not None
        finished = {(lesson, step) for step, record in flow.records.items() if record.finished}
        changes |= {
            "spot": Spot(page=lesson, step=flow.place, phase="voted" if has_voted else flow.phase),
            "settings": Link(flow.settings).query(),
            "finished": work.finished | finished,
        }
    return work.model_copy(update=changes)
