"""The options of every command that reads a user's data."""

import sys
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.arguments import Parser
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.data.choices import Choices
    from umap_lab.data.dataset import Dataset
    from umap_lab.data.reading import Examined, Files

DATA_HELP = "a built-in name, or a CSV, .xlsx, .h5ad, .npy or Parquet file"
# What the command line calls each choice
OPTIONS = {
    "id": "--id",
    "label": "--label",
    "ignore": "--ignore",
    "features": "--feature",
    "map": "--map",
    "drop_missing": "--drop-missing",
    "decimal": "--decimal",
    "header": "--header or --no-header",
    "transpose": "--transpose or --no-transpose",
    "distances": "--distances or --no-distances",
    "sheet": "--sheet",
}


def add_table_options(sub: Parser) -> None:
    add = sub.add_argument_group("reading a file").add_argument
    add("--map", metavar="M", help="a map made elsewhere: a file, two columns as X,Y, or an AnnData key")
    add("--columns", type=Path, metavar="FILE", help="a second table, of names and labels")
    add("--transpose", action=BooleanOptionalAction, help="whether each column is a point")
    add("--id", metavar="COLUMN", help="the column of ids")
    add("--label", metavar="COLUMN", help="the column of labels")
    add("--ignore", action="append", metavar="COLUMN", help="leave a column out")
    add(
        "--feature",
        "--features",
        action="append",
        dest="features",
        metavar="COLUMN",
        help="use a column as a feature too, or an AnnData key such as X in place of X_pca",
    )
    add("--drop-missing", action="store_const", const=True, help="drop rows with missing values")
    add("--decimal", choices=[".", ","], help="the decimal mark")
    add("--header", action=BooleanOptionalAction, help="whether there is a header row")
    add("--distances", action=BooleanOptionalAction, help="whether the table holds distances")
    add("--sheet", metavar="NAME", help="the sheet of a workbook (default: the first with a table)")


def dataset_of(options: Namespace) -> "Dataset | str":
    """The data that the options describe, or the name of a built-in set. What was read goes to stderr."""
    from umap_lab.data.catalogue import LABELS

    if options.data in LABELS:
        return _built_in(options)
    reading = examined_aloud(*files_and_choices(options)).reading
    assert reading
    return reading.dataset


def examined_aloud(files: "Files", choices: "Choices") -> "Examined":
    """Read the files and say what was read as what, or refuse them in the command line's own words."""
    from umap_lab.data.reading import examine

    examined = examine(files, choices)
    if examined.reading is None:
        raise InputError(examined.worded(OPTIONS))
    print(*examined.reading.report, sep="\n", file=sys.stderr)
    return examined


def files_and_choices(options: Namespace) -> "tuple[Files, Choices]":
    from umap_lab.data.catalogue import LABELS
    from umap_lab.data.choices import Choices
    from umap_lab.data.notation import listed
    from umap_lab.data.reading import File

    if not Path(options.data).exists():
        raise InputError(f"{options.data} is neither a file nor one of {listed([*LABELS], 50, 'or')}.")
    files = {"data": File.at(Path(options.data))}
    if options.columns:
        files["columns"] = File.at(options.columns)
    map_columns = None
    if options.map and _names_a_file(options.map):
        files["map"] = File.at(Path(options.map))
    elif options.map is not None:
        map_columns = tuple(name.strip() for name in options.map.split(",") if name)
    choices = Choices(
        id=options.id,
        label=options.label,
        ignore=tuple(options.ignore or ()),
        features=tuple(options.features or ()),
        drop_missing=bool(options.drop_missing),
        decimal=options.decimal,
        header=options.header,
        map=map_columns,
        transpose=options.transpose,
        distances=options.distances,
        sheet=options.sheet,
    )
    return files, choices


def input_paths(options: Namespace) -> list[Path]:
    """Whatever may be a file that the command reads, so that it is not written over."""
    return [Path(name) for name in (options.data, options.map, options.columns) if name]


def _names_a_file(text: str) -> bool:
    suffixes = (".csv", ".tsv", ".txt", ".npy", ".xlsx", ".parquet", ".h5ad", ".gz")
    return text.lower().endswith(suffixes) or Path(text).is_file()


def _built_in(options: Namespace) -> "Dataset | str":
    from umap_lab.data.reading import File, with_map_file
    from umap_lab.lab.settings import Settings

    if options.columns or any(getattr(options, name) is not None for name in OPTIONS if name != "map"):
        raise InputError(f"{options.data} is built in, so the options for reading a table do not apply.")
    if not options.map:
        return options.data
    size = {"size": options.size} if getattr(options, "size", None) else {}
    data = Settings().edited_to_suit({"data": options.data, **size}).original
    reading = with_map_file(data, File.at(Path(options.map)))
    print(*reading.report, sep="\n", file=sys.stderr)
    return reading.dataset
