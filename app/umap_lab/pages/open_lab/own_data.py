"""The tool that takes a learner's own files, and shows their columns before any long fit."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Base64Bytes, Field, ValidationError

from umap_lab.core.types import InputError
from umap_lab.data import limits
from umap_lab.data.advice import USUAL_COMPONENTS, WIDE
from umap_lab.data.choices import Choices, Role
from umap_lab.data.dataset import OWN
from umap_lab.data.reading import Examined, File, FoundColumn
from umap_lab.lab.settings import Settings
from umap_lab.pages.open_lab.own_runs import examined_in_worker, holding, mapped, mapped_if_quick, resumed
from umap_lab.pages.open_lab.state import OpenLab
from umap_lab.pages.open_lab.tools import tool
from umap_lab.pages.page import Outcome, action
from umap_lab.pages.scene import Scene
from umap_lab.pages.screen import Part
from umap_lab.pages.upload import INTERRUPTED, Announced, Kept, Recipe, Slot, Upload, key_of
from umap_lab.teaching.templates import render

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
        picked=upload.recipe.choices.roles,
        can_seek=upload.examined is not None and len(upload.examined.columns) > MOST_SHOWN,
        waits=data is not None and data is not lab.current.original,
        components=USUAL_COMPONENTS if data and len(data.features) > WIDE and not data.is_distances else 0,
        limits=limits,
    )


def _shown_columns(upload: Upload) -> list[FoundColumn]:
    """Of a wide table, the columns that are not features, or that a problem names, come first."""
    if upload.examined is None:
        return []
    problem, picked = upload.examined.problem, upload.recipe.choices.roles
    columns = [each for each in upload.examined.columns if upload.sought.casefold() in each.name.casefold()]
    by_interest = sorted(
        columns,
        key=lambda each: (
            each.name.casefold() != upload.sought.casefold(),
            f"“{each.name}”" not in problem,
            each.name not in picked,
            each.role == "feature",
        ),
    )
    shown = set(by_interest[:MOST_SHOWN])
    return [column for column in columns if column in shown]


@action
def send_piece(
    lab: OpenLab,
    slot: Slot | Literal["kept"],
    name: Annotated[str, Field(max_length=300)],
    size: Annotated[int, Field(ge=0)],
    offset: int,
    piece: Base64Bytes,
    browser: Annotated[str, Field(max_length=40)] = "",
) -> Outcome:
    upload = lab.upload or Upload()
    if offset == 0:
        upload = upload.awaiting(Announced(slot, " ".join(name.split())[:80], size, browser))
    if not upload.arriving:
        raise InputError(INTERRUPTED)
    *earlier, last = upload.arriving
    upload = replace(upload, arriving=(*earlier, last.with_piece(offset, piece)))
    return Outcome(replace(lab, upload=upload), reply={"partial": True})


@action
def open_file(lab: OpenLab, slot: Slot) -> Outcome:
    """Read the file that has arrived. If it is of no use at all, everything stays as it was."""
    upload = lab.upload or Upload()
    new = [each for each in upload.arriving if each.announced.slot == slot]
    if not new or not new[-1].is_whole or (slot != "data" and upload.examined is None):
        raise InputError(INTERRUPTED)
    file = new[-1].file()
    key = key_of(file)
    files = {**upload.files_at_hand(), key: file}
    if slot == "data":  # Other data starts without the old choices and second files.
        recipe, name = Recipe(key), file.name
    else:
        recipe = replace(upload.recipe, map=key) if slot == "map" else replace(upload.recipe, columns=key)
        name = upload.name
    examined = _examine(lab, upload, recipe, files)
    if isinstance(examined, Outcome):
        return examined
    if examined.problem and not examined.columns and not (slot == "data" and examined.remedies):
        return _refused(lab, upload, examined.problem)
    lab = holding(lab, replace(upload, name=name, recipe=recipe, examined=examined, sought=""))
    assert lab.upload
    in_use = [key for each in (recipe, *lab.upload.readings.values()) for key in each.keys.values()]
    return Outcome(mapped_if_quick(lab), reply={"key": key, "keep": in_use})


def _examine(lab: OpenLab, upload: Upload, recipe: Recipe, files: dict[str, File]) -> Examined | Outcome:
    """What the files hold, or else the answer that asks for missing files or says what is wrong."""
    if lacking := recipe.lacks(files):
        return Outcome(lab, reply={"wants": lacking})
    try:
        return examined_in_worker(recipe, files, upload.browser)
    except InputError as error:
        return _refused(lab, upload, str(error))


def _refused(lab: OpenLab, upload: Upload, cause: str) -> Outcome:
    """Raising the error would leave the lab as it is, with the files that have arrived."""
    return Outcome(replace(lab, upload=replace(upload, arriving=())), cause, reply={"refused": True})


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
    sought: Annotated[str, Field(max_length=100)] = "",
    then: Literal["", "map"] = "",
    components: bool = False,
    standardize: bool = False,
) -> Outcome:
    upload = lab.upload
    if upload is None or upload.examined is None:
        raise InputError("Choose a file or paste a table first.")
    shape = Choices(header=ANSWERS[header], transpose=ANSWERS[transpose], sheet=sheet.strip() or None)
    before = upload.recipe.choices
    # Another header, sheet or direction means other columns, to which the roles do not apply.
    same_columns = shape == Choices(header=before.header, transpose=before.transpose, sheet=before.sheet)
    names = [column.name for column in _shown_columns(upload)]
    posted = dict(zip(names, roles, strict=False))
    picked = {name: role for name, role in (before.roles | posted).items() if role and same_columns}
    choices = replace(
        shape.with_roles(picked),
        drop_missing=drop_missing,
        decimal=decimal or None,
        distances=ANSWERS[distances],
    )
    upload = replace(upload, sought=sought.strip() if same_columns else "")
    if choices != before:
        recipe = replace(upload.recipe, choices=choices)
        examined = _examine(lab, upload, recipe, upload.files_at_hand())
        if isinstance(examined, Outcome):
            return examined
        upload = replace(upload, recipe=recipe, examined=examined)
    lab = holding(lab, upload)
    if then != "map":
        return Outcome(mapped_if_quick(lab))
    changes: dict[str, object] = {"standardize": "yes"} if standardize else {}
    if components:
        changes["principal_components"] = USUAL_COMPONENTS
    return Outcome(mapped(lab, changes))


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
def resume_upload(lab: OpenLab, kept: str, query: str) -> Outcome:
    """The browser has sent its files again. `query` is the link by which it came."""
    upload = lab.upload or Upload()
    try:
        return Outcome(resumed(lab, upload, Kept.model_validate_json(kept), query))
    except ValidationError:
        return _refused(lab, upload, INTERRUPTED)
    except InputError as error:
        return _refused(lab, upload, str(error))
