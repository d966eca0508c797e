import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from umap_lab.core.types import InputError
from umap_lab.practice.answers import TOLERANCE, Choice, Count, Number, Points

NUMBER, COUNT = Number("x"), Count("n")
CHOICE, POINTS = Choice(("up", "down")), Points(("P1", "P2", "P10"))
values = st.floats(-1000, 1000)
spaces = st.text(" \t\u00a0\u202f", max_size=2)


@pytest.mark.parametrize("text", ["0.62", "0,62", ".62", ",62", "6.2e-1", "6,2E−1", " 0. 62 ", "+0.620"])
def test_a_number_is_read_as_people_type_it(text):
    assert NUMBER.read(text) == 0.62


@given(values, st.sampled_from([".4f", ".6e", ".6E"]), st.sampled_from(".,"), st.sampled_from("-−–"), spaces)
def test_every_spelling_of_a_number_reads_alike(value, form, point, minus, space):
    plain = format(value, form)
    assert NUMBER.read(space + plain.replace(".", point).replace("-", minus + space) + space) == float(plain)


@given(values)
def test_what_is_echoed_reads_back(value):
    assert NUMBER.read(NUMBER.write(value)) == pytest.approx(value)


@given(st.text() | st.text("0123456789.,eE+-− "))
def test_any_text_is_a_finite_number_or_gets_a_message(text):
    try:
        assert math.isfinite(NUMBER.read(text))
    except InputError as error:
        assert "number" in str(error)


@pytest.mark.parametrize(
    "text",
    ["", " ", "abc", "1.2.3", "1,2,3", "nan", "inf", "1e999", "1_0", "1/2", "62%", "--1", "e", "9" * 99],
)
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match="number"):
        NUMBER.read(text)


@given(values, st.floats(-1, 1), st.floats(1.01, 100))
def test_the_stated_tolerance_is_the_one_applied(answer, inside, outside):
    assert str(TOLERANCE) in NUMBER.note
    assert NUMBER.matches(answer + inside * TOLERANCE, answer)
    assert not NUMBER.matches(answer + outside * TOLERANCE, answer)
    assert not NUMBER.matches(answer - outside * TOLERANCE, answer)


@given(values, st.floats(-0.1, 0.1), st.floats(-1, 1))
def test_answers_told_apart_share_no_reply(answer, gap, off):
    if NUMBER.tells_apart(answer, answer + gap):
        assert not NUMBER.matches(answer + off * TOLERANCE, answer + gap)


def test_choices_points_and_counts_are_read():
    assert (CHOICE.read("1"), COUNT.read("3,0")) == ("down", 3)
    assert POINTS.write(POINTS.read("P10 P2 P2")) == "P2 and P10"


@pytest.mark.parametrize(
    ("form", "text", "words"),
    [
        (COUNT, "2.5", "whole number"),
        (COUNT, "-1", "whole number"),
        (CHOICE, "2", "not one of the choices"),
        (CHOICE, "-1", "not one of the choices"),
        (POINTS, "", "Pick a point first"),
        (POINTS, "P1 P7", "“P7” is not one of the points"),
    ],
)
def test_what_is_no_answer_is_refused(form, text, words):
    with pytest.raises(InputError, match=words):
        form.read(text)
