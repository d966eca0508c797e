import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umap_lab.core.types import InputError
from umap_lab.data import limits
from umap_lab.data.choices import Choices, NeedsChoice
from umap_lab.data.limits import MAX_FEATURES, MAX_ROWS
from umap_lab.data.reading import File, table_in
from umap_lab.data.reading import read as read_files
from umap_lab.data.table import text as text_tables
from umap_lab.data.table.roles import find_roles

HEADER = "name,kind,length,mass\n"
BODY = "Ana,é,39.1,3750\nBo,b,-2.5,3800\nCy,é,1040.25,12\nDi,b,0.5,13450\n"
TABLE = HEADER + BODY
POINTS = [[39.1, 3750], [-2.5, 3800], [1040.25, 12], [0.5, 13450]]
EUROPEAN = TABLE.replace(",", ";").replace(".", ",")
BARE = "39.1,3750\n-2.5,3800\n1040.25,12\n0.5,13450\n"


def read_table(content, name, choices=None):
    return read_files(File(name, content), choices or Choices())


def read(text, **choices):
    return read_table(text.encode(), "mine.csv", Choices(**choices))


def roles(text, **choices):
    return find_roles(table_in(File("mine.csv", text.encode())), Choices(**choices))


def remedies(text, **choices):
    with pytest.raises(NeedsChoice) as error:
        read(text, **choices)
    return error.value.remedies


def refusal(text, **choices):
    with pytest.raises(InputError) as error:
        read(text, **choices)
    return str(error.value)


def each_line(form, text=TABLE):
    return "".join(form.format(line) + "\n" for line in text.splitlines())


SAME_TABLE = {
    "plain": TABLE,
    "byte-order mark and CRLF": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "CR": TABLE.replace("\n", "\r"),
    "no last line end": TABLE.strip(),
    "tabs": TABLE.replace(",", "\t"),
    "semicolons": TABLE.replace(",", ";"),
    "spaces": each_line("  {} ", TABLE.replace(",", "   ")),
    "spaces around commas": TABLE.replace(",", " , "),
    "quotes": each_line('"{}"', TABLE.replace(",", '", "')),
    "decimal commas": EUROPEAN,
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "thousands points": EUROPEAN.replace("1040", "1.040").replace("13450", "13.450"),
    "thousands spaces": EUROPEAN.replace("1040", "1\u202f040").replace("13450", "13 450"),
    "thousands commas": TABLE.replace("1040.25", '"1,040.25"').replace("13450", '"13,450"'),
    "declared separator": "sep=;\n" + EUROPEAN,
    "true minus": TABLE.replace("-", "−"),
    "exponent": TABLE.replace("3750", "3.75E+03"),
    "decomposed accent": TABLE.replace("é", "e\u0301", 1),
    "title": "My birds, as of today\n\n" + TABLE,
    "padded title and details": "Birds,,,\nVersion,2,,\nBy,me,,\n,,,\n" + TABLE,
    "comments": "# made today\n# " + TABLE,
    "groups above the header": "Bird,,Size,\n" + TABLE,
    "units row": HEADER + ",,mm,g\n" + BODY,
    "units row of dashes": HEADER + "-,-,-,-\n" + BODY,
    "units row with one dash": HEADER + ",,,-\n" + BODY,
    "units in cells": HEADER + each_line("{} g", BODY),
    "empty rows": TABLE.replace("Bo", "\n,,,\n  \nBo") + ",,,\n\n",
    "empty columns": each_line(",{},,"),
    "last separator on data rows": HEADER + each_line("{},", BODY),
    "totals and a footnote": TABLE + "Total,,1077.35,21012\nMean,,269,5253\n\nMeasured in spring\n",
    "notes on some rows": TABLE.replace("mass", "mass,note").replace("3800", '3800,"two\nlines"'),
    "a last column that no row has": TABLE.replace("mass", "mass,note"),
    "R row names": "kind\tlength\tmass\n" + BODY.replace(",", "\t"),
    "Markdown": "```\n| name | kind | length | mass |\n|---|:--|--:|---|\n"
    + each_line("| {} |", BODY.replace(",", " | "))
    + "```\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_one_table_however_it_is_saved(form):
    data = read(SAME_TABLE[form]).dataset
    assert data.points.tolist() == POINTS
    assert data.features == ("length", "mass")
    assert data.ids == ("Ana", "Bo", "Cy", "Di")
    assert data.classes == ("é", "b", "é", "b")


def test_the_report_says_what_was_read_as_what():
    text = "Birds\n" + each_line("{};x", EUROPEAN).replace("0,5", "NA") + "Total;;1;2;\n"
    reading = read(text, drop_missing=True)
    assert reading.report == (
        "Read 3 rows and 2 features: “length” and “mass”.",
        "Ids come from “name”.",
        "Labels come from “kind”.",
        "Used only for color: “x”.",
        "Dropped 1 row with missing values: line 6, in “length”.",
        "Cells are separated by semicolons.",
        "Line 2 is the header.",
        "Skipped line 1 above the table: “Birds”.",
        "Skipped line 7 below the table, as totals or notes: “Total 1 2”.",
        "The decimal mark is a comma.",
    )
    assert list(roles(text).values()) == ["id", "label", "feature", "feature", "color"]


@pytest.mark.parametrize(
    ("text", "features"),
    [
        (BARE, ("Column 1", "Column 2")),
        ("My birds\n" + BARE, ("Column 1", "Column 2")),
        (BARE.replace(",", ";").replace(".", ","), ("Column 1", "Column 2")),
        (BARE.replace(",", " ").replace(".", ","), ("Column 1", "Column 2")),
        ("# x y\n" + BARE.replace(",", " "), ("x", "y")),
        ("x,x\n" + BARE, ("x", "x (column 2)")),
        ("Na,K\n" + BARE, ("Na", "K")),
        ("Survey\nDate: 3 May\n\nx,y\n" + BARE, ("x", "y")),
        ("Birds, in 2024\n\nx,y\n" + BARE, ("x", "y")),
        ("x,y\n" + each_line("{} g", BARE) + "Total,21012", ("x", "y")),
        ("400 nm,410 nm\n" + BARE, ("400 nm", "410 nm")),
        (",0,1\n0,39.1,3750\n1,-2.5,3800\n2,1040.25,12\n3,0.5,13450", ("0", "1")),
        ("name,class,2019,2020\n" + BODY, ("2019", "2020")),
        ('"x" "y"\n"1" 39.1 3750\n"2" -2.5 3800\n"3" 1040.25 12\n"4" 0.5 13450', ("x", "y")),
    ],
)
def test_headers(text, features):
    data = read(text).dataset
    assert (data.features, data.points.tolist()) == (features, POINTS)


@pytest.mark.parametrize(
    "text", ["x\n1.5\n2\n3.25", "x\n1,5\n2\n3,25", "1.5\n2\n3.25", "body mass\n1,5\n2,0\n3,25"]
)
def test_one_column(text):
    assert read(text).dataset.points.tolist() == [[1.5], [2], [3.25]]


@pytest.mark.parametrize(
    "text", ["1,2,3\n4,5,7\n2,9,1", "0,1\n0.5,2\n3,3", "0 0\n1 0\n0 1", "A,1,2\nB,3,1\nC,0,0"]
)
def test_small_typed_tables_keep_their_first_row(text):
    assert len(read(text).dataset) == 3


def test_years_may_be_headings_or_data():
    text = "2019,2020\n" + BARE
    assert remedies(text) == ("header",)
    assert read(text, header=True).dataset.points.tolist() == POINTS
    assert read(text, header=False).dataset.points.tolist() == [[2019, 2020], *POINTS]


@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_a_doubtful_decimal_mark_is_asked_for(mark, other):
    text = f"x;y\n1{mark}234;1\n2{mark}500;5\n7;3\n"
    assert "could be 1.234 or 1234" in refusal(text)
    assert read(text, decimal=mark).dataset.points[0, 0] == 1.234
    assert read(text, decimal=other).dataset.points[0, 0] == 1234


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("-2.5", "oops"), "Line 3, column “length”: “oops” is not a number"),
        (TABLE.replace("39.1", "oops"), "Line 2, column “length”: “oops”"),
        (TABLE.replace("39.1,3750", "oops,oh"), "Line 2, column “length”: “oops”"),
        (BARE.replace("39.1", "oops"), "Line 1, column “Column 1”: “oops”"),
        ("x\noops\n1\n2\n3", "Line 2, column “x”: “oops”"),
        (TABLE.replace("3800", "3_800"), "“3_800” is not a number"),
        (TABLE.replace("3800", "<5"), "“<5” is not a plain number"),
        (TABLE.replace("3800", "38%"), "“38%” is not a plain number"),
        (HEADER + each_line("{} g", BODY).replace("12 g", "12 kg"), "is not a plain number"),
        (TABLE.replace("3800", "-inf"), "not a finite number"),
        (EUROPEAN.replace("3750", "3.750E+03"), "“3.750E+03” does not fit the decimal comma"),
        (EUROPEAN.replace("-2,5", "-2.5"), "“-2.5” does not fit the decimal comma"),
        ("x\ty\n1.234\t1\n2.345\t2,5\n3.456\t1", "could be 1.234 or 1234"),
        (TABLE.replace("-2.5", "-2,5"), "Line 3 has 5 cells where the table has 4"),
        (TABLE.replace("-2.5,", ""), "Line 3 has 3 cells where the table has 4"),
        ("x,y\n1,5,2,5\n3,5,4,5\n6,1,7,2", "Line 1 has 2 cells where the table has 4"),
        ("name,x\nAna,1,5\nBo,2,5\nCy,3,1", "Line 1 has 2 cells where the table has 3"),
        ("1 2 3\n4 5\n6 7\n8 9\n", "Line 1 has 3 cells"),
        ("[[1, 2, 3],\n [3, 4, 5],\n [5, 7, 1],\n [0, 0, 0]]", "JSON or a printed array"),
        ("1,2\n3,4,5\n6,7,8\n9,1,1\n", "Line 1 has 2 cells"),
        ('x,y,note\n1,2,"a\n3,4,b\n5,6,c\n7,8,d\n', "Line 2 opens a quote"),
        ('x,y,note\n1,2,"a\n3,4,b\n5,6,"c\n7,8,d\n9,1,e\n2,2,f', "Line 2 opens a quote"),
        ("x\ty\n" + "1\t2\n2\t5\n" * 150 + "1,234\t3", "could be 1.234 or 1234"),
        ("a,b\nc,d\ne,f\ng,h", "no column of numbers"),
        (HEADER, "at least 3 rows"),
        (" \n\n", "mine.csv is empty"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_the_encodings_that_excel_writes(encoding):
    assert read_table(TABLE.encode(encoding), "mine").dataset.classes == ("é", "b", "é", "b")


@pytest.mark.parametrize("missing", ["", " ", "NA", "n/a", "NaN", "null", "?", "-", "#N/A"])
def test_missing_values_are_dropped_only_on_request(missing):
    text = BARE.replace("-2.5", missing)
    assert "missing on line 2, in “Column 1”" in refusal(text)
    assert "drop_missing" in remedies(text)
    data = read(text, drop_missing=True).dataset
    assert (data.ids, data.points.tolist()) == (("1", "3", "4"), [POINTS[0], *POINTS[2:]])


def test_columns_can_be_offered_when_reading_fails():
    text = TABLE.replace("-2.5", "oops")
    assert tuple(roles(text)) == ("name", "kind", "length", "mass")
    assert read(text, ignore=("length",)).dataset.features == ("mass",)


def test_picked_columns():
    reading = read(TABLE, id="MASS", label="1")
    assert roles(TABLE, id="MASS", label="1") == {
        "name": "label",
        "kind": "color",
        "length": "feature",
        "mass": "id",
    }
    assert reading.dataset.ids[0] == "3750"
    plain = read(TABLE, id="", label="").dataset
    assert (plain.ids, plain.classes) == (("1", "2", "3", "4"), None)
    assert "lines 2 and 4 both have “é”" in refusal(TABLE, id="kind")
    assert "no column “age”. The columns are “name”" in refusal(TABLE, label="age")


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        *[(each, "id") for each in ["id", "PassengerId", "cell_id", "Unnamed: 0", "index", "", "bird"]],
        *[(each, "label") for each in ["class", "target", "cluster"]],
        *[(each, "feature") for each in ["x", "time"]],
    ],
)
def test_a_column_that_counts(heading, role):
    text = f"{heading},a,b\n" + "".join(f"{n},{n * n},{n % 3}\n" for n in range(1, 12))
    reading = read(text)
    assert next(iter(roles(text).values())) == role
    assert ("counts the rows" in " ".join(reading.report)) == (role == "feature")
    assert len(read(text, features=("1",)).dataset.features) == 3


@pytest.mark.parametrize("heading", ["refractive index", "lipid", "target", "NO"])
def test_measurements_stay_features_under_a_heading_like_a_code(heading):
    assert read(f"{heading},b\n{BARE}").dataset.points.tolist() == POINTS


def test_doubts_are_reported():
    text = "kind,x,y\na,1,1\nA,3,1\nb,2,7\nb,5,1\n,11,10"
    assert read(text).report[-2:] == (
        "The last row is the sum of the others; delete it if it is a total.",
        "Labels “a” and “A” look alike but are kept apart.",
    )


def test_a_total_among_the_rows_is_reported():
    assert "A row marked “Subtotal”" in read(TABLE.replace("Cy", "Subtotal")).report[-1]


def test_spaces_in_names_do_not_separate_cells():
    data = read("sample name,x\nSample 1,35\nSample 2,12\nSample 3,7").dataset
    assert (data.ids[0], data.points.tolist()) == ("Sample 1", [[35], [12], [7]])


def test_a_file(tmp_path):
    path = tmp_path / "mine.csv"
    with pytest.raises(InputError, match=r"Cannot read .*mine\.csv"):
        File.at(path)
    path.write_bytes(TABLE.encode())
    assert read_files(File.at(path)).dataset.points.tolist() == POINTS


def test_limits(monkeypatch):
    def table(rows, columns):
        header = ",".join(f"f{n}" for n in range(columns))
        return f"id,{header}\n" + "".join(f"r{n}{f',{n % 7}' * columns}\n" for n in range(rows))

    assert len(read(table(MAX_ROWS, 2)).dataset) == MAX_ROWS
    assert len(read(table(3, MAX_FEATURES)).dataset.features) == MAX_FEATURES
    for extra in (1, 500):
        assert "more than 100,000 rows" in refusal(table(MAX_ROWS + extra, 2))
    assert "more than 30,000 features" in refusal(table(3, MAX_FEATURES + 500))
    monkeypatch.setattr(limits, "MAX_FEATURES", 10)
    assert "more than 10 features" in refusal(table(3, 11))
    monkeypatch.setattr(text_tables, "MAX_FEATURES", 10)
    with pytest.raises(InputError, match="more than 10 features"):  # Before the columns have roles
        table_in(File("mine", table(3, 11).encode()))


PIECES = [
    *',,;\t |"\n\n\n\r.-#_%',
    "1",
    "0",
    "2.5",
    "1,234",
    "1e999",
    "9e299",
    "NA",
    "x",
    "id",
    "Total",
    "5 mm",
]
CELLS = st.sampled_from([*PIECES, "", "", "3", "4", "7"])
GRIDS = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=8),
    st.sampled_from(",;\t "),
)
COLUMNS = st.sampled_from([None, None, "", "1", "x"])
CHOICES = st.builds(
    Choices, id=COLUMNS, label=COLUMNS, drop_missing=st.booleans(), header=st.none() | st.booleans()
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.binary() | st.text().map(str.encode) | GRIDS, CHOICES)
def test_any_bytes_give_a_reading_or_one_line(content, choices):
    try:
        reading = read_table(content, "mine", choices)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert len(reading.dataset.features) == reading.dataset.points.shape[1]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data(), st.integers(1, 5), st.sampled_from(",;\t|"), st.sampled_from(".,"))
def test_a_written_table_reads_back(data, width, separator, mark):
    row = st.tuples(*[st.floats(-1e200, 1e200)] * width)
    points = data.draw(st.lists(row, min_size=3, max_size=8, unique=True))
    endings = st.lists(st.sampled_from(["é", " a", ",", ";", "|", '"']), max_size=4).map("".join)
    ids = [f"p{n}{data.draw(endings)}" for n in range(len(points))]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["name", *(f"f{n}" for n in range(width))])
    for name, point in zip(ids, points, strict=True):
        writer.writerow([name, *(repr(value).replace(".", mark) for value in point)])
    read_back = read(text.getvalue(), decimal=mark).dataset
    assert (list(read_back.ids), read_back.points.tolist()) == (ids, list(map(list, points)))


def test_a_last_row_named_like_an_average_is_reported():
    assert "A row marked “average”" in read(TABLE.replace("Di", "Class average")).report[-1]
