"""A learner's own table, held by their open page alone."""

import re
from dataclasses import dataclass, field

from umap_lab.core.types import InputError
from umap_lab.data.table import (
    MAX_BYTES,
    MAX_FEATURES,
    MAX_ROWS,
    Choices,
    Reading,
    Table,
    column_names,
    interpret,
    parse,
)

LIMITS = f"{MAX_ROWS:,} rows, {MAX_FEATURES:,} features and {MAX_BYTES // 2**20} MB"
OPTIONS = re.compile(r" \(--[a-z, -]+\)")  # of the command line; the page has controls in their place


@dataclass
class Upload:
    name: str
    size: int
    received: bytearray = field(default_factory=bytearray)
    table: Table | None = None
    choices: Choices = field(default_factory=Choices)
    columns: tuple[str, ...] = ()
    reading: Reading | None = None
    problem: str = ""

    def __post_init__(self) -> None:
        if self.size > MAX_BYTES:
            raise InputError(
                f"{self.name} has {self.size / 2**20:,.1f} MB; the limit is {MAX_BYTES // 2**20} MB."
            )

    def receive(self, offset: int, piece: bytes) -> bool:
        """Take the next piece, and say whether it was the last."""
        if offset != len(self.received) or offset + len(piece) > self.size:
            raise InputError("The upload was interrupted. Choose the file again.")
        self.received += piece
        if len(self.received) < self.size:
            return False
        content, self.received = bytes(self.received), bytearray()
        self.table = parse(content, self.name)
        return True

    def picked_role(self, column: str) -> str:
        c = self.choices
        picked = {"id": [c.id], "label": [c.label], "ignored": c.ignore, "feature": c.features}
        return next((role for role, columns in picked.items() if column in columns), "auto")

    def read(self, choices: Choices) -> None:
        """Apply the learner's choices. A problem is kept, to be shown beside the choices that can mend it."""
        assert self.table
        self.choices, self.reading, self.problem = choices, None, ""
        try:
            self.columns = column_names(self.table, choices)
            self.reading = interpret(self.table, choices)
        except InputError as error:
            self.problem = OPTIONS.sub("", str(error))
