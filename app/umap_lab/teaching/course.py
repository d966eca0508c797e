"""Lessons that are ready to run, and the course that they make."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from importlib.resources import files as package_files
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache, cached
from propcache import cached_property

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset
from umap_lab.data.notation import listed
from umap_lab.lab.settings import Settings
from umap_lab.teaching import reading
from umap_lab.teaching.files import Files, gather, image_address
from umap_lab.teaching.lesson import FREE, LessonFile, Step
from umap_lab.teaching.mistakes import Mistakes
from umap_lab.teaching.parsing import read_keys, read_toml

BUILT_IN = Path(str(package_files("umap_lab.lessons")))
RESERVED = ("explore", "practice", "lessons", "homework")  # Pages that are no lesson files
REMEMBERED = 256  # verdicts and solutions of one lesson

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    path: Path  # For messages
    files: Files
    file: LessonFile
    datasets: tuple[Dataset, ...]
    report: tuple[str, ...]  # How its table files were read, for its author
    runs: dict[str, Settings]
    steps: dict[str, Step]  # In order: then the transfer check, and free exploration last

    @cached_property
    def experiments(self) -> dict[str, Step]:
        """The steps that can be finished."""
        return {name: step for name, step in self.steps.items() if name != FREE}

    @property
    def slow(self) -> bool:
        """Whether any of its runs takes long enough to notice."""
        return not all(run.dataset.hand_sized for run in self.runs.values())

    def is_transfer(self, step: str) -> bool:
        return self.file.transfer is not None and step == self.file.transfer.id

    def heading(self, step: str) -> str:
        if step == FREE:
            return "Free exploration"
        if self.is_transfer(step):
            return "Transfer check"
        number = list(self.steps).index(step) + 1
        if all(other.question for other in self.file.steps):
            return f"Experiment {number} of {len(self.file.steps)}"
        return f"Step {number} of {len(self.experiments)}"

    def image(self, name: str) -> str:
        return self.remember(("image", name), lambda: image_address(name, self.files))

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Compute a result once for all learners. It is kept on the lesson, and goes with it."""
        return self._results(key, compute)

    @cached_property
    def _results(self) -> Callable[[Hashable, Callable[[], Any]], Any]:
        @cached(LRUCache(REMEMBERED), key=lambda key, compute: key, lock=Lock())
        def result(key: Hashable, compute: Callable[[], Any]) -> Any:
            return compute()

        return result


Course = dict[str, Lesson]


def lesson_paths(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".toml")
    if not paths and not folder.is_file():
        renamed = [f" Rename {path.name} so that it ends in .toml." for path in folder.glob("*.toml.*")]
        raise InputError(f"{folder} is no folder with lesson files (*.toml) in it.{''.join(renamed[:1])}")
    return paths or [folder]


def load_course(own: Path | None = None) -> Course:
    """A teacher's own lessons, then the built-in ones that they do not replace."""
    course: Course = {}
    for folder in filter(None, (own, BUILT_IN)):
        for lesson in sorted(map(load_lesson, lesson_paths(folder)), key=lambda lesson: lesson.file.order):
            course.setdefault(lesson.id, lesson)
    return course


def home_of(course: Course, lesson_id: str, step: str) -> str:
    """The lesson that holds a step today. It is another one if the step's lesson has been split."""
    if lesson_id in course and step in course[lesson_id].steps:
        return lesson_id
    heirs = (other for other in course.values() if lesson_id in other.file.split_from)
    return next((heir.id for heir in heirs if step in heir.experiments), lesson_id)


def load_lesson(path: Path) -> Lesson:
    mistakes = Mistakes()
    return _whole(draft_at(path, mistakes), path, mistakes)


def read_lesson(lesson_id: str, files: Files) -> Lesson:
    """A lesson from its bundled files, as `Lesson.files` gives them. No disk is read."""
    mistakes, path = Mistakes(), Path(f"{lesson_id}.toml")
    return _whole(draft(lesson_id, files, path, mistakes), path, mistakes)


def draft_at(path: Path, mistakes: Mistakes) -> Lesson | None:
    with mistakes.at(""):
        return draft(path.stem, gather(path), path, mistakes)
    return None


def draft(lesson_id: str, files: Files, path: Path, mistakes: Mistakes) -> Lesson | None:
    """As much of a lesson as can be read, with its mistakes noted, so that an audit can find the rest."""
    if lesson_id in RESERVED or not re.fullmatch(r"[\w .-]{1,60}", lesson_id):
        mistakes.add(f"Rename the file: use letters, digits and hyphens, and none of {listed(RESERVED)}.")
    file = None
    with mistakes.at(""):
        file = read_keys(read_toml(files.get(f"{lesson_id}.toml", b"")), mistakes)
    if file is None:
        return None
    datasets, report = reading.datasets(file, files, mistakes)
    runs = reading.runs(file, datasets, mistakes)
    steps = reading.steps(file, runs, files, mistakes)
    return Lesson(lesson_id, path, files, file, datasets, report, runs, steps)


def _whole(lesson: Lesson | None, path: Path, mistakes: Mistakes) -> Lesson:
    if lesson is None or mistakes.found:
        raise InputError("\n".join(mistakes.lines(path)))
    return lesson
