"""The commands that fit a map to built-in data or to a table file."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.output import check_output
from umap_lab.cli.tables import DATA_HELP, add_table_options, dataset_of, input_paths
from umap_lab.core.types import InputError

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings

OTHER_FILES = (".npy", ".xlsx", ".parquet", ".h5ad", ".gz", ".png", ".svg", ".html")
OF_THE_GRAPH = ("neighbors", "convention", "connectivity")


def add_setting_options(sub: Parser, *names: str, **defaults: object) -> None:
    """An option for each of these settings, as it is declared. `defaults` are those of this command."""
    from umap_lab.lab.parts import SETTINGS

    for name in (*defaults, *names):
        declared, option = SETTINGS[name], f"--{name.replace('_', '-')}"
        values = list(getattr(declared, "objects", ()))
        if values == ["no", "yes"]:
            sub.add_argument(option, action="store_const", const="yes", help=declared.doc)
        else:
            about = f"{declared.doc} (default {defaults.get(name, declared.default)})"
            sub.add_argument(option, metavar="|".join(values) or "N", help=about)


def add_distance_options(sub: Parser) -> None:
    usual = "euclidean, or what an .h5ad file records"
    add_setting_options(sub, "standardize", "principal_components", metric=usual)


def add_fit_options(sub: Parser, neighbors: int, min_dist: float, convention: str) -> None:
    defaults = {"neighbors": neighbors, "min_dist": min_dist, "convention": convention}
    sub.set_defaults(defaults=defaults)
    add_setting_options(sub, "connectivity", "size", **defaults)
    add_distance_options(sub)
    add_table_options(sub)


def add_inspect_options(sub: Parser) -> None:
    sub.add_argument("data", nargs="?", default="two-groups", metavar="DATA", help=DATA_HELP)
    add_fit_options(sub, neighbors=3, min_dist=0.2, convention="paper")
    add_setting_options(sub, "iterations")
    sub.add_argument("--point", metavar="ID", help="inspect this point, and derive its numbers")
    sub.add_argument("--json", action="store_true", help="print one JSON object at full precision")


@command("inspect", add_inspect_options)
def inspect(options: Namespace) -> None:
    """Print what the page shows for a full-pair fit."""
    from umap_lab.lab import printout
    from umap_lab.lab.snapshot import Snapshot
    from umap_lab.lab.what_if import MOST_PLACED

    settings = settings_of(options)
    if (count := len(settings.dataset)) > MOST_PLACED:
        raise InputError(
            f"The full-pair solver takes up to {MOST_PLACED} points, not {count:,}. Use umap-lab embed."
        )
    snapshot = Snapshot(settings)
    if options.json:
        print_advice(settings)  # The text has it among its findings.
        print(json.dumps(printout.as_json(snapshot)))
    else:
        print(printout.as_text(snapshot, options.point is not None))


def add_embed_options(sub: Parser) -> None:
    sub.add_argument("data", metavar="DATA", help=DATA_HELP)
    sub.add_argument("--method", choices=["umap", "tsne", "pca"], default="umap", help="default umap")
    add_fit_options(sub, neighbors=15, min_dist=0.1, convention="umap-learn")
    add_setting_options(
        sub, "perplexity", "exaggeration", "seed", start="spectral; t-SNE has pca, and no fixed"
    )
    sub.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the CSV file to write")


@command("embed", add_embed_options)
def embed(options: Namespace) -> None:
    """Make a map by UMAP, t-SNE or PCA, and write it as CSV."""
    from umap_lab.lab.printout import map_csv
    from umap_lab.lab.settings import LAST
    from umap_lab.lab.snapshot import Snapshot

    check_output(options.output, *input_paths(options))
    if options.output.suffix.lower() in OTHER_FILES:
        raise InputError(f"The map is written as CSV, so name a .csv file, not {options.output.name}.")
    check_method_uses(options)
    if options.method == "umap":
        options.solver, options.start = "sampled", options.start or "spectral"
    elif options.method == "pca":
        options.seed = None  # PCA draws no random numbers, so every seed gives this map.
    settings = settings_of(options)
    settings = settings.edited({"iterations": LAST})
    print_advice(settings)
    options.output.write_text(map_csv(Snapshot(settings)), encoding="utf-8", newline="")
    how = (
        f"with {settings['neighbors']} neighbors"
        if options.method == "umap"
        else f"by {settings.method.title}"
    )
    print(f"Wrote {len(settings.dataset):,} points to {options.output}, {how}.", file=sys.stderr)


def check_method_uses(options: Namespace) -> None:
    """The lab judges any map by a graph, so it takes these settings even where they cannot shape the map."""
    if options.method == "pca" and options.metric in ("manhattan", "cosine"):
        raise InputError(f"PCA knows only Euclidean distances, so it cannot use the {options.metric} metric.")
    for name in OF_THE_GRAPH:
        if options.method != "umap" and getattr(options, name) is not None:
            hint = " t-SNE takes --perplexity." if options.method == "tsne" else ""
            raise InputError(f"Only UMAP has a use for --{name}.{hint}")


def settings_of(options: Namespace) -> "Settings":
    """The command's defaults, fitted to the data, and then what the user has typed."""
    from umap_lab.lab.settings import SETTINGS, Settings

    given = {name: value for name, value in vars(options).items() if name in SETTINGS and value is not None}
    given["data"] = dataset_of(options)
    first: dict[str, object] = {name: given.pop(name) for name in ("data", "size", "method") if name in given}
    opens_with = Settings().edited({"data": first["data"]}).original.opens_with
    needed = {name: opens_with[name] for name in ("metric", "size") if name in opens_with}
    convention = given.get("convention", options.defaults["convention"])
    settings = Settings().edited({**needed, **first, "convention": convention})
    for name in ("neighbors", "min_dist"):
        if settings.has(name):
            given.setdefault(name, settings.allowed(name).nearest(options.defaults[name]))
    check_data_uses(options, settings)
    for name in given:
        if not settings.has(name) or (name == "perplexity" and settings["method"] != "tsne"):
            raise InputError(f"{settings.method.title} has no use for --{name.replace('_', '-')}.")
    return settings.edited(given)


def check_data_uses(options: Namespace, settings: "Settings") -> None:
    from umap_lab.lab.settings import applies

    data = settings.dataset
    if options.size and not options.map and not applies(settings, "size"):
        raise InputError(f"{data.label} has its {len(data):,} points, so there is no use for --size.")
    if options.metric == "precomputed" and not data.is_distances:
        raise InputError("--metric precomputed is for a square table of distances, not one of features.")
    other_metric = options.metric not in (None, "precomputed")
    if data.is_distances and (options.standardize or options.principal_components or other_metric):
        raise InputError(
            f"{data.label} holds distances, so it has no features to rescale, reduce or measure."
        )


def print_advice(settings: "Settings") -> None:
    from umap_lab.data.advice import USUAL_COMPONENTS, WIDE, dominance_in

    data = settings.dataset
    if data.is_distances:
        return
    if settings["standardize"] == "no" and (dominant := dominance_in(data)):
        print(
            f"One feature dominates: {dominant} If that comes only from its units, add --standardize.",
            file=sys.stderr,
        )
    if len(data.features) > WIDE and not settings["principal_components"] and settings["method"] != "pca":
        print(
            f"With {len(data.features):,} features, --principal-components {USUAL_COMPONENTS} "
            "makes the fit quicker and less noisy.",
            file=sys.stderr,
        )
