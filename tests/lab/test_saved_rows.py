"""The rows that a user takes back to Python."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd

from umap_lab.core.types import no_progress
from umap_lab.data.catalogue import built_in
from umap_lab.lab.progress import runner
from umap_lab.lab.saved_rows import assessment_of, rows_csv
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot


def test_the_datas_own_columns_come_back_as_they_were_and_a_worker_writes_them():
    columns = {
        "count": np.resize([260, np.nan], 360),
        "share": np.resize([0.1, 1e30, np.nan], 360),
        "note": np.resize(["a", ""], 360),
    }
    s = Snapshot(Settings.of(replace(built_in("apples", 0), columns=columns), method="given"))
    found, jobs = assessment_of(s, refit=False), []

    def in_a_worker(stage, rows, job):
        jobs.append(rows)
        return job(progress=no_progress)

    token = runner.set(in_a_worker)
    try:
        text = rows_csv(s, found)
    finally:
        runner.reset(token)
    saved = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)
    assert saved[list(columns)].to_numpy()[:3].tolist() == [
        ["260", "0.1", "a"],
        ["", "1e+30", ""],
        ["260", "", "a"],
    ]
    assert jobs == [len(saved)] == [360]
