"""Maps that ship with the program, so that a lesson need not wait for a slow fit.

`tests/reference/store_maps.py` writes them from the built-in lessons, and a test checks them against the
engine. A map that is not stored is simply fitted.
"""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import numpy as np

from umap_lab.lab.editing import is_built_in
from umap_lab.lab.runs import Run
from umap_lab.lab.settings import RUN, SETTINGS, Settings

FOLDER = Path(str(files("umap_lab.assets"))) / "maps"
LOSSES = ("losses", "sampled_losses")


def file_name(settings: Settings) -> str:
    """It names only what differs from a default, so that a new setting renames no file."""
    recipe = sorted(
        f"{name}={settings[name]}"
        for name in SETTINGS
        if settings.has(name)
        and settings.role(name) in RUN
        and settings[name] != settings.declared(name).default
    )
    return f"{settings['data']}-{settings['method']}-{sha256(' '.join(recipe).encode()).hexdigest()[:10]}.npz"


@cache
def stored_names() -> frozenset[str]:
    return frozenset(path.name for path in FOLDER.glob("*.npz"))


def stored_run(settings: Settings) -> Run | None:
    """The stored run of these settings. It has every frame, or only the last."""
    if not is_built_in(settings.original, settings.source.size):
        return None
    name = file_name(settings)
    return read_run(FOLDER / name) if name in stored_names() else None


def read_run(path: Path) -> Run:
    with np.load(path) as file:
        earlier = file["earlier"] * file["scales"]
        maps = np.concatenate([earlier, [file["last"]]]).astype(float)
        losses = {name: file[name] for name in LOSSES if name in file}
        return Run(file["steps"].tolist(), maps, estimated=bool(file["estimated"]), **losses)


def write_run(path: Path, run: Run, every_frame: bool) -> None:
    """The last frame keeps seven digits. Earlier ones are only watched, and keep three."""
    kept = slice(None) if every_frame else slice(-1, None)
    earlier = run.maps[kept][:-1]
    scales = np.abs(earlier).max(axis=(1, 2), keepdims=True) / 1000
    losses = {name: values[kept] for name in LOSSES if (values := getattr(run, name)) is not None}
    np.savez_compressed(
        path,
        steps=run.steps[kept],
        earlier=np.round(earlier / scales).astype(np.int16),
        scales=scales,
        last=run.maps[-1].astype(np.float32),
        estimated=run.estimated,
        **losses,
    )
