"""Simulated data whose maps mislead, each in one way. The lesson check-a-map asks the learner to find how.

umap-learn made the maps; tests/reference/derive_flawed.py has the settings. The notes give nothing away.
"""

from functools import partial

import numpy as np
from numpy.random import RandomState

from umap_lab.core.checks.islands import find_islands
from umap_lab.core.types import Floats
from umap_lab.data.dataset import OwnMap, numbered
from umap_lab.data.real_data import FOLDER, Collected, Fields

GROUPS = {island: f"Group {letter}" for island, letter in enumerate("ABCDEF")}


def _with_map(name: str) -> Fields:
    with (FOLDER / "flawed-maps.npz").open("rb") as stream:
        positions = np.load(stream)[name].astype(float)
    # The points are labelled by their islands, as people often do.
    groups = tuple(GROUPS.get(island, "") for island in find_islands(positions).tolist())
    own_map = OwnMap("a colleague’s map", positions)
    return DRAWS[name](RandomState(0)) | {"classes": groups, "class_column": "group", "own_map": own_map}


def _apples(random: RandomState) -> Fields:
    """Three varieties in three sizes. Weight is in grams, so it outweighs all that tells varieties apart."""
    variety = np.arange(360) % 3
    typical = np.array([[11, 0.9, 8, 0.1], [13, 0.3, 7.6, 0.5], [12, 0.6, 6.5, 0.9]])
    measured = random.normal(typical[variety], [1, 0.06, 0.8, 0.07])
    weight = random.uniform(-24, 24, 360) + np.repeat([110, 170, 230], 120)
    return {
        "points": np.column_stack([measured, weight]).round(2),
        "features": ("sugar", "acid", "firmness", "redness", "weight"),
        "columns": {"variety": np.array(["Green", "Sweet", "Soft"])[variety]},
    }


def _two_days(random: RandomState) -> Fields:
    """Two kinds of cell. On the second day, the instrument read a third of the genes too high."""
    kind, day = np.arange(400) % 2, np.arange(400) // 200
    points = random.normal(6, 1, (400, 30))
    points[:, :10] += 3 * kind[:, None]
    points[:, 20:] += 2.5 * day[:, None]
    return {
        "points": points,
        "features": numbered(30, "gene "),
        "columns": {
            "cell kind": np.array(["Nerve", "Skin"])[kind],
            "donor": random.choice(["Donor 1", "Donor 2", "Donor 3"], 400),
            "day measured": np.array(["Monday", "Friday"])[day],
            "cell size": random.normal(12, 2, 400).round(1),
        },
    }


def _with_lapses(end: float, count: int, lapses: list[int]) -> Floats:
    """Even steps from 0 to the end, but with five samples missed at each lapse. A small k tears there."""
    missed = np.add.outer(lapses, np.arange(5)).ravel()
    return np.delete(np.linspace(0, end, count + len(missed), endpoint=False), missed)


def _daily_round(random: RandomState) -> Fields:
    """Eight hormones each peak once a day, so the samples lie on one closed ring."""
    hour = _with_lapses(24, 400, [30, 150, 240, 345])
    levels = 2 + np.cos(2 * np.pi * (hour[:, None] / 24 - np.arange(8) / 8))
    return {
        "points": levels + random.normal(0, 0.01, levels.shape),
        "features": numbered(8, "hormone "),
        "columns": {"hour of the day": hour},
    }


def _dice(random: RandomState) -> Fields:
    """Every answer is drawn at random."""
    return {"points": random.uniform(0, 10, (180, 3)), "features": numbered(3, "question ")}


def _soils(random: RandomState) -> Fields:
    """One long trend, and a short one that truly lies apart from it."""
    along = np.concatenate([_with_lapses(30, 320, [95, 170, 260]), np.linspace(10, 17, 80)])
    points = np.outer(along, [1, 0.5, -0.5, 0.2]) + random.normal(20, 0.03, (400, 4))
    points[320:, 3] += 6
    return {"points": points, "features": ("clay", "iron", "sand", "salt")}


DRAWS = {"apples": _apples, "tissue": _two_days, "hormones": _daily_round, "survey": _dice, "soils": _soils}
FLAWED = {
    name: Collected(name, label, note, partial(_with_map, name))
    for name, label, note in (
        ("apples", "Apples", "360 simulated apples, each measured in five ways."),
        ("tissue", "Tissue samples", "400 simulated cells, with the activity of 30 genes."),
        ("hormones", "Hormones", "400 simulated blood samples, with eight hormone levels."),
        ("survey", "A survey", "180 simulated people, who each answered three questions."),
        ("soils", "Soils", "400 simulated soil samples, each measured in four ways."),
    )
}
