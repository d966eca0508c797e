"""A teacher's own table, sent to every screen."""

import gc
import weakref
from dataclasses import fields

import numpy as np
import pytest
from scipy.sparse import csr_array

from classroom.pages import TABLE, uploaded
from classroom.school import LESSON
from umap_lab.classroom import packing
from umap_lab.core.types import InputError
from umap_lab.data.dataset import OWN, Dataset, Measured, OwnMap, numbered
from umap_lab.lab.settings import Settings

VALUE = np.float64(1234567).tobytes()  # As TABLE's largest number stands in a file


def is_on_disk(classroom, content):
    return any(content in path.read_bytes() for path in classroom.path.parent.iterdir())


def test_it_reaches_every_screen_and_outlasts_a_restart_with_its_settings_and_pins(classroom):
    ana, lab = classroom.student(), uploaded(classroom.teacher())
    lab.do("edit", name="min_dist", value=0.5)
    lab.do("send_to_class")
    sent = ana.look()
    for page in (ana, ana.visit(), classroom.student("Latecomer")):
        assert page.text("status") == lab.text("status")
    ana.do("edit", name="neighbors", value=2)
    assert "Neighbors 3" in lab.text("status")
    classroom.teacher().do("switch", name="joinable", on=False)
    classroom.restart()
    again = classroom.open(ana.look().address, ana.stored)
    assert again.look().regions == sent.regions and len(again.visitor.page.pins) == 1


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("take_back", {}),
        ("hold", {"page": LESSON, "step": "neighbors"}),
        ("delete_class", {}),
        ("send_to_class", {}),
    ],
)
def test_it_is_erased_once_it_is_no_longer_sent(classroom, action, arguments):
    teacher = classroom.teacher()
    uploaded(teacher).do("send_to_class")
    assert is_on_disk(classroom, VALUE)
    page = teacher.visit("?lesson=explore&data=bridge") if action == "send_to_class" else teacher
    page.do(action, **arguments)
    assert not is_on_disk(classroom, VALUE)


def test_a_table_that_came_back_from_the_store_leaves_memory_with_its_lab(classroom):
    uploaded(classroom.teacher()).do("send_to_class")
    classroom.restart()
    table = weakref.ref(classroom.site.hall.lab_of(classroom.room.pace.sent).current.dataset)
    classroom.teacher().do("take_back")
    gc.collect()
    assert table() is None


def test_a_table_that_was_not_sent_is_never_stored(classroom):
    uploaded(classroom.teacher())
    uploaded(classroom.student())
    assert not is_on_disk(classroom, VALUE) and not is_on_disk(classroom, b"1234567")


def test_a_table_that_cannot_be_stored_is_not_sent_and_the_last_one_stays(classroom, monkeypatch):
    teacher = classroom.teacher()
    uploaded(teacher).do("send_to_class")
    other = uploaded(teacher, TABLE + b"F,2,2\n")
    classroom.room.store._db.execute("PRAGMA query_only = ON")
    with pytest.raises(InputError, match="Not saved"):
        other.do("send_to_class")
    classroom.room.store._db.execute("PRAGMA query_only = OFF")
    monkeypatch.setattr(packing, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        other.do("send_to_class")
    assert len(classroom.student().visitor.page.current.dataset) == 5


def test_a_class_opens_without_a_table_that_is_damaged(classroom):
    ana = classroom.student()
    uploaded(classroom.teacher()).do("send_to_class")
    classroom.room.store._db.execute("UPDATE sent_runs SET content = substr(content, 1, 300)")
    classroom.restart()
    assert "Experiment 1" in classroom.open("", ana.stored).text("guide")


def plain(value):
    if isinstance(value, Measured | OwnMap):
        return plain(vars(value))
    if isinstance(value, dict):
        return {name: plain(inner) for name, inner in value.items()}
    if isinstance(value, csr_array):
        return "sparse", plain(value.toarray())
    return (value.dtype, value.tobytes(), value.shape) if isinstance(value, np.ndarray) else value


def test_every_part_of_a_table_comes_back_and_runs_share_it():
    values = np.random.default_rng(0).random((20, 3))
    cells = Dataset(
        *(OWN, "cells.h5ad", values.astype("float32"), numbered(20, "é"), numbered(3, "PC")),
        classes=("T", "") * 10,
        note="Your own table.",
        class_column="kind",
        columns={"../depth": np.array([1.5, np.nan] * 10), "batch": np.array(["a", ""] * 10)},
        measured=Measured(numbered(3, "gene"), csr_array(values.round())),
        own_map=OwnMap("X_umap", values[:, :2]),
    )
    gaps = abs(values[:, :1] - values[:, 0])
    distances = Dataset(
        OWN,
        "gaps.csv",
        gaps,
        numbered(20),
        numbered(20),
        opens_with={"metric": "precomputed"},
        is_distances=True,
    )
    runs = [Settings.of(cells, method="given"), Settings.of(cells, selection=[1, 2]), Settings.of(distances)]
    runs.append(Settings().edited_to_suit({"data": "bridge"}))
    again = packing.unpacked(packing.packed(runs), ())
    assert again[0].original is again[1].original
    for before, after in zip(runs, again, strict=True):
        assert after.as_text() == before.as_text()
        for field in fields(Dataset):
            assert plain(getattr(after.original, field.name)) == plain(getattr(before.original, field.name))
