"""umap_lab.Lab where people use it: in JupyterLab, under `panel serve`, and shown by a script."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from learner import Learner
from serving import COMMAND

PYTHON = Path(COMMAND).with_name("python")
SLOWLY = {"timeout": 120_000}
# Two groups, with a map that has rows 0 to 39 on its left
DATA = """
import numpy as np, panel as pn, umap_lab
random = np.random.default_rng(0)
sides = np.repeat([-10, 10], 40)[:, None]
points = random.normal(size=(80, 4)) + sides
positions = random.normal(size=(80, 2)) + sides * [1, 0]
"""
APP = """
lab = umap_lab.Lab(points, positions)
told = pn.pane.Str(lab.param.selection.rx.pipe(lambda rows: f"Python has {len(rows)} rows, {rows[-1:]}"))
choose = pn.widgets.Button(label="Choose three", on_click=lambda event: lab.param.update(selection=[5, 6, 7]))
pn.Column(pn.Row(choose, told), lab, sizing_mode="stretch_width").servable()
"""
CELLS = [
    f"{DATA}\nfirst = umap_lab.Lab(points, positions, height=600)\nfirst",
    "second = umap_lab.Lab(points[:70], height=600)\nsecond",
    "print('Read back', first.selection == list(range(40)), second.selection); second.selection = [1, 2, 3]",
]
IS_READY = "(root) => Boolean(root.lab?.settled && root.lab.plots.drawn && root.lab.sliders.drawn)"


@contextmanager
def serving(folder, *arguments):
    """Run Python until it prints an address on loopback, with all its settings and files in `folder`."""
    homes = dict.fromkeys(
        ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(folder)
    )
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        [PYTHON, "-u", *arguments], cwd=folder, env=os.environ | homes, **output
    ) as process:
        try:
            said = ""
            while not (address := re.search(r"http://(localhost|127\.0\.0\.1):[1-9]\S*", said)):
                said += (line := process.stdout.readline())
                assert line, said
            yield address[0]
        finally:
            process.terminate()
            said += process.communicate()[0]
    assert "Traceback" not in said, said


@pytest.fixture
def user(browser):
    user = Learner(browser, "", size=(1500, 1800))
    yield user
    user.context.close()
    assert [text for text in user.complaints if text.startswith("http") or "umap-lab/" in text] == []


def ready(root):
    root.wait_for(**SLOWLY)
    root.page.wait_for_function(IS_READY, arg=root.element_handle(), **SLOWLY)
    return root


def lasso_the_left_half(root):
    plot, mouse = root.locator("#plot-map"), root.page.mouse
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    corners = [(0.5, 0.2), (0.5, 0.8), (0.01, 0.8), (0.01, 0.2), (0.49, 0.2)]
    path = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    mouse.move(*path[0])
    mouse.down()
    for corner in path[1:]:
        mouse.move(*corner, steps=4)
    mouse.up()
    wait_for_selection(root, 40)


def wait_for_selection(root, count):
    shown = "([root, count]) => root.lab.settled && root.lab.plots.get('map').selection.length === count"
    root.page.wait_for_function(shown, arg=[root.element_handle(), count], **SLOWLY)


def run_cell(page, number):
    script = """(number) => {
        jupyterapp.shell.currentWidget.content.activeCellIndex = number;
        jupyterapp.commands.execute("notebook:run-cell");
    }"""
    page.evaluate(script, number)


def test_two_labs_stand_in_one_notebook_and_python_reads_a_lasso(user, tmp_path):
    cells = [
        {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": None}
        for source in CELLS
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "two.ipynb").write_text(json.dumps(notebook))
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with serving(tmp_path, "-m", "jupyterlab", *options) as address:
        page = user.page
        page.goto(address.replace("/lab?", "/lab/tree/two.ipynb?"))
        page.get_by_text("| Idle").wait_for(**SLOWLY)

        run_cell(page, 0)
        run_cell(page, 1)
        second = ready(page.locator(".lab").nth(1))
        field = second.get_by_role("spinbutton", name="Neighbors value")
        field.select_text()
        page.keyboard.type("21\n")  # Outside a field, these keys would turn the cell into a heading.
        expect(second.get_by_role("status")).to_contain_text("Neighbors 21", **SLOWLY)
        first = ready(page.locator(".lab").first)
        lasso_the_left_half(first)
        run_cell(page, 2)
        page.get_by_text("Read back True []").wait_for(state="attached", **SLOWLY)
        wait_for_selection(second, 3)
        wait_for_selection(first, 40)
        assert page.evaluate("[...document.fonts].filter((font) => font.family === 'Inter').length") == 1


def test_a_lab_works_in_an_app_under_panel_serve(user, tmp_path):
    (tmp_path / "app.py").write_text(DATA + APP)
    with serving(tmp_path, "-m", "panel", "serve", "app.py", "--address=127.0.0.1", "--port=0") as address:
        user.page.goto(address)
        root = ready(user.page.locator(".lab"))
        lasso_the_left_half(root)
        expect(user.page.get_by_text("Python has 40 rows, [39]")).to_be_visible(**SLOWLY)
        user.page.get_by_role("button", name="Choose three").click()
        wait_for_selection(root, 3)


def test_a_script_shows_a_lab_and_its_fit_does_not_run_the_script_again(user, tmp_path):
    script = f"{DATA}\nopen('runs', 'a').write('x')\numap_lab.Lab(points).show(open=False)"
    (tmp_path / "script.py").write_text(script)
    with serving(tmp_path, "script.py") as address:
        user.page.goto(address)
        assert "Neighbors 15" in ready(user.page.locator(".lab")).get_by_role("status").text_content()
    assert (tmp_path / "runs").read_text() == "x"
