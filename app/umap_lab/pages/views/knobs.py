"""The control of each setting, in the bar or inside a view."""

import math

from markupsafe import Markup

from umap_lab.lab.allowed import Range
from umap_lab.lab.expressions import Ref
from umap_lab.lab.quantities import look_up
from umap_lab.pages.scene import Scene
from umap_lab.pages.views.registry import stack


def sigma_track(scene: Scene) -> Range:
    """Round steps up to a few times the reach of the neighbors. The track gives no hint of the answer."""
    if isinstance(limit := scene.limits.get("sigma"), Range):
        return limit
    row = scene.snapshot.row(scene.snapshot.inspected)
    widest = max(2 * row.kept_distances[-1] - row.rho, 1.5 * row.sigma, 1e-100)
    step = 10.0 ** math.floor(math.log10(widest / 60))
    return Range(step, float(f"{widest:.2g}"), step)


def control_for(scene: Scene, name: str) -> Markup:
    """A setting's control. Two settings follow a computed value until the learner turns them."""
    s = scene.snapshot
    if name == "sigma":
        return scene.control(name, sigma_track(scene), float(f"{s.row(s.inspected).trial_sigma:.4g}"))
    return scene.control(name, value=round(look_up(s, Ref("calc_q"))[1], 3) if name == "pair_q" else None)


def knobs(scene: Scene, *names: str) -> Markup:
    """A view's own controls, unless the lesson has put its choice of them in the bar."""
    if set(names) & set(scene.controls) or scene.hidden:
        return Markup()
    return stack(*(control_for(scene, name) for name in names if name != "pair_q"), kind="knobs")
