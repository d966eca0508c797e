"""What a user may say about how a file is read, and the error that asks them to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from umap_lab.core.types import InputError
from umap_lab.data.notation import Mark, listed

Role = Literal["feature", "id", "label", "color", "map", "measured", "ignored"]


@dataclass(frozen=True)
class Choices:
    """None leaves a choice to the reader. Columns go by name, or by number from 1."""

    id: str | None = None  # "" numbers the rows.
    label: str | None = None  # "" gives no labels.
    ignore: tuple[str, ...] = ()
    features: tuple[str, ...] = ()  # Columns that are features whatever they look like, or an AnnData key
    drop_missing: bool = False
    decimal: Mark | None = None
    header: bool | None = None
    color: tuple[str, ...] = ()  # Columns that only color the map
    map: tuple[str, ...] | None = None  # Two columns, or an AnnData key. () gives no map.
    transpose: bool | None = None
    distances: bool | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError('The decimal mark is "." or ",".')

    @property
    def roles(self) -> dict[str, Role]:
        """The role of each column that the user has named."""
        picks: dict[Role, tuple[str | None, ...]] = {
            "feature": self.features,
            "color": self.color,
            "ignored": self.ignore,
            "map": self.map or (),
            "label": (self.label,),
            "id": (self.id,),
        }
        return {name: role for role, names in picks.items() for name in names if name}

    def with_roles(self, roles: Mapping[str, Role]) -> "Choices":
        ids, labels = having(roles, "id"), having(roles, "label")
        if len(ids) > 1 or len(labels) > 1:
            raise InputError(f"Only one column can be the {'id' if len(ids) > 1 else 'label'}.")
        return replace(
            self,
            id=ids[0] if ids else None,
            label=labels[0] if labels else None,
            ignore=tuple(having(roles, "ignored")),
            features=tuple(having(roles, "feature")),
            color=tuple(having(roles, "color")),
            map=tuple(having(roles, "map")) or None,
        )


def having(roles: Mapping[str, Role], role: Role) -> list[str]:
    return [name for name in roles if roles[name] == role]


AUTOMATIC = Choices()

# How each choice can mend a reading, by its name in Choices
REMEDIES = {
    "id": "pick the column of ids",
    "label": "make it the label",
    "ignore": "ignore the column",
    "features": "use it as a feature",
    "color": "use it only for color",
    "map": "say which columns are your map",
    "drop_missing": "drop rows with missing values",
    "decimal": "choose the decimal mark",
    "header": "say whether the line is a header",
    "transpose": "say whether rows and columns are swapped",
    "distances": "say whether it holds distances",
    "sheet": "name a sheet",
}


class NeedsChoice(InputError):
    """A reading that one of these choices can mend. Each interface has its own names for them."""

    def __init__(self, cause: str, *remedies: str) -> None:
        super().__init__(cause, *remedies)
        self.cause, self.remedies = cause, remedies

    def __str__(self) -> str:
        return self.worded({})

    def worded(self, names: Mapping[str, str]) -> str:
        """The message, with what an interface calls each choice, such as an option, after its remedy."""
        ways = [f"{REMEDIES[way]} ({names[way]})" if way in names else REMEDIES[way] for way in self.remedies]
        return f"{self.cause} You can {listed(ways, joint='or')}."
