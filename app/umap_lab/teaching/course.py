"""Read lesson files into lessons that are ready to run."""

import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from propcache import cached_property
from pydantic import ValidationError

from umap_lab.core.types import InputError
from umap_lab.data import catalogue
from umap_lab.data.dataset import Dataset
from umap_lab.data.notation import listed, quoted
from umap_lab.data.table import OWN, Choices, read_file
from umap_lab.lab.allowed import Allowed, Options
from umap_lab.lab.settings import FIELDS, Settings
from umap_lab.teaching.lesson import (
    FREE,
    Experiment,
    FreeExploration,
    Layout,
    LessonFile,
    Span,
    Step,
    TableFile,
)
from umap_lab.teaching.mistakes import explain_keys, explain_syntax, in_lesson_keys

BUILT_IN = Path(str(files("umap_lab.lessons")))
RESERVED = ("explore", "practice", "lessons")  # Pages that are no lesson files
RESERVED_DATA = (*catalogue.LABELS, OWN)

SomeStep = TypeVar("SomeStep", bound=Step)


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    path: Path
    file: LessonFile
    datasets: tuple[Dataset, ...]
    report: tuple[str, ...]  # How its table files were read, for its author
    runs: dict[str, Settings]
    experiments: dict[str, Experiment]  # In order, with the transfer check last
    free: FreeExploration

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {**self.experiments, FREE: self.free}

    @property
    def slow(self) -> bool:
        """Whether any of its runs takes long enough to notice."""
        return not all(run.dataset.hand_sized for run in self.runs.values())

    def is_transfer(self, step: str) -> bool:
        return self.file.transfer is not None and step == self.file.transfer.id

    def place_of(self, step: str) -> str:
        """Where a step stands in the file."""
        if step == FREE or self.is_transfer(step):
            return FREE if step == FREE else "transfer"
        return f"experiments[{list(self.experiments).index(step) + 1}]"

    def heading(self, step: str) -> str:
        if step == FREE or self.is_transfer(step):
            return "Free exploration" if step == FREE else "Transfer check"
        return f"Experiment {list(self.experiments).index(step) + 1} of {len(self.file.experiments)}"


Course = dict[str, Lesson]


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a place before the message of any mistake found there."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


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


def load_lesson(path: Path) -> Lesson:
    with at(path):
        if path.stem in RESERVED or not re.fullmatch(r"[\w .-]{1,60}", path.stem):
            raise InputError(
                f"Rename the file: use letters, digits and hyphens, and none of {listed(RESERVED)}."
            )
        file = _parse(path)
        read = list(_datasets(file, path.parent))
        datasets, report = tuple(data for data, _ in read), tuple(chain(*(lines for _, lines in read)))
        runs = _runs(file.runs, Settings(shelf=datasets))
        steps = [_inherit(step, file) for step in (*file.experiments, file.transfer) if step]
        if len({FREE, *(step.id for step in steps)}) <= len(steps):
            raise InputError(f"experiments: Each needs an id of its own, other than {FREE}.")
        free = _inherit(file.free or FreeExploration(start=steps[0].start), file)
        lesson = Lesson(
            path.stem, path, file, datasets, report, runs, {step.id: step for step in steps}, free
        )
        for name, step in lesson.steps.items():
            with at(lesson.place_of(name)):
                _check_names(lesson, step)
        return lesson


def limits_of(step: Step, settings: Settings) -> dict[str, Allowed]:
    """How a step narrows its controls."""
    limits: dict[str, Allowed] = {}
    for name, given in step.allowed.items():
        if isinstance(given, Span):
            limits[name] = given.as_range()
        else:
            allowed = settings.allowed(name)
            labels = allowed.labels if isinstance(allowed, Options) else {}
            limits[name] = Options({value: labels.get(value, str(value)) for value in given})
    return limits


def check_name(kind: str, name: str, known: Mapping[str, object]) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, list(known), n=1)
        advice = f"Did you mean {close[0]}?" if close else f"Choose from {listed(list(known), 30, 'or')}."
        raise InputError(f"Unknown {kind} {quoted(name)}. {advice}")


def _parse(path: Path) -> LessonFile:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return LessonFile.model_validate(tomllib.loads(text))
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8 text. Save it with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(explain_syntax(error, text)) from None
    except (OSError, RecursionError) as error:
        raise InputError(f"The file cannot be read as TOML: {error}") from None
    except ValidationError as error:
        raise InputError(explain_keys(error)) from None


def _datasets(file: LessonFile, folder: Path) -> Iterator[tuple[Dataset, list[str]]]:
    for name, entry in file.data.items():
        with at(f"data.{name}"):
            if name in RESERVED_DATA:
                raise InputError("A built-in data set has this name. Choose another.")
            yield _from_table(name, entry, folder) if isinstance(entry, TableFile) else (entry.make(name), [])


def _from_table(name: str, entry: TableFile, folder: Path) -> tuple[Dataset, list[str]]:
    choices = Choices(
        entry.id_column,
        entry.label_column,
        tuple(entry.ignore),
        tuple(entry.feature_columns),
        entry.drop_missing,
        entry.decimal,
        entry.header,
    )
    try:
        reading = read_file(folder / entry.file, choices)
    except InputError as error:
        raise InputError(in_lesson_keys(str(error))) from None
    dataset = replace(reading.dataset, name=name, label=entry.label, note=entry.note)
    return dataset, [f"{entry.file}: {line}" for line in reading.report]


def _runs(tables: dict[str, dict[str, Any]], defaults: Settings) -> dict[str, Settings]:
    runs: dict[str, Settings] = {}
    for name, table in tables.items():
        with at(f"runs.{name}"):
            if name == "now" or not name.isidentifier():
                raise InputError("A run's name has letters, digits and underscores only, and is not `now`.")
            changes = {
                key: ("yes" if value else "no") if isinstance(value, bool) else value
                for key, value in table.items()
            }
            if (parent := changes.pop("from", None)) is None:
                runs[name] = defaults.opened(changes)
            else:
                check_name("earlier run", str(parent), runs)
                base = runs[parent]
                # A run keeps all that it does not name, its step too.
                kept = (
                    {"iterations": base.iterations}
                    if base.solver == "full-pair" and "solver" not in changes
                    else {}
                )
                runs[name] = base.edited(kept | changes)
    return runs


def _inherit(step: SomeStep, file: LessonFile) -> SomeStep:
    inherited = {key: getattr(file, key) for key in Layout.model_fields if key not in step.model_fields_set}
    return step.model_copy(update=inherited | {"allowed": file.allowed | step.allowed})


def _check_names(lesson: Lesson, step: Step) -> None:
    goal = step.goal if isinstance(step, Experiment) else None
    for key, names, known in (
        ("start", [step.start], lesson.runs),
        ("goal", [goal] if goal else [], lesson.runs),
        ("beside", step.beside, lesson.runs),
        ("controls", step.controls, FIELDS),
        ("allowed", step.allowed, FIELDS),
    ):
        for name in names:
            with at(key):
                check_name("setting" if known is FIELDS else "run", name, known)
