"""Replay a lesson through the real flow, and name every mistake with its place."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice, product

from umap_lab.core.types import InputError
from umap_lab.data.notation import listed, quoted
from umap_lab.lab.quantities import QUANTITIES, WHOLES, resolve
from umap_lab.lab.settings import FIELDS, applies, differences
from umap_lab.teaching.claims import Evidence
from umap_lab.teaching.course import Lesson, at, check_name
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.lesson import FREE, Choice, Experiment
from umap_lab.teaching.prose import prose

OTHER_SEEDS = 3  # A claim about a seeded fit must hold for these too.
MOST_TRIES = 3000  # in the search for settings that meet an `until`
Edits = list[dict[str, object]]


def audit(lesson: Lesson, views: Mapping[str, object]) -> list[str]:
    problems: list[str] = []

    @contextmanager
    def checking(place: str) -> Iterator[None]:
        try:
            with at(f"{lesson.path}: {place}"):
                yield
        except InputError as error:
            problems.append(str(error))

    worlds = _reseeded(lesson)
    for name, step in lesson.steps.items():
        place = lesson.place_of(name)
        flow = Flow(lesson, name, lesson.runs[step.start])
        found = len(problems)
        with checking(f"{place}.views"):
            for view in (*step.views, *step.tabs):
                check_name("view", view, views)
        if step.card:
            with checking(f"{place}.card"):
                resolve(flow.evidence.snapshot("now"), step.card)
        for control in step.controls:
            with checking(f"{place}.allowed.{control}"):
                _check_limit(flow, control)
        for key, text in _texts(flow):
            with checking(f"{place}.{key}"):
                _check_text(flow.evidence.fill(text))
        if name == FREE:
            continue
        for key, choices in _questions(flow.experiment):
            with checking(f"{place}.{key}"):
                _check_choices(choices, worlds)
        with checking(place):
            _check_quantities(flow, worlds[""])
        if len(problems) == found:
            with checking(f"{place}.{'goal' if flow.experiment.goal else 'until'}"):
                _replay(flow)
    return problems


def solution(flow: Flow) -> Edits:
    """Edits, one control at a time, that take a flow from its start to its goal."""
    if flow.goal_met:
        raise InputError("The goal is already met at the start.")
    if flow.experiment.goal is None:
        return _search(flow)
    goal, edits = flow.lesson.runs[flow.experiment.goal], []
    for name in FIELDS:
        if name in differences(flow.settings, goal) and name in flow.step.controls:
            edits.append({name: getattr(goal, name)})
            with at("The goal cannot be reached"):
                flow = flow.edit(edits[-1])
    if not flow.goal_met:
        missing = listed([name for name in differences(flow.settings, goal) if name != "point"])
        raise InputError(f"The goal cannot be reached with the controls shown: it needs {missing}.")
    return edits


def _search(flow: Flow) -> Edits:
    """Turn one control at a time, then all together."""
    names = [name for name in FIELDS if name in flow.step.controls]
    ranges = [flow.limits.get(name) or flow.settings.allowed(name) for name in names]
    if endless := [name for name in names if name in ("sigma", "seed") and name not in flow.limits]:
        raise InputError(f"Say under `allowed` which values {listed(endless)} may take.")
    options = [
        [{name: value} for value in allowed.values()] for name, allowed in zip(names, ranges, strict=True)
    ]
    for edits in islice(chain(([edit] for edit in chain(*options)), product(*options)), MOST_TRIES):
        try:
            turned = flow.edit({name: value for edit in edits for name, value in edit.items()})
        except InputError:
            continue
        if turned.goal_met:
            return list(edits)
    raise InputError("The goal cannot be reached with the controls shown.")


def _replay(flow: Flow) -> None:
    experiment, edits = flow.experiment, solution(flow)
    for answer in [choice.id for choice in experiment.predictions] or ["0"]:
        tried = flow.predict(answer)
        for edit in edits:
            tried = tried.edit(edit)
        verdict = tried.prediction_verdict()
        ends = [tried.explain(choice.id) for choice in experiment.explanations] or [tried]
        if verdict is None or sum(end.record.finished for end in ends) != 1:
            raise InputError("The experiment cannot be finished.")
        for _, text in _texts(tried):
            tried.evidence.fill(text)


def _reseeded(lesson: Lesson) -> dict[str, Evidence]:
    """The lesson's runs, and the same with other seeds, by the words that name each case."""
    worlds = {"": Evidence(lesson.runs)}
    for shift in range(1, 1 + OTHER_SEEDS * any(applies(run, "seed") for run in lesson.runs.values())):
        runs = {
            name: run.edited({"seed": (run.seed + 100 * shift) % 2**32, "iterations": run.iterations})
            for name, run in lesson.runs.items()
        }
        worlds[f" with every seed raised by {100 * shift}"] = Evidence(runs)
    return worlds


def _questions(experiment: Experiment) -> list[tuple[str, list[Choice]]]:
    return [
        (key, choices) for key in ("predictions", "explanations") if (choices := getattr(experiment, key))
    ]


def _check_text(filled: str) -> None:
    # Between double quotes, TOML reads the \r of \rho as a carriage return; so too \f, \b and \t.
    if re.search(r"[\b\f\r]|\$[^$\n]*\t", filled):
        raise InputError("A backslash got lost. Put this text between three single quotes (''').")
    for braces in re.finditer(r"\{\s*(\w+)(\.[^\W\d])?[^{}]*\}?", re.sub(r"\$[^$]+\$|`[^`]+`", "", filled)):
        if braces[2] or braces[1] in QUANTITIES:
            raise InputError(f"{quoted(braces[0])} should look like {{after.edges}} or {{after.rho(P1):2}}.")
    prose(filled)


def _check_choices(choices: list[Choice], worlds: dict[str, Evidence]) -> None:
    if not any(choice.claim or choice.right for choice in choices):
        raise InputError("No choice can be right. Give each a `claim`, or give one `right = true`.")
    expected = None
    for words, evidence in worlds.items():
        right = []
        for choice in choices:
            with at(choice.id):
                right += [choice.id] * evidence.is_right(choice)
        if len(right) != 1:
            raise InputError(f"Exactly one choice must hold, but {listed(right) or 'none'} did{words}.")
        if right != (expected := expected or right):
            raise InputError(f"{expected[0]} holds, but {right[0]} does{words}.")


def _check_limit(flow: Flow, control: str) -> None:
    if (limit := flow.limits.get(control)) is None:
        return
    values = limit.values()
    for value in values if len(values) < 30 else (values[0], values[-1]):
        flow.settings.edited({control: value})
    if (start := getattr(flow.settings, control)) is not None and start not in limit:
        raise InputError(f"The step starts at {start}, which its control does not allow.")


def _check_quantities(flow: Flow, evidence: Evidence) -> None:
    experiment, now = flow.experiment, flow.evidence.snapshot("now")
    with at("watch"):
        for name in experiment.watch:
            if name not in WHOLES:
                resolve(now, name)
    with at("hide"):
        for name in experiment.hide:
            if name not in QUANTITIES:
                resolve(now, name)
    with at("until"):
        flow.evidence.holds(experiment.until)
    if forecast := experiment.forecast:
        with at("forecast"):
            evidence.number(forecast.quantity)
            for slip in forecast.slips:
                if abs(evidence.value(slip.value) - evidence.value(forecast.quantity)) <= forecast.tolerance:
                    raise InputError(f"The slip {slip.value} counts as right.")


def _texts(flow: Flow) -> Iterator[tuple[str, str]]:
    if flow.place == FREE:
        yield "text", flow.lesson.free.text
        return
    experiment = flow.experiment
    yield from ((key, getattr(experiment, key)) for key in ("question", "task", "hint", "why", "takeaway"))
    for key, choices in _questions(experiment):
        for number, choice in enumerate(choices, 1):
            yield from ((f"{key}[{number}].{part}", getattr(choice, part)) for part in ("text", "feedback"))
    for number, slip in enumerate(experiment.forecast.slips if experiment.forecast else (), 1):
        yield f"forecast.slips[{number}].feedback", slip.feedback
