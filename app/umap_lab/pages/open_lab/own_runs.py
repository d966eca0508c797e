"""Puts an upload into the lab: for the first time, read another way, or as this tab left it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from umap_lab.core.types import InputError
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.data.reading import Examined, File, examine
from umap_lab.data.results import bytes_of
from umap_lab.lab.links import read_query, read_settings
from umap_lab.lab.progress import long_job
from umap_lab.lab.settings import SETTINGS, Settings
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.upload import INTERRUPTED, Kept, Recipe, Upload
from umap_lab.pages.upload_budget import charge

QUICK_ROWS, QUICK_VALUES = 2000, 200_000  # Up to these a fit is so quick that it need not wait for a click.


def resumed(lab: OpenLab, upload: Upload, kept: Kept, query: str) -> OpenLab:
    """The lab as this tab left it. A link to other settings wins, and the upload is then merely on offer."""
    files = upload.files_at_hand()
    if not kept.recipe.data or kept.recipe.lacks(files):
        raise InputError(INTERRUPTED)
    runs = [] if read_query(query).keys() & SETTINGS else kept.runs
    examined = {upload.recipe: upload.examined} if upload.examined else {}
    for recipe in (kept.recipe, *(run.recipe for run in runs)):
        if recipe and recipe.data and recipe not in examined and not recipe.lacks(files):
            examined[recipe] = examined_in_worker(recipe, files, upload.browser)
    datasets = {recipe: each.reading.dataset for recipe, each in examined.items() if each.reading}

    restored, others = [], [data for data in lab.datasets if data.name != OWN]
    for run in runs:
        with suppress(InputError, KeyError):  # Its file is gone, or no longer suits its settings.
            own = [datasets[run.recipe]] if run.recipe else []
            restored.append(read_settings(run.settings, Settings(), [*others, *own]))
    if restored:
        lab = replace(lab, current=restored[0], pins=tuple(restored[1:]))
    readings = {data: recipe for recipe, data in datasets.items()}
    name = files[kept.recipe.data].name
    upload = replace(upload, name=name, recipe=kept.recipe, examined=examined[kept.recipe], readings=readings)
    lab = holding(lab, upload)
    return replace(lab, tool="own") if restored or examined[kept.recipe].problem else lab


def examined_in_worker(recipe: Recipe, at_hand: Mapping[str, File], browser: str) -> Examined:
    files = {slot: at_hand[key] for slot, key in recipe.keys.items()}
    rows = max(100, len(files["data"].content) // 1000)  # A guess, by which the job finds its queue
    examined = long_job("Reading your data", rows, examine, files, recipe.choices)
    if examined.reading:
        charge(examined.reading.dataset, browser, bytes_of(examined.reading.dataset, set()))
    return examined


def holding(lab: OpenLab, upload: Upload) -> OpenLab:
    """The lab with this upload on offer. Its files, and the readings that no run uses, are let go."""
    in_use = {run.original for run in (lab.current, *lab.pins)}
    readings = {data: recipe for data, recipe in upload.readings.items() if data in in_use}
    datasets = [data for data in lab.datasets if data.name != OWN]
    if upload.dataset:
        readings[upload.dataset] = upload.recipe
        datasets.append(upload.dataset)
    return replace(lab, upload=replace(upload, readings=readings, arriving=()), datasets=tuple(datasets))


def mapped_if_quick(lab: OpenLab) -> OpenLab:
    data = lab.upload and lab.upload.dataset
    is_quick = data and len(data) <= QUICK_ROWS and data.points.size <= QUICK_VALUES
    return mapped(lab, {}) if is_quick else lab


def mapped(lab: OpenLab, changes: dict[str, object]) -> OpenLab:
    """The lab showing the upload. Read again, it keeps each setting that still suits it."""
    if lab.upload is None or (data := lab.upload.dataset) is None:
        return lab
    before = lab.upload.readings.get(lab.current.original)
    if lab.current.original is data:
        settings = lab.current
    elif before and before.data == lab.upload.recipe.data:
        settings = _carried_over(lab.current, data)
    else:
        settings = Settings.of(data, method="given" if data.own_map else "umap")
    return replace(lab, current=settings.edited(changes), is_stand_in=False).looking_at(trail=())


def _carried_over(before: Settings, data: Dataset) -> Settings:
    kept = before.as_text()
    # Rows that were chosen or placed by hand mean nothing among other rows.
    stale = ["data", "points", "retired"]
    if before.original.ids != data.ids:
        stale += ["selection", "rival", "layout"]
    if data.own_map and not before.original.own_map:
        kept = {**kept, "method": "given"}
    settings = Settings.of(data)
    for name in sorted(kept, key=lambda name: name != "method"):
        if name not in stale:
            with suppress(InputError):
                settings = settings.edited({name: kept[name]})
    return settings
