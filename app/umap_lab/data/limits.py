"""How much data may be opened. Each reader checks as early as it can, so that a refusal is quick."""

from umap_lab.core.types import InputError

MAX_ROWS = 100_000
MAX_FEATURES = 30_000
MAX_COLUMNS = MAX_FEATURES + 200  # Room for ids, labels and notes
MAX_VALUES = 50_000_000  # The zeros of a sparse matrix are not stored, and do not count.
MEGABYTE = 2**20
MAX_BYTES = 250 * MEGABYTE
MAX_H5AD_BYTES = 1000 * MEGABYTE  # Such a file holds its values several times over, and indices too.


def check_size(name: str, rows: int = 0, features: int = 0, values: int = 0) -> None:
    for count, limit, unit, way_out in (
        (rows, MAX_ROWS, "rows", "Take a sample of its rows."),
        (features, MAX_FEATURES, "features", "Keep fewer, or their principal components."),
        (values, MAX_VALUES, "stored values", "Keep fewer rows or features."),
    ):
        if count > limit:
            raise InputError(f"{name} has more than {limit:,} {unit}, which is the limit. {way_out}")


def check_shape(name: str, rows: int, columns: int, values: int, transpose: bool | None) -> None:
    """For a table whose columns have no roles yet."""
    if transpose:
        rows, columns = columns, rows
    check_size(name, rows, columns if columns > MAX_COLUMNS else 0, values)


def check_bytes(name: str, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(f"{name} is larger than {limit // MEGABYTE:,} MB, which is the limit.")
