"""Progress as a file. progress-format-1.json is a sample that format 1 wrote."""

import json
from pathlib import Path

import pytest

from protocol import Client, in_a_loop

SAMPLE = Path(__file__).with_name("progress-format-1.json")


@in_a_loop
async def test_the_file_holds_the_work_and_no_class_token(server):
    learner = await Client(server.url).open("?lesson=eight-points")
    await learner.do("predict", choice=1)
    stored = learner.stored | {"class:ABCD:student": "secret", "class:ABCD:teacher": "secret"}
    text = (await learner.do("save_progress", stored=stored))["download"]["text"]
    assert "secret" not in text
    loaded = (await learner.do("load_progress", text=text, stored={}))["loaded"]
    assert loaded == {"entries": {"lesson:eight-points": stored["lesson:eight-points"]}, "question": ""}


@in_a_loop
async def test_format_1_opens_and_asks_before_it_replaces_other_work(server):
    learner = await Client(server.url).open("?lesson=eight-points")
    loaded = (await learner.do("load_progress", text=SAMPLE.read_text(), stored=learner.stored))["loaded"]
    assert "eight-points" in loaded["question"]
    assert "Neighbors 5" in (await Client(server.url, loaded["entries"]).open("?lesson=eight-points")).status


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"kind": "A hand-in"}, "not a progress file"),
        ({"entries": [1]}, "not a progress file"),
        ({"format": 2, "entries": None}, "newer UMAP Lab"),
        ({"entries": {"lesson:eight-points": "{"}}, "“eight-points” cannot be read"),
        ({"entries": {"practice": "[]"}}, "“practice” cannot be read"),
        ({"entries": {f"lesson:{number}": "" for number in range(50_000)}}, "over 200 pages"),
    ],
)
@in_a_loop
async def test_a_bad_file_is_refused_whole(server, changes, words):
    learner = await Client(server.url).open("?lesson=lessons")
    text = json.dumps(json.loads(SAMPLE.read_text()) | changes)
    assert "loaded" not in await learner.do("load_progress", text=text, stored={})
    assert words in learner.message
