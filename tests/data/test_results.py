"""Kept results stay within their budget of bytes."""

import gc
import weakref

import numpy as np
import pytest

from umap_lab.data import results
from umap_lab.data.results import Ledger, Results


def block():
    return np.zeros(10_000, dtype=np.uint8)


def test_the_least_recently_used_result_of_any_data_goes_first(monkeypatch):
    monkeypatch.setattr(results, "IN_USE_FOR", 0)
    ledger = Ledger(25_000)
    ours, theirs = Results(ledger=ledger), Results(ledger=ledger)
    first, second = ours.remember("a", block), theirs.remember("b", block)
    ours.remember("a", block)
    ours.remember("c", block)
    assert ours.remember("a", block) is first
    assert theirs.remember("b", block) is not second


def test_results_in_use_overdraw_the_budget_only_so_far():
    ledger = Ledger(25_000)
    kept = Results(ledger=ledger)
    for key in range(50):
        kept.remember(key, block)
    assert ledger.budget < ledger.total <= results.OVERDRAFT * ledger.budget


def test_results_go_with_their_data():
    ledger = Ledger(10**6)
    kept = Results(ledger=ledger)
    result = weakref.ref(kept.remember("a", block))
    del kept
    gc.collect()
    ledger.trim()
    assert (result(), ledger.total) == (None, 0)


def test_a_failure_is_not_kept():
    kept = Results(ledger=Ledger(10**6))
    with pytest.raises(ZeroDivisionError):
        kept.remember("a", lambda: 1 / 0)
    assert kept.remember("a", lambda: 2) == 2
