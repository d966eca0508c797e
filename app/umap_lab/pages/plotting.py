"""The actions that a plot sends for its own needs."""

import base64

import numpy as np

from umap_lab.core.types import InputError
from umap_lab.figures.curves import lowered_losses
from umap_lab.pages.page import Outcome, action
from umap_lab.pages.stage_page import StagePage


@action
def film(page: StagePage) -> Outcome:
    """Every frame of the run, for the browser to play and scrub by itself."""
    scene = page.scene()
    if scene.locked:
        raise InputError("The run can be played once you have answered.")
    run = scene.snapshot.run
    frames = {
        "run": scene.run_name,
        "steps": run.steps,
        "stops": scene.allowed("iterations").values(),
        "losses": lowered_losses(scene.snapshot),
        "maps": base64.b64encode(run.maps.astype(np.dtype("<f4")).tobytes()).decode(),
    }
    return Outcome(page, reply={"film": frames})
