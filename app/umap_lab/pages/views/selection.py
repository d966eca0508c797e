"""What the data says about the selected points."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from umap_lab.core.checks.features import largest, most_telling
from umap_lab.data.dataset import Dataset
from umap_lab.figures.sprites import picture_html
from umap_lab.lab.contrast import differing_columns
from umap_lab.lab.needs import PICTURES, VARIANCES
from umap_lab.lab.quantities.groups import A_GROUP, leaving_by_label, members_by_label, others_name
from umap_lab.lab.survey import Group, group
from umap_lab.lab.verdicts import HEADLINES, reason
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.views.registry import view
from umap_lab.teaching.templates import render

MOST_FEATURES, MOST_LABELS, MOST_NAMED = 4, 2, 12


@dataclass(frozen=True)
class Contrast:
    """One feature's two bars. Each runs between two shares of the width."""

    feature: int
    name: str
    here: tuple[float, float]
    elsewhere: tuple[float, float]


@view("Your selection", gives_away=("effect_size", "shore_share", "edges_inside"))
def selection(scene: Scene) -> Part:
    return _answer(scene)


@view("What sets it apart", gives_away=("effect_size", "shore_share"))
def selection_features(scene: Scene) -> Part:
    """Small enough for a lesson's inset, as is the next."""
    return _answer(scene, "features")


@view("Where its edges lead", gives_away=("edges_inside", "shore_share"))
def selection_edges(scene: Scene) -> Part:
    return _answer(scene, "edges")


def _answer(scene: Scene, part: str = "") -> Part:
    """All that the data says, or only one part. The verdict goes with the edges."""
    s, settings = scene.snapshot, scene.settings
    if not A_GROUP(settings):
        return render(
            "questions/no_selection", scene=scene, rival=len(settings["rival"]), is_brief=bool(part)
        )
    chosen = group(s)
    rows = settings["selection"]
    return render(
        "questions/selection_part" if part else "questions/selection",
        part=part,
        scene=scene,
        s=s,
        group=chosen,
        others=others_name(s),
        named=rows if len(rows) <= MOST_NAMED else (),
        members=largest(members_by_label(s), MOST_LABELS),
        contrasts=_contrasts(s.dataset, chosen) if VARIANCES(settings) else None,
        pictures=_average_pictures(s.dataset, chosen) if PICTURES(settings) else [],
        columns=list(differing_columns(s.dataset, chosen.inside, chosen.others))[:MOST_FEATURES],
        destinations=largest(leaving_by_label(s), MOST_LABELS),
        headline=HEADLINES[chosen.evidence.verdict],
        reason=reason(chosen.evidence),
        leaks=chosen.ends[~chosen.inside].any(),
        can_color="color" in scene.controls and not scene.limit("color"),
    )


def _contrasts(dataset: Dataset, chosen: Group) -> list[Contrast]:
    names, contrasts = dataset.named_features.names, []
    for g in most_telling(chosen.effects, MOST_FEATURES):
        sides = chosen.profile, chosen.others_profile
        if dataset.measured:
            bars = np.array([[0, side.present[g]] for side in sides])
        else:  # From one spread below the mean to one above, on a scale that just holds both bars
            ends = np.array([side.mean[g] + np.sqrt(side.variance[g]) * np.array([-1, 1]) for side in sides])
            bars = (ends - ends.min()) / np.ptp(ends)
        contrasts.append(Contrast(g, names[g], tuple(bars[0]), tuple(bars[1])))
    return contrasts


def _average_pictures(dataset: Dataset, chosen: Group) -> list[tuple[str, Markup]]:
    here, elsewhere = chosen.profile.mean, chosen.others_profile.mean
    if not chosen.effects.any():
        return []
    captions = ("Its average", "The others’", "More ink", "Less ink")
    averages = np.array([here, elsewhere, here - elsewhere, elsewhere - here]).clip(0)
    data = Dataset("", "", averages, captions, dataset.features, picture=dataset.picture)
    return [(caption, picture_html(data, row)) for row, caption in enumerate(captions)]
