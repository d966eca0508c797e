"""Puts an upload into the lab: for the first time, read another way, or as this tab left it."""

from contextlib import suppress
from dataclasses import replace

from umap_lab.core.types import InputError
from umap_lab.data.choices import Choices
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.data.reading import Examined, Files, examine
from umap_lab.lab.links import read_query, read_settings
from umap_lab.lab.progress import long_job
from umap_lab.lab.settings import SETTINGS, Settings
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.upload import Kept, KeptRun, Upload

QUICK_ROWS, QUICK_VALUES = 2000, 200_000  # Up to these a fit is so quick that it need not wait for a click.


def resumed(lab: OpenLab, upload: Upload, kept: Kept, query: str) -> OpenLab:
    """The lab as this tab left it. A link to other settings wins, and the upload is then merely on offer."""
    examined = {upload.choices: upload.examined} if upload.examined else {}
    runs = [kept.current, *kept.pins] if kept.current else []
    for choices in (kept.choices, *(run.choices for run in runs)):
        if choices and choices not in examined:
            examined[choices] = examined_in_worker(upload.files, choices)
    datasets = {choices: each.reading.dataset for choices, each in examined.items() if each.reading}
    if read_query(query).keys() & SETTINGS:
        return holding(lab, Upload(upload.files, kept.choices, examined[kept.choices]))

    def settings_of(run: KeptRun) -> Settings:
        own = [datasets[run.choices]] if run.choices in datasets else []
        return read_settings(run.settings, Settings(), [*own, *lab.datasets])

    if runs:
        with suppress(InputError):  # The file has changed so much that the settings no longer suit it.
            current, *pins = map(settings_of, runs)
            lab = replace(lab, current=current, pins=tuple(pins))
    readings = {data: choices for choices, data in datasets.items()}
    lab = holding(lab, Upload(upload.files, kept.choices, examined[kept.choices], readings))
    return replace(lab, tool="own") if runs or not datasets else lab


def examined_in_worker(files: Files, choices: Choices) -> Examined:
    rows = max(100, len(files["data"].content) // 1000)  # A guess, by which the job finds its queue
    return long_job("Reading your data", rows, examine, files, choices)


def holding(lab: OpenLab, upload: Upload) -> OpenLab:
    """The lab with this upload on offer. Readings that no run uses are let go."""
    in_use = {run.original for run in (lab.current, *lab.pins)}
    readings = {data: choices for data, choices in upload.readings.items() if data in in_use}
    datasets = [data for data in lab.datasets if data.name != OWN]
    if upload.dataset:
        readings[upload.dataset] = upload.choices
        datasets.append(upload.dataset)
    return replace(lab, upload=replace(upload, readings=readings), datasets=tuple(datasets))


def mapped_if_quick(lab: OpenLab) -> OpenLab:
    data = lab.upload and lab.upload.dataset
    is_quick = data and len(data) <= QUICK_ROWS and data.points.size <= QUICK_VALUES
    return mapped(lab, {}) if is_quick else lab


def mapped(lab: OpenLab, changes: dict[str, object]) -> OpenLab:
    """The lab showing the upload. Read again, it keeps each setting that still suits it."""
    if lab.upload is None or (data := lab.upload.dataset) is None:
        return lab
    if lab.current.original is data:
        settings = lab.current
    elif lab.current.original in lab.upload.readings:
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
