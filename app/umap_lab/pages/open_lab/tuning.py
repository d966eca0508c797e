"""The settings that have no place in the bar below the pictures."""

from umap_lab.lab.needs import SAMPLED
from umap_lab.lab.settings import applies
from umap_lab.pages.controls import control
from umap_lab.pages.open_lab.state import OpenLab, tool
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, piece

FURTHER = (
    *("size", "color", "convention", "metric", "standardize", "connectivity"),
    *("solver", "start", "seed", "supervision", "new_points"),
)


@tool("settings", "Settings", order=2)
def further_settings(lab: OpenLab, scene: Scene) -> Part:
    controls = [control(scene, name) for name in FURTHER if applies(lab.settings, name)]
    return piece("lab/settings", controls=controls, is_sampled=SAMPLED(lab.settings))
