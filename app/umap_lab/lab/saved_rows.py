"""A snapshot's findings, to take away."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from umap_lab.core.types import Progress, blocks
from umap_lab.data.spreadsheet import to_csv
from umap_lab.lab.assessment import Assessment, assess_map
from umap_lab.lab.progress import long_job
from umap_lab.lab.settings import Role
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.survey import judged, other_fits


def assessment_of(s: Snapshot, refit: bool) -> Assessment:
    fits = other_fits(s) if refit else []
    recipe = (s.dataset, s.features, s.positions, judged(s), s.settings["metric"], fits)
    return s.remember(
        ("assessment", refit),
        Role.STEP,
        lambda: long_job("Scoring every point", len(s.ids), assess_map, *recipe),
    )


def rows_csv(s: Snapshot, found: Assessment, rows: Sequence[int] | None = None) -> str:
    """These rows, or all: each with its label, place, island and scores, then the data's other columns."""
    table = found.points.reset_index()
    verdicts = table["island"].map(found.islands["verdict"])
    table.insert(table.columns.get_loc("island") + 1, "island_verdict", verdicts)
    with np.errstate(invalid="ignore"):  # pandas tries even huge values as whole numbers.
        own = pd.DataFrame(dict(s.dataset.columns), index=table.index).convert_dtypes()  # 260, not 260.0
    table = table.join(own, rsuffix=" (in the data)")
    if rows is not None:
        table = table.iloc[list(rows)]
    return long_job("Writing the rows", len(table), _as_csv, table)


def _as_csv(table: pd.DataFrame, progress: Progress) -> str:
    def rows() -> Iterator[list[object]]:
        for block in blocks(len(table), len(table.columns), progress):
            yield from table.iloc[block].to_numpy(dtype=object, na_value=None).tolist()

    return to_csv(table.columns, rows())
