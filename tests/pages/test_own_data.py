"""A learner's own files, in the open lab."""

import base64
import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from pages.visiting import SITE, do, text, visit
from umap_lab.core.types import InputError
from umap_lab.data.choices import AUTOMATIC
from umap_lab.data.limits import MAX_BYTES, MAX_VALUES
from umap_lab.data.reading import File, examine
from umap_lab.pages import upload_budget
from umap_lab.pages.opened import OpenedSite
from umap_lab.pages.page import Visit
from umap_lab.pages.upload import KEPT, Upload

LAB = "?lesson=explore"
TABLE = "name,secret,b,c\n<img src=x>,1,9,4\nBo,2,7,1\nCy,4,8,8\nDi,8,1,2\nEd,9,3,3\nFay,3,3,7\n"


def send(visitor, content, slot="data", browser=""):
    content = content.encode()
    about = {"slot": slot, "name": "<b>mine.csv", "size": len(content), "browser": browser}
    for offset in range(0, len(content) or 1, 50_000):
        piece = base64.b64encode(content[offset : offset + 50_000]).decode()
        do(visitor, "send_piece", offset=offset, piece=piece, **about)


def upload(visitor, content=TABLE, slot="data", browser=""):
    do(visitor, "show_tool", tool="own")
    send(visitor, content, slot, browser)
    return do(visitor, "open_file", slot=slot)


def read_columns(visitor, content=TABLE, **arguments):
    """As the browser does: the server has let the file go, and asks for it."""
    assert do(visitor, "read_columns", **arguments).reply["wants"]
    send(visitor, content, "kept")
    return do(visitor, "read_columns", **arguments)


def tuned():
    upload(visitor := visit(LAB))
    for name, value in {"neighbors": 4, "min_dist": 0.5, "standardize": "yes"}.items():
        do(visitor, "edit", name=name, value=str(value))
    return visitor


def test_an_upload_stays_text_and_private():
    upload(visitor := visit(LAB))
    screen = visitor.render()
    html = "".join(screen.regions.values())
    assert "&lt;img src=x&gt;" in html and "<img src=x>" not in html and "<b>mine" not in html
    assert (screen.link, screen.address) == ("", LAB)
    assert "mine" not in str(visitor.page.progress())
    assert [key for key, value in screen.stored.items() if "mine" in value] == []


def test_an_unreadable_file_leaves_the_last_one():
    before = (visitor := tuned()).page
    assert "is empty" in upload(visitor, "").notice
    assert (visitor.page.current, visitor.page.upload.recipe) == (before.current, before.upload.recipe)
    with pytest.raises(InputError, match="larger than"):
        do(visitor, "send_piece", slot="data", name="a", size=MAX_BYTES + 1, offset=0, piece="")


def test_an_upload_goes_with_its_page():
    (visitor := tuned()).render()
    data = weakref.ref(visitor.page.current.original)
    del visitor
    gc.collect()
    assert data() is None


def test_reading_again_keeps_the_settings():
    read_columns(visitor := tuned(), roles=["", "ignored"])
    now = visitor.page.current
    assert now.dataset.features == ("b", "c")
    assert (now["neighbors"], now["min_dist"], now["standardize"]) == (4, 0.5, "yes")


def test_a_problem_is_shown_beside_what_mends_it():
    upload(visitor := visit(LAB), TABLE.replace("Bo,2", "Bo,NA"))
    assert "missing on line 3" in text(visitor, "guide") and "--" not in text(visitor, "guide")
    read_columns(visitor, TABLE.replace("Bo,2", "Bo,NA"), drop_missing=True)
    assert len(visitor.page.current.dataset) == 5


def test_a_long_fit_waits_until_the_columns_have_been_seen():
    rows = np.random.default_rng(0).integers(99, size=(400, 600))
    table = "\n".join(",".join(map(str, row)) for row in rows)
    upload(visitor := visit(LAB), table)
    assert visitor.page.current["data"] == "two-groups"
    assert "50 principal components" in text(visitor, "guide")
    assert "Column 577" not in text(visitor, "guide")
    do(visitor, "read_columns", sought="column 577")
    read_columns(visitor, table, roles=["label"], then="map", components=True)
    assert visitor.page.current.dataset.class_column == "Column 577"
    now = visitor.page.current
    assert (len(now.dataset.features), now["principal_components"]) == (599, 50)


def test_a_map_from_a_second_file_is_shown_as_given():
    upload(visitor := tuned(), "x,y\n" + "".join(f"{n}.5,{n * n}\n" for n in range(6)), "map")
    send(visitor, TABLE, "kept")
    do(visitor, "open_file", slot="map")
    assert (visitor.page.current["method"], visitor.page.current["standardize"]) == ("given", "yes")
    assert "Your map" in text(visitor, "views")


def test_the_tab_brings_back_the_settings_and_each_pin_as_it_was_read():
    visitor = tuned()
    visitor.page = replace(visitor.page, pins=(visitor.page.current,))
    read_columns(visitor, roles=["", "ignored"])
    kept = visitor.render().stored[KEPT]

    send(again := visit(LAB), TABLE, "kept")
    do(again, "resume_upload", kept=kept, query=LAB)
    assert again.page.current.as_text() == visitor.page.current.as_text()
    assert [len(run.dataset.features) for run in (again.page.current, *again.page.pins)] == [2, 3]

    send(linked := visit("?data=bridge"), TABLE, "kept")
    do(linked, "resume_upload", kept=kept, query="?data=bridge")
    assert linked.page.current["data"] == "bridge" and "own" in [data.name for data in linked.page.datasets]


def test_a_pin_of_an_earlier_file_comes_back_too():
    visitor, other = tuned(), TABLE + "Gus,5,5,5\n"
    visitor.page = replace(visitor.page, pins=(visitor.page.current,))
    assert len(set(upload(visitor, other).reply["keep"])) == 2
    again = visit(LAB)
    for content in (TABLE, other):
        send(again, content, "kept")
    do(again, "resume_upload", kept=visitor.render().stored[KEPT], query=LAB)
    runs = (again.page.current, *again.page.pins)
    assert [(len(run.dataset), run["standardize"]) for run in runs] == [(7, "no"), (6, "yes")]
    assert again.page.upload.arriving == ()


@pytest.fixture
def no_uploads(monkeypatch):
    monkeypatch.setattr(upload_budget, "_charges", weakref.WeakKeyDictionary())


def test_one_browsers_tabs_leave_room_for_the_others(no_uploads, monkeypatch):
    monkeypatch.setattr(upload_budget, "BUDGET", 330_000)
    rows = np.random.default_rng(0).integers(9, size=(20, 300))  # 12 kB of text, and 70 kB when read
    table = "\n".join(",".join(map(str, row)) for row in rows)
    tabs = [visit(LAB) for _ in range(4)]
    assert ["no room" in upload(tab, table, browser="Ana").notice for tab in tabs] == [
        False,
        False,
        True,
        True,
    ]
    assert tabs[2].page.upload.arriving == ()
    assert "key" in upload(visit(LAB), table, browser="Bo").reply
    with pytest.raises(InputError, match="no room"):
        do(visit(LAB), "send_piece", slot="data", name="a", size=120_000, offset=0, piece="", browser="Cy")
    do(tabs[0], "forget_upload")
    assert "key" in upload(tabs[2], table, browser="Ana").reply


def test_the_largest_table_can_be_read_again_beside_its_first_reading(no_uploads):
    holders = {Upload(): size for size in (8 * MAX_VALUES, MAX_BYTES, 8 * MAX_VALUES)}
    for holder, size in holders.items():
        upload_budget.charge(holder, "Ana", size)
    with pytest.raises(InputError, match="no room"):
        upload_budget.charge(Upload(), "Ana", MAX_BYTES)


def opened_site():
    files = {"data": File("mine.csv", TABLE.encode())}
    return OpenedSite(SITE.course, Upload.of_command(files, AUTOMATIC, examine(files, AUTOMATIC)), {})


def test_an_upload_comes_back_in_place_of_an_opened_file():
    site, other = opened_site(), TABLE + "Gus,5,5,5\n"
    upload(first := site.open(Visit("", {})), other)
    stored = first.render().stored
    send(again := site.open(Visit(LAB, stored)), other, "kept")
    do(again, "resume_upload", kept=stored[KEPT], query=LAB)
    assert len(again.page.current.dataset) == 7


def test_an_opened_file_is_the_lab_of_every_visit_and_keeps_each_tabs_settings():
    site = opened_site()
    do(first := site.open(Visit("", {})), "edit", name="neighbors", value="5")
    assert site.open(Visit(LAB, first.render().stored)).page.current == first.page.current
    assert site.open(Visit("", {})).page.current["neighbors"] == 3
    assert "Homework" in site.open(Visit("?lesson=homework", {})).render().title
