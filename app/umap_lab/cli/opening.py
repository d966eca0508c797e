"""The command that serves the lab on a user's file."""

from argparse import Namespace
from urllib.parse import urlencode

from umap_lab.cli.arguments import Parser, command
from umap_lab.cli.fitting import add_distance_options, print_advice
from umap_lab.cli.serving import add_serving_options, run_server
from umap_lab.cli.tables import DATA_HELP, add_table_options, dataset_of, examined_aloud, files_and_choices
from umap_lab.core.types import InputError

SETTING_OPTIONS = ("standardize", "principal_components", "metric")


def add_open_options(sub: Parser) -> None:
    sub.add_argument("data", metavar="DATA", help=DATA_HELP)
    add_distance_options(sub)


@command("open", add_open_options, add_serving_options, add_table_options)
def open_data(options: Namespace) -> None:
    """Serve the lab on your own data, and open it in a browser."""
    from umap_lab.data.catalogue import LABELS
    from umap_lab.lab.settings import Settings
    from umap_lab.pages.checking import checked_course
    from umap_lab.pages.opened import OpenedSite
    from umap_lab.pages.site import Site
    from umap_lab.pages.upload import Upload

    changes = {name: value for name in SETTING_OPTIONS if (value := getattr(options, name))}
    course, query = checked_course(options.lessons), ""
    if options.data in LABELS:
        if options.map:
            raise InputError(f"{options.data} is built in. To open a map of your own, name its data's file.")
        Settings().edited_to_suit({"data": dataset_of(options), **changes})
        site, query = Site(course), "?" + urlencode({"data": options.data, **changes})
    else:
        files, choices = files_and_choices(options)
        upload = Upload.of_command(files, choices, examined_aloud(files, choices))
        assert upload.dataset
        print_advice(Settings.of(upload.dataset, **changes))
        site = OpenedSite(course, upload, changes)

    def announce(own: str, shared: list[str]) -> str:
        print(f"UMAP Lab is at {own}{query}")
        for address in shared:
            print(f"Anyone on the local network can see this data, at {address}{query}")
        return own + query

    run_server(site, options, announce)
