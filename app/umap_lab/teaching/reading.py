"""Turns a lesson's keys into data sets, runs and steps. What is wrong is noted and left out."""

from collections.abc import Iterator
from itertools import combinations

from umap_lab.core.types import InputError
from umap_lab.data import catalogue
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.lab import needs
from umap_lab.lab.settings import SETTINGS, Settings
from umap_lab.teaching.files import Files, image_address, read_dataset
from umap_lab.teaching.lesson import FREE, Changes, FreeExploration, Layout, LessonFile, Step, TableFile
from umap_lab.teaching.mistakes import Mistakes, check_name
from umap_lab.teaching.parsing import STAND_IN

RIVAL_KEYS = [  # A step may have only one of each pair.
    *combinations(("predictions", "forecast", "pick", "lasso"), 2),
    ("goal", "until"),
    ("explanations", "write"),
]


def datasets(
    file: LessonFile, files: Files, mistakes: Mistakes
) -> tuple[tuple[Dataset, ...], tuple[str, ...]]:
    """The lesson's own data sets, and a report of how their tables were read."""
    made: dict[str, Dataset] = {}
    report: list[str] = []
    for name, entry in file.data.items():
        with mistakes.at(f"data.{name}"):
            if name in (*catalogue.LABELS, OWN):
                raise InputError("A built-in data set has this name. Choose another.")
            if isinstance(entry, TableFile):
                made[name], lines = read_dataset(name, entry, files)
                report += lines
            else:
                made[name] = entry.make(name)
    mistakes.broken |= file.data.keys() - made.keys()
    return tuple(made.values()), tuple(report)


def runs(file: LessonFile, own_data: tuple[Dataset, ...], mistakes: Mistakes) -> dict[str, Settings]:
    made: dict[str, Settings] = {}
    for name, table in file.runs.items():
        with mistakes.at(f"runs.{name}"):
            if name == "now" or not name.isidentifier():
                raise InputError("A run's name has letters, digits and underscores only, and is not `now`.")
            made[name] = _run(table, made, own_data)
        if name not in made:
            mistakes.broken.add(name)
    if file.picture:
        with mistakes.at("picture"):
            check_name("run", file.picture, made)
    return made


def steps(file: LessonFile, runs: dict[str, Settings], files: Files, mistakes: Mistakes) -> dict[str, Step]:
    made: dict[str, Step] = {}
    if mistakes.found:
        mistakes.broken.add(STAND_IN)
    for place, given in placed_steps(file):
        if place == FREE and not file.free and given.start not in runs:
            continue  # It starts where the first step does, and that mistake is noted.
        step = _inherit(given, file)
        with mistakes.at(place):
            if step.id in made or (step.id == FREE) != (place == FREE):
                raise InputError(f"Each step needs an id of its own, and only [free] has the id {FREE}.")
            for gap in _gaps(step):
                mistakes.add(gap)
            _check_names(step, runs, files, mistakes)
            if step.start in runs:
                made[step.id] = _with_known_settings(step)
    return made


def placed_steps(file: LessonFile) -> list[tuple[str, Step]]:
    """Each step as written, with its place in the file."""
    heading = "experiments" if file.format == 1 else "steps"
    placed = [(f"{heading}[{number}]", step) for number, step in enumerate(file.steps, 1)]
    if file.transfer:
        placed.append(("transfer", file.transfer))
    return [*placed, (FREE, file.free or FreeExploration(start=file.steps[0].start))]


def _run(table: Changes, earlier: dict[str, Settings], own_data: tuple[Dataset, ...]) -> Settings:
    changes = dict(table)
    if (parent := changes.pop("from", None)) is None:
        return Settings().edited_to_suit(changes, own_data)
    check_name("earlier run", str(parent), earlier)
    base = earlier[str(parent)]
    if needs.FULL_PAIR(base) and not changes.keys() & {"solver", "method"}:
        changes.setdefault("iterations", base["iterations"])  # A run keeps all that it does not name.
    return base.edited(changes, datasets=own_data)


def _inherit(step: Step, file: LessonFile) -> Step:
    inherited = {key: getattr(file, key) for key in Layout.model_fields if key not in step.model_fields_set}
    return step.model_copy(update=inherited | {"allowed": file.allowed | step.allowed})


def _with_known_settings(step: Step) -> Step:
    controls = [name for name in step.controls if name in SETTINGS]
    allowed = {name: values for name, values in step.allowed.items() if name in SETTINGS}
    return step.model_copy(update={"controls": controls, "allowed": allowed})


def _gaps(step: Step) -> Iterator[str]:
    """Keys that need, or rule out, one another."""
    forms = step.forms
    for first, second in RIVAL_KEYS:
        if getattr(step, first) and getattr(step, second):
            yield f"Give either `{first}` or `{second}`, not both."
    if step.id == FREE:
        if forms:
            yield "Free exploration asks for no answer."
        return
    if ("prediction" in forms) != bool(step.question):
        yield "A `question` and its `predictions` or `forecast` go together."
    if ("attempt" in forms) != bool(step.task):
        yield "A `task` and its `goal`, `until`, `pick` or `lasso` go together."
    if not forms and not step.text:
        yield "A step that asks nothing needs a `text`."
    if step.target and not (step.target.is_named or step.target.claim):
        yield "Say which points are right, with `points`, `labels`, `where` or a `claim`."
    for choices in (step.predictions, step.explanations):
        if len(choices) == 1 or len({choice.id for choice in choices}) < len(choices):
            yield "A question needs two or more choices, each with an id of its own."


def _check_names(step: Step, runs: dict[str, Settings], files: Files, mistakes: Mistakes) -> None:
    named_runs = [("start", step.start), ("goal", step.goal), ("solution", step.solution)]
    named_runs += [("beside", other.run) for other in step.beside]
    named_runs += [("buttons", button.run) for button in step.buttons]
    for key, run in named_runs:
        if run is not None:
            with mistakes.at(key):
                check_name("run", run, runs)
    for key, names in (("controls", step.controls), ("allowed", step.allowed)):
        for name in names:
            with mistakes.at(key):
                check_name("setting", name, SETTINGS)
    if step.image:
        with mistakes.at("image"):
            image_address(step.image.file, files)
