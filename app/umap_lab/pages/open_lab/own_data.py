"""The tool that takes a learner's own files, and shows their columns before any long fit."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Base64Bytes, Field, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data import limits
from umap_lab.data.advice import USUAL_COMPONENTS, WIDE
from umap_lab.data.choices import AUTOMATIC, Choices, Role
from umap_lab.data.dataset import OWN
from umap_lab.data.reading import FoundColumn
from umap_lab.lab.settings import Settings
from umap_lab.pages.open_lab.own_runs import examined_in_worker, holding, mapped, mapped_if_quick, resumed
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.page import Outcome, action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.upload import INTERRUPTED, Arriving, Kept, Upload
from umap_lab.teaching.templates import render

Slot = Literal["data", "map", "columns"]
Answer = Literal["", "yes", "no"]

ANSWERS = {"": None, "yes": True, "no": False}
MOST_SHOWN = 60  # columns


@tool("own", "Your data", order=6)
def own_data(lab: OpenLab, scene: Scene) -> Part:
    upload = lab.upload or Upload()
    data = upload.dataset
    return render(
        "lab/own_data",
        upload=upload,
        columns=_shown_columns(upload),
        picked=upload.choices.roles,
        waits=data is not None and data is not lab.current.original,
        components=USUAL_COMPONENTS if data and len(data.features) > WIDE and not data.is_distances else 0,
        limits=limits,
    )


def _shown_columns(upload: Upload) -> list[FoundColumn]:
    """Of a wide table, the columns that are not features, or that a problem names, come first."""
    if upload.examined is None:
        return []
    columns, problem, picked = upload.examined.columns, upload.examined.problem, upload.choices.roles
    by_interest = sorted(
        columns,
        key=lambda each: (f"“{each.name}”" not in problem, each.name not in picked, each.role == "feature"),
    )
    shown = set(by_interest[:MOST_SHOWN])
    return [column for column in columns if column in shown]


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
    base = Upload() if slot == "data" else upload  # Other data starts without the old choices and files.
    files, choices = {**base.files, slot: file}, base.choices
    examined = examined_in_worker(files, choices)
    if examined.problem and not examined.columns and not (slot == "data" and examined.remedies):
        return Outcome(replace(lab, upload=upload), examined.problem, reply={"refused": True})
    lab = holding(lab, Upload(files, choices, examined, base.readings))
    return Outcome(mapped_if_quick(lab))


@action
def read_columns(
    lab: OpenLab,
    roles: tuple[Role | Literal[""], ...] = (),  # "" leaves a column to the reader.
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
    posted = dict(zip(names, roles, strict=False))
    picked = {name: role for name, role in (before.roles | posted).items() if role and same_columns}
    choices = replace(
        shape.with_roles(picked),
        drop_missing=drop_missing,
        decimal=decimal or None,
        distances=ANSWERS[distances],
    )
    if choices != before:
        lab = holding(
            lab, replace(upload, choices=choices, examined=examined_in_worker(upload.files, choices))
        )
    if then != "map":
        return mapped_if_quick(lab)
    changes: dict[str, object] = {"standardize": "yes"} if standardize else {}
    if components:
        changes["principal_components"] = USUAL_COMPONENTS
    return mapped(lab, changes)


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
