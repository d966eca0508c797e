import csv
import io

import numpy as np
import pytest

from umap_lab.data.spreadsheet import to_csv


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=separator))


def test_numbers_stay_numbers():
    rows = [["a", -1.5, np.float64(-1e-7)], ["-1", 0.1 + 0.2, None]]
    assert to_csv(["id", "x", "y"], rows) == "id,x,y\na,-1.5,-1e-07\n-1,0.30000000000000004,\n"


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "＝1"])
def test_formulas_become_text(text):
    assert cells(to_csv([text], [[text]])) == [["'" + text]] * 2


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("text", ["a;=1", "a\t=1", "a\r=1", "\t=1", "a\n@b", 'a;"=1'])
def test_no_cell_starts_a_formula_however_the_line_is_split(text, separator):
    written = cells(to_csv(["id", "name"], [["1", text]]), separator)
    assert not any(cell.strip().startswith(("=", "@")) for row in written for cell in row)


def test_other_text_is_unchanged():
    row = ['say "hi", then; go', "two\nlines", "é-a=b"]
    assert cells(to_csv("abc", [row]))[1] == row


def test_accents_come_with_the_mark_by_which_excel_knows_utf8():
    assert to_csv(["name"], [["Zoé"]]).encode() == b"\xef\xbb\xbfname\nZo\xc3\xa9\n"
