"""The open lab's state as the query of a link, and back."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from umap_lab.core.types import InputError
from umap_lab.data.notation import quoted
from umap_lab.lab.settings import Settings

EXPLORE = "explore"
MOST_FIELDS = 60


@dataclass(frozen=True)
class Link:
    settings: Settings
    pinned: Settings | None = None
    tab: str = ""

    def query(self) -> str:
        extras = {"tab": self.tab, "pinned": urlencode(self.pinned.written()) if self.pinned else ""}
        fields = {"lesson": EXPLORE, **self.settings.written(), **{k: v for k, v in extras.items() if v}}
        return "?" + urlencode(fields, safe=",:")


def read_query(query: str) -> dict[str, str]:
    """A query's fields, without the tracking tags that mail and social sites add."""
    try:
        pairs = parse_qsl(query.removeprefix("?"), keep_blank_values=True, max_num_fields=MOST_FIELDS)
    except ValueError:
        raise InputError("It has too many parts.") from None
    fields: dict[str, str] = {}
    for name, value in pairs:
        if (
            not name.startswith("utm_")
            and not name.endswith("clid")
            and fields.setdefault(name, value) != value
        ):
            raise InputError(f"It gives {quoted(name)} twice.")
    return fields


def read_link(fields: Mapping[str, str], defaults: Settings) -> Link:
    changes = {name: value for name, value in fields.items() if name not in ("lesson", "tab", "pinned")}
    pinned = defaults.opened(read_query(fields["pinned"])) if fields.get("pinned") else None
    return Link(defaults.opened(changes), pinned, fields.get("tab", ""))
