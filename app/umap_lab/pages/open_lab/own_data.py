"""The tool that takes a learner's own files, and shows their columns before any long fit."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Base64Bytes, Field, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data import limits
from umap_lab.data.advice import USUAL_COMPONENTS, WIDE
from umap_lab.data.choices import AUTOMATIC, Choices
from umap_lab.data.dataset import OWN, Dataset
from umap_lab.data.reading import Examined, Files, FoundColumn, examine
from umap_lab.lab.links import read_query, read_settings
from umap_lab.lab.progress import long_job
from umap_lab.lab.settings import SETTINGS, Settings
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.page import Outcome, action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.upload import INTERRUPTED, Arriving, Kept, KeptRun, Upload
from umap_lab.teaching.templates import render

Slot = Literal["data", "map", "columns"]
Role = Literal["", "feature", "id", "label", "color", "map", "ignored"]  # "" leaves it to the reader.
Answer = Literal["", "yes", "no"]

ANSWERS = {"": None, "yes": True, "no": False}
MOST_SHOWN = 60  # columns
QUICK_ROWS, QUICK_VALUES = 2000, 200_000  # Up to these a fit is so quick that it need not wait for a click.


@tool("own", "Your data", order=6)
def own_data(lab: OpenLab, scene: Scene) -> Part:
    upload = lab.upload or Upload()
    data = upload.dataset
    return render(
        "lab/own_data",
        upload=upload,
        columns=_shown_columns(upload),
        picked=_picked_roles(upload.choices),
        waits=data is not None and data is not lab.current.original,
        components=USUAL_COMPONENTS if data and len(data.features) > WIDE and not data.is_distances else 0,
        limits=limits,
    )


def _shown_columns(upload: Upload) -> list[FoundColumn]:
    """Of a wide table, the columns that are not features, or that a problem names, come first."""
    if upload.examined is None:
        return []
    columns, problem, picked = upload.examined.columns, upload.examined.problem, _picked_roles(upload.choices)
    by_interest = sorted(
        columns,
        key=lambda each: (f"“{each.name}”" not in problem, each.name not in picked, each.role == "feature"),
    )
    shown = set(by_interest[:MOST_SHOWN])
    return [column for column in columns if column in shown]


def _picked_roles(choices: Choices) -> dict[str, str]:
    picks = {
        "feature": choices.features,
        "color": choices.color,
        "ignored": choices.ignore,
        "map": choices.map or (),
        "label": [choices.label],
        "id": [choices.id],
    }
    return {name: role for role, names in picks.items() for name in names if name}


@action
def send_piece(
    lab: OpenLab,
    slot: Slot,
    name: Annotated[str, Field(max_length=300)],
    size: int,
    offset: int,
    piece: Base64Bytes,
) -> Outcome:
    upload = lab.upload or Upload()
    arriving = Arriving(" ".join(name.split())[:80], size) if offset == 0 else upload.arriving.get(slot)
    if arriving is None:
        raise InputError(INTERRUPTED)
    upload = replace(upload, arriving={**upload.arriving, slot: arriving.with_piece(offset, piece)})
    return Outcome(replace(lab, upload=upload), reply={"partial": True})


@action
def open_file(lab: OpenLab, slot: Slot) -> Outcome:
    """Read the file that has arrived. If it is of no use at all, everything stays as it was."""
    upload = lab.upload or Upload()
    if slot not in upload.arriving or (slot != "data" and not upload.files):
        raise InputError(INTERRUPTED)
    file = upload.arriving[slot].file()
    upload = replace(upload, arriving={})
    files, choices = (
        ({slot: file}, AUTOMATIC) if slot == "data" else ({**upload.files, slot: file}, upload.choices)
    )
    examined = _examine(files, choices)
    if examined.problem and not examined.columns and not (slot == "data" and examined.remedies):
        return Outcome(replace(lab, upload=upload), examined.problem, reply={"refused": True})
    earlier = {} if slot == "data" else upload.readings
    lab = holding(lab, Upload(files, choices, examined, earlier))
    return Outcome(_mapped_if_quick(lab))


@action
def read_columns(
    lab: OpenLab,
    roles: tuple[Role, ...] = (),
    drop_missing: bool = False,
    decimal: Literal["", ".", ","] = "",
    header: Answer = "",
    transpose: Answer = "",
    distances: Answer = "",
    sheet: Annotated[str, Field(max_length=100)] = "",
    then: Literal["", "map"] = "",
    components: bool = False,
    standardize: bool = False,
) -> OpenLab:
    upload = lab.upload
    if upload is None or not upload.files:
        raise InputError("Choose a file or paste a table first.")
    shape = Choices(header=ANSWERS[header], transpose=ANSWERS[transpose], sheet=sheet.strip() or None)
    before = upload.choices
    # Another header, sheet or direction means other columns, to which the roles do not apply.
    same_columns = (shape.header, shape.transpose, shape.sheet) == (
        before.header,
        before.transpose,
        before.sheet,
    )
    names = [column.name for column in _shown_columns(upload)]
    picked = (_picked_roles(before) | dict(zip(names, roles, strict=False))) if same_columns else {}
    choices = replace(
        _with_roles(shape, picked),
        drop_missing=drop_missing,
        decimal=decimal or None,
        distances=ANSWERS[distances],
    )
    if choices != before:
        lab = holding(lab, replace(upload, choices=choices, examined=_examine(upload.files, choices)))
    if then != "map":
        return _mapped_if_quick(lab)
    changes: dict[str, object] = {"standardize": "yes"} if standardize else {}
    if components:
        changes["principal_components"] = USUAL_COMPONENTS
    return mapped(lab, changes)


def _with_roles(choices: Choices, picked: dict[str, str]) -> Choices:
    def having(role: str) -> tuple[str, ...]:
        return tuple(name for name in picked if picked[name] == role)

    if several := [role for role in ("id", "label") if len(having(role)) > 1]:
        raise InputError(f"Only one column can be the {several[0]}.")
    return replace(
        choices,
        id=next(iter(having("id")), None),
        label=next(iter(having("label")), None),
        ignore=having("ignored"),
        features=having("feature"),
        color=having("color"),
        map=having("map") or None,
    )


@action
def forget_upload(lab: OpenLab) -> Outcome:
    forgotten = replace(
        lab,
        upload=None,
        datasets=tuple(data for data in lab.datasets if data.name != OWN),
        current=Settings() if lab.current["data"] == OWN else lab.current,
        pins=tuple(pin for pin in lab.pins if pin["data"] != OWN),
    )
    return Outcome(forgotten.looking_at(trail=()), "Your data is closed.", reply={"forgotten": True})


@action
def resume_upload(lab: OpenLab, kept: str, query: str) -> OpenLab:
    """The browser has sent its files again. `query` is the link by which it came."""
    files = {slot: arriving.file() for slot, arriving in (lab.upload or Upload()).arriving.items()}
    if "data" not in files:
        raise InputError(INTERRUPTED)
    try:
        entry = Kept.model_validate_json(kept)
    except ValidationError:
        entry = Kept(format=1, name=files["data"].name, choices=AUTOMATIC, current=None, pins=[])
    return resumed(lab, Upload(files), entry, query)


def resumed(lab: OpenLab, upload: Upload, kept: Kept, query: str) -> OpenLab:
    """The lab as this tab left it. A link to other settings wins, and the upload is then merely on offer."""
    examined = {upload.choices: upload.examined} if upload.examined else {}
    runs = [kept.current, *kept.pins] if kept.current else []
    for choices in (kept.choices, *(run.choices for run in runs)):
        if choices and choices not in examined:
            examined[choices] = _examine(upload.files, choices)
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


def _examine(files: Files, choices: Choices) -> Examined:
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


def _mapped_if_quick(lab: OpenLab) -> OpenLab:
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
