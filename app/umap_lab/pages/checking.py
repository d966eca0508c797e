"""The audit of lesson files, with the part of it that needs to know the views."""

from collections.abc import Iterator
from pathlib import Path

from umap_lab.core.types import InputError
from umap_lab.pages.scene import Scene
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.audit import audit
from umap_lab.teaching.course import BUILT_IN, RESERVED, Course, Lesson, draft_at, lesson_paths, load_course
from umap_lab.teaching.mistakes import Mistakes, check_name
from umap_lab.teaching.reading import placed_steps


def problems_of(paths: list[Path]) -> Iterator[tuple[Path, list[str]]]:
    """Each file with all of its mistakes."""
    for path in paths:
        mistakes = Mistakes()
        if lesson := draft_at(path, mistakes):
            audit(lesson, VIEWS, mistakes)
            _check_views_are_shown(lesson, mistakes)
            _check_links(lesson, mistakes)
        yield path, mistakes.lines(path)


def checked_course(own: Path | None) -> Course:
    """A teacher hears of a mistake in a lesson now, not from the class."""
    problems = [line for _, lines in problems_of(lesson_paths(own) if own else []) for line in lines]
    if problems:
        raise InputError("\n".join(problems))
    return load_course(own)


def _check_views_are_shown(lesson: Lesson, mistakes: Mistakes) -> None:
    """The page leaves out a view that does not suit the data, which would puzzle the author."""
    steps, runs = lesson.steps.values(), lesson.runs
    beside = tuple(
        (other.run, runs[other.run]) for step in steps for other in step.beside if other.run in runs
    )
    scenes = [Scene(run, beside=beside) for run in runs.values()]
    scenes += [Scene(scene.settings.replaced(selection=(0,)), beside=beside) for scene in scenes]
    for name in dict.fromkeys(name for step in steps for name in (*step.views, *step.tabs, step.inset)):
        if name in VIEWS and not mistakes.broken and not any(map(VIEWS[name].suits, scenes)):
            mistakes.add(f"The view {name} suits none of the runs, so it would never be shown.")


def _check_links(lesson: Lesson, mistakes: Mistakes) -> None:
    known = [
        *RESERVED,
        *(path.stem for folder in (lesson.path.parent, BUILT_IN) for path in lesson_paths(folder)),
    ]
    for place, step in placed_steps(lesson.file):
        for number, button in enumerate(step.buttons, 1):
            if button.lesson:
                with mistakes.at(f"{place}.buttons[{number}]"):
                    check_name("lesson", button.lesson, known)
