"""The control of each setting, in the bar or inside a view."""

import math
from dataclasses import replace
from itertools import islice
from typing import Any

from markupsafe import Markup

from umap_lab.lab.allowed import Options, Range
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import look_up
from umap_lab.pages.parts import stack
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, Piece, SliderState
from umap_lab.teaching.templates import render

MOST_BUTTONS, MOST_LISTED = 4, 60  # More options make a menu, and more than that a text field.
MOST_SUGGESTED = 2000  # The rest are found by typing the whole name.


def control(scene: Scene, name: str) -> Part:
    """A slider for a range, and buttons, a menu or a text field for options."""
    allowed = scene.allowed(name)
    label, value = scene.settings.declared(name).label, _value(scene, name)
    disabled = scene.locked and name != "point"
    if isinstance(allowed, Range):
        slot = Markup('<div class="slot" id="slot-{0}" data-slot="slider:{0}"></div>').format(name)
        return Piece(
            slot, sliders={name: SliderState(label, value or 0, _track(scene, name, allowed), disabled)}
        )
    kind = _kind_of_chooser(name, allowed)
    return render(
        "control",
        name=name,
        label=label,
        kind=kind,
        options=allowed.labels,
        suggestions=() if name == "point" else islice(allowed.labels.values(), MOST_SUGGESTED),
        value=value,
        disabled=disabled,
    )


def knobs(scene: Scene, *names: str) -> Part:
    """A view's own controls, unless the lesson has put its choice of them in the bar."""
    if set(names) & set(scene.controls) or scene.hidden:
        return ""
    return stack(*(control(scene, name) for name in names if name != "pair_q"), kind="knobs")


def sigma_track(scene: Scene) -> Range:
    """Round steps up to a few times the reach of the neighbors. The track gives no hint of the answer."""
    if isinstance(limit := scene.limit("sigma"), Range):
        return limit
    row = scene.snapshot.row(scene.snapshot.inspected)
    widest = max(2 * row.kept_distances[-1] - row.rho, 1.5 * row.sigma, 1e-100)
    step = 10.0 ** math.floor(math.log10(widest / 60))
    return Range(step, float(f"{widest:.2g}"), step)


def _track(scene: Scene, name: str, allowed: Range) -> Range:
    if name == "sigma":
        return sigma_track(scene)
    usual = scene.settings.declared(name).softbounds
    if scene.limit(name) or usual is None:
        return allowed
    return replace(allowed, low=max(allowed.low, usual[0]), high=min(allowed.high, usual[1]))


def _value(scene: Scene, name: str) -> Any:
    """Two settings follow a computed value until the learner turns them."""
    s = scene.snapshot
    if name == "sigma":
        return float(f"{s.row(s.inspected).trial_sigma:.4g}")
    if name == "pair_q":
        return round(look_up(s, Ref("calc_q"))[1], 3)
    return scene.settings[name]


def _kind_of_chooser(name: str, options: Options) -> str:
    if len(options.labels) > MOST_LISTED:
        return "text"
    return "menu" if len(options.labels) > MOST_BUTTONS or name in ("point", "color") else "buttons"
