"""The open lab's state as the query of a link, and back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode

from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset
from umap_lab.data.notation import quoted
from umap_lab.lab.allowed import Range
from umap_lab.lab.editing import COMES_BACK
from umap_lab.lab.settings import SETTINGS, Settings

EXPLORE = "explore"
MOST_FIELDS = 60
PINS = ("pinned", "pinned2", "pinned3")
WANTED = "wanted_"  # Before a setting's name: what it returns to when there are points enough
WISHES = Range(1, 1000, exact=False)


@dataclass(frozen=True)
class Link:
    settings: Settings
    pins: tuple[Settings, ...] = ()  # The runs that stand beside it
    tab: str = ""

    def query(self) -> str:
        fields = {"lesson": EXPLORE, **write_settings(self.settings)}
        if self.tab:
            fields["tab"] = self.tab
        for name, pin in zip(PINS, self.pins, strict=False):
            fields[name] = urlencode(write_settings(pin))
        return "?" + urlencode(fields, safe=",:")


def read_query(query: str) -> dict[str, str]:
    """A query's fields, without the tracking tags that mail and social sites add."""
    try:
        pairs = parse_qsl(query.removeprefix("?"), keep_blank_values=True, max_num_fields=MOST_FIELDS)
    except ValueError:
        raise InputError("It has too many parts.") from None
    fields: dict[str, str] = {}
    for name, value in pairs:
        if name.startswith("utm_") or name.endswith("clid"):
            continue
        if fields.get(name, value) != value:
            raise InputError(f"It gives {quoted(name)} twice.")
        fields[name] = value
    return fields


def read_link(fields: Mapping[str, str], defaults: Settings, datasets: Collection[Dataset] = ()) -> Link:
    """`datasets` are those that the link may name, beside the built-in ones."""
    changes = {name: value for name, value in fields.items() if name not in ("lesson", "tab", *PINS)}
    pins = tuple(
        read_settings(read_query(fields[name]), defaults, datasets) for name in PINS if fields.get(name)
    )
    return Link(read_settings(changes, defaults, datasets), pins, fields.get("tab", ""))


def write_settings(settings: Settings) -> dict[str, str]:
    return settings.as_text() | {WANTED + name: str(value) for name, value in settings.wanted}


def read_settings(fields: Mapping[str, str], defaults: Settings, datasets: Collection[Dataset]) -> Settings:
    changes = dict(fields)
    wishes = {name: changes.pop(WANTED + name) for name in COMES_BACK if WANTED + name in changes}
    wanted = tuple(sorted((name, WISHES.read(SETTINGS[name].label, wish)) for name, wish in wishes.items()))
    settings = defaults.edited_to_suit(changes, datasets)
    return replace(settings, wanted=wanted) if wanted else settings
