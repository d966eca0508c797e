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
) -> Mapping[str, Drawing]:
    if question.form not in ("pick", "lasso", "drag"):
        return plots
    part: Part = "prediction" if question.kind == "prediction" else "attempt"
    verdicts = [
        verdict for answer in answers if (verdict := _judged(lesson, question.step, part, answer.raw))
    ]
    dragged = lesson.steps[question.step].drag

    def drawn(name: str, drawing: Drawing) -> Drawing:
        if not verdicts or not drawing.rows_of:
            return drawing
        if question.form == "pick":
            return with_picks(drawing, [verdict.rows for verdict in verdicts])
        if question.form == "lasso":
            return with_lassos(drawing, [verdict.rows for verdict in verdicts])
        if name != dragged:
            return drawing
        return with_layouts(drawing, (_places(verdict, name) for verdict in verdicts), align=name == "map")

    return {name: drawn(name, drawing) for name, drawing in plots.items()}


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
