import re
import subprocess

import pytest

from serving import COMMAND
from umap_lab.core.types import InputError
from umap_lab.practice import sets
from umap_lab.practice.kinds import KINDS
from umap_lab.practice.worksheet import MOST_EXERCISES, sheet_and_key
from umap_lab.teaching.prose import phrase


def sections(page):
    return re.findall(r"<section>(.*?)</section>", page, re.DOTALL)


def test_the_sheet_asks_what_the_page_asks_and_only_the_key_answers():
    count = len(KINDS) + 2
    sheet, key = map(sections, sheet_and_key("Ada", count))
    for number, asked, worked in zip(range(1, count + 1), sheet, key, strict=True):
        exercise = sets.exercise("Ada", *sets.place_of(number))
        for section in (asked, worked):
            assert f"<h2>{number}. " in section and phrase(exercise.prompt) in section and "<svg" in section
            assert all(f"<dd>{given.text}</dd>" in section for given in exercise.givens)
        assert f"Answer: <b>{exercise.written(exercise.answer)}</b>" in worked
        assert all(phrase(step.sentence) in worked for step in exercise.steps)
        assert "Answer" not in asked and "working" not in asked and "Slips" not in asked
        assert asked.count("<polyline") == bool(exercise.pair)  # No edge is drawn.


def test_the_files_need_nothing_else_and_never_vary():
    pages = sheet_and_key("Ada", 3)
    assert pages == sheet_and_key("Ada", 3)
    for page in pages:
        assert set(re.findall(r'(?:href="|src="|url\()(.{5})', page)) == {"data:"}
        assert "<script" not in page


def test_the_command_writes_both_files(tmp_path):
    paths = [tmp_path / "sheet.html", tmp_path / "key.html"]
    subprocess.run([COMMAND, "worksheet", "--seed", "Zoë", "-o", paths[0], "--key", paths[1]], check=True)
    assert tuple(path.read_text(encoding="utf-8") for path in paths) == sheet_and_key("Zoë", 12)


def test_a_seed_stays_text():
    assert all("<i>" not in page and "&lt;i&gt;" in page for page in sheet_and_key("<i>", 1))


@pytest.mark.parametrize("count", [0, -1, MOST_EXERCISES + 1])
def test_a_count_out_of_range_is_refused(count):
    with pytest.raises(InputError, match=f"from 1 to {MOST_EXERCISES}"):
        sheet_and_key("Ada", count)
