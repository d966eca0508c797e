"""Opens each kind of file with the library that knows it, after checking its size from its own index."""

import csv
import gzip
import io
import re
import warnings
import zipfile
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice

import ftfy
import numpy as np
import pandas as pd

from umap_lab.core.types import InputError, Progress, no_progress
from umap_lab.data.annotated import anndata_table
from umap_lab.data.choices import Choices, NeedsChoice
from umap_lab.data.frames import frame_table, with_vectors
from umap_lab.data.limits import MAX_BYTES, MAX_H5AD_BYTES, MAX_ROWS, check_bytes, check_shape, check_size
from umap_lab.data.notation import listed, quoted
from umap_lab.data.table.cells import is_quantity
from umap_lab.data.table.layout import TOP
from umap_lab.data.table.table import Table
from umap_lab.data.table.text import parse_text
from umap_lab.data.transposing import transposed

_GZIP = b"\x1f\x8b"
# Matrix Market and LIBSVM files look like tables, but their columns are not the data's.
_SPARSE_TEXT = re.compile(r"%%MatrixMarket|[-+\d.,]+( \d+:-?\d*\.[-+\d.eE]+){2}")


def open_table(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    """The kind of file is told by its first bytes, since names such as data.txt.1 tell nothing."""
    readers = {
        b"\x89HDF": (_h5ad, "an .h5ad file"),
        b"PK": (_workbook, "an Excel workbook"),
        b"PAR1": (_parquet, "a Parquet file"),
        b"\x93NUMPY": (_npy, "an array of numbers"),
    }
    kind = "a gzip file"
    try:
        if content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
            check_bytes(f"Unpacked, {name}", len(content))
        is_binary = b"\0" in content[:4096]  # A table's first heading may well be PK or PAR1.
        found = [reader for start, reader in readers.items() if is_binary and content.startswith(start)]
        read, kind = found[0] if found else (_text, "a table")
        with warnings.catch_warnings(action="ignore"):  # The libraries remark on styles and old versions.
            table = read(content, name, choices, progress)
    except InputError:
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise InputError(f"{name} cannot be read as {kind}. It may be damaged: {quoted(error)}") from error
    return transposed(table) if choices.transpose else table


def _other_kind(name: str) -> InputError:
    return InputError(
        f"{name} is not a kind of file that can be read. Give a text table such as CSV, "
        "or an .xlsx, .h5ad, .npy or Parquet file. A sparse matrix can be saved as .h5ad."
    )


def _need(library: str, name: str) -> None:
    if find_spec(library) is None:
        raise InputError(
            f'Reading {name} takes an extra library. In UMAP Lab’s folder, run: pip install ".[files]"'
        )


def _text(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    text, encoding = ftfy.guess_bytes(content)
    if "\0" in text or _SPARSE_TEXT.match(text):
        raise _other_kind(name)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    table = with_vectors(parse_text(text, name, choices, progress))
    if encoding.startswith("utf"):
        return table
    remark = 'The text is read as Western European. If letters look wrong, save it as "CSV UTF-8".'
    return replace(table, report=(*table.report, remark))


def _workbook(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    """A sheet has titles and totals as a text table has, so it is read as one."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "[Content_Types].xml" not in archive.namelist():  # Such as .npz, .ods or .zip
        raise _other_kind(name)
    check_bytes(f"Unpacked, {name}", sum(part.file_size for part in archive.infolist()))
    _need("openpyxl", name)
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    titles = listed([quoted(title) for title in sheets])
    if choices.sheet and choices.sheet not in sheets:
        raise NeedsChoice(f"{name} has no sheet {quoted(choices.sheet)}, only {titles}.", "sheet")
    stated_rows = {title: sheet.max_row or MAX_ROWS for title, sheet in sheets.items()}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # The stated size may be the whole sheet, or wrong.
    first_rows = {title: list(islice(sheet.values, TOP)) for title, sheet in sheets.items()}
    tables = [title for title, rows in first_rows.items() if sum(map(_has_number, rows)) >= 3]
    sheet = sheets[choices.sheet or (tables or list(sheets))[0]]
    text, rows, values = io.StringIO(), 0, 0
    writer = csv.writer(text, lineterminator="\n")
    width = max(map(len, first_rows[sheet.title]), default=0)
    for line, row in enumerate(sheet.values):
        if any(cell is not None for cell in row):
            rows, values = rows + 1, values + max(width, len(row))
            check_size(name, rows=rows - 2 * TOP, values=values)
            writer.writerow([*row, *[None] * (width - len(row))])
        else:
            text.write("\n")
        progress(0.9 * min(line / stated_rows[sheet.title], 1))
    table = with_vectors(parse_text(text.getvalue(), name, choices, no_progress, separator=","))
    report = [line for line in table.report if not line.startswith("Cells are separated")]
    if len(sheets) > 1:
        report.append(f"This is the sheet {quoted(sheet.title)}, of {titles}.")
    return replace(table, report=tuple(report), line_word="row")


def _has_number(row: tuple[object, ...]) -> bool:
    return any(is_quantity(str(cell)) for cell in row)


def _parquet(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    _need("pyarrow", name)
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(content))
    about = file.metadata
    groups = [about.row_group(place) for place in range(about.num_row_groups)]
    values = sum(group.column(place).num_values for group in groups for place in range(about.num_columns))
    check_shape(name, about.num_rows, about.num_columns, values, choices.transpose)
    check_bytes(f"Unpacked, {name}", sum(group.total_byte_size for group in groups))
    return frame_table(file.read().to_pandas(), name)


def _npy(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    array = np.load(io.BytesIO(content), allow_pickle=False)
    if array.dtype.names:
        frame = pd.DataFrame(array)
    else:
        array = array.reshape(len(array), -1)  # A stack of pictures has one row for each.
        check_shape(name, len(array), array.shape[1], array.size, choices.transpose)
        frame = pd.DataFrame(array, columns=[""] * array.shape[1])
    return frame_table(frame, name)


def _h5ad(content: bytes, name: str, choices: Choices, progress: Progress) -> Table:
    _need("anndata", name)
    import anndata
    import h5py

    with h5py.File(io.BytesIO(content)) as file:
        if "obs" not in file:  # Such as .loom, or Cell Ranger's .h5
            raise _other_kind(name)
        links: dict[str, object] = {}
        file.visititems_links(links.__setitem__)
        parts = [file[path] for path, link in links.items() if isinstance(link, h5py.HardLink)]
        arrays = [part for part in parts if isinstance(part, h5py.Dataset)]
        # Such a file could make the server read its own disk.
        if len(parts) < len(links) or any(array.external or array.is_virtual for array in arrays):
            raise InputError(f"{name} refers to other files. Save it whole, with AnnData's write_h5ad.")
        check_bytes(f"Unpacked, {name}", sum(array.nbytes for array in arrays), MAX_H5AD_BYTES)
    return anndata_table(anndata.read_h5ad(io.BytesIO(content)), name)
