"""Replays a lesson through the real flow, and notes every mistake with its place."""

import re
from collections.abc import Collection, Iterator

from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted
from umap_lab.lab.quantities import QUANTITIES, WHOLES
from umap_lab.lab.settings import Settings, applies
from umap_lab.teaching.changes import pressed
from umap_lab.teaching.claims import QUOTATION, Evidence
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.groups import rows_of
from umap_lab.teaching.lesson import Choice, Step
from umap_lab.teaching.mistakes import Mistakes, check_name
from umap_lab.teaching.prose import prose
from umap_lab.teaching.reading import placed_steps
from umap_lab.teaching.solving import after, right_moves

OTHER_SEEDS = 3  # A claim about a seeded fit must hold for these too.
PLAIN_TEXTS = ("text", "question", "task", "hint", "nudge", "why", "write", "takeaway", "next")


def audit(lesson: Lesson, views: Collection[str], mistakes: Mistakes | None = None) -> list[str]:
    """The lesson's mistakes, after those that were noted while it was read."""
    mistakes = mistakes or Mistakes()
    worlds = _reseeded(lesson)
    for place, written in placed_steps(lesson.file):
        if written.id not in lesson.steps:
            continue
        flow = Flow.begin(lesson, written.id)
        with mistakes.at(place):
            _check_screen(flow, views, mistakes)
            _check_quantities(flow, mistakes)
            _check_questions(flow, worlds, mistakes)
            _check_texts(flow, mistakes)
            if not mistakes.concern(place) and mistakes.broken.isdisjoint(_runs_to_reach(flow.step)):
                _replay(flow, mistakes)
    return mistakes.lines(lesson.path)


def _runs_to_reach(step: Step) -> set[str | None]:
    return {step.goal, step.solution, *(button.run for button in step.buttons)}


def _reseeded(lesson: Lesson) -> dict[str, Evidence]:
    """The lesson's runs, and the same with other seeds, by the words that name each case."""
    worlds = {"": Evidence(lesson.runs)}
    if any(applies(run, "seed") for run in lesson.runs.values()):
        for shift in range(100, 100 * OTHER_SEEDS + 1, 100):
            runs = {name: _with_seed_raised(run, shift) for name, run in lesson.runs.items()}
            worlds[f" with every seed raised by {shift}"] = Evidence(runs)
    return worlds


def _with_seed_raised(run: Settings, shift: int) -> Settings:
    return run.replaced(seed=(run["seed"] + shift) % 2**32) if applies(run, "seed") else run


def _check_screen(flow: Flow, views: Collection[str], mistakes: Mistakes) -> None:
    step = flow.step
    for key, names in (("views", step.views), ("tabs", step.tabs), ("inset", filter(None, [step.inset]))):
        for name in names:
            with mistakes.at(key):
                check_name("view", name, views)
    if not step.views and not step.image:
        mistakes.add("There is nothing to look at. Give it `views` or an `image`.")
    for control in flow.limits.keys() & step.controls:
        with mistakes.at(f"allowed.{control}"):
            _check_limit(flow, control)
    for number, button in enumerate(step.buttons, 1):
        if button.run is None or button.run in flow.lesson.runs:
            with mistakes.at(f"buttons[{number}]"):
                pressed(flow.lesson, step, flow.settings, button)
    for point in step.movable:
        with mistakes.at("movable"):
            flow.settings.dataset.row(point)


def _check_limit(flow: Flow, control: str) -> None:
    limit = flow.limits[control]
    values = limit.values()
    for value in values if len(values) < 30 else (values[0], values[-1]):
        flow.settings.edited({control: value}, datasets=flow.lesson.datasets)
    if (start := flow.settings[control]) is not None and start not in limit:
        raise InputError(f"The step starts at {start}, which its control does not allow.")


def _check_quantities(flow: Flow, mistakes: Mistakes) -> None:
    step, evidence = flow.step, flow.evidence
    named = [("card", step.card)] if step.card else []
    named += [("readouts", name) for name in step.readouts]
    named += [("watch", name) for name in step.watch if name not in WHOLES]
    named += [("hide", name) for name in step.hide if name not in QUANTITIES]
    for key, name in named:
        with mistakes.at(key):
            evidence.resolve("now", name)
    for comparison in step.until:
        with mistakes.at("until"):
            evidence.holds([comparison])
    if step.meter:
        with mistakes.at("meter"):
            evidence.resolve("now", step.meter.quantity)
            evidence.value(step.meter.full or 0)


def _check_questions(flow: Flow, worlds: dict[str, Evidence], mistakes: Mistakes) -> None:
    step, evidence = flow.step, worlds[""]
    for key, choices in (("predictions", step.predictions), ("explanations", step.explanations)):
        with mistakes.at(key):
            _check_choices(choices, worlds, mistakes)
    if forecast := step.forecast:
        with mistakes.at("forecast"):
            evidence.number(forecast.quantity)
            truth = evidence.value(forecast.quantity)
            for number, slip in enumerate(forecast.slips, 1):
                with mistakes.at(f"slips[{number}]"):
                    if abs(evidence.value(slip.value) - truth) <= forecast.tolerance:
                        raise InputError(f"The slip {slip.value} counts as right.")
    if target := step.target:
        for group in (target, *target.slips):
            with mistakes.at(step.target_key):
                if not len(rows_of(group, flow.evidence.snapshot("now").dataset)):
                    raise InputError("No point fits all of `points`, `labels` and `where`.")
        if step.lasso and not target.is_named:
            mistakes.add("A lasso needs `points`, `labels` or `where`, to show that it can be drawn.")
        if step.pick:
            with mistakes.at("pick.claim"):
                flow.evidence.holds(target.claim)


def _check_choices(choices: list[Choice], worlds: dict[str, Evidence], mistakes: Mistakes) -> None:
    readable = []
    for choice in choices:
        with mistakes.at(choice.id):
            readable.append(worlds[""].is_right(choice))
    if not choices or len(readable) < len(choices):
        return
    if not any(choice.claim or choice.right for choice in choices):
        raise InputError("No choice can be right. Give each a `claim`, or give one `right = true`.")
    expected = None
    for words, evidence in worlds.items():
        right = [choice.id for choice in choices if evidence.is_right(choice)]
        if len(right) != 1:
            raise InputError(f"Exactly one choice must hold, but {listed(right) or 'none'} did{words}.")
        expected = expected or right
        if right != expected:
            raise InputError(f"{expected[0]} holds, but {right[0]} does{words}.")


def _check_texts(flow: Flow, mistakes: Mistakes) -> None:
    for key, text in _texts(flow.step):
        for quotation in QUOTATION.finditer(text):
            with mistakes.at(key):
                flow.evidence.quote(quotation)
        with mistakes.at(key):
            _check_text(QUOTATION.sub("0", text))


def _check_text(text: str) -> None:
    # Between double quotes, TOML reads the \r of \rho as a carriage return; so too \f, \b and \t.
    if re.search(r"[\b\f\r]|\$[^$\n]*\t", text):
        raise InputError("A backslash got lost. Put this text between three single quotes (''').")
    for braces in re.finditer(r"\{\s*(\w+)(\.[^\W\d])?[^{}]*\}?", re.sub(r"\$[^$]+\$|`[^`]+`", "", text)):
        if braces[2] or braces[1] in QUANTITIES:
            raise InputError(f"{quoted(braces[0])} should look like {{after.edges}} or {{after.rho(P1):2}}.")
    prose(text)


def _texts(step: Step) -> Iterator[tuple[str, str]]:
    """Every text that may quote a number, with its key."""
    yield from ((key, getattr(step, key)) for key in PLAIN_TEXTS)
    tables = {"meter": step.meter, "image": step.image, step.target_key: step.target}
    lists = {key: getattr(step, key) for key in ("predictions", "explanations", "buttons", "beside")}
    lists["forecast.slips"] = step.forecast.slips if step.forecast else []
    lists[f"{step.target_key}.slips"] = step.target.slips if step.target else []
    for key, entries in lists.items():
        tables |= {f"{key}[{number}]": entry for number, entry in enumerate(entries, 1)}
    for key, table in tables.items():
        for part in ("text", "feedback", "praise", "caption", "note"):
            yield f"{key}.{part}", getattr(table, part, "")


def _replay(flow: Flow, mistakes: Mistakes) -> None:
    """Complete the step as a learner would, and read its texts again at the goal."""
    step = flow.step
    if step.goal or step.until:
        with mistakes.at(step.goal_key):
            if not flow.shortfalls:
                raise InputError("The goal is already met at the start.")
    while flow.asking:
        asked = flow.asking
        with mistakes.at(step.target_key if flow.form in ("pick", "lasso") else step.goal_key):
            flow = after(flow, right_moves(flow))
        if flow.asking == asked:
            return
    _check_texts(flow, mistakes)
