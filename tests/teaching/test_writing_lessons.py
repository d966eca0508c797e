"""docs/writing-lessons.md is true and complete, and its reader's likely mistakes get advice."""

import re
from pathlib import Path

import pytest

from umap_lab.core.types import InputError
from umap_lab.lab.allowed import Options
from umap_lab.lab.colors import SCORES
from umap_lab.lab.placed import FORMS
from umap_lab.lab.quantities import QUANTITIES, WHOLES
from umap_lab.lab.quantities.registry import NUMERIC_SETTINGS
from umap_lab.lab.settings import SETTINGS, Settings
from umap_lab.pages.checking import problems_of
from umap_lab.pages.views import VIEWS
from umap_lab.teaching.course import lesson_paths, load_lesson
from umap_lab.teaching.lesson import LessonFile

PAGE = (Path(__file__).parents[2] / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
PIECES, HANDS_ON, BIRDS = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
[TABLE] = re.findall(r"```csv\n(.*?)```", PAGE, re.DOTALL)


def section(title):
    return re.search(rf"^## {title}\n(.*?)^## ", PAGE, re.DOTALL | re.MULTILINE)[1]


def code_in(text):
    return set(re.findall(r"`([^`]+)`", text))


def first_column(text):
    return code_in(" ".join(re.findall(r"^\| (.*?) \|", text, re.MULTILINE)))


@pytest.fixture
def problems(tmp_path):
    def check(lesson, table=TABLE):
        (tmp_path / "birds.csv").write_text(table, encoding="utf-8")
        (tmp_path / "mine.toml").write_text(lesson, encoding="utf-8")
        [(_, found)] = problems_of(lesson_paths(tmp_path))
        return found

    return check


def test_the_examples_pass_the_audit(problems):
    assert problems(PIECES) == problems(HANDS_ON) == problems(BIRDS) == []


def test_each_way_to_write_text_passes(problems):
    for sample in first_column(section("Text")):
        text = sample if sample.startswith("'") else f'"{sample}"'
        assert problems(PIECES.replace('"Take Neighbors to {after.neighbors}."', text)) == []


def test_every_key_is_listed():
    schema = LessonFile.model_json_schema()
    keys = {key for table in (schema, *schema["$defs"].values()) for key in table["properties"]}
    assert first_column(section("Keys")) <= keys <= code_in(section("Keys"))


def test_every_setting_is_listed_with_its_options():
    assert first_column(section("Settings")) == SETTINGS.keys() - {"retired"}  # The lab keeps that one.
    settings, words = (
        Settings().edited_to_suit({"data": "blobs"}),
        code_in(section("Settings").replace('"', "")),
    )
    usage = (Path(__file__).parents[2] / "docs" / "usage.md").read_text(encoding="utf-8")
    words |= code_in(usage.split("`DATA` is")[1])
    for name in SETTINGS.keys() - {"point", "color", *FORMS}:
        if settings.has(name) and isinstance(allowed := settings.allowed(name), Options):
            assert set(allowed.values()) <= words
    assert SCORES.keys() <= words


def test_every_view_is_listed():
    assert first_column(section("Views")) == set(VIEWS)


def test_every_quantity_is_listed_with_its_arguments():
    kinds = {"i": "point", "j": "point", "c": "class", "e": "class", "f": "feature", "g": "measured"}
    entries = (re.findall(r"\w+", entry) for entry in first_column(section("Quantities")))
    listed = {(name, *map(kinds.get, letters)) for name, *letters in entries}
    computed = {(name, *entry.kinds) for name, entry in QUANTITIES.items() if name not in NUMERIC_SETTINGS}
    assert listed == computed | {(name,) for name in WHOLES}


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ('"More neighbors"', "“More neighbors”", "Use straight quotes"),
        ('"More neighbors"', "More neighbors", "Text needs quotes"),
        ("your setting.", r"$\sigma$.", "three single quotes"),
        ("your setting.", r"$\rho$.", "takeaway: A backslash got lost"),
        ("your setting.", r"$2 \times 3$.", "takeaway: A backslash got lost"),
        ("{before.edges}", "{edges}", "“{edges}” should look like {after.edges}"),
        ("{after.u(P1, P5):2}", "{after.u(P1, P5):.2f}", "should look like"),
        ("{before.edges}", "{before.edges", "should look like"),
        ("takeaway =", "takeway =", "Did you mean takeaway?"),
        ('id = "join"', 'id = "join"\nhint = "Count."', "hint: Unknown key. Move it up"),
        ("[runs]", "[runs]\norder = 2", "runs.order: Unknown key. Move it to the top"),
        ('watch = ["edges", "components"]', 'watch = "edges"', "watch: This should be a list"),
        ('readouts = ["components"]', 'tabs = ["scores"]', "scores suits none of the runs"),
    ],
)
def test_a_likely_mistake_gets_advice(problems, old, new, advice):
    assert advice in problems(PIECES.replace(old, new))[0]


def test_choices_with_no_verdict_get_advice(problems):
    assert "give one `right = true`" in problems(re.sub(r"claim = .*", "", PIECES))[0]


def test_braces_that_quote_nothing_are_left_alone(problems):
    text = r"'''The set {P1, P2}, $\frac{u}{w}$ and `{edges}`.'''"
    assert problems(PIECES.replace('"Take Neighbors to {after.neighbors}."', text)) == []


def test_a_tables_fault_names_the_key_that_mends_it(problems):
    table = TABLE + "Gus,Finch,,20\n"
    assert "(drop_missing = true)" in problems(BIRDS, table)[0]
    assert problems(BIRDS.replace("[runs]", "drop_missing = true\n[runs]"), table) == []


def test_a_lesson_can_choose_the_decimal_mark(problems, tmp_path):
    table = "name;species;mass\nAna;Wren;1,100\nBo;Wren;1,300\nCy;Wren;2,200\nDi;Finch;3,700\n"
    assert "(decimal)" in problems(BIRDS, table)[0]
    problems(BIRDS.replace("[runs]", 'decimal = ","\n[runs]'), table)
    assert load_lesson(tmp_path / "mine.toml").datasets[0].points[0, 0] == 1.1


def test_an_editors_added_ending_is_pointed_out(tmp_path):
    (tmp_path / "mine.toml.txt").write_text(PIECES, encoding="utf-8")
    with pytest.raises(InputError, match=r"Rename mine\.toml\.txt"):
        lesson_paths(tmp_path)
