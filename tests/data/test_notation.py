import pytest

from umap_lab.core.types import InputError
from umap_lab.data.notation import read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,620", 0.62), ("1,5", 1.5), ("1.000", 1), ("1 000", 1000), ("1,000,000", 1e6), ("1,000.5", 1000.5)],
)
def test_a_number_with_one_meaning_is_read(text, value):
    assert read_number(text) == read_number(text, "decimal") == read_number(text, "thousands") == value


def test_a_comma_with_two_meanings_is_never_guessed():
    with pytest.raises(InputError, match="could be 1 or 1000"):
        read_number("1,000")
    assert read_number("1,000", comma="thousands") == 1000
    assert read_number("4,026", comma="decimal") == 4.026
