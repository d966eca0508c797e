"""Reads a learner's own table as a data set, and says what was read as what.

`parse` cuts the bytes into cells, once. `column_names` and `interpret` then apply any choices to them.
"""

from umap_lab.data.table.grid import MAX_BYTES, MAX_FEATURES, MAX_ROWS, Table, parse
from umap_lab.data.table.reading import OWN, Choices, Reading, column_names, interpret, read_file, read_table

__all__ = [
    "MAX_BYTES",
    "MAX_FEATURES",
    "MAX_ROWS",
    "OWN",
    "Choices",
    "Reading",
    "Table",
    "column_names",
    "interpret",
    "parse",
    "read_file",
    "read_table",
]
