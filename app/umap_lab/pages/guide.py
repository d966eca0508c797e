"""The column that leads a learner through a step: its question, its feedback and the numbers to watch."""

from contextlib import suppress
from dataclasses import dataclass, replace

from markupsafe import Markup

from umap_lab.core.types import InputError
from umap_lab.lab import needs
from umap_lab.lab.quantities import QUANTITIES, WHOLES, look_up
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Piece, piece
from umap_lab.pages.views import VIEWS
from umap_lab.pages.views.registry import Pane
from umap_lab.teaching.changes import pressed
from umap_lab.teaching.claims import Evidence, briefly, compare
from umap_lab.teaching.course import Course
from umap_lab.teaching.flow import Flow
from umap_lab.teaching.glossary import terms_in
from umap_lab.teaching.lesson import Button, Meter
from umap_lab.teaching.templates import render

METER_DECIMALS, SMALL_METER_DECIMALS = 2, 3


@dataclass(frozen=True)
class Watched:
    label: str
    before: str
    now: str


@dataclass(frozen=True)
class Gauge:
    label: str
    number: Markup
    note: str
    share: float  # of the bar that is filled
    marks: list[float]  # Where the goal's bounds lie on the bar
    goal: str  # Those bounds in words, if they are all that the step asks


def guide(course: Course, flow: Flow, scene: Scene, has_picked: bool) -> Piece:
    step, names = flow.step, list(course)
    later = names[names.index(flow.lesson.id) + 1 :] if flow.lesson.id in course else []
    is_trying = flow.has_reached("try")
    has_inset = step.inset and VIEWS[step.inset].suits(scene)
    is_by_hand = step.drag == "source" or step.target is not None
    return piece(
        "guide",
        flow=flow,
        fill=flow.outcome.fill,
        terms_in=terms_in,
        works_on_data=is_by_hand and needs.FEW_POINTS(scene.settings),
        has_picked=has_picked or flow.settings.view.point != flow.start.view.point,
        inset=VIEWS[step.inset].draw(replace(scene, enlarged="")) if has_inset else "",
        gauge=_gauge(flow, scene, step.meter) if step.meter and is_trying else None,
        watched=_watched(flow, scene) if is_trying and not scene.hidden else [],
        is_spent=lambda button: _is_spent(flow, button),
        next_lesson=course[later[0]] if later else None,
    )


def picture_pane(flow: Flow, scene: Scene) -> Markup:
    """The step's image, as one more pane of the stage."""
    image = flow.step.image
    assert image
    content = Markup('<img class="lesson-image" src="{}" alt="{}">').format(
        flow.lesson.image(image.file), image.alt
    )
    pane = Pane("image", flow.outcome.fill(image.caption) or "Picture", "", content)
    return render("pane", pane=pane, content=content, enlarged=scene.enlarged == pane.name)


def _is_spent(flow: Flow, button: Button) -> bool:
    """Whether pressing it now would do nothing."""
    try:
        return pressed(flow.lesson, flow.step, flow.settings, button) == flow.settings
    except InputError:
        return True


def _watched(flow: Flow, scene: Scene) -> list[Watched]:
    evidence = Evidence({"start": flow.start, "now": flow.settings})
    before, rows = evidence.snapshot("start"), []
    for name in flow.step.watch:
        if name in WHOLES:
            label, whole = WHOLES[name]
            is_same = compare(whole(before), "=", whole(scene.snapshot))
            rows.append(Watched(label, "", "same" if is_same else "changed"))
            continue
        with suppress(InputError):  # The learner has chosen data without this point.
            then, now = evidence.resolve("start", name), evidence.resolve("now", name)
            label, value = look_up(before, then)
            text = briefly(now, look_up(scene.snapshot, now)[1])
            rows.append(Watched(label, briefly(then, value), scene.button(now, text)))
    return rows


def _gauge(flow: Flow, scene: Scene, meter: Meter) -> Gauge | None:
    evidence, operand = flow.evidence, f"now.{meter.quantity}"
    try:
        ref = evidence.resolve("now", meter.quantity)
        label, value = look_up(scene.snapshot, ref)
        comparisons = [comparison for comparison in flow.step.until if comparison[0] == operand]
        bounds = [evidence.value(right) for _, _, right in comparisons]
        full = evidence.value(meter.full or f"start.{meter.quantity}")
        note = evidence.fill(meter.note)
    except InputError:  # The learner has chosen data without this point.
        return None
    if not meter.full:
        full = max([full, *(1.25 * bound for bound in bounds)])

    def share(part: float) -> float:
        return min(max(part / full, 0), 1) if full else 0

    is_small = any(0 < abs(bound) < 0.1 for bound in bounds)  # Two decimals could hide a miss.
    decimals = (
        min(SMALL_METER_DECIMALS if is_small else METER_DECIMALS, QUANTITIES[ref.name].decimals or 0) or None
    )
    number = scene.number(ref.name, *ref.args, decimals=decimals)
    filled = 0 if scene.hides(ref.name) else share(value)
    is_whole_goal = comparisons == flow.step.until and not flow.step.nudge
    goal = " and ".join(map(evidence.demand, comparisons)) if is_whole_goal else ""
    return Gauge(meter.label or label, number, note, filled, [share(bound) for bound in bounds], goal)
