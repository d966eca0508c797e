"""Everyone's picks, lassos or dragged points, drawn together on the step's plots."""

from collections.abc import Mapping
from functools import lru_cache

from umap_lab.classroom.limits import MOST_STUDENTS
from umap_lab.classroom.questions import Question
from umap_lab.classroom.records import Answer
from umap_lab.core.types import Floats, InputError
from umap_lab.figures.answers import with_lassos, with_layouts, with_picks
from umap_lab.figures.drawing import Drawing
from umap_lab.figures.source import source_coordinates
from umap_lab.lab.snapshot import Snapshot
from umap_lab.teaching.answers import Verdict, judge
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.lesson import Part


def with_answers(
    plots: Mapping[str, Drawing], lesson: Lesson, question: Question, answers: list[Answer]
) -> dict[str, Drawing]:
    """Those of the plots that can show these answers, with the answers on them."""
    if question.form not in ("pick", "lasso", "drag"):
        return {}
    judged = (_judged(lesson, question.step, question.part, answer.raw) for answer in answers)
    verdicts = [verdict for verdict in judged if verdict]
    if not verdicts:
        return {}
    if question.form == "drag":
        name = lesson.steps[question.step].drag
        if name is None or name not in plots:
            return {}
        layouts = (_places(verdict, name) for verdict in verdicts)
        return {name: with_layouts(plots[name], layouts, align=name == "map")}
    draw = with_picks if question.form == "pick" else with_lassos
    chosen = [verdict.rows for verdict in verdicts]
    return {name: draw(drawing, chosen) for name, drawing in plots.items() if drawing.rows_of}


@lru_cache(maxsize=2 * MOST_STUDENTS)
def _judged(lesson: Lesson, step: str, part: Part, raw: str) -> Verdict | None:
    """The wall is drawn again with every answer, and a lesson remembers fewer verdicts than a hall gives."""
    try:
        return judge(lesson, step, part, raw)
    except InputError:  # The lesson has changed since.
        return None


def _places(verdict: Verdict, plot: str) -> Floats:
    assert verdict.settings
    snapshot = Snapshot(verdict.settings)
    return snapshot.positions if plot == "map" else source_coordinates(snapshot)[:, :2]
