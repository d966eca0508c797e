"""The settings that have no place in the bar below the pictures."""

from umap_lab.lab.needs import SAMPLED
from umap_lab.lab.parts import Scratch, declared, has_control
from umap_lab.lab.settings import SETTINGS, applies
from umap_lab.pages.controls import control
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part, piece


@tool("settings", "Settings", order=2)
def further_settings(lab: OpenLab, scene: Scene) -> Part:
    settings = lab.settings
    # Whatever is declared and has no control elsewhere gets one here.
    names = [
        name
        for name in SETTINGS
        if name not in ("data", "method", "point", "marks", "iterations", *scene.controls)
    ]
    names = [name for name in names if settings.declared(name) not in declared(Scratch).values()]
    controls = [
        control(scene, name)
        for name in ("method", *names)
        if has_control(settings.declared(name)) and applies(settings, name)
    ]
    return piece("lab/settings", controls=controls, is_sampled=SAMPLED(lab.settings))
