"""What a learner may change in a step, and those changes as text that can be stored and judged again."""

from collections.abc import Mapping

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.lab import needs
from umap_lab.lab.allowed import Allowed, Options
from umap_lab.lab.placed import FORMS
from umap_lab.lab.settings import SETTINGS, Role, Settings
from umap_lab.teaching.course import Lesson
from umap_lab.teaching.lesson import Button, Span, Step

Written = dict[str, str]  # Settings by name, as a link has them

DRAGGED = {"map": {"layout", "iterations"}, "source": {"points"}}


def limits_of(lesson: Lesson, step: Step, settings: Settings) -> dict[str, Allowed]:
    """How a step narrows its controls."""
    limits: dict[str, Allowed] = {}
    for name, given in step.allowed.items():
        if isinstance(given, Span):
            limits[name] = given.as_range()
        else:
            allowed = settings.allowed(name, lesson.datasets)
            labels = allowed.labels if isinstance(allowed, Options) else {}
            limits[name] = Options({value: labels.get(value, str(value)) for value in given})
    if "data" in step.controls:
        limits.setdefault("data", settings.allowed("data", lesson.datasets))
    return limits


def has_control(step: Step, settings: Settings, name: str) -> bool:
    """What only changes the view is always the learner's."""
    return name in step.controls or (name in SETTINGS and settings.role(name) is Role.VIEW)


def pressed(lesson: Lesson, step: Step, settings: Settings, button: Button) -> Settings:
    if button.run:
        start = lesson.runs[step.start]
        settings = changed(lesson, step, start, written(start, lesson.runs[button.run]))
    changes: dict[str, object] = dict(button.changes)
    for name, amount in button.add.items():
        if name not in SETTINGS or not isinstance(settings[name], int | float):
            raise InputError(f"{quoted(name)} is not a setting that can be added to.")
        allowed = limits_of(lesson, step, settings).get(name) or settings.allowed(name)
        changes[name] = allowed.nearest(settings[name] + amount)
    return changed(lesson, step, settings, changes)


def movable_settings(lesson: Lesson, step: Step) -> set[str]:
    """All that can change in a step, by its controls, its buttons and dragging."""
    names = {name for name in SETTINGS if has_control(step, lesson.runs[step.start], name)}
    for button in step.buttons:
        names.update(button.changes, button.add)
        if button.run in lesson.runs:
            names.update(written(lesson.runs[step.start], lesson.runs[button.run]))
    if step.drag:
        names |= DRAGGED[step.drag]
    if step.continues:
        names.add("layout")
    if step.autoplay:
        names.add("iterations")
    return names


def changed(lesson: Lesson, step: Step, settings: Settings, changes: Mapping[str, object]) -> Settings:
    start = lesson.runs[step.start]
    settings = settings.edited(changes, limits_of(lesson, step, settings), lesson.datasets)
    is_full_pair = needs.FULL_PAIR(settings) and needs.FULL_PAIR(start)
    if is_full_pair and "iterations" not in movable_settings(lesson, step):
        # With no slider to bring it back, the map stays at the iteration that the lesson chose.
        return settings.edited({"iterations": start["iterations"]})
    return settings


def written(start: Settings, settings: Settings) -> Written:
    """What turns `start` into `settings`."""
    names = [name for name in SETTINGS if settings.has(name) and settings[name] != start[name]]
    if names:
        names += ["iterations", "marks"]  # Other changes would move these along.
    return {name: _as_text(name, settings[name]) for name in names}


def restored(lesson: Lesson, step: Step, changes: Written) -> Settings:
    """The settings that `written` stands for. A change that the step has no means to make is ignored."""
    movable = movable_settings(lesson, step)
    possible = {name: value for name, value in changes.items() if name in movable}
    return changed(lesson, step, lesson.runs[step.start], possible)


def _as_text(name: str, value: object) -> str:
    if value is None or value == ():
        return ""
    return FORMS[name].write(value) if name in FORMS else str(value)
