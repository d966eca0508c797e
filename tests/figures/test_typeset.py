"""Worked formulas as HTML."""

from umap_lab.figures.typeset import worked
from umap_lab.lab.expressions import expression


def test_a_worked_sum_keeps_each_term_with_its_sign_and_its_brackets():
    one, two, three = map(expression, (1, 2, 3))
    html = worked(one + two * three - (one + two))
    assert html.striptags() == "1 + 2 × 3 − (1 + 2)"
    assert '<span class="summand">+ 2 × 3</span>' in html
