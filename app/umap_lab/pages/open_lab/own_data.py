"""The learner's own table."""

from copy import copy
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from umap_lab.core.types import InputError
from umap_lab.data.table import OWN, Choices
from umap_lab.lab.settings import Settings
from umap_lab.pages.open_lab.state import OpenLab, tool
from umap_lab.pages.page import Outcome, action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.upload import LIMITS, Upload
from umap_lab.teaching.templates import render


@tool("own", "Your data", order=6)
def own_data(lab: OpenLab, scene: Scene) -> Part:
    return render("lab/own_data", lab=lab, limits=LIMITS)


@action
def send_table(
    lab: OpenLab, name: Annotated[str, Field(max_length=300)], size: int, offset: int, piece: Base64Bytes
) -> OpenLab | Outcome:
    """One piece of a file. The table before it stays in use until this one has been read."""
    arriving = Upload(" ".join(name.split())[:80], size) if offset == 0 else lab.arriving
    if arriving is None:
        raise InputError("The upload was interrupted. Choose the file again.")
    if not arriving.receive(offset, piece):
        return Outcome(replace(lab, arriving=arriving), reply={"partial": True})
    return _read_table(replace(lab, arriving=None), arriving, Choices())


@action
def read_columns(
    lab: OpenLab,
    roles: tuple[Literal["auto", "feature", "id", "label", "ignored"], ...] = (),
    drop_missing: bool = False,
    decimal: Literal["", ".", ","] = "",
    header: Literal["", "yes", "no"] = "",
) -> OpenLab:
    if lab.upload is None:
        raise InputError("Choose a file or paste a table first.")
    headed = header == "yes" if header else None
    # Another header row means other column names, to which the roles do not apply.
    named = dict(zip(lab.upload.columns, roles, strict=False)) if headed == lab.upload.choices.header else {}
    by_role = {
        role: tuple(name for name in named if named[name] == role)
        for role in ("id", "label", "ignored", "feature")
    }
    if several := [role for role in ("id", "label") if len(by_role[role]) > 1]:
        raise InputError(f"Only one column can be the {several[0]}.")
    ids, labels = (next(iter(by_role[role]), None) for role in ("id", "label"))
    choices = Choices(
        ids, labels, by_role["ignored"], by_role["feature"], drop_missing, decimal or None, headed
    )
    return _read_table(lab, copy(lab.upload), choices)


def _read_table(lab: OpenLab, upload: Upload, choices: Choices) -> OpenLab:
    upload.read(choices)
    if upload.reading is None:
        return replace(lab, upload=upload)
    own = upload.reading.dataset
    datasets = (*(dataset for dataset in lab.datasets if dataset.name != OWN), own)
    return replace(lab, upload=upload, datasets=datasets, current=Settings.of(own))
